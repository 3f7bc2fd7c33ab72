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
#ifndef AccelPass_h
#define AccelPass_h

#include "Runtime/Job.h"
#include "itkAccelConvolutionOperation.h"

namespace itk::accel
{

/** How a pass sums. */
struct Summation
{
  /** In double, with ITK's roundings in ITK's order. Otherwise in float. */
  bool isExact{ true };

  /** The most float roundings that may pile up in one of its results. */
  std::int64_t roundings{ 0 };

  ScalarType
  GetType() const
  {
    return isExact ? ScalarType::Float64 : ScalarType::Float32;
  }
};

/** One trip through device memory, with its tables on the device. */
class Pass
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Pass);
  Pass() = default;
  virtual ~Pass() = default;

  virtual void
  Launch(Job & job, const ImageView & input, const ImageView & output, const Box & region) const = 0;
};

/** Applies any one stencil. `input` gives the type and shape of what it will read. */
std::unique_ptr<Pass>
MakeDirectPass(Job & job, const Stencil & stencil, const ImageView & input, const Summation & summation);

/** How many of the last stencils one fused pass can apply: 0, 2 for those along y and x, or 3 with the one along z. */
std::size_t
CountFusable(const Job &                  job,
             const std::vector<Stencil> & stencils,
             const ImageView &            output,
             const Summation &            summation);

/** Applies the stencils that CountFusable() counted. */
std::unique_ptr<Pass>
MakeFusedPass(Job & job, const std::vector<Stencil> & stencils, unsigned int channels, const Summation & summation);

} // namespace itk::accel

#endif
