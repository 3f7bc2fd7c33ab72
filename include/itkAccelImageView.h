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
#ifndef itkAccelImageView_h
#define itkAccelImageView_h

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace itk::accel
{

/** Images with more axes than this do not run on a device. */
constexpr unsigned int MaximumDimension = 8;

/** One number an axis, x first. */
using Extent = std::array<std::int64_t, MaximumDimension>;

/** The component types that kernels handle. */
enum class ScalarType : std::uint8_t
{
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float32,
  Float64
};

template <typename T>
constexpr bool IsDeviceScalar =
  (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, float> || std::is_same_v<T, double>;

template <typename T>
constexpr ScalarType
ScalarTypeOf()
{
  static_assert(IsDeviceScalar<T>);
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? ScalarType::Float32 : ScalarType::Float64;
  }
  else
  {
    constexpr int widthRank = int{ sizeof(T) > 1 } + int{ sizeof(T) > 2 } + int{ sizeof(T) > 4 };
    return static_cast<ScalarType>(2 * widthRank + int{ std::is_unsigned_v<T> });
  }
}

constexpr bool
IsFloatingPoint(ScalarType type)
{
  return type == ScalarType::Float32 || type == ScalarType::Float64;
}

constexpr std::size_t
SizeOf(ScalarType type)
{
  constexpr std::array<std::size_t, 10> sizes{ 1, 1, 2, 2, 4, 4, 8, 8, 4, 8 };
  return sizes[static_cast<std::size_t>(type)];
}

/** A region of any dimension. Axes that an image lacks have index 0 and size 1. */
struct Box
{
  Extent index{};
  Extent size{ 1, 1, 1, 1, 1, 1, 1, 1 };

  std::int64_t
  End(unsigned int axis) const
  {
    return index[axis] + size[axis];
  }

  std::int64_t
  Pixels() const
  {
    std::int64_t pixels = 1;
    for (const std::int64_t length : size)
    {
      pixels *= length;
    }
    return pixels;
  }

  bool
  operator==(const Box & other) const
  {
    return index == other.index && size == other.size;
  }
};

constexpr Box EmptyBox{ {}, {} };

class DeviceMemory;

/** An image as the compiled operations see it: dense, x fastest, components interleaved. */
struct ImageView
{
  ScalarType   type{ ScalarType::Float32 };
  unsigned int components{ 1 };
  unsigned int dimension{ 0 };

  /** The largest possible region. */
  Box whole;

  /** The region that the memory holds. */
  Box buffered;

  /** The pixels are on the device if that is set, and otherwise on the host. */
  void *                        host{ nullptr };
  std::shared_ptr<DeviceMemory> device;

  std::size_t
  PixelBytes() const
  {
    return SizeOf(type) * components;
  }

  std::size_t
  Bytes() const
  {
    return PixelBytes() * static_cast<std::size_t>(buffered.Pixels());
  }

  /** Scalars from one pixel to the next along an axis. */
  std::int64_t
  Stride(unsigned int axis) const
  {
    std::int64_t stride = components;
    for (unsigned int lower = 0; lower < axis; ++lower)
    {
      stride *= buffered.size[lower];
    }
    return stride;
  }

  /** Scalars from the start of the memory to a pixel. */
  std::int64_t
  Offset(const Extent & index) const
  {
    std::int64_t pixels = 0;
    for (unsigned int axis = MaximumDimension; axis-- > 0;)
    {
      pixels = pixels * buffered.size[axis] + index[axis] - buffered.index[axis];
    }
    return pixels * components;
  }
};

} // namespace itk::accel

#endif
