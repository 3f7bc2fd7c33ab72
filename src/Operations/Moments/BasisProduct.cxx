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

#include "Operations/Moments/ProductShape.h"
#include "Operations/Moments/ZernikeBasis.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"

namespace itk::accel
{
namespace
{
#include "Operations/Moments/ProductGeometry.cl"

/** The taps and their weights, in the order in which the work-groups read them. */
struct BasisPlan : MomentTables
{
  BasisPlan(const MomentTask & task, const ProductShape & shape, unsigned int threads)
  {
    const Extent     size = PatchSizeOf(task.halo);
    std::vector<Tap> taps = ComputeZernikeBasis(task.settings, size, task.real, threads);

    // Padding reads a pixel of the disc, so that a NaN outside does no harm.
    const std::int64_t granule = shape.sharesPixels ? 1 : shape.step;
    geometry.segments = shape.sharesPixels ? 1 : std::max<Int64>(DivideRoundingUp(taps.size(), MostSegmentTaps), 1);
    geometry.segmentTaps = std::max<Int64>(DivideRoundingUp(taps.size(), geometry.segments * granule), 1) * granule;
    taps.resize(geometry.segments * geometry.segmentTaps, { size[0] / 2, size[1] / 2, {} });
    for (const Tap & tap : taps)
    {
      for (const std::int64_t place : { size[0] - 1 - tap.column, tap.column, size[1] - 1 - tap.row, tap.row })
      {
        integers.push_back(place);
      }
    }

    const std::vector<Int32> slots = shape.ListSlots();
    geometry.blocks = slots.size() / (shape.columns * shape.pairs);
    geometry.evenColumns = shape.evenColumns;
    geometry.blockTable = integers.size();
    integers.insert(integers.end(), slots.begin(), slots.end());

    std::vector<double> weights;
    for (auto block = slots.begin(); block != slots.end(); block += shape.columns * shape.pairs)
    {
      for (const Tap & tap : taps)
      {
        for (int slot = 0; slot < shape.columns * shape.pairs; ++slot)
        {
          const std::complex<double> weight = block[slot] < 0 || tap.weights.empty() ? 0 : tap.weights[block[slot]];
          weights.insert(weights.end(), { weight.real(), weight.imag() });
          if ((slot + 1) % shape.pairs == 0)
          {
            weights.resize(DivideRoundingUp(weights.size(), 4) * 4);
          }
        }
      }
    }
    reals = ToReals(weights, task.real);
  }

  ProductGeometry geometry{};
};

class BasisProduct : public PlannedSlabs<BasisPlan>
{
public:
  BasisProduct(const MomentTask &                  task,
               const ProductShape &                shape,
               std::shared_ptr<const MomentTables> plan,
               MomentCache *                       cache)
    : PlannedSlabs(task, std::move(plan), cache)
    , m_Shape(shape)
  {}

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<BasisProduct>(m_Task, m_Shape, m_SharedPlan, nullptr);
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent & patches, const Images &) const override
  {
    return { this->NeedsParts() ? m_Plan.geometry.segments * this->PartOf({ {}, patches }).Bytes() : 0 };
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
    const ImageView  part = this->PartOf(slab.region);
    MomentGrid       parts = m_Task.GridOf(part, slab.region);
    parts.valuesPerMoment = 2;
    parts.dividesByMass = 0;
    geometry.segmentStride = part.Stride(2);

    const ProgramSource program = m_Shape.MakeProgram(image);
    const bool          needsParts = this->NeedsParts();
    job.Launch(program,
               "MultiplyByBasis",
               m_Shape.CountGroups(grid) * geometry.blocks * geometry.segments,
               image.device,
               needsParts ? slab.scratch.front() : slab.output.device,
               m_Tables.integers,
               m_Tables.reals,
               geometry,
               needsParts ? parts : grid);
    if (needsParts)
    {
      const std::int64_t groups = DivideRoundingUp(Int64{ grid.rows } * grid.moments, program.GetThreads());
      job.Launch(program, "AddSegments", groups, slab.scratch.front(), slab.output.device, geometry, grid);
    }
  }

private:
  double
  CountOperations() const override
  {
    return 2.0 * CountWeights(m_Task.settings, PatchSizeOf(m_Task.halo));
  }

  /** Whether a work-group lacks something to finish its moments: other taps, or the mass. */
  bool
  NeedsParts() const
  {
    return m_Plan.geometry.segments > 1 || (m_Plan.geometry.blocks > 1 && m_Task.DividesByMass());
  }

  /** The complex moments of one segment. */
  ImageView
  PartOf(const Box & patches) const
  {
    return m_Task.SumsOf(2 * m_Task.settings.CountMoments(), patches);
  }

  const ProductShape & m_Shape;
};
} // namespace

void
MultiplyByBasis(Job & job, MomentCache & cache, const MomentTask & task, const Images & images)
{
  const ProductShape shape(job, task, images.outputs.front().buffered.Pixels() * task.channels);
  const std::string variant = Text("basis ", shape.sharesPixels, ' ', shape.columns, ' ', shape.pairs, ' ', shape.step);
  const auto        make = [&] { return std::make_shared<BasisPlan>(task, shape, job.GetThreads()); };
  BasisProduct(task, shape, cache.Find(task, variant, make), &cache).Run(job, images);
}

} // namespace itk::accel
