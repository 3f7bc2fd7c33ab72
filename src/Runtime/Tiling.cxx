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
#include "Runtime/Tiling.h"

#include "Runtime/Crowding.h"
#include "Runtime/Error.h"
#include "Runtime/LaunchLimit.h"
#include "Runtime/Tuning.h"

#include <cmath>
#include <limits>
#include <optional>

namespace itk::accel
{
namespace
{
/** With fewer pixels a tile, an image would take minutes. That limit is better reported as too small. */
constexpr std::int64_t SmallestTilePixels = 256;

class Planner
{
public:
  Planner(const Job & job, const LocalOperation & operation, const Images & images)
    : m_Operation(operation)
    , m_Images(images)
    , m_Output(images.outputs.front())
    , m_Halo(operation.GetHalo())
    , m_Granule(operation.GetGranule())
    , m_BlockPixels(Box{ {}, m_Halo.block }.Pixels())
  {
    const DeviceProperties & device = job.GetProperties();
    const Demands            demands = operation.GetDemands(images);

    const double launchPixels = GetMostOperationsPerLaunch(device, demands.needsDouble) / demands.operationsPerPixel;
    m_MostSlabPixels = std::llround(std::clamp(launchPixels, 1.0, 1.0 * LongestDeviceAxis / m_Output.components));

    std::size_t busPixelBytes = m_Output.device ? 0 : m_Output.PixelBytes();
    for (const ImageView & input : images.inputs)
    {
      busPixelBytes = std::max(busPixelBytes, input.device ? 0 : m_BlockPixels * input.PixelBytes());
      m_UsesBusBothWays |= !input.device && !m_Output.device;
    }
    m_PreferredSlabPixels = m_MostSlabPixels;
    if (busPixelBytes > 0)
    {
      // Each slab costs some calls, and the first and last do not overlap: the best size goes with the root.
      const double busBytes = static_cast<double>(busPixelBytes) * static_cast<double>(m_Output.buffered.Pixels());
      const double slabBytes = std::sqrt(busBytes * 1024 * Tuned("SlabCostKiB", IsCrowded() ? 8192 : 128));
      m_PreferredSlabPixels = std::llround(slabBytes / static_cast<double>(busPixelBytes));

      // Where the kernels take longer than the bus, a slab that leaves a part of the GPU idle costs more than that.
      // So it does where an output pixel stands for a large block, of which a slab has few.
      const bool isHeavy = demands.operationsPerPixel >= 200.0 * static_cast<double>(busPixelBytes);
      if (!device.isCPU && (isHeavy || m_BlockPixels >= 256))
      {
        const std::int64_t fillingPixels = std::int64_t{ Tuned("FillingPixels", 32768) } * device.computeUnits;
        m_PreferredSlabPixels =
          std::max(m_PreferredSlabPixels,
                   std::min(fillingPixels, m_Output.buffered.Pixels() / Tuned("FewestSlabs", isHeavy ? 4 : 8)));
      }
    }
  }

  Tiling
  Plan(const Extent & tile) const
  {
    Tiling tiling;
    tiling.tile = tile;
    tiling.slab = this->SlabOf(tile);
    tiling.sets = tile == m_Output.buffered.size ? 1 : 2;
    for (std::size_t set = 0; set < tiling.sets; ++set)
    {
      for (const ImageView & input : m_Images.inputs)
      {
        Box largest;
        for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
        {
          largest.size[axis] = MostStagedLength(tile[axis], tiling.slab[axis], m_Halo, axis, input.whole);
        }
        tiling.bufferBytes.push_back(input.device ? 0 : largest.Pixels() * input.PixelBytes());
      }
      tiling.bufferBytes.push_back(m_Output.device ? 0 : Box{ {}, tile }.Pixels() * m_Output.PixelBytes());
    }
    const std::vector<std::size_t> scratch = m_Operation.GetScratchBytes(tiling.slab, m_Images);
    tiling.bufferBytes.insert(tiling.bufferBytes.end(), scratch.begin(), scratch.end());
    return tiling;
  }

  /** Halves the axis that adds the least halo and keeps rows long. Returns nothing for the smallest tile. */
  std::optional<Extent>
  Halve(const Extent & tile) const
  {
    // The host's copy of each row starts with cache misses and ends with a fence.
    constexpr std::int64_t rowCostPixels = 512;
    const Box &            whole = m_Images.inputs.empty() ? m_Output.whole : m_Images.inputs.front().whole;
    std::optional<Extent>  best;
    double                 bestGrowth = std::numeric_limits<double>::max();
    const std::int64_t     pixels = Box{ {}, tile }.Pixels() * m_BlockPixels;
    for (unsigned int axis = m_Output.dimension; axis-- > 0 && pixels > SmallestTilePixels;)
    {
      const auto costPerPixel = [&](std::int64_t length) {
        const std::int64_t staged = MostStagedLength(length, length, m_Halo, axis, whole);
        return static_cast<double>(staged + (axis == 0 ? rowCostPixels : 0)) / static_cast<double>(length);
      };
      const std::int64_t granule =
        m_Granule[axis] > 1 && tile[axis] > m_Granule[axis] ? m_Granule[axis] : (tile[axis] > 64 ? 32 : 1);
      const std::int64_t half = DivideRoundingUp(tile[axis], 2 * granule) * granule;
      // The kernels compute a whole granule for each half.
      const double waste = tile[axis] <= m_Granule[axis] ? 2.0 : 1.0;
      const double growth = waste * costPerPixel(half) / costPerPixel(tile[axis]);
      if (tile[axis] > 1 && growth < bestGrowth)
      {
        bestGrowth = growth;
        best = tile;
        (*best)[axis] = half;
      }
    }
    return best;
  }

  /** Larger tiles are no faster, and take memory from other users of the device. What one granule needs is spared. */
  bool
  IsWasteful(const Tiling & tiling) const
  {
    Extent granule = tiling.tile;
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      granule[axis] = std::min(granule[axis], m_Granule[axis]);
    }
    const std::size_t mostBytes = Tuned("WorkspaceKiB", 4 << 20) * std::size_t{ 1024 };
    const std::size_t bytes = DevicePool::RoundedTotal(tiling.bufferBytes);
    return bytes > mostBytes && bytes > mostBytes + DevicePool::RoundedTotal(this->Plan(granule).bufferBytes);
  }

  /** Whether the first slab waits for so much of the upload, as in a thin volume, that smaller tiles are quicker. */
  bool
  OverlapsPoorly(const Tiling & tiling, const Extent & smallerTile) const
  {
    unsigned int top = m_Output.dimension - 1;
    while (top > 0 && tiling.tile[top] == 1)
    {
      --top;
    }
    Box first{ {}, tiling.tile };
    first.size[top] = std::min(tiling.slab[top] + m_Halo.radius[top], tiling.tile[top]);

    bool addsLittleHalo = true;
    for (unsigned int axis = 0; axis < m_Output.dimension; ++axis)
    {
      addsLittleHalo &= smallerTile[axis] == tiling.tile[axis] || smallerTile[axis] >= 16 * m_Halo.radius[axis];
    }
    return m_UsesBusBothWays && addsLittleHalo &&
           first.Pixels() >
             std::max({ 2 * m_PreferredSlabPixels, Box{ {}, m_Granule }.Pixels(), m_Output.buffered.Pixels() / 12 });
  }

private:
  Extent
  SlabOf(const Extent & tile) const
  {
    Box slab{ {}, tile };
    for (unsigned int axis = m_Output.dimension; axis-- > 0;)
    {
      slab.size[axis] = 1;
      const std::int64_t layerPixels = slab.Pixels();

      // Kernels waste work on a slab that is thinner than its halo, or that ends inside one of their own tiles.
      const std::int64_t wanted = std::max(m_PreferredSlabPixels / layerPixels, 2 * m_Halo.radius[axis]);
      const std::int64_t thickness = std::min(wanted, m_MostSlabPixels / layerPixels);
      if (m_Granule[axis] > 1)
      {
        const std::int64_t granules = DivideRoundingUp(std::max<std::int64_t>(thickness, 1), m_Granule[axis]);
        slab.size[axis] = std::min(granules * m_Granule[axis], tile[axis]);
        break;
      }
      if (thickness >= 1)
      {
        slab.size[axis] = thickness >= tile[axis] ? tile[axis] : RoundDownForKernels(thickness);
        break;
      }
    }
    return slab.size;
  }

  const LocalOperation & m_Operation;
  const Images &         m_Images;
  const ImageView &      m_Output;
  Halo                   m_Halo;
  Extent                 m_Granule;
  std::int64_t           m_BlockPixels;
  bool                   m_UsesBusBothWays{ false };
  std::int64_t           m_MostSlabPixels{ 1 };
  std::int64_t           m_PreferredSlabPixels{ 1 };
};
} // namespace

Tiling
PlanTiling(const Job &            job,
           const LocalOperation & operation,
           const Images &         images,
           const Extent &         largestTile,
           std::size_t            budgetBytes)
{
  const Planner     planner(job, operation, images);
  const ImageView & output = images.outputs.front();

  const Extent block = operation.GetHalo().block;
  Extent       tile = largestTile;
  bool         isCut = false;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    // Above an axis that is too long, tiles are one pixel thick, so that each is contiguous in the output.
    const std::int64_t longest = isCut ? 1 : DivideRoundingUp(LongestDeviceAxis / 2 / output.components, block[axis]);
    isCut = isCut || tile[axis] > longest;
    tile[axis] = std::min(tile[axis], longest);
  }
  for (;;)
  {
    Tiling                      tiling = planner.Plan(tile);
    const std::size_t           totalBytes = DevicePool::RoundedTotal(tiling.bufferBytes);
    const bool                  canAllocate = std::ranges::all_of(tiling.bufferBytes, [&](std::size_t bytes) {
      return DevicePool::RoundedSize(bytes) <= job.GetProperties().maximumAllocationBytes;
    });
    const bool                  fits = canAllocate && totalBytes <= budgetBytes;
    const std::optional<Extent> smaller = planner.Halve(tile);
    if (fits && (!smaller || (!planner.IsWasteful(tiling) && !planner.OverlapsPoorly(tiling, *smaller))))
    {
      return tiling;
    }
    if (!smaller)
    {
      accelThrowAs(DeviceMemoryError,
                   Text("The memory limit is too small for one tile: that needs ", totalBytes, " bytes, and "),
                   Text(budgetBytes, " are available. Raise ITK_ACCEL_MEMORY_LIMIT, or free memory on the device."));
    }
    tile = *smaller;
  }
}

Extent
PatchSizeOf(const Halo & halo)
{
  Extent size = halo.block;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    size[axis] += 2 * halo.radius[axis];
  }
  return size;
}

Box
StagedBox(const Box & tile, const Extent & slab, const Halo & halo, const Box & whole)
{
  Box box = Footprint(tile, halo, whole);
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    // The far end is copied beside the near one, so that the first slab need not wait for the whole axis.
    if (halo.wraps[axis] && slab[axis] < whole.size[axis])
    {
      box.index[axis] = tile.index[axis] - halo.radius[axis];
      box.size[axis] = tile.size[axis] + 2 * halo.radius[axis];
    }
  }
  return box;
}

std::int64_t
MostStagedLength(std::int64_t tile, std::int64_t slab, const Halo & halo, unsigned int axis, const Box & whole)
{
  const std::int64_t padded = tile * halo.block[axis] + 2 * halo.radius[axis];
  return halo.wraps[axis] && slab < whole.size[axis] ? padded : std::min(padded, whole.size[axis]);
}

std::int64_t
CountParts(const Box & box, const Extent & partSize)
{
  std::int64_t count = 1;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    count *= DivideRoundingUp(box.size[axis], partSize[axis]);
  }
  return count;
}

Box
GetPart(const Box & box, const Extent & partSize, std::int64_t number)
{
  Box part;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    const std::int64_t count = DivideRoundingUp(box.size[axis], partSize[axis]);
    part.index[axis] = box.index[axis] + number % count * partSize[axis];
    part.size[axis] = std::min(partSize[axis], box.End(axis) - part.index[axis]);
    number /= count;
  }
  return part;
}

} // namespace itk::accel
