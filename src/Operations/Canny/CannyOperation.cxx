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
// ITK's Canny: the exact Gaussian, SecondDerivative.cl and the hysteresis.

#include "Operations/Canny/EdgeTracing.h"
#include "Operations/Canny/SmoothedStage.h"

namespace itk::accel
{
namespace
{
class CannyOperation : public Operation
{
public:
  CannyOperation(const CannyParameters & parameters, ScalarType inputType)
    : m_Parameters(parameters)
    , m_Smoothing(MakeSmoothing(parameters.taps))
  {
    // A cast to float rounds a wide integer, which the smoothing would read exactly.
    if (!IsFloatingPoint(inputType) && SizeOf(inputType) > 2 && parameters.real == ScalarType::Float32)
    {
      m_Smoothing.insert(m_Smoothing.begin(), MakeLineStencil({ 1.0 }, 0, {}));
    }
  }

  Demands
  GetDemands(const Images & images) const override
  {
    const ImageView & output = images.outputs.front();
    Demands           demands = SmoothedStage::DemandsOf(m_Smoothing, images.inputs.front(), m_Parameters.real);
    demands.stockSecondsPerPixel += 15e-9 * output.dimension;
    demands.variant += std::string(" canny ") + NameOf(output.type);
    return demands;
  }

  void
  Run(Job & job, const Images & images) override
  {
    const auto detect = [&](Job & deviceJob, const Hysteresis & block) { this->Detect(deviceJob, images, block); };
    job.BeginStage(0.0F, DetectorProgress);
    TraceEdges(job, *this, images, detect, m_Parameters.edgeValue);
  }

private:
  void
  Detect(Job & job, const Images & images, const Hysteresis & block) const
  {
    const ImageView &  input = images.inputs.front();
    const ScalarType   real = m_Parameters.real;
    const TiledProgram detector =
      MakeDetector(job, "SecondDerivative.cl", "MarkCandidates.cl", real, real, input.dimension);
    const auto mark = [&](const ImageView & source, const ImageView & strengths, const Box & region) {
      block.Mark(detector, source, strengths, region, m_Parameters.lower, m_Parameters.upper);
    };
    SmoothedStage stage(m_Smoothing, input, real, SmoothedStage::DetectorRadius, mark);
    if (images.outputs.size() > 1)
    {
      stage.RunOver(job, { { input }, { images.outputs.back() } }, block.GetPixels());
    }
    else
    {
      stage.RunInto(job, block.GetEdges(), block.GetPixels());
    }
  }

  CannyParameters      m_Parameters;
  std::vector<Stencil> m_Smoothing;
};
} // namespace

static_assert(MaximumCannyDimension == CANNY_AXES);

void
RunCanny(Executor &                 executor,
         const CannyParameters &    parameters,
         const ImagePort &          input,
         const Executor::Ports &    outputs,
         const Executor::Fallback & fallback)
{
  CannyOperation operation(parameters, input.view.type);
  executor.Run(operation, { input }, outputs, fallback);
}

} // namespace itk::accel
