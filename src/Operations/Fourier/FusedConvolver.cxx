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
#include "Operations/Fourier/BlockConvolver.h"
#include "Operations/Fourier/LineFourier.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
class FusedConvolver : public BlockConvolver
{
public:
  FusedConvolver(const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output)
    : BlockConvolver(settings, layout, output)
  {
    for (unsigned int axis = 0; axis < WindowAxes; ++axis)
    {
      if (axis == 0 || layout.size[axis] > 1)
      {
        m_Axes.push_back({ axis, LineFourier::Plan(layout.size[axis]).value() });
      }
    }
  }

  void
  Transform(Job & job, const Slab & slab, const BlockGrid & grid) override
  {
    for (const Axis & axis : m_Axes)
    {
      this->Launch(job, slab, grid, nullptr, axis, Forward);
    }
  }

  void
  Convolve(Job & job, const Slab & slab, const BlockGrid & grid, const DeviceMemoryPointer & spectrum) override
  {
    const auto top = static_cast<int>(m_Axes.size()) - 1;
    for (int step = -top; step <= top; ++step)
    {
      const int ways = (step <= 0 ? Forward : 0) | (step >= 0 ? Back : 0);
      this->Launch(job, slab, grid, spectrum, m_Axes[top - std::abs(step)], ways);
    }
  }

private:
  static constexpr int Forward = 1;
  static constexpr int Back = 2;

  struct Axis
  {
    unsigned int number;
    LineFourier  fourier;
  };

  void
  Launch(Job &                       job,
         const Slab &                slab,
         const BlockGrid &           grid,
         const DeviceMemoryPointer & spectrum,
         const Axis &                axis,
         int                         ways) const
  {
    const ImageView & input = slab.inputs.front();
    const bool        isRow = axis.number == 0;
    const bool        goesBack = (ways & Back) != 0;
    const int         threads = isRow ? Tuned("RowThreads", 288) : Tuned("ColumnThreads", 512);
    const int         lines = axis.fourier.FitLines(threads, job.GetProperties());

    ProgramSource source = axis.fourier.MakeSource("FusedOverlapSave.cl", lines, isRow);
    source.Define("AXIS", axis.number).Define("FORWARD", (ways & Forward) != 0).Define("BACK", goesBack);

    // Only lines of three stages have this many threads. Their radices are small, and need few registers.
    const bool isLight = axis.fourier.GetThreadsPerLine() > 32;
    source.Define("RESIDENT_GROUPS", std::max(Tuned("ResidentThreads", isLight ? 1024 : 512) / source.GetThreads(), 1));

    std::int64_t count = CountPairs(grid);
    for (unsigned int other = 0; other < WindowAxes; ++other)
    {
      const Int32 dropped = goesBack && other > axis.number ? grid.overlap[other] : 0;
      count *= other == axis.number ? 1 : grid.size[other] - dropped;
    }
    job.Launch(this->DefineImages(std::move(source), input, isRow && (ways & Forward) != 0, isRow && goesBack),
               "FilterLines",
               DivideRoundingUp(count, lines),
               input.device,
               WindowOf(input, slab.region),
               slab.output.device,
               WindowOf(slab.output, slab.region),
               slab.scratch[0],
               spectrum,
               grid,
               static_cast<float>(this->GetOutsideValue()),
               static_cast<float>(this->GetScale()));
  }

  std::vector<Axis> m_Axes;
};
} // namespace

std::unique_ptr<BlockConvolver>
MakeFusedConvolver(const FFTConvolutionSettings & settings, const BlockLayout & layout, ScalarType output)
{
  return std::make_unique<FusedConvolver>(settings, layout, output);
}

} // namespace itk::accel
