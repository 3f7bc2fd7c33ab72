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
#ifndef AccelTiling_h
#define AccelTiling_h

#include "Runtime/Operation.h"

#include <algorithm>

namespace itk::accel
{

/** Kernels keep coordinates in 32 bits, so no axis of a device buffer has more scalars than this. */
constexpr std::int64_t LongestDeviceAxis = std::int64_t{ 1 } << 30;

/** Whether what an image buffers is too long for one device buffer. */
inline bool
HasTooLongAxis(const ImageView & image)
{
  return std::ranges::max(image.buffered.size) * image.components > LongestDeviceAxis;
}

constexpr std::int64_t
DivideRoundingUp(std::int64_t dividend, std::int64_t divisor)
{
  return (dividend + divisor - 1) / divisor;
}

/** Shortens a length so that it does not end inside a kernel's own tile, if that costs little. */
constexpr std::int64_t
RoundDownForKernels(std::int64_t length)
{
  const std::int64_t step = length >= 64 ? 32 : (length >= 8 ? 4 : 1);
  return length / step * step;
}

/** How a local operation's output is cut up.
 *
 * A tile is as much as fits the device's memory, with its halo. A slab is a part of a tile that is contiguous in the
 * tile's buffer: the unit of overlap between the bus and the kernels. Slabs share their tile's buffers, so their halos
 * cross the bus only once. */
struct Tiling
{
  Extent tile{};
  Extent slab{};

  /** Tiles that are on the device at once: 1, or 2 so that one fills while the other empties. */
  std::size_t sets{ 1 };

  /** For each set its inputs and its output, 0 for an image that is on the device already. Then the scratch buffers. */
  std::vector<std::size_t> bufferBytes;
};

/** Plans for all that the output buffers. Throws DeviceMemoryError if the smallest tile needs more than the budget. */
Tiling
PlanTiling(const Job &            job,
           const LocalOperation & operation,
           const Images &         images,
           const Extent &         largestTile,
           std::size_t            budgetBytes);

/** The box of an input that is put on the device for a tile. On a periodic axis it may reach past the image. */
Box
StagedBox(const Box & tile, const Extent & slab, const Halo & halo, const Box & whole);

/** The most that StagedBox() gives along an axis, wherever a tile of that length lies. */
std::int64_t
MostStagedLength(std::int64_t tile, std::int64_t slab, const Halo & halo, unsigned int axis, const Box & whole);

Accel_EXPORT std::int64_t
             CountParts(const Box & box, const Extent & partSize);

/** A box's parts are numbered with x fastest. The last along each axis may be smaller. */
Accel_EXPORT Box
GetPart(const Box & box, const Extent & partSize, std::int64_t number);

/** The input pixels that one output pixel depends on. */
Extent
PatchSizeOf(const Halo & halo);

} // namespace itk::accel

#endif
