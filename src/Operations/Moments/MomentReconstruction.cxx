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
// Rebuilds an image by running the passes of a LinePlan backwards, from the last axis to the first.

#include "Operations/Moments/LinePlan.h"
#include "Operations/Moments/MomentOperation.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** A halo cannot say that many output pixels share one of the input, so the slabs fetch their moments themselves. */
class RebuiltSlabs : public PlannedSlabs<LinePlan>
{
public:
  RebuiltSlabs(const MomentTask &                  task,
               ImageView                           moments,
               std::shared_ptr<const MomentTables> plan,
               MomentCache *                       cache)
    : PlannedSlabs(task, std::move(plan), cache)
    , m_Moments(std::move(moments))
  {
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      m_Moments.buffered.index[axis] -= std::exchange(m_Moments.whole.index[axis], 0);
    }
  }

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return m_Moments.device ? nullptr : std::make_unique<RebuiltSlabs>(m_Task, m_Moments, m_SharedPlan, nullptr);
  }

  Halo
  GetHalo() const override
  {
    return {};
  }

  /** The source of each pass, and then room for moments that come from the host and are no source themselves. */
  std::vector<std::size_t>
  GetScratchBytes(const Extent & slab, const Images &) const override
  {
    Box tiles;
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      const std::int64_t touched = DivideRoundingUp(slab[axis] - 1, m_Task.halo.block[axis]) + 1;
      tiles.size[axis] = std::min(touched, m_Moments.whole.size[axis]);
    }
    Box lines{ {}, slab };
    lines.size[1] = std::min(slab[1] * m_Plan.mostChordsInRow,
                             m_Task.IsZernike() ? tiles.size[1] * m_Plan.passes[0].tables.chords : slab[1]);

    std::vector<std::size_t> bytes;
    for (const ImageView & source : this->ListSources(tiles, lines))
    {
      bytes.push_back(source.Bytes());
    }
    bytes.resize(bytes.size() - (m_Task.IsZernike() ? 0 : 1));
    bytes.push_back(m_Moments.device ? 0 : tiles.Pixels() * m_Moments.PixelBytes());
    return bytes;
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const Box tiles = FindTiles(slab.region, m_Task.halo.block);
    ImageView moments = m_Moments;
    if (!moments.device)
    {
      // This waits for the kernels of the slab before, whose download goes on meanwhile.
      moments = m_Task.SumsOf(m_Task.settings.CountValues(), tiles, slab.scratch.back());
      TransferImage(job, m_Moments, moments, Direction::Upload);
    }

    Box lines = slab.region;
    lines.index[1] = m_Plan.FindChord(slab.region.index[1]);
    lines.size[1] = m_Plan.FindChord(slab.region.End(1)) - lines.index[1];
    std::vector<ImageView> sources = this->ListSources(tiles, lines);
    for (unsigned int axis = 0; axis < sources.size(); ++axis)
    {
      sources[axis].device = slab.scratch[axis];
    }
    if (m_Task.IsZernike())
    {
      const Int32 coefficients = m_Plan.passes.back().tables.farValues;
      const auto  grid = m_Task.GridOf(moments, tiles);
      LaunchRotation(
        job, m_Task, m_Plan, m_Tables, "FromZernike", coefficients, sources.back().device, moments.device, grid);
    }
    else
    {
      sources.back() = moments;
    }
    for (unsigned int axis = sources.size() - 1; axis > 0; --axis)
    {
      this->LaunchPass(job, axis, sources[axis], sources[axis - 1], sources[axis - 1].buffered);
    }
    this->LaunchPass(job, 0, sources.front(), slab.output, slab.region);
  }

private:
  double
  CountOperations() const override
  {
    return 2 * m_Plan.CountOperations(m_Task.halo.block) / static_cast<double>(Box{ {}, m_Task.halo.block }.Pixels());
  }

  /** The array that each pass reads, without memory. `lines` is a box of pixels whose y counts chords. */
  std::vector<ImageView>
  ListSources(const Box & tiles, Box lines) const
  {
    std::vector<ImageView> sources;
    for (unsigned int axis = 0; axis < m_Plan.passes.size(); ++axis)
    {
      lines.index[axis] = tiles.index[axis];
      lines.size[axis] = tiles.size[axis];
      sources.push_back(m_Task.SumsOf(m_Plan.passes[axis].tables.farValues, lines));
    }
    return sources;
  }

  void
  LaunchPass(Job & job, unsigned int axis, const ImageView & source, const ImageView & target, const Box & box) const
  {
    if (box.Pixels() == 0)
    {
      return;
    }
    const LinePlan::Pass & pass = m_Plan.passes[axis];
    const std::int64_t     length = pass.isAcross ? pass.samples : m_Task.halo.block[axis];
    const int              items = Tuned("ExpandItems", axis == 0 && length >= 16 ? 8 : 4);
    const Int32            firstSample = box.index[axis] % length;
    const UInt32           samples = box.size[axis];
    const auto             runOf = [&](std::int64_t sample) {
      return sample / length * DivideRoundingUp(length, items) + sample % length / items;
    };

    Box runs = box;
    runs.size[axis] = runOf(firstSample + box.size[axis] - 1) - runOf(firstSample) + 1;
    LinePass    description = DescribePass(m_Task, pass, axis, source, target, runs);
    const Int64 sampleStride = std::exchange(description.targetStride[axis], 0);
    description.length = length;
    description.step[axis] = 1;
    description.start = runOf(firstSample);
    description.sourceOffset += (box.index[axis] / length - source.buffered.index[axis]) * source.Stride(axis);
    description.patchRows = m_Task.IsZernike() ? m_Task.halo.block[1] : 1;
    description.firstRow = box.index[1] % description.patchRows;
    description.firstChord = box.index[1] / description.patchRows * pass.tables.chords - source.buffered.index[1];

    ProgramSource program("ExpandLines.cl", 128);
    program.Define("REAL", m_Task.real)
      .Define("OUTPUT", target.type)
      .Define("ROUNDS", !IsFloatingPoint(target.type))
      .Define("ITEMS", items)
      .Define("ACROSS", pass.isAcross);
    const std::int64_t groups = DivideRoundingUp(description.count, program.GetThreads());
    job.Launch(program,
               "ExpandLines",
               groups,
               source.device,
               target.device,
               m_Tables.integers,
               m_Tables.reals,
               description,
               sampleStride,
               firstSample,
               samples);
  }

  ImageView m_Moments;
};

class Reconstruction : public MomentOperation
{
public:
  using MomentOperation::MomentOperation;

  void
  Run(Job & job, const Images & images) override
  {
    RebuiltSlabs slabs(m_Task, images.inputs.front(), LinePlan::Find(m_Cache, m_Task, true), &m_Cache);
    slabs.Run(job, { {}, images.outputs });
  }
};
} // namespace

Box
FindTiles(const Box & pixels, const Extent & tileSize)
{
  Box tiles;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    tiles.index[axis] = pixels.index[axis] / tileSize[axis];
    tiles.size[axis] = DivideRoundingUp(pixels.End(axis), tileSize[axis]) - tiles.index[axis];
  }
  return tiles;
}

void
RunMomentReconstruction(Executor &             executor,
                        MomentCachePointer &   cache,
                        const MomentSettings & settings,
                        const Extent &         tileSize,
                        const ImagePort &      moments,
                        const ImagePort &      image)
{
  Halo halo;
  halo.block = tileSize;
  Reconstruction operation({ settings, halo, image.view.whole, moments.view.type, image.view.components }, cache);
  executor.Run(operation, { moments }, { image });
}

} // namespace itk::accel
