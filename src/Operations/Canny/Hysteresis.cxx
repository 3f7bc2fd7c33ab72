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

#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
constexpr std::size_t Planes = 3;
constexpr std::size_t MostRunsOfWord = 16;

/** Plans and launches WriteEdges.cl. */
class EdgeWriter : public LocalOperation
{
public:
  EdgeWriter(DeviceMemoryPointer edges, const PixelBytes & value)
    : m_Edges(std::move(edges))
    , m_Value(value)
  {}

  Demands
  GetDemands(const Images &) const override
  {
    return {};
  }

  Halo
  GetHalo() const override
  {
    return {};
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const ImageView & output = slab.output;
    const std::size_t bytes = output.PixelBytes();
    const int         threads = job.UsesGpuShapes() ? 256 : 1;
    const int         items = job.UsesGpuShapes() ? 4 : 4096;
    const Int32       chunk = bytes == 1 ? 16 : 4;
    const Int64       offset = output.Offset(slab.region.index);
    const auto        pixels = static_cast<Int32>(slab.region.Pixels());
    const auto        lead = static_cast<Int32>((output.device->buffer->GetAddress() / bytes + offset) % chunk);

    ProgramSource source("WriteEdges.cl", threads);
    source.DefineText("OUTPUT", "UInt" + std::to_string(8 * bytes)).Define("DIMENSION", output.dimension);
    source.Define("CHUNK", chunk).Define("ITEMS", items);
    job.Launch(source,
               "WriteEdges",
               DivideRoundingUp(pixels + lead, std::int64_t{ threads } * items * chunk),
               m_Edges,
               output.device,
               DescribeRegion(output, output, slab.region),
               offset,
               pixels,
               lead,
               Argument{ nullptr, m_Value.data(), bytes });
  }

private:
  DeviceMemoryPointer m_Edges;
  PixelBytes          m_Value;
};
} // namespace

Hysteresis::Hysteresis(Job & job, const ImageView & image)
  : m_Job(job)
  , m_Dimension(image.dimension)
  , m_Shape(ShapeOfPlanes(image.whole))
  // Kernels read up to four words past the end.
  , m_PlaneBytes((m_Shape.words + std::size_t{ 4 }) * sizeof(UInt32))
{
  this->Require(Planes * DevicePool::RoundedSize(m_PlaneBytes));
  m_Edges = job.Allocate(m_PlaneBytes);
  m_Pending = job.Allocate(m_PlaneBytes);
  m_FirstNodes = job.Allocate(m_PlaneBytes);
  job.GetLane().compute->Zero(*m_Edges->buffer, m_PlaneBytes);
  job.GetLane().compute->Zero(*m_Pending->buffer, m_PlaneBytes);
}

void
Hysteresis::Require(std::size_t bytes) const
{
  DevicePool &      pool = m_Job.GetContext().GetPool();
  const std::size_t available = pool.GetAvailableBytes();
  if (bytes > available)
  {
    accelThrowAs(
      DeviceMemoryError,
      Text("Hysteresis cannot work in tiles. This image needs at least ", pool.GetLimit() - available + bytes),
      Text(" bytes on the device, and the limit is ", pool.GetLimit(), ". Raise ITK_ACCEL_MEMORY_LIMIT."));
  }
}

void
Hysteresis::Mark(const TiledProgram & detector,
                 const ImageView &    source,
                 const ImageView &    strengths,
                 const Box &          region,
                 double               lower,
                 double               upper) const
{
  CannyGeometry      geometry = DescribeRegion(source, strengths, region);
  const std::int64_t tiles = detector.Cut(geometry);
  const Int32        keepsStrengths = strengths.device ? 1 : 0;
  const auto         launch = [&](auto low, auto high) {
    m_Job.Launch(detector.source,
                 "MarkCandidates",
                 tiles,
                 source.device,
                 m_Edges,
                 m_Pending,
                 strengths.device,
                 geometry,
                 low,
                 high,
                 keepsStrengths);
  };
  if (strengths.type == ScalarType::Float32)
  {
    launch(static_cast<float>(lower), static_cast<float>(upper));
  }
  else
  {
    launch(lower, upper);
  }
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
  std::array<UInt32, 2> runsAndOverflow{};
  m_Job.Download(runsAndOverflow.data(), counter, sizeof(runsAndOverflow));
  if (runsAndOverflow[1] != 0)
  {
    accelThrow("The image has 2^32 or more pieces of weak edges. Raise the lower threshold.");
  }
  return runsAndOverflow[0] + std::size_t{ 1 };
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

  const DeviceMemoryPointer counter = m_Job.Allocate(2 * sizeof(UInt32));
  const auto                quads = static_cast<UInt32>(DivideRoundingUp(m_Shape.words, 4));
  m_Job.GetLane().compute->Zero(*counter->buffer, 2 * sizeof(UInt32));
  m_Job.Launch(source, "NumberRuns", groupsFor(quads), m_Pending, m_FirstNodes, counter, quads);

  const std::size_t nodeBytes = this->CountNodes(*counter) * sizeof(UInt32);
  this->Require(DevicePool::RoundedSize(nodeBytes));
  const DeviceMemoryPointer parents = m_Job.Allocate(nodeBytes);
  const std::int64_t        groups = groupsFor(m_Shape.words);
  for (const char * kernel : { "LinkFirstContacts", "UniteOtherContacts" })
  {
    m_Job.Launch(source, kernel, groups, m_Edges, m_Pending, m_FirstNodes, parents, m_Shape);
    m_Job.Launch(source, "Flatten", groups, parents, counter);
  }
  m_Job.Launch(source, "AcceptRuns", groups, m_Edges, m_Pending, m_FirstNodes, parents, m_Shape);
}

void
Hysteresis::Finish(const ImageView & output, const PixelBytes & edgeValue)
{
  this->SettleBlocks();
  this->FollowEdges();
  m_Job.BeginStage(DetectorProgress, 1.0F);
  EdgeWriter(m_Edges, edgeValue).Run(m_Job, { {}, { output } });
}

} // namespace itk::accel
