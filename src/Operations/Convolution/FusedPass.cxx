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
// Plans and launches FusedConvolution.cl.

#include "Operations/Convolution/PassLayout.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** Longer stencils are bound by arithmetic, so separate passes cost them nothing. */
constexpr std::int64_t MostFusedTaps = 33;

/** A thread's partial sums along z have to fit its registers. */
constexpr std::int64_t MostMarchingTaps = 21;

struct Shape
{
  int tileX;
  int tileY;
  int rows;
  int lanes;
  int threads;
  int residentGroups;
};

/** On a GPU, a tile and its halo have one strip for each thread. */
Shape
ChooseShape(const Job &                  job,
            const std::vector<Stencil> & stencils,
            unsigned int                 channels,
            bool                         marches,
            const Summation &            summation)
{
  if (!job.UsesGpuShapes())
  {
    return { 256, 16, 4, 8, 1, 1 };
  }
  const int haloX = 2 * stencils.back().radius[0] * channels;

  // Few partial sums leave the registers for a fifth warp. Two short strips a column keep all five busy.
  if (marches && haloX <= 16 &&
      std::ranges::all_of(stencils, [](const Stencil & stencil) { return stencil.weights.size() <= 13; }))
  {
    return { 64, 10, 5, 1, 160, 4 };
  }
  const int threads = Tuned("TileThreads", marches ? 128 : 256);
  const int rows = Tuned("TileRows", marches ? 8 : 16);
  const int tileX = Tuned("TileX", std::min(marches ? 64 : threads, (threads - haloX) / 8 * 8));

  // As many groups as leave a thread the registers for its strip.
  const int lines = rows + 2 * stencils[stencils.size() - 2].radius[1];
  const int groups = summation.isExact ? (lines <= 28 ? 4 : 2) : (lines <= 28 && !marches ? 6 : (lines <= 36 ? 4 : 3));
  return { tileX, rows, rows, 1, threads, Tuned("TileResidentGroups", groups) };
}

bool
IsShortLineAlong(const Stencil & stencil, unsigned int axis, std::int64_t mostTaps)
{
  const auto taps = static_cast<std::int64_t>(stencil.weights.size());
  return taps == 2 * stencil.radius[axis] + 1 && taps > 1 && taps <= mostTaps;
}

class FusedPass : public Pass
{
public:
  FusedPass(Job & job, const std::vector<Stencil> & stencils, unsigned int channels, const Summation & summation)
    : m_Shape(ChooseShape(job, stencils, channels, stencils.size() == 3, summation))
    , m_Source("FusedConvolution.cl", m_Shape.threads)
  {
    const Stencil & x = stencils.back();
    const Stencil & y = stencils[stencils.size() - 2];
    const Stencil   z = stencils.size() == 3 ? stencils.front() : Stencil{ {}, { 1.0 }, {} };
    m_Radius = { x.radius[0], y.radius[1], z.radius[2] };

    std::vector<double> weights = x.weights;
    weights.insert(weights.end(), y.weights.begin(), y.weights.end());
    weights.insert(weights.end(), z.weights.begin(), z.weights.end());
    m_Weights = ToReals(weights, summation.GetType());

    const std::size_t constants = std::max(CountConstants(x.boundary), CountConstants(y.boundary));
    m_ConstantsX = UploadConstants(job, x.boundary, constants, summation);
    m_ConstantsY = UploadConstants(job, y.boundary, constants, summation);

    m_Source.Define("SUM", summation.GetType()).Define("TOTAL", summation.GetType());
    m_Source.Define("FUSE_PRODUCTS", !summation.isExact).Define("CONSTANTS", constants);
    m_Source.Define("TAPS_X", x.weights.size()).Define("BOUNDARY_X", static_cast<int>(x.boundary.kind));
    m_Source.Define("TAPS_Y", y.weights.size()).Define("BOUNDARY_Y", static_cast<int>(y.boundary.kind));
    m_Source.Define("TAPS_Z", z.weights.size()).Define("BOUNDARY_Z", static_cast<int>(z.boundary.kind));
    m_Source.Define("TILE_X", m_Shape.tileX).Define("TILE_Y", m_Shape.tileY).Define("ROWS", m_Shape.rows);
    m_Source.Define("RESIDENT_GROUPS", m_Shape.residentGroups).Define("LANES", m_Shape.lanes);
  }

  void
  Launch(Job & job, const ImageView & input, const ImageView & output, const Box & region) const override
  {
    PassLayout              layout(input, output, region, m_Radius);
    ConvolutionAxis * const axis = layout.geometry.axis;
    axis[0].groups = DivideRoundingUp(axis[0].outputSize, m_Shape.tileX);
    axis[1].groups = DivideRoundingUp(axis[1].outputSize, m_Shape.tileY);

    // Equal tiles keep more threads busy than full ones and a sliver.
    const Int32 tileWidth =
      m_Radius[2] > 0 ? m_Shape.tileX : DivideRoundingUp(axis[0].outputSize, 8 * axis[0].groups) * 8;
    const Int32 depth = m_Radius[2] > 0 ? this->ChooseDepth(job, layout) : 1;
    axis[2].groups = DivideRoundingUp(axis[2].outputSize, depth);

    ProgramSource source = m_Source;
    layout.Finish(source, input, output);
    const Argument weights{ nullptr, m_Weights.data(), m_Weights.size() };
    job.Launch(source,
               "ConvolveFused",
               layout.CountGroups(),
               input.device,
               output.device,
               m_ConstantsX,
               m_ConstantsY,
               layout.geometry,
               weights,
               tileWidth,
               depth);
  }

private:
  /** Deep groups waste less on their halo, and shallow ones fill the device. This finds the earliest finish. */
  Int32
  ChooseDepth(const Job & job, const PassLayout & layout) const
  {
    const std::int64_t planes = layout.geometry.axis[2].outputSize;
    const std::int64_t columns = layout.CountGroups() / planes;
    const std::int64_t slots = std::int64_t{ job.GetProperties().computeUnits } * m_Shape.residentGroups;
    const auto         cost = [&](std::int64_t depth) {
      return DivideRoundingUp(columns * DivideRoundingUp(planes, depth), slots) * (depth + 2 * m_Radius[2]);
    };
    std::int64_t best = planes;
    for (std::int64_t parts = 2; parts <= std::min(planes, slots); parts += 1 + parts / 16)
    {
      const std::int64_t depth = DivideRoundingUp(planes, parts);
      best = cost(depth) < cost(best) ? depth : best;
    }
    return Tuned("TileDepth", best);
  }

  Extent                 m_Radius{};
  Shape                  m_Shape;
  ProgramSource          m_Source;
  std::vector<std::byte> m_Weights;
  DeviceMemoryPointer    m_ConstantsX;
  DeviceMemoryPointer    m_ConstantsY;
};
} // namespace

std::size_t
CountFusable(const Job &                  job,
             const std::vector<Stencil> & stencils,
             const ImageView &            output,
             const Summation &            summation)
{
  // Most of a tile would lie outside a narrower image.
  constexpr std::int64_t narrowestRow = 24;

  // The kernel counts a row's bytes in 32 bits.
  constexpr std::int64_t widestRow = std::int64_t{ 1 } << 28;
  const std::int64_t     rowLength = output.whole.size[0] * output.components;

  const std::size_t  count = stencils.size();
  const std::int64_t mostTaps = summation.isExact ? MostFusedTaps : std::min(MostFusedTaps, summation.roundings);
  if (count < 2 || Tuned("Fused", 3) < 2 || output.components > MostInterleavedChannels || rowLength < narrowestRow ||
      rowLength > widestRow || !IsShortLineAlong(stencils[count - 1], 0, mostTaps) ||
      !IsShortLineAlong(stencils[count - 2], 1, mostTaps))
  {
    return 0;
  }
  const int   haloX = 2 * stencils.back().radius[0] * output.components;
  const Shape shape = ChooseShape(job, stencils, output.components, false, summation);
  if ((shape.tileX + haloX + 3 + shape.lanes) * shape.tileY * SizeOf(output.type) >
      job.GetProperties().localMemoryBytes)
  {
    return 0;
  }

  // A constant boundary would notice that z comes last, and in a thin volume the march would be mostly halo.
  const auto isConstant = [](const Stencil & stencil) { return stencil.boundary.kind == BoundaryKind::Constant; };
  const bool marches =
    count >= 3 && haloX <= 64 && !summation.isExact && job.UsesGpuShapes() && Tuned("Fused", 3) >= 3 &&
    IsShortLineAlong(stencils[count - 3], 2, std::min({ mostTaps, MostMarchingTaps, output.whole.size[2] / 2 })) &&
    std::none_of(stencils.end() - 3, stencils.end(), isConstant);
  return marches ? 3 : 2;
}

std::unique_ptr<Pass>
MakeFusedPass(Job & job, const std::vector<Stencil> & stencils, unsigned int channels, const Summation & summation)
{
  return std::make_unique<FusedPass>(job, stencils, channels, summation);
}

} // namespace itk::accel
