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
#ifndef AccelFourier_h
#define AccelFourier_h

// Complex transforms of device memory, by cuFFT or VkFFT.

#include "Runtime/Job.h"
#include "itkAccelImageView.h"

namespace itk::accel
{

/** A dense array of interleaved complex numbers, x fastest. */
struct FourierShape
{
  Extent size{ 1, 1, 1, 1, 1, 1, 1, 1 };

  /** Axis a is transformed if bit a is set. The other axes are batches. */
  unsigned int axes{ 0 };

  /** Float32 or Float64. */
  ScalarType type{ ScalarType::Float32 };

  std::size_t
  Bytes() const
  {
    return 2 * SizeOf(type) * static_cast<std::size_t>(Box{ {}, size }.Pixels());
  }
};

/** Forward has the negative exponent. */
enum class FourierDirection : std::uint8_t
{
  Forward,
  Inverse
};

/** A library's plan for one shape and direction on a job's device, which has given a known answer there.
 * Transforms are unnormalised and uncentred. Each device keeps its recent plans, so making one again is cheap. */
class Accel_EXPORT FourierTransform
{
public:
  /** A new plan compiles and waits. Its check overwrites `spare`, or else borrows the shape's bytes from the pool. */
  FourierTransform(Job &                       job,
                   const FourierShape &        shape,
                   FourierDirection            direction,
                   const DeviceMemoryPointer & spare = {});

  std::size_t
  GetScratchBytes() const;

  /** Queues the transform behind the job's kernels. `from` may be `to`, and otherwise stays as it is.
   * Without `scratch`, it borrows what it needs from the pool. */
  void
  Run(Job &                       job,
      const DeviceMemoryPointer & from,
      const DeviceMemoryPointer & to,
      const DeviceMemoryPointer & scratch = {}) const;

private:
  std::size_t m_Bytes;

  /** Null if the transform changes nothing. */
  std::shared_ptr<struct SharedFourierPlan> m_Shared;
};

/** Queues a transform in place. */
inline void
Transform(Job & job, const FourierShape & shape, FourierDirection direction, const DeviceMemoryPointer & data)
{
  FourierTransform(job, shape, direction).Run(job, data, data);
}

/** What a transform borrows from the device's pool while it runs. This plans it, but needs no memory for a check. */
Accel_EXPORT std::size_t
GetScratchBytes(Job & job, const FourierShape & shape, FourierDirection direction = FourierDirection::Forward);

} // namespace itk::accel

#endif
