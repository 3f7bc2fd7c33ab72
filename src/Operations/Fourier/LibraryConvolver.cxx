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
#include "Operations/Common/RealArgument.h"
#include "Operations/Fourier/BlockConvolver.h"
#include "Operations/Fourier/Fourier.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
FourierShape
ShapeOf(const BlockLayout & layout, ScalarType precision)
{
  FourierShape shape{ layout.size, (1U << WindowAxes) - 1, precision };
  shape.size[WindowAxes] = layout.pairsPerRound;
  return shape;
}

class LibraryConvolver : public BlockConvolver
{
public:
  LibraryConvolver(Job & job, const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output)
    : BlockConvolver(settings, layout, output)
    , m_Transform(job, ShapeOf(layout, settings.precision), FourierDirection::Forward)
  {
    if (job.UsesGpuShapes())
    {
      m_Threads = Tuned("BlockThreads", 256);
      m_Lanes = Tuned("BlockLanes", layout.size[0] >= 128 ? 32 : 8);
      m_Items = Tuned("BlockItems", 4);
      m_Chunk = m_Threads * m_Items;
    }
  }

  std::size_t
  GetScratchBytes() const override
  {
    return m_Transform.GetScratchBytes();
  }

  /** The plan takes a whole round, which is filled up with zeros. */
  void
  Transform(Job & job, const Slab & slab, const BlockGrid & grid) override
  {
    const ImageView & input = slab.inputs.front();
    job.Launch(this->MakeSource(input, true),
               "GatherBlocks",
               this->CountRowGroups(m_Layout.pairsPerRound),
               input.device,
               WindowOf(input, slab.region),
               slab.scratch[0],
               grid,
               static_cast<Int32>(m_Layout.pairsPerRound),
               RealArgument(m_Settings.precision, this->GetOutsideValue()).Get());
    m_Transform.Run(job, slab.scratch[0], slab.scratch[0], slab.scratch[1]);
  }

  void
  Convolve(Job & job, const Slab & slab, const BlockGrid & grid, const DeviceMemoryPointer & spectrum) override
  {
    const ProgramSource         source = this->MakeSource(slab.inputs.front(), false);
    const DeviceMemoryPointer & blocks = slab.scratch[0];
    const Int32                 pairs = CountPairs(grid);
    this->Transform(job, slab, grid);
    job.Launch(source,
               "MultiplyBlocks",
               DivideRoundingUp(m_Layout.Numbers(), m_Chunk) * pairs,
               blocks,
               spectrum,
               m_Layout.Numbers(),
               pairs,
               RealArgument(m_Settings.precision, this->GetScale()).Get());
    m_Transform.Run(job, blocks, blocks, slab.scratch[1]);
    job.Launch(source,
               "ScatterBlocks",
               this->CountRowGroups(pairs),
               slab.output.device,
               WindowOf(slab.output, slab.region),
               blocks,
               grid,
               pairs);
  }

private:
  static constexpr std::int64_t Segment = 1024;

  std::int64_t
  CountRowGroups(std::int64_t pairs) const
  {
    const std::int64_t rows = m_Layout.Numbers() / m_Layout.size[0] * pairs;
    return DivideRoundingUp(rows * DivideRoundingUp(m_Layout.size[0], Segment), m_Threads / m_Lanes);
  }

  ProgramSource
  MakeSource(const ImageView & input, bool gathers) const
  {
    ProgramSource source("OverlapSave.cl", m_Threads);
    source.Define("LANES", m_Lanes).Define("ITEMS", m_Items).Define("SEGMENT", Segment).Define("CHUNK", m_Chunk);
    return this->DefineImages(std::move(source), input, gathers, !gathers);
  }

  FourierTransform m_Transform;

  // A CPU's shapes.
  int m_Threads{ 1 };
  int m_Lanes{ 1 };
  int m_Items{ 1 };
  int m_Chunk{ 4096 };
};
} // namespace

std::unique_ptr<BlockConvolver>
MakeLibraryConvolver(Job & job, const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output)
{
  return std::make_unique<LibraryConvolver>(job, settings, layout, output);
}

} // namespace itk::accel
