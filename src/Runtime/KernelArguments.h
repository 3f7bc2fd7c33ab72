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
#ifndef AccelKernelArguments_h
#define AccelKernelArguments_h

// The host's side of the dialect: what operations need in order to describe their data to a kernel.

#include "Runtime/DevicePool.h"
#include "itkAccelImageView.h"

#include <cstring>

namespace itk::accel
{

// With these, the host can include a kernel's geometry file.
using Int32 = std::int32_t;
using UInt32 = std::uint32_t;
using Int64 = std::int64_t;

/** Whether that many scalars from an offset on can be moved by one access. */
inline bool
IsAligned(const ImageView & image, std::int64_t offset, std::size_t scalars = 4)
{
  const std::size_t scalarBytes = SizeOf(image.type);
  return (image.device->buffer->GetAddress() + offset * scalarBytes) % (scalars * scalarBytes) == 0;
}

/** Numbers as the bytes of an array of Float32 or Float64. */
inline std::vector<std::byte>
ToReals(const std::vector<double> & values, ScalarType type)
{
  const bool               isDouble = type == ScalarType::Float64;
  const std::vector<float> floats(values.begin(), isDouble ? values.begin() : values.end());
  std::vector<std::byte>   bytes(values.size() * SizeOf(type));
  std::memcpy(bytes.data(), isDouble ? static_cast<const void *>(values.data()) : floats.data(), bytes.size());
  return bytes;
}

} // namespace itk::accel

#endif
