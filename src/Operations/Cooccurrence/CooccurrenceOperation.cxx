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
#include "Operations/Common/CopyToDevice.h"
#include "Operations/Common/OutputSize.h"
#include "Operations/Common/ScalarRange.h"
#include "Operations/Cooccurrence/CooccurrenceStages.h"

namespace itk::accel
{
namespace
{
/** Puts an image that is read more than once on a GPU that works alone, if it leaves room for the rest. */
void
KeepOnDevice(Job & job, ImageView & image)
{
  const DeviceProperties & device = job.GetProperties();
  const Extent &           size = image.buffered.size;
  if (!image.device && job.UsesGpuShapes() && job.GetDevices().listed.size() == 1 &&
      image.Bytes() <= std::min(job.GetContext().GetPool().GetAvailableBytes() / 8, device.maximumAllocationBytes) &&
      *std::ranges::max_element(size) * image.components <= LongestDeviceAxis)
  {
    image = CopyToDevice(job, image);
  }
}

class Cooccurrence : public Operation
{
public:
  Cooccurrence(const CooccurrenceSettings & settings, CooccurrenceMatrices & matrices)
    : m_Settings(settings)
    , m_Matrices(matrices)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    VerifyOutputSize(images.outputs.front(), "Select fewer Features");
    Demands demands;
    demands.needsDouble = images.outputs.front().type == ScalarType::Float64 || !FitsFloat(images.inputs.front().type);
    return demands;
  }

  void
  Run(Job & job, const Images & given) override
  {
    Images      images = given;
    ImageView & input = images.inputs.front();
    job.BeginStage(0, RangeProgress);
    if (m_Settings.NeedsOwnRange())
    {
      KeepOnDevice(job, input);
    }
    const Pairing pairing(job, m_Settings, images);

    job.BeginStage(RangeProgress, 1);
    ImageView counts = images.outputs.front();
    if (m_Settings.keepsMatrices)
    {
      m_Matrices = { counts.whole.size, pairing.channels, m_Settings.CountMatrices(), m_Settings.bins, {} };
      counts.type = ScalarType::UInt64;
      counts.components = pairing.channels * m_Matrices.matrices * m_Settings.bins * m_Settings.bins;
      m_Matrices.counts.resize(counts.whole.Pixels() * counts.components);
      counts.host = m_Matrices.counts.data();
      counts.device = nullptr;
    }

    if (m_Settings.scope.kind == TextureScope::Kind::Windows)
    {
      DescribeWindows(job, pairing, images);
    }
    else if (m_Settings.scope.kind == TextureScope::Kind::WholeImage || !m_Settings.FitsKernels(input.whole))
    {
      DescribeLargeTiles(job, pairing, images, m_Matrices);
    }
    else
    {
      if (m_Settings.keepsMatrices)
      {
        constexpr float matricesProgress = 0.8F;
        job.BeginStage(RangeProgress, matricesProgress);
        CountTiles(job, pairing, { images.inputs, { counts } });
        job.BeginStage(matricesProgress, 1);
      }
      DescribeTiles(job, pairing, images);
    }
  }

private:
  const CooccurrenceSettings & m_Settings;
  CooccurrenceMatrices &       m_Matrices;
};
} // namespace

void
RunCooccurrence(Executor &                   executor,
                const CooccurrenceSettings & settings,
                const Executor::Ports &      inputs,
                const ImagePort &            output,
                CooccurrenceMatrices &       matrices)
{
  Cooccurrence operation(settings, matrices);
  executor.Run(operation, inputs, { output });
}

} // namespace itk::accel
