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

/** Queues a transform in place, unnormalised and uncentred, behind the job's kernels.
 * The first use of a shape on a device plans it, which waits. */
Accel_EXPORT void
Transform(Job & job, const FourierShape & shape, FourierDirection direction, const DeviceMemoryPointer & data);

/** What Transform() takes from the device's pool while it runs, at most. This plans the shape. */
Accel_EXPORT std::size_t
GetScratchBytes(Job & job, const FourierShape & shape);

} // namespace itk::accel

#endif
