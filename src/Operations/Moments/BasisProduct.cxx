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
#include "Operations/Moments/BasisProduct.h"

#include "Operations/Moments/ZernikeBasis.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
#include "Operations/Moments/ProductGeometry.cl"

/** What the layout of the basis depends on. BasisProduct.cl explains the words. */
struct Layout
{
  int pairs;
  int mostColumns;
  int step;
  int mostSegmentTaps;

  /** Reals in a column, with its padding. */
  int
  CountColumnReals() const
  {
    return (pairs + 1) / 2 * 4;
  }
};

/** Consecutive moments that one work-group computes, by the parity of their m. */
struct Block
{
  int                             first{ 0 };
  std::array<std::vector<int>, 2> moments;

  int
  CountColumns(int parity, int pairs, int more = 0) const
  {
    return DivideRoundingUp(moments[parity].size() + more, pairs);
  }
};

std::vector<Block>
CutIntoBlocks(unsigned int order, const Layout & layout, int columns)
{
  std::vector<Block> blocks(1);
  for (int n = 0, moment = 0; n <= static_cast<int>(order); ++n)
  {
    for (const int end = CountZernikeMomentsBelow(n + 1); moment < end; ++moment)
    {
      if (blocks.back().CountColumns(n % 2, layout.pairs, 1) + blocks.back().CountColumns(1 - n % 2, layout.pairs) >
          columns)
      {
        blocks.push_back({ moment, {} });
      }
      blocks.back().moments[n % 2].push_back(moment);
    }
  }
  return blocks;
}

/** The fewest columns that need no more blocks than the most do. */
int
ChooseColumns(unsigned int order, const Layout & layout)
{
  const std::size_t blocks = CutIntoBlocks(order, layout, layout.mostColumns).size();
  int               columns = layout.mostColumns;
  while (columns > 1 && CutIntoBlocks(order, layout, columns - 1).size() == blocks)
  {
    --columns;
  }
  return columns;
}

Layout
ChooseLayout(const Job & job, const MomentTask & task)
{
  // A thread's sums must fit its registers. Wide columns share more reads, and narrow ones have less padding.
  const bool isDouble = task.real == ScalarType::Float64;
  const int  mostPairs = job.UsesGpuShapes() && !isDouble ? 12 : 5;
  const int  order = task.settings.order;
  const int  even = (order / 2 + 1) * (order / 2 + 2) / 2;
  const int  odd = task.settings.CountMoments() - even;
  const auto cost = [&](int pairs) {
    return (DivideRoundingUp(even, pairs) + DivideRoundingUp(odd, pairs)) * (pairs + 2);
  };
  int pairs = 1;
  for (int wider = 2; wider <= mostPairs; ++wider)
  {
    pairs = cost(wider) <= cost(pairs) ? wider : pairs;
  }
  // The length of a segment bounds the rounding of a sum.
  return { Tuned("BasisPairs", pairs),
           Tuned("BasisColumns", 12),
           Tuned("BasisStep", job.UsesGpuShapes() && !isDouble ? 8 : 4),
           Tuned("BasisSegment", 1024) };
}

/** The taps and their weights, in the order in which the work-groups read them. */
struct BasisPlan : MomentTables
{
  BasisPlan(const MomentTask & task, const Layout & layout, unsigned int threads)
    : columns(ChooseColumns(task.settings.order, layout))
  {
    const Extent     size = PatchSizeOf(task.halo);
    std::vector<Tap> taps = ComputeZernikeBasis(task.settings, size, task.real, threads);

    // Padding reads a pixel of the disc, so that a NaN outside does no harm.
    geometry.segments = std::max<std::int64_t>(DivideRoundingUp(taps.size(), layout.mostSegmentTaps), 1);
    geometry.segmentTaps = DivideRoundingUp(taps.size(), geometry.segments * layout.step) * layout.step;
    taps.resize(geometry.segments * geometry.segmentTaps, { size[0] / 2, size[1] / 2, {} });
    for (const Tap & tap : taps)
    {
      for (const std::int64_t place : { size[0] - 1 - tap.column, tap.column, size[1] - 1 - tap.row, tap.row })
      {
        integers.push_back(place);
      }
    }

    geometry.blockTable = integers.size();
    std::vector<double> weights;
    for (const Block & block : CutIntoBlocks(task.settings.order, layout, columns))
    {
      this->AddBlock(block, layout, taps, weights);
      ++geometry.blocks;
    }
    reals = ToReals(weights, task.real);
  }

  void
  AddBlock(const Block & block, const Layout & layout, const std::vector<Tap> & taps, std::vector<double> & weights)
  {
    const int count = block.moments[0].size() + block.moments[1].size();
    const int evenColumns = block.CountColumns(0, layout.pairs);
    integers.insert(integers.end(), { block.first, count, evenColumns });

    const std::size_t start = weights.size();
    weights.resize(start + taps.size() * columns * layout.CountColumnReals());
    for (int slot = 0, spare = count; slot < columns * layout.pairs; ++slot)
    {
      const int                column = slot / layout.pairs;
      const std::vector<int> & moments = block.moments[column < evenColumns ? 0 : 1];
      const std::size_t        number = slot - (column < evenColumns ? 0 : evenColumns * layout.pairs);
      integers.push_back(number < moments.size() ? moments[number] - block.first : spare++);
      for (std::size_t tap = 0; number < moments.size() && tap < taps.size() && !taps[tap].weights.empty(); ++tap)
      {
        const std::size_t place =
          start + (tap * columns + column) * layout.CountColumnReals() + slot % layout.pairs * 2;
        weights[place] = taps[tap].weights[moments[number]].real();
        weights[place + 1] = taps[tap].weights[moments[number]].imag();
      }
    }
  }

  int             columns;
  ProductGeometry geometry{};
};

class BasisProduct : public LocalOperation
{
public:
  BasisProduct(const MomentTask & task, const Layout & layout, LoadedPlan<BasisPlan> plan)
    : m_Task(task)
    , m_Layout(layout)
    , m_Loaded(std::move(plan))
    , m_Plan(*m_Loaded.plan)
  {}

  Demands
  GetDemands(const Images &) const override
  {
    Demands demands;
    demands.needsDouble = m_Task.real == ScalarType::Float64;
    demands.operationsPerPixel = 2.0 * CountWeights(m_Task.settings, PatchSizeOf(m_Task.halo)) * m_Task.channels;
    return demands;
  }

  Halo
  GetHalo() const override
  {
    return m_Task.halo;
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent & patches, const Images &) const override
  {
    const std::size_t parts = this->NeedsParts() ? m_Plan.geometry.segments : 0;
    return { parts * Box{ {}, patches }.Pixels() * m_Task.channels * 2 * m_Task.settings.CountMoments() *
             SizeOf(m_Task.real) };
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const ImageView & image = slab.inputs.front();
    ProductGeometry   geometry = m_Plan.geometry;
    for (unsigned int axis = 0; axis < 2; ++axis)
    {
      geometry.stride[axis] = image.Stride(axis);
      geometry.last[axis] = image.buffered.size[axis] - 1;
      geometry.corner[axis] = CornerOf(m_Task.halo, axis, slab.region.index[axis]) - image.buffered.index[axis];
      geometry.step[axis] = m_Task.halo.block[axis];
    }
    const MomentGrid grid = m_Task.GridOf(slab.output, slab.region);
    MomentGrid       parts = grid;
    parts.offset = 0;
    parts.stride[0] = Int64{ 2 } * grid.channels * grid.moments;
    parts.stride[1] = parts.stride[0] * grid.width;
    parts.valuesPerMoment = 2;
    parts.dividesByMass = 0;
    geometry.segmentStride = parts.stride[1] * slab.region.size[1];

    const auto [lanes, rows] = this->ChooseLanesAndRows(job, grid.rows);
    const ProgramSource program = this->MakeProgram(image, lanes, rows);
    const bool          needsParts = this->NeedsParts();
    job.Launch(program,
               "MultiplyByBasis",
               DivideRoundingUp(grid.rows, lanes * rows) * geometry.blocks * geometry.segments,
               image.device,
               needsParts ? slab.scratch.front() : slab.output.device,
               m_Loaded.integers,
               m_Loaded.reals,
               geometry,
               needsParts ? parts : grid);
    if (needsParts)
    {
      const std::int64_t groups = DivideRoundingUp(Int64{ grid.rows } * grid.moments, program.GetThreads());
      job.Launch(program, "AddSegments", groups, slab.scratch.front(), slab.output.device, geometry, grid);
    }
  }

private:
  /** Whether a work-group lacks something to finish its moments: other taps, or the mass. */
  bool
  NeedsParts() const
  {
    return m_Plan.geometry.segments > 1 || (m_Plan.geometry.blocks > 1 && m_Task.DividesByMass());
  }

  /** Neither changes the order of the sums. */
  std::pair<int, int>
  ChooseLanesAndRows(const Job & job, std::int64_t patches) const
  {
    if (!job.UsesGpuShapes())
    {
      return { Tuned("BasisLanes", 4), Tuned("BasisRows", 8) };
    }
    // A thread of a narrow group has many taps to fetch. Few patches are better spread over all compute units.
    const int          lanes = Tuned("BasisLanes", m_Task.real == ScalarType::Float64 ? 16 : 32);
    const std::int64_t warps = DivideRoundingUp(patches, lanes) * m_Plan.geometry.blocks * m_Plan.geometry.segments;
    int                rows = 4;
    while (rows > 1 && (rows > m_Plan.columns || 2 * warps <= std::int64_t{ rows } * job.GetProperties().computeUnits))
    {
      rows /= 2;
    }
    return { lanes, Tuned("BasisRows", rows) };
  }

  ProgramSource
  MakeProgram(const ImageView & image, int lanes, int rows) const
  {
    const bool    isSmall = image.buffered.Pixels() * image.components <= std::numeric_limits<Int32>::max();
    ProgramSource program("BasisProduct.cl", lanes * m_Plan.columns);
    m_Task.DefineSamples(program, image, true);
    program.Define("LANES", lanes)
      .Define("ROWS", rows)
      .Define("PAIRS", m_Layout.pairs)
      .Define("STEP", m_Layout.step)
      .Define("RESIDENT_GROUPS", Tuned("BasisGroups", 1))
      .DefineText("UNROLL_TAPS", Tuned("BasisUnroll", 1) ? "ACCEL_UNROLL" : "ACCEL_ROLLED")
      .Define("OVERLAPPING", m_Task.isWindow)
      .Define("IS_SCALAR", image.components == 1)
      .Define("OFFSET", isSmall ? ScalarType::Int32 : ScalarType::Int64);
    return program;
  }

  const MomentTask &    m_Task;
  Layout                m_Layout;
  LoadedPlan<BasisPlan> m_Loaded;
  const BasisPlan &     m_Plan;
};
} // namespace

void
MultiplyByBasis(Job & job, MomentCache & cache, const MomentTask & task, const Images & images)
{
  const Layout      layout = ChooseLayout(job, task);
  const std::string variant =
    Text("basis ", layout.pairs, ' ', layout.mostColumns, ' ', layout.step, ' ', layout.mostSegmentTaps);
  const auto make = [&] { return BasisPlan(task, layout, job.GetThreads()); };
  BasisProduct(task, layout, cache.Load<BasisPlan>(job, task, variant, make)).Run(job, images);
}

} // namespace itk::accel
