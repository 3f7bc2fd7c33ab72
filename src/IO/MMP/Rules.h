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
#ifndef AccelMMPRules_h
#define AccelMMPRules_h

// What all parts of the MMP codec share. Documentation/MMP.md defines the format.
// Nothing that the decoder needs depends on ITK or on a device.

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace itk::accel::mmp
{

// As much of the kernels' dialect as the shared files use.
using UInt8 = std::uint8_t;
using Int16 = std::int16_t;
using UInt16 = std::uint16_t;
using Int32 = std::int32_t;
using UInt32 = std::uint32_t;
using Int64 = std::int64_t;
using UInt64 = std::uint64_t;
using std::max;
using std::min;

inline Int32
CountLeadingZeros(UInt32 positive)
{
#ifdef __GNUC__
  return __builtin_clz(positive);
#else
  Int32 zeros = 0;
  for (; positive < 0x80000000U; positive <<= 1)
  {
    ++zeros;
  }
  return zeros;
#endif
}

#define ACCEL_FUNCTION inline
#define ACCEL_LOCAL
#include "MMPRules.cl"

using Bytes = std::vector<UInt8>;

/** A file that cannot be read, or an image that cannot be written. The message says why. */
class FormatError : public std::runtime_error
{
public:
  using std::runtime_error::runtime_error;
};

/** A rectangle of a block that halving can reach. */
struct Node
{
  Int32 left{ 0 };
  Int32 top{ 0 };
  Int32 widthLevel{ BlockLevel };
  Int32 heightLevel{ BlockLevel };

  Int32
  Width() const
  {
    return 1 << widthLevel;
  }

  Int32
  Height() const
  {
    return 1 << heightLevel;
  }

  Int32
  Scale() const
  {
    return ScaleOf(widthLevel, heightLevel);
  }

  Int32
  Corner() const
  {
    return top * BlockSide + left;
  }

  Node
  Half(Int32 kind, Int32 which) const
  {
    return kind == HalvedWidthNode ? Node{ left + which * Width() / 2, top, widthLevel - 1, heightLevel }
                                   : Node{ left, top + which * Height() / 2, widthLevel, heightLevel - 1 };
  }
};

template <typename TFrom, typename TTo>
void
CopyRectangle(const TFrom * from, Int64 fromStride, TTo * to, Int64 toStride, Int32 width, Int32 height)
{
  for (Int32 y = 0; y < height; ++y)
  {
    for (Int32 x = 0; x < width; ++x)
    {
      to[y * toStride + x] = static_cast<TTo>(from[y * fromStride + x]);
    }
  }
}

} // namespace itk::accel::mmp

#endif
