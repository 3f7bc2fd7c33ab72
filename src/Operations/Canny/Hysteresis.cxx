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
#include "Operations/Canny/Hysteresis.h"

#include "Operations/Common/RealArgument.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
constexpr std::size_t MostRunsOfWord = 16;
} // namespace

Hysteresis::Hysteresis(Job & job, const ImageView & image, const Box & words)
  : m_Job(job)
  , m_Dimension(image.dimension)
  , m_Words(words)
  , m_Pixels(PixelsOf(words, image))
{
  std::copy_n(words.size.begin(), CANNY_AXES, std::begin(m_Shape.size));
  m_Shape.words = words.Pixels();

  // Kernels read up to four words past the end.
  const std::size_t planeBytes = (m_Shape.words + std::size_t{ 4 }) * sizeof(UInt32);
  m_Edges = job.Allocate(planeBytes);
  m_Pending = job.Allocate(planeBytes);
  m_FirstNodes = job.Allocate(planeBytes);
  job.GetLane().compute->Zero(*m_Edges->buffer, planeBytes);
  job.GetLane().compute->Zero(*m_Pending->buffer, planeBytes);
}

void
Hysteresis::Mark(const TiledProgram & detector,
                 const ImageView &    source,
                 const ImageView &    strengths,
                 const Box &          region,
                 double               lower,
                 double               upper) const
{
  CannyGeometry      geometry = DescribeRegion(source, strengths, region, m_Words);
  const std::int64_t tiles = detector.Cut(geometry);
  const Int32        keepsStrengths = strengths.device ? 1 : 0;
  m_Job.Launch(detector.source,
               "MarkCandidates",
               tiles,
               source.device,
               m_Edges,
               m_Pending,
               strengths.device,
               geometry,
               RealArgument(strengths.type, lower).Get(),
               RealArgument(strengths.type, upper).Get(),
               keepsStrengths);
}

std::size_t
Hysteresis::CountNodes(const DeviceMemory & counter) const
{
  const std::size_t most = MostRunsOfWord * m_Shape.words + 1;
  const std::size_t spareBytes = std::min({ m_Job.GetContext().GetPool().GetAvailableBytes() / 4,
                                            m_Job.GetProperties().maximumAllocationBytes / 2,
                                            std::size_t{ 1 } << 30 });
  if (most * sizeof(UInt32) <= spareBytes)
  {
    return most;
  }
  UInt32 runs = 0;
  m_Job.Download(&runs, counter, sizeof(runs));
  return runs + std::size_t{ 1 };
}

void
Hysteresis::SettleBlocks()
{
  const int     threads = m_Job.UsesGpuShapes() ? 64 : 1;
  const int     items = m_Job.UsesGpuShapes() ? 1 : 32;
  ProgramSource source("SettleBlocks.cl", threads);
  source.Define("DIMENSION", m_Dimension).Define("ITEMS", items);
  source.Define("RESIDENT_GROUPS", 512 / threads);

  // In a volume, each pass also carries the edges one slice on.
  const int passes = m_Dimension <= 2 ? 2 : 4;
  for (int pass = 0; pass < passes; ++pass)
  {
    const Int32        isMoved = pass % 2;
    const UInt32       across = m_Shape.size[0] + isMoved;
    const auto         down = static_cast<UInt32>(DivideRoundingUp(m_Shape.size[1] + 16 * isMoved, 32));
    const std::int64_t blocks = std::int64_t{ across } * down * m_Shape.size[2] * m_Shape.size[3];
    m_Job.Launch(source,
                 "SettleBlocks",
                 DivideRoundingUp(blocks, std::int64_t{ threads } * items),
                 m_Edges,
                 m_Pending,
                 m_Shape,
                 across,
                 down,
                 isMoved,
                 Tuned("SettleSweeps", 3));
  }
}

void
Hysteresis::FollowEdges()
{
  const int  threads = m_Job.UsesGpuShapes() ? 128 : 1;
  const int  items = m_Job.UsesGpuShapes() ? 1 : 1024;
  const auto groupsFor = [&](std::int64_t count) { return DivideRoundingUp(count, std::int64_t{ threads } * items); };
  ProgramSource source("Hysteresis.cl", threads);
  source.Define("DIMENSION", m_Dimension).Define("ITEMS", items);

  const DeviceMemoryPointer counter = m_Job.Allocate(sizeof(UInt32));
  const auto                quads = static_cast<UInt32>(DivideRoundingUp(m_Shape.words, 4));
  m_Job.GetLane().compute->Zero(*counter->buffer, sizeof(UInt32));
  m_Job.Launch(source, "NumberRuns", groupsFor(quads), m_Pending, m_FirstNodes, counter, quads);

  const DeviceMemoryPointer parents = m_Job.Allocate(this->CountNodes(*counter) * sizeof(UInt32));
  const std::int64_t        groups = groupsFor(m_Shape.words);
  const auto                onWords = [&](const char * kernel) {
    m_Job.Launch(source, kernel, groups, m_Edges, m_Pending, m_FirstNodes, parents, m_Shape);
  };
  onWords("LinkFirstContacts");
  m_Job.Launch(source, "Flatten", groups, parents, counter);
  onWords("UniteOtherContacts");
  m_Job.Launch(source, "Flatten", groups, parents, counter);
  onWords("AcceptRuns");
}

void
Hysteresis::Follow()
{
  this->SettleBlocks();
  this->FollowEdges();
}

} // namespace itk::accel
