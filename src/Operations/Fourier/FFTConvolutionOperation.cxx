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
// Convolves by overlap-save: each block of the image, with the kernel's reach around it, is transformed, multiplied
// by the kernel's spectrum and transformed back.

#include "Operations/Common/CopyToDevice.h"
#include "Operations/Fourier/BlockConvolver.h"
#include "Operations/Fourier/KernelSpectra.h"
#include "Runtime/Error.h"

namespace itk::accel
{
namespace
{
class FFTConvolutionOperation : public LocalOperation
{
public:
  FFTConvolutionOperation(const FFTConvolutionSettings & settings, KernelSpectra & spectra)
    : m_Settings(settings)
    , m_Spectra(spectra)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    const ScalarType input = images.inputs.front().type;
    const ScalarType output = images.outputs.front().type;
    Demands          demands;
    for (const ScalarType type : { input, output, m_Settings.kernel.type, m_Settings.precision })
    {
      demands.needsDouble |= type == ScalarType::Float64;
      demands.variant += NameOf(type);
    }
    demands.variant += Text(" FFT convolution ", static_cast<int>(m_Settings.boundary.kind));
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      demands.variant += Text(' ', images.outputs.front().buffered.size[axis], '*', m_Settings.kernel.whole.size[axis]);
    }
    demands.operationsPerPixel = 100.0;
    demands.stockSecondsPerPixel = 6e-8;
    return demands;
  }

  Halo
  GetHalo() const override
  {
    Halo halo;
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      halo.radius[axis] = m_Settings.kernel.buffered.size[axis] / 2;
      halo.wraps[axis] = halo.radius[axis] > 0 && m_Settings.boundary.kind == BoundaryKind::Periodic;
    }
    return halo;
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    DevicePool & pool = job.GetContext().GetPool();
    m_NewKernel = {};
    m_Spectrum = m_Spectra.Take(job.GetContext());
    const std::size_t heldBytes = m_Spectrum.memory ? m_Spectrum.memory->bytes : 0;
    const std::size_t budgetBytes = std::min(pool.GetAvailableBytes() + heldBytes, pool.GetLimit());
    m_Layout = ChooseBlockLayout(job, images, m_Settings.kernel, m_Settings.precision, budgetBytes);
    if (m_Spectrum.blockSize != m_Layout.size)
    {
      m_Spectrum = { m_Layout.size, nullptr };
    }
    const ScalarType output = images.outputs.front().type;
    m_Convolver = m_Layout.isFused ? MakeFusedConvolver(m_Settings, m_Layout, output)
                                   : MakeLibraryConvolver(job, m_Settings, m_Layout, output);

    if (m_Spectrum.memory)
    {
      job.Use(m_Spectrum.memory);
      m_Spectra.Keep(m_Spectrum);
      return;
    }
    m_Spectrum.memory = job.Allocate(this->GetBlockBytes());
    m_NewKernel = CopyToDevice(job, m_Settings.kernel);
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent &, const Images &) const override
  {
    return { this->GetBlockBytes() * m_Layout.pairsPerRound, m_Convolver->GetScratchBytes() };
  }

  Extent
  GetGranule() const override
  {
    return m_Layout.granule;
  }

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<FFTConvolutionOperation>(m_Settings, m_Spectra);
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    if (m_NewKernel.device)
    {
      this->TransformKernel(job, slab);
    }

    BlockGrid grid{};
    Int32     blocks = 1;
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      const auto taps = static_cast<Int32>(m_Settings.kernel.buffered.size[axis]);
      grid.size[axis] = static_cast<Int32>(m_Layout.size[axis]);
      grid.overlap[axis] = taps - 1;
      grid.lead[axis] = (taps - 1) / 2;
      grid.count[axis] = static_cast<Int32>(DivideRoundingUp(slab.region.size[axis], grid.size[axis] - taps + 1));
      blocks *= grid.count[axis];
    }
    for (; grid.first < blocks; grid.first = grid.end)
    {
      grid.end = static_cast<Int32>(std::min<std::int64_t>(grid.first + 2 * m_Layout.pairsPerRound, blocks));
      m_Convolver->Convolve(job, slab, grid, m_Spectrum.memory);
    }
  }

private:
  std::size_t
  GetBlockBytes() const
  {
    return m_Layout.Numbers() * 2 * SizeOf(m_Settings.precision);
  }

  /** Sends the kernel through a round as a block without overlap, which spares it a plan of its own. */
  void
  TransformKernel(Job & job, Slab slab)
  {
    BlockGrid grid{ {}, {}, {}, { 1, 1, 1, 1 }, 0, 1 };
    std::copy_n(m_Layout.size.begin(), WindowAxes, grid.size);
    slab.region = m_NewKernel.buffered;
    slab.inputs = { std::exchange(m_NewKernel, {}) };
    m_Convolver->Transform(job, slab, grid);
    job.GetLane().compute->Copy(*m_Spectrum.memory->buffer, *slab.scratch[0]->buffer, this->GetBlockBytes());
    m_Spectra.Keep(m_Spectrum);
  }

  const FFTConvolutionSettings & m_Settings;
  KernelSpectra &                m_Spectra;

  BlockLayout                     m_Layout;
  std::unique_ptr<BlockConvolver> m_Convolver;
  KernelSpectra::Spectrum         m_Spectrum;

  /** The kernel on the device, until its spectrum has been queued. */
  ImageView m_NewKernel;
};
} // namespace

void
RunFFTConvolution(Executor &                       executor,
                  const FFTConvolutionSettings &   settings,
                  std::shared_ptr<KernelSpectra> & spectra,
                  const ImagePort &                input,
                  const ImagePort &                output,
                  const Executor::Fallback &       fallback)
{
  if (settings.boundary.kind == BoundaryKind::Other)
  {
    executor.RunFallback("a device cannot call this boundary condition", { input }, { output }, fallback);
    return;
  }
  if (input.view.dimension > WindowAxes)
  {
    executor.RunFallback("a device convolves by FFT in up to four dimensions", { input }, { output }, fallback);
    return;
  }
  if (!spectra || !spectra->BelongTo(settings.kernel))
  {
    spectra = std::make_shared<KernelSpectra>(settings.kernel);
  }
  FFTConvolutionOperation operation(settings, *spectra);
  executor.Run(operation, { input }, { output }, fallback);
}

} // namespace itk::accel
