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
#include "Operations/Common/ScalarRange.h"
#include "Operations/Common/Window.h"
#include "Operations/Pattern/PatternCounter.h"
#include "Operations/Pattern/PatternKernels.h"

namespace itk::accel
{
namespace
{
/** Finds the codes of each slab, and can count them while they are on the device. */
class PatternSlabs : public LocalOperation
{
public:
  explicit PatternSlabs(const PatternSettings & settings, PatternHistograms * histograms = nullptr)
    : m_Settings(settings)
    , m_Histograms(histograms)
  {}

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<PatternSlabs>(m_Settings, m_Histograms);
  }

  Demands
  GetDemands(const Images & images) const override
  {
    Demands demands;
    demands.needsDouble = images.outputs.front().type == ScalarType::Float64 || !FitsFloat(images.inputs.front().type);
    demands.operationsPerPixel = 16.0 * m_Settings.points * m_Settings.CountPlanes();
    return demands;
  }

  Halo
  GetHalo() const override
  {
    return m_Settings.GetHalo();
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    if (m_Histograms != nullptr)
    {
      m_Counter.emplace(job, m_Settings, images.outputs.front(), m_Histograms->tileSize);
    }
  }

  void
  Conclude(Job &) override
  {
    if (m_Counter)
    {
      m_Counter->AddTo(*m_Histograms);
    }
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    ForEachWindowBox(slab.region, [&](const Box & box) {
      LaunchPatterns(job, m_Settings, slab.inputs.front(), slab.output, box);
      if (m_Counter)
      {
        m_Counter->Count(slab.output, slab.inputs.size() > 1 ? &slab.inputs.back() : nullptr, box);
      }
    });
  }

private:
  const PatternSettings &       m_Settings;
  PatternHistograms *           m_Histograms;
  std::optional<PatternCounter> m_Counter;
};

class CountedPatterns : public Operation
{
public:
  CountedPatterns(const PatternSettings & settings, PatternHistograms & histograms)
    : m_Settings(settings)
    , m_Histograms(histograms)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    return PatternSlabs(m_Settings).GetDemands(images);
  }

  void
  Run(Job & job, const Images & images) override
  {
    m_Histograms.counts.clear();
    PatternSlabs(m_Settings, &m_Histograms).Run(job, images);
  }

private:
  const PatternSettings & m_Settings;
  PatternHistograms &     m_Histograms;
};
} // namespace

void
RunLocalBinaryPatterns(Executor &              executor,
                       const PatternSettings & settings,
                       const Executor::Ports & inputs,
                       const ImagePort &       output,
                       PatternHistograms *     histograms)
{
  if (histograms != nullptr)
  {
    CountedPatterns operation(settings, *histograms);
    executor.Run(operation, inputs, { output });
  }
  else
  {
    PatternSlabs operation(settings);
    executor.Run(operation, inputs, { output });
  }
}

} // namespace itk::accel
