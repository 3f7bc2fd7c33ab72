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

#include "Operations/Common/Window.h"
#include "Operations/Fourier/BlockLayout.h"
#include "Operations/Fourier/Fourier.h"
#include "Operations/Fourier/KernelSpectra.h"
#include "Operations/Fourier/RealArgument.h"
#include "Runtime/Error.h"
#include "Runtime/Transfer.h"
#include "Runtime/Tuning.h"
#include "itkAccelFFTOperation.h"

#include <optional>

namespace itk::accel
{
namespace
{
#include "Operations/Fourier/BlockGrid.cl"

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
    m_Spectrum = m_Spectra.Take(job.GetContext());
    const std::size_t heldBytes = m_Spectrum.memory ? m_Spectrum.memory->bytes : 0;
    const std::size_t budgetBytes = std::min(pool.GetAvailableBytes() + heldBytes, pool.GetLimit());
    m_Layout = ChooseBlockLayout(job, images, m_Settings.kernel, m_Settings.precision, budgetBytes);
    m_OutputType = images.outputs.front().type;
    m_IsCPU = !job.UsesGpuShapes();

    m_Round = { m_Layout.size, (1U << WindowAxes) - 1, m_Settings.precision };
    m_Round.size[WindowAxes] = m_Layout.pairsPerRound;
    if (m_Spectrum.blockSize != m_Layout.size)
    {
      m_Spectrum = { m_Layout.size, nullptr };
    }
    m_Transform.emplace(job, m_Round, FourierDirection::Forward);

    if (m_Spectrum.memory)
    {
      job.Use(m_Spectrum.memory);
      this->KeepSpectrum(job);
      return;
    }
    m_Spectrum.memory = job.Allocate(m_Round.Bytes() / m_Layout.pairsPerRound);
    m_NewKernel = m_Settings.kernel;
    m_NewKernel.device = job.Allocate(m_NewKernel.Bytes());
    TransferImage(job, m_Settings.kernel, m_NewKernel, Direction::Upload);
  }

  std::vector<std::size_t>
  GetScratchBytes(const Extent &, const Images &) const override
  {
    return { m_Round.Bytes(), m_Transform->GetScratchBytes() };
  }

  Extent
  GetGranule() const
  {
    return m_Layout.granule;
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

    const ImageView &           input = slab.inputs.front();
    const DeviceMemoryPointer & work = slab.scratch[0];
    const ProgramSource         source = this->MakeSource(input, m_Settings.boundary.kind);
    const std::int64_t          blockNumbers = Box{ {}, m_Layout.size }.Pixels();
    const RealArgument          scale(m_Settings.precision, m_Settings.scale / static_cast<double>(blockNumbers));
    for (; grid.first < blocks; grid.first = grid.end)
    {
      grid.end = static_cast<Int32>(std::min<std::int64_t>(grid.first + 2 * m_Layout.pairsPerRound, blocks));
      const Int32 pairs = (grid.end - grid.first + 1) / 2;
      this->GatherAndTransform(job, source, input, slab.region, grid, slab);
      job.Launch(source,
                 "MultiplyBlocks",
                 DivideRoundingUp(blockNumbers, this->GetChunk()) * pairs,
                 work,
                 m_Spectrum.memory,
                 blockNumbers,
                 pairs,
                 scale.Get());
      m_Transform->Run(job, work, work, slab.scratch[1]);
      job.Launch(source,
                 "ScatterBlocks",
                 this->CountRowGroups(pairs),
                 slab.output.device,
                 WindowOf(slab.output, slab.region),
                 work,
                 grid,
                 pairs);
    }
  }

private:
  static constexpr std::int64_t Segment = 1024;

  int
  GetThreads() const
  {
    return m_IsCPU ? 1 : Tuned("BlockThreads", 256);
  }

  int
  GetLanes() const
  {
    return m_IsCPU ? 1 : Tuned("BlockLanes", m_Layout.size[0] >= 256 ? 32 : (m_Layout.size[0] >= 96 ? 16 : 8));
  }

  std::int64_t
  GetChunk() const
  {
    return m_IsCPU ? 4096 : 4 * this->GetThreads();
  }

  std::int64_t
  CountRowGroups(std::int64_t pairs) const
  {
    Box segments{ {}, m_Layout.size };
    segments.size[0] = DivideRoundingUp(segments.size[0], Segment);
    return DivideRoundingUp(segments.Pixels() * pairs, this->GetThreads() / this->GetLanes());
  }

  ProgramSource
  MakeSource(const ImageView & input, BoundaryKind boundary) const
  {
    ProgramSource source("OverlapSave.cl", this->GetThreads());
    source.Define("InputType", input.type)
      .Define("OutputType", m_OutputType)
      .Define("Real", m_Settings.precision)
      .Define("ROUNDS", !IsFloatingPoint(m_OutputType))
      .Define("BOUNDARY", static_cast<std::int64_t>(boundary))
      .Define("DIMENSION", input.dimension)
      .Define("LANES", this->GetLanes())
      .Define("ITEMS", m_IsCPU ? 1 : Tuned("BlockItems", 4))
      .Define("SEGMENT", Segment)
      .Define("CHUNK", this->GetChunk());
    return source;
  }

  /** Fills the whole round, with zeros past the grid's last block. */
  void
  GatherAndTransform(Job &                 job,
                     const ProgramSource & source,
                     const ImageView &     image,
                     const Box &           region,
                     const BlockGrid &     grid,
                     const Slab &          slab) const
  {
    const std::vector<double> & constant = m_Settings.boundary.constant;
    job.Launch(source,
               "GatherBlocks",
               this->CountRowGroups(m_Layout.pairsPerRound),
               image.device,
               WindowOf(image, region),
               slab.scratch[0],
               grid,
               static_cast<Int32>(m_Layout.pairsPerRound),
               RealArgument(m_Settings.precision, constant.empty() ? 0.0 : constant.front()).Get());
    m_Transform->Run(job, slab.scratch[0], slab.scratch[0], slab.scratch[1]);
  }

  /** Sends the kernel through a round as a block without overlap, which spares it a plan of its own. */
  void
  TransformKernel(Job & job, const Slab & slab)
  {
    BlockGrid grid{ {}, {}, {}, { 1, 1, 1, 1 }, 0, 1 };
    std::copy_n(m_Layout.size.begin(), WindowAxes, grid.size);
    const ProgramSource source = this->MakeSource(m_NewKernel, m_Settings.boundary.kind);
    this->GatherAndTransform(job, source, m_NewKernel, m_NewKernel.buffered, grid, slab);
    job.GetLane().compute->Copy(
      *m_Spectrum.memory->buffer, *slab.scratch[0]->buffer, m_Round.Bytes() / m_Layout.pairsPerRound);
    m_NewKernel = {};
    this->KeepSpectrum(job);
  }

  /** A spectrum that would crowd other filters out of the memory limit is computed again instead. */
  void
  KeepSpectrum(const Job & job)
  {
    if (m_Spectrum.memory->bytes <= job.GetContext().GetPool().GetLimit() / 8)
    {
      m_Spectra.Keep(m_Spectrum);
    }
  }

  const FFTConvolutionSettings & m_Settings;
  KernelSpectra &                m_Spectra;

  BlockLayout                     m_Layout;
  FourierShape                    m_Round;
  std::optional<FourierTransform> m_Transform;
  KernelSpectra::Spectrum         m_Spectrum;
  ScalarType                      m_OutputType{ ScalarType::Float32 };
  bool                            m_IsCPU{ false };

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
