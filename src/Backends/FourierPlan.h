/*=========================================================================
 *
 *  Copyright NumFOCUS
 *
 *  Licensed under the Apache License, Version 2.0 (the "License");
 *  you may not use this file except in compliance with the License.
 *  You may obtain a copy of the License at
 *
 *         https://www.apache.org/licenses/LICENSE-2.0.txt
 *
 *  Unless required by applicable law or agreed to in writing, software
 *  distributed under the License is distributed on an "AS IS" BASIS,
 *  WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 *  See the License for the specific language governing permissions and
 *  limitations under the License.
 *
 *=========================================================================*/
#ifndef AccelFourierPlan_h
#define AccelFourierPlan_h

// What a back end's FFT library provides.

#include "Runtime/Device.h"
#include "itkAccelImageView.h"

namespace itk::accel
{

/** An unnormalised transform of a dense array of interleaved complex numbers. */
struct FourierProblem
{
  struct Axis
  {
    std::int64_t length{ 1 };
    bool         isTransformed{ false };
  };

  /** The fastest first. Each is longer than 1, one is transformed, and no two neighbours are both batches. */
  std::vector<Axis> axes;

  ScalarType type{ ScalarType::Float32 };
  bool       isInverse{ false };

  /** The numbers that the axes from `begin` to before `end` span. */
  std::int64_t
  Span(std::size_t begin, std::size_t end) const
  {
    return begin < end ? axes[begin].length * this->Span(begin + 1, end) : 1;
  }

  std::int64_t
  Numbers() const
  {
    return this->Span(0, axes.size());
  }

  std::size_t
  NumberBytes() const
  {
    return 2 * SizeOf(type);
  }
};

/** One thread at a time may queue a plan. Runs on separate queues may overlap if their scratch differs. */
class FourierPlan : public Resource
{
public:
  std::size_t
  GetScratchBytes() const
  {
    return m_ScratchBytes;
  }

  /** The two buffers may be the same. If not, the first stays as it is. */
  virtual void
  Run(Queue & queue, const Buffer & from, const Buffer & to, const Buffer * scratch) = 0;

protected:
  std::size_t m_ScratchBytes{ 0 };
};

std::unique_ptr<FourierPlan>
CreateCufftPlan(Device & device, const FourierProblem & problem);

std::unique_ptr<FourierPlan>
CreateVkFFTPlan(Device & device, const FourierProblem & problem);

} // namespace itk::accel

#endif
