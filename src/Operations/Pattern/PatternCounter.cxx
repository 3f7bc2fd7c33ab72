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
#include "Operations/Pattern/PatternCounter.h"

#include "Operations/Common/Window.h"
#include "Runtime/Error.h"
#include "Runtime/Tuning.h"
#include "itkAccelTextureScope.h"

namespace itk::accel
{
namespace
{
#include "Operations/Pattern/TileGrid.cl"

constexpr int          Threads = 256;
constexpr std::int64_t MostCounts = std::int64_t{ 1 } << 28;

/** The counts for a work-group to keep in local memory. 0 if they do not fit, or outnumber its pixels by far. */
std::int64_t
ChooseLocalCounts(std::int64_t touched, std::int64_t stripRows)
{
  for (const std::int64_t counts : { 512, 6144 })
  {
    if (touched <= counts && counts <= 4 * Threads * stripRows)
    {
      return counts;
    }
  }
  return 0;
}
} // namespace

PatternCounter::PatternCounter(Job &                   job,
                               const PatternSettings & settings,
                               const ImageView &       codes,
                               const Extent &          tileSize)
  : m_Job(job)
  , m_Bins(static_cast<std::int64_t>(settings.CountCodes()))
  , m_TileSize(FitTileSize(tileSize, codes.whole))
  , m_Counts(m_Bins * settings.CountPlanes())
{
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    m_Tiles[axis] = DivideRoundingUp(codes.whole.size[axis], m_TileSize[axis]);
    if (m_Tiles[axis] > MostCounts / m_Counts)
    {
      accelThrow("The histograms would have over ",
                 MostCounts,
                 " counts. Use fewer points, a uniform method or a larger TileSize.");
    }
    if (m_TileSize[axis] > LongestDeviceAxis)
    {
      accelThrow("A histogram's tile is longer than ", LongestDeviceAxis, " pixels. Use a smaller TileSize.");
    }
    m_Stride[axis] = std::exchange(m_Counts, m_Counts * m_Tiles[axis]);
  }
  const std::size_t bytes = m_Counts * sizeof(std::uint64_t);
  m_Memory = job.Allocate(bytes);
  job.GetLane().compute->Zero(*m_Memory->buffer, bytes);
}

void
PatternCounter::Count(const ImageView & codes, const ImageView * mask, const Box & box) const
{
  TileGrid tiles{};
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    const std::int64_t start = box.index[axis] - codes.whole.index[axis];
    tiles.offset += start / m_TileSize[axis] * m_Stride[axis];
    if (axis < WindowAxes)
    {
      tiles.stride[axis] = m_Stride[axis];
      tiles.size[axis] = m_TileSize[axis];
      tiles.phase[axis] = start % m_TileSize[axis];
    }
  }
  tiles.bins = m_Bins;
  tiles.strips = DivideRoundingUp(m_TileSize[1], Tuned("StripRows", 128));
  tiles.stripRows = DivideRoundingUp(m_TileSize[1], tiles.strips);

  const auto stripOf = [&](std::int64_t y) {
    return y / m_TileSize[1] * tiles.strips + y % m_TileSize[1] / tiles.stripRows;
  };
  const UInt32       columns = DivideRoundingUp(box.size[0], Threads);
  const UInt32       rows = stripOf(tiles.phase[1] + box.size[1] - 1) - stripOf(tiles.phase[1]) + 1;
  const std::int64_t touchedTiles = std::min(DivideRoundingUp(Threads - 1, m_TileSize[0]) + 1, m_Tiles[0]);

  ProgramSource program("PatternHistograms.cl", Threads);
  program.Define("CODE", codes.type)
    .Define("PLANES", codes.components)
    .Define("MASKED", mask != nullptr)
    .Define("LOCAL_COUNTS", ChooseLocalCounts(touchedTiles * m_Stride[0], tiles.stripRows));
  const ImageView &  masked = mask != nullptr ? *mask : codes;
  const std::int64_t groups = box.size[2] * box.size[3] * columns * rows;
  m_Job.Launch(program,
               "CountPatterns",
               groups,
               codes.device,
               masked.device,
               m_Memory,
               WindowOf(codes, box),
               WindowOf(masked, box),
               tiles,
               columns,
               rows);
}

void
PatternCounter::AddTo(PatternHistograms & histograms) const
{
  std::vector<std::uint64_t> counts(m_Counts);
  m_Job.Download(counts.data(), *m_Memory, counts.size() * sizeof(std::uint64_t));
  histograms.counts.resize(counts.size());
  std::transform(counts.begin(), counts.end(), histograms.counts.begin(), histograms.counts.begin(), std::plus<>());
  histograms.tiles = m_Tiles;
}

} // namespace itk::accel
