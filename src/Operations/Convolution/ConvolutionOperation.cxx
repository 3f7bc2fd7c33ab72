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
#include "Operations/Convolution/ConvolutionOperation.h"

#include "Operations/Convolution/Factorization.h"
#include "Operations/Convolution/Pass.h"
#include "Runtime/Tiling.h"

#include <cmath>
#include <numeric>

namespace itk::accel
{
namespace
{
/** The stated bound of 1e-5 is 167 roundings of a float. */
constexpr std::int64_t BoundRoundings = 167;

/** Each pass also rounds its weights, its pixels and its result. */
constexpr std::int64_t RoundingsPerPass = 3;

std::size_t
CountTaps(const std::vector<Stencil> & stencils)
{
  return std::accumulate(stencils.begin(),
                         stencils.end(),
                         std::size_t{ 0 },
                         [](std::size_t taps, const Stencil & stencil) { return taps + stencil.weights.size(); });
}

/** Whether float keeps the relative precision of all weights and constants. */
bool
FitsFloat(const std::vector<Stencil> & stencils)
{
  const auto fits = [](double value) {
    const double size = std::abs(value);
    return size == 0.0 || !std::isfinite(size) ||
           (size >= std::numeric_limits<float>::min() && size <= std::numeric_limits<float>::max());
  };
  return std::ranges::all_of(stencils, [&](const Stencil & stencil) {
    return std::ranges::all_of(stencil.weights, fits) && std::ranges::all_of(stencil.boundary.constant, fits);
  });
}

class ConvolutionOperation : public LocalOperation
{
public:
  ConvolutionOperation(std::vector<Stencil> stencils, ScalarType inputType, ScalarType outputType, bool exact)
    : m_Stencils(std::move(stencils))
    , m_StockTaps(CountTaps(m_Stencils))
  {
    // A double input may lie beyond float's range even where the result does not.
    m_Summation.isExact =
      exact || outputType != ScalarType::Float32 || inputType == ScalarType::Float64 || !FitsFloat(m_Stencils);

    // Up to here, one direct pass is as quick as the memory.
    constexpr std::size_t mostUnsplitTaps = 27;
    if (!m_Summation.isExact && m_Stencils.size() == 1 && m_StockTaps > mostUnsplitTaps)
    {
      if (std::vector<Stencil> lines = Factorize(m_Stencils.front()); !lines.empty() && FitsFloat(lines))
      {
        m_Stencils = std::move(lines);
      }
    }

    const auto passes = static_cast<std::int64_t>(m_Stencils.size());
    const auto roundings = BoundRoundings - (passes > 1 ? FactorizationRoundings : 0) - passes * RoundingsPerPass;
    m_Summation.roundings =
      static_cast<std::int64_t>(CountTaps(m_Stencils)) <= roundings ? roundings : roundings / passes;
  }

  ConvolutionOperation(std::vector<Stencil> stencils, std::size_t stockTaps, const Summation & summation)
    : m_Stencils(std::move(stencils))
    , m_StockTaps(stockTaps)
    , m_Summation(summation)
  {}

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<ConvolutionOperation>(m_Stencils, m_StockTaps, m_Summation);
  }

  Demands
  GetDemands(const Images & images) const override
  {
    const ImageView & output = images.outputs.front();
    Demands           demands;
    demands.operationsPerPixel = static_cast<double>(CountTaps(m_Stencils) * output.components);
    demands.stockSecondsPerPixel = 1e-9 * static_cast<double>((m_StockTaps + 3) * output.components);
    demands.needsDouble = m_Summation.isExact;
    demands.variant = std::string("convolution ") + NameOf(images.inputs.front().type) + NameOf(output.type) +
                      std::to_string(output.components) + (m_Summation.isExact ? " exact" : "");
    for (const Stencil & stencil : m_Stencils)
    {
      // Past this, partial float sums no longer keep the bound, and their total is a double.
      demands.needsDouble |=
        static_cast<std::int64_t>(stencil.weights.size()) > m_Summation.roundings * m_Summation.roundings / 16;
      demands.variant +=
        ' ' + std::to_string(stencil.weights.size()) + '/' + std::to_string(static_cast<int>(stencil.boundary.kind));
    }
    return demands;
  }

  Halo
  GetHalo() const override
  {
    return HaloOf(m_Stencils);
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    const ImageView & output = images.outputs.front();
    const auto        firstFused = m_Stencils.end() - CountFusable(job, m_Stencils, output, m_Summation);
    m_Passes.clear();
    for (auto stencil = m_Stencils.begin(); stencil != firstFused; ++stencil)
    {
      const ImageView & source = m_Passes.empty() ? images.inputs.front() : output;
      m_Passes.emplace_back(MakeDirectPass(job, *stencil, source, m_Summation),
                            HaloOf({ stencil + 1, m_Stencils.end() }));
    }
    if (firstFused != m_Stencils.end())
    {
      m_Passes.emplace_back(MakeFusedPass(job, { firstFused, m_Stencils.end() }, output.components, m_Summation),
                            Halo{});
    }
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent & slab, const Images & images) const override
  {
    const ImageView & input = images.inputs.front();
    const Halo        halo = m_Passes.front().second;
    Box               largest;
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      // No transfer puts the far end of a resident image beside the near one, so a slab at an end needs the whole axis.
      const bool wrapsInPlace = input.device && halo.wraps[axis];
      largest.size[axis] =
        wrapsInPlace ? input.buffered.size[axis] : MostStagedLength(slab[axis], slab[axis], halo, axis, input.whole);
    }
    const std::size_t buffers = std::min<std::size_t>(m_Passes.size() - 1, 2);
    return std::vector<std::size_t>(buffers, largest.Pixels() * images.outputs.front().PixelBytes());
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const Box & bounds = slab.inputs.front().buffered;
    ImageView   source = slab.inputs.front();
    for (std::size_t i = 0; i + 1 < m_Passes.size(); ++i)
    {
      ImageView target = slab.output;
      target.buffered = Footprint(slab.region, m_Passes[i].second, bounds);
      target.device = slab.scratch[i % 2];
      m_Passes[i].first->Launch(job, source, target, target.buffered);
      source = std::move(target);
    }
    m_Passes.back().first->Launch(job, source, slab.output, slab.region);
  }

private:
  std::vector<Stencil> m_Stencils;
  std::size_t          m_StockTaps;
  Summation            m_Summation;

  /** Each pass, and the halo that the passes after it need of its result. */
  std::vector<std::pair<std::unique_ptr<Pass>, Halo>> m_Passes;
};
} // namespace

std::unique_ptr<LocalOperation>
MakeConvolution(const std::vector<Stencil> & stencils, ScalarType inputType, ScalarType outputType, bool exact)
{
  return std::make_unique<ConvolutionOperation>(stencils, inputType, outputType, exact);
}

void
RunConvolution(Executor &                   executor,
               const std::vector<Stencil> & stencils,
               bool                         exact,
               const ImagePort &            input,
               const ImagePort &            output,
               const Executor::Fallback &   fallback)
{
  const auto isCustom = [](const Stencil & stencil) { return stencil.boundary.kind == BoundaryKind::Other; };
  if (std::ranges::any_of(stencils, isCustom))
  {
    executor.RunFallback("a device cannot call this boundary condition", { input }, { output }, fallback);
    return;
  }
  executor.Run(*MakeConvolution(stencils, input.view.type, output.view.type, exact), { input }, { output }, fallback);
}

} // namespace itk::accel
