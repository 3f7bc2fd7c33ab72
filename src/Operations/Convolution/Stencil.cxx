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
#include "Runtime/Error.h"
#include "itkAccelConvolutionOperation.h"

namespace itk::accel
{

Stencil
MakeStencil(const std::vector<double> & kernel, const Extent & kernelSize, const Boundary & boundary)
{
  // Kernels number their weights in 32 bits, with rows padded to a multiple of four.
  constexpr std::int64_t mostTaps = std::int64_t{ 1 } << 28;

  Stencil stencil{ {}, {}, boundary };
  Box     taps;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    stencil.radius[axis] = kernelSize[axis] / 2;
    taps.size[axis] = 2 * stencil.radius[axis] + 1;
  }
  if (taps.Pixels() > mostTaps)
  {
    accelThrow("The kernel has ", taps.Pixels(), " taps, and the limit is ", mostTaps, '.');
  }

  stencil.weights.resize(taps.Pixels());
  const std::int64_t rowLength = kernelSize[0];
  for (std::int64_t row = 0; row * rowLength < static_cast<std::int64_t>(kernel.size()); ++row)
  {
    std::int64_t offset = 0;
    std::int64_t stride = taps.size[0];
    std::int64_t rest = row;
    for (unsigned int axis = 1; rest > 0; ++axis)
    {
      offset += rest % kernelSize[axis] * stride;
      rest /= kernelSize[axis];
      stride *= taps.size[axis];
    }
    std::copy_n(kernel.begin() + row * rowLength, rowLength, stencil.weights.rbegin() + offset);
  }
  return stencil;
}

Stencil
MakeLineStencil(const std::vector<double> & weights, unsigned int axis, const Boundary & boundary)
{
  Stencil stencil{ {}, weights, boundary };
  stencil.radius[axis] = weights.size() / 2;
  return stencil;
}

Halo
HaloOf(const std::vector<Stencil> & stencils)
{
  Halo halo;
  for (const Stencil & stencil : stencils)
  {
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      halo.radius[axis] += stencil.radius[axis];
      halo.wraps[axis] |= stencil.radius[axis] > 0 && stencil.boundary.kind == BoundaryKind::Periodic;
    }
  }
  return halo;
}

} // namespace itk::accel
