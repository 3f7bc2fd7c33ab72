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
#include "Operations/Moments/LineSums.h"

#include "Operations/Common/Counts.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"
#include "Runtime/Tuning.h"

#include <numeric>

namespace itk::accel
{
namespace
{
constexpr int Threads = 128;

struct Shape
{
  int lanes;
  int items;
};

/** The order of the sums follows from the shape, so that depends on nothing but the line. */
Shape
ChooseShape(const LinePlan::Pass & pass)
{
  if (pass.samples <= Tuned("LineAlone", 9))
  {
    return { 1, static_cast<int>(std::max<std::int64_t>(pass.samples, 1)) };
  }
  // More lanes than a warp's take long to add up, which only pays where lines are very long or few.
  const int items = Tuned("LineItems", 8);
  const int mostLanes = pass.isAcross || pass.samples > 4096 ? Threads : Tuned("LineLanes", 32);
  return { 1 << BitsFor(std::min<std::int64_t>(mostLanes, DivideRoundingUp(pass.samples, items))), items };
}
} // namespace

/** Gathers the layers of one patch. Its output stands in for them, with a pixel for each row or slice. */
class LineSums::Bands : public LocalOperation
{
public:
  Bands(const LineSums & owner, const Box & patch, const ImageView & layers)
    : m_Owner(owner)
    , m_Patch(patch)
    , m_Layers(layers)
  {}

  void
  GatherFrom(Job & job, const ImageView & image)
  {
    const MomentTask & task = m_Owner.m_Task;
    const unsigned int axis = m_Owner.m_LastAxis;
    const Box          pixels = Footprint(m_Patch, task.halo, task.whole);
    Box                bands = m_Patch;
    bands.index[axis] = pixels.index[axis] - task.halo.anchor[axis];
    bands.size[axis] = pixels.size[axis];
    this->Run(job, { { image }, { task.SumsOf(1, bands, m_Layers.device) } });
  }

  Demands
  GetDemands(const Images & images) const override
  {
    Demands demands = m_Owner.GetDemands(images);
    demands.operationsPerPixel /= static_cast<double>(m_Owner.m_Task.halo.block[m_Owner.m_LastAxis]);
    return demands;
  }

  Halo
  GetHalo() const override
  {
    Halo halo = m_Owner.GetHalo();
    halo.block[m_Owner.m_LastAxis] = 1;
    return halo;
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent & bands, const Images &) const override
  {
    Box pixels{ {}, m_Owner.m_Task.halo.block };
    pixels.size[2] = bands[2];
    return { m_Owner.m_LastAxis == 2 ? m_Owner.ListSums({}, pixels).front().Bytes() : 0 };
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const Box pixels = Footprint(slab.region, this->GetHalo(), m_Owner.m_Task.whole);
    m_Owner.Gather(job, slab.inputs.front(), m_Patch, pixels, m_Layers, slab.scratch.front());
  }

private:
  const LineSums &  m_Owner;
  const Box &       m_Patch;
  const ImageView & m_Layers;
};

void
LineSums::Compute(Job & job, const Images & images)
{
  const std::vector<std::size_t> scratch = this->GetScratchBytes(Box{}.size, images);
  const std::size_t pixelBytes = Box{ {}, m_Task.halo.block }.Pixels() * images.inputs.front().PixelBytes();
  const std::size_t patchBytes = std::accumulate(scratch.begin(), scratch.end(), pixelBytes);

  // Bands also let the bus and the kernels overlap within a patch.
  constexpr std::size_t mostPatchBytes = std::size_t{ 16 } << 20;
  const bool isLarge = patchBytes > std::min(mostPatchBytes, job.GetContext().GetPool().GetAvailableBytes() / 4);
  if (isLarge && !m_Task.isWindow)
  {
    this->ComputeByBands(job, images);
  }
  else
  {
    this->Run(job, images);
  }
}

void
LineSums::ComputeByBands(Job & job, const Images & images)
{
  this->Prepare(job, images);
  const ImageView &      output = images.outputs.front();
  std::vector<ImageView> largest = this->ListSums({}, { m_Task.halo.anchor, m_Task.halo.block });
  for (unsigned int axis = m_LastAxis - 1; axis < largest.size(); ++axis)
  {
    largest[axis].device = job.Allocate(largest[axis].Bytes());
  }
  const DeviceMemoryPointer staging = output.device ? nullptr : job.Allocate(output.PixelBytes());

  const std::int64_t patches = output.buffered.Pixels();
  for (std::int64_t number = 0; number < patches; ++number)
  {
    const Box              patch = GetPart(output.buffered, Box{}.size, number);
    std::vector<ImageView> sums = this->ListSums(patch, Footprint(patch, m_Task.halo, m_Task.whole));
    for (unsigned int axis = 0; axis < sums.size(); ++axis)
    {
      sums[axis].device = largest[axis].device;
    }
    job.BeginStage(static_cast<float>(number) / patches, static_cast<float>(number + 1) / patches);
    Bands(*this, patch, sums[m_LastAxis - 1]).GatherFrom(job, images.inputs.front());

    const ImageView moments = staging ? m_Task.SumsOf(m_Task.settings.CountValues(), patch, staging) : output;
    this->Finish(job, sums, moments, patch);
    if (staging)
    {
      TransferImage(job, output, moments, Direction::Download);
    }
  }
}

std::vector<ImageView>
LineSums::ListSums(const Box & patches, const Box & pixels) const
{
  std::vector<ImageView> sums;
  Box                    box = pixels;
  if (m_Task.IsZernike())
  {
    // Chords below the image repeat its last row.
    const std::int64_t end =
      pixels.End(1) == m_Task.whole.End(1) ? CornerOf(m_Task.halo, 1, patches.End(1)) : pixels.End(1);
    box.index[1] = m_Plan.FindChord(pixels.index[1] - m_Task.halo.anchor[1]);
    box.size[1] = m_Plan.FindChord(end - m_Task.halo.anchor[1]) - box.index[1];
  }
  for (unsigned int axis = 0; axis < (m_Task.IsZernike() ? 2 : m_LastAxis); ++axis)
  {
    box.index[axis] = patches.index[axis];
    box.size[axis] = patches.size[axis];
    sums.push_back(m_Task.SumsOf(m_Plan.passes[axis].tables.farValues, box));
  }
  return sums;
}

std::vector<std::size_t>
LineSums::GetScratchBytes(const Extent & patches, const Images &) const
{
  Box pixels{ m_Task.whole.index };
  for (unsigned int axis = 0; axis <= m_LastAxis; ++axis)
  {
    pixels.size[axis] = MostStagedLength(patches[axis], patches[axis], m_Task.halo, axis, m_Task.whole);
  }
  std::vector<std::size_t> bytes;
  for (const ImageView & sums : this->ListSums({ {}, patches }, pixels))
  {
    bytes.push_back(sums.Bytes());
  }
  return bytes;
}

void
LineSums::Launch(Job & job, const Slab & slab)
{
  const Box              pixels = Footprint(slab.region, m_Task.halo, m_Task.whole);
  std::vector<ImageView> sums = this->ListSums(slab.region, pixels);
  for (unsigned int axis = 0; axis < sums.size(); ++axis)
  {
    sums[axis].device = slab.scratch[axis];
  }
  this->Gather(job, slab.inputs.front(), slab.region, pixels, sums[m_LastAxis - 1], slab.scratch.front());
  this->Finish(job, sums, slab.output, slab.region);
}

void
LineSums::Gather(Job &                       job,
                 const ImageView &           image,
                 const Box &                 patches,
                 const Box &                 pixels,
                 const ImageView &           layers,
                 const DeviceMemoryPointer & scratch) const
{
  std::vector<ImageView> sums = this->ListSums(patches, pixels);
  sums.front().device = scratch;
  for (unsigned int axis = 0; axis < m_LastAxis; ++axis)
  {
    const ImageView & target = axis + 1 == m_LastAxis ? layers : sums.front();
    this->LaunchPass(job, axis, axis == 0 ? image : sums.front(), target, sums[axis].buffered);
  }
}

void
LineSums::Finish(Job & job, const std::vector<ImageView> & sums, const ImageView & moments, const Box & patches) const
{
  this->LaunchPass(job, m_LastAxis, sums[m_LastAxis - 1], m_Task.IsZernike() ? sums.back() : moments, patches);
  if (m_Task.IsZernike())
  {
    const MomentGrid grid = m_Task.GridOf(moments, patches);
    LaunchRotation(job, m_Task, m_Plan, m_Tables, "ToZernike", grid.moments, sums.back().device, moments.device, grid);
  }
}

void
LineSums::LaunchPass(Job & job, unsigned int axis, const ImageView & source, const ImageView & target, const Box & box)
  const
{
  if (box.Pixels() == 0)
  {
    return;
  }
  const LinePlan::Pass & pass = m_Plan.passes[axis];
  const Halo &           halo = m_Task.halo;
  const Shape            shape = ChooseShape(pass);

  LinePass description = DescribePass(m_Task, pass, axis, source, target, box);
  description.chunks = std::max<std::int64_t>(DivideRoundingUp(pass.samples, shape.lanes * shape.items), 1);
  description.laneBits = BitsFor(shape.lanes);
  description.step[axis] = pass.isAcross ? pass.samples : halo.block[axis];
  description.start = (pass.isAcross ? box.index[axis] * pass.samples : CornerOf(halo, axis, box.index[axis])) -
                      source.buffered.index[axis];
  description.length = source.buffered.size[axis];
  description.rows = source.buffered.size[1];
  description.firstRow = box.index[1] - source.buffered.index[1];
  if (m_Task.IsZernike() && axis == 0)
  {
    description.firstChord = box.index[1] % pass.tables.chords;
    description.firstRow = CornerOf(halo, 1, box.index[1] / pass.tables.chords) - source.buffered.index[1];
    description.patchRows = halo.block[1];
  }

  ProgramSource program("SumLines.cl", Threads);
  m_Task.DefineSamples(program, source, axis == 0);
  program.Define("SHARES_LINES", shape.lanes > 1)
    .Define("ITEMS", shape.items)
    .Define("RESIDENT_GROUPS", Tuned("LineGroups", m_Task.real == ScalarType::Float64 ? 2 : 4))
    .Define("ACROSS", pass.isAcross)
    .Define("FOLDED", pass.isFolded)
    .Define("POINT_SAMPLES", axis == 0 && m_Task.settings.sampling == MomentSettings::Sampling::PixelCenters);
  const std::int64_t groups = DivideRoundingUp(description.count, Threads / shape.lanes);
  job.Launch(program, "SumLines", groups, source.device, target.device, m_Tables.integers, m_Tables.reals, description);
}

} // namespace itk::accel
