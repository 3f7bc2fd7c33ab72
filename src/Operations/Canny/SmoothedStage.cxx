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
#include "Operations/Canny/SmoothedStage.h"

#include <cmath>

namespace itk::accel
{
namespace
{
ImageView
ViewLike(const ImageView & image, ScalarType type)
{
  return { type, 1, image.dimension, image.whole, image.whole, nullptr, nullptr };
}
} // namespace

SmoothedStage::SmoothedStage(const std::vector<Stencil> & stencils,
                             const ImageView &            input,
                             ScalarType                   real,
                             std::int64_t                 radius,
                             Launcher                     launcher)
  : m_Smoother(stencils.empty() ? nullptr : MakeConvolution(stencils, input.type, real, true))
  , m_Input(input)
  , m_Real(real)
  , m_Demands(DemandsOf(stencils, input, real))
  , m_Launcher(std::move(launcher))
{
  std::fill_n(m_Reach.radius.begin(), input.dimension, radius);
}

Demands
SmoothedStage::DemandsOf(const std::vector<Stencil> & stencils, const ImageView & input, ScalarType real)
{
  Demands demands;
  if (!stencils.empty())
  {
    demands = MakeConvolution(stencils, input.type, real, true)->GetDemands({ { input }, { ViewLike(input, real) } });
  }
  demands.needsDouble |= real == ScalarType::Float64;
  demands.operationsPerPixel += 10.0 * std::pow(3.0, input.dimension);
  return demands;
}

void
SmoothedStage::RunInto(Job & job, const DeviceMemoryPointer & memory, const Box & region)
{
  ImageView output = ViewLike(m_Input, m_Real);
  output.device = memory;
  m_HasOutput = false;
  this->RunOver(job, { { m_Input }, { output } }, region);
}

Halo
SmoothedStage::GetHalo() const
{
  Halo halo = m_Smoother ? m_Smoother->GetHalo() : Halo{};
  std::transform(halo.radius.begin(), halo.radius.end(), m_Reach.radius.begin(), halo.radius.begin(), std::plus<>());
  return halo;
}

void
SmoothedStage::Prepare(Job & job, const Images & images)
{
  if (m_Smoother)
  {
    m_Smoother->Prepare(job, images);
  }
}

std::vector<std::size_t>
SmoothedStage::GetScratchBytes(const Extent & slab, const Images & images) const
{
  if (!m_Smoother)
  {
    return {};
  }
  Box smoothed;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    smoothed.size[axis] = std::min(slab[axis] + 2 * m_Reach.radius[axis], m_Input.whole.size[axis]);
  }
  std::vector<std::size_t> bytes = m_Smoother->GetScratchBytes(smoothed.size, images);
  bytes.push_back(smoothed.Pixels() * SizeOf(m_Real));
  return bytes;
}

void
SmoothedStage::Launch(Job & job, const Slab & slab)
{
  ImageView source = slab.inputs.front();
  if (m_Smoother)
  {
    source = ViewLike(m_Input, m_Real);
    source.buffered = Footprint(slab.region, m_Reach, m_Input.whole);
    source.device = slab.scratch.back();
    m_Smoother->Launch(job, { source.buffered, slab.inputs, source, slab.scratch });
  }
  m_Launcher(source, m_HasOutput ? slab.output : ViewLike(m_Input, m_Real), slab.region);
}

std::vector<Stencil>
MakeSmoothing(const std::vector<std::vector<double>> & tapsOfAxes)
{
  std::vector<Stencil> stencils;
  for (unsigned int axis = tapsOfAxes.size(); axis-- > 0;)
  {
    if (tapsOfAxes[axis].size() > 1)
    {
      stencils.push_back(MakeLineStencil(tapsOfAxes[axis], axis, {}));
    }
  }
  return stencils;
}

} // namespace itk::accel
