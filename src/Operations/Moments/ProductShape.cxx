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
#include "Operations/Moments/ProductShape.h"

#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** What every OpenCL device has, less some for the kernels' small arrays. */
constexpr std::size_t LocalBytes = 28 << 10;

/** As many work-groups as fit a compute unit, if a thread has that many registers. */
int
CountResidentGroups(int threads, std::int64_t registers)
{
  return static_cast<int>(std::clamp<std::int64_t>(65536 / (DivideRoundingUp(threads, 32) * 32 * registers), 1, 16));
}
} // namespace

ProductShape::ProductShape(const Job & job, const MomentTask & task, std::int64_t patches)
  : m_Task(task)

{
  for (const bool isAxial : { true, false })
  {
    for (unsigned int n = 0; n <= task.settings.order; ++n)
    {
      for (unsigned int m = n % 2; m <= n; m += 2)
      {
        if ((m == 0) == isAxial)
        {
          m_Moments[m % 2].push_back(CountZernikeMomentsBelow(n) + m / 2);
        }
      }
    }
  }
  sharesPixels = task.isWindow && this->ChooseForWindows(job);
  if (!sharesPixels)
  {
    this->ChooseForTiles(job, patches);
  }
}

bool
ProductShape::ChooseForWindows(const Job & job)
{
  const std::size_t realBytes = SizeOf(m_Task.real);
  const int         mostPairs = Tuned("WindowPairs", realBytes == 4 ? 25 : 13);
  for (m_Blocks = 0; m_Blocks == 0 || pairs > mostPairs;)
  {
    m_EvenPairs = DivideRoundingUp(m_Moments[0].size(), ++m_Blocks);
    pairs = m_EvenPairs + DivideRoundingUp(m_Moments[1].size(), m_Blocks);
  }
  lanes = Tuned("WindowLanes", 64);
  rows = Tuned("WindowRows", job.UsesGpuShapes() ? 2 : 1);
  step = Tuned("WindowStep", 40);
  m_ResidentGroups =
    Tuned("BasisGroups", CountResidentGroups(lanes, (rows * (2 * pairs + 6) + 16) * realBytes / 4 + 16));

  const Extent &     radius = m_Task.halo.radius;
  const std::int64_t pixels = (m_GroupWidth + 2 * radius[0]) * (lanes * rows / m_GroupWidth + 2 * radius[1]);
  return (pixels + step * (2 * pairs + 2)) * realBytes <= LocalBytes;
}

void
ProductShape::ChooseForTiles(const Job & job, std::int64_t patches)
{
  // A thread's sums must fit its registers. Wide columns share more reads, and narrow ones have less padding.
  const bool isWide = job.UsesGpuShapes() && m_Task.real == ScalarType::Float32;
  const auto countColumns = [&](int width) {
    return DivideRoundingUp(m_Moments[0].size(), width) + DivideRoundingUp(m_Moments[1].size(), width);
  };
  pairs = 1;
  for (int wider = 2; wider <= (isWide ? 11 : 5); ++wider)
  {
    pairs = countColumns(wider) * (wider + 2) <= countColumns(pairs) * (pairs + 2) ? wider : pairs;
  }
  pairs = Tuned("BasisPairs", pairs);
  evenColumns = DivideRoundingUp(m_Moments[0].size(), pairs);
  m_Blocks = DivideRoundingUp(countColumns(pairs), Tuned("BasisColumns", 12));
  columns = DivideRoundingUp(countColumns(pairs), m_Blocks);

  const Extent       size = PatchSizeOf(m_Task.halo);
  const std::int64_t taps = DivideRoundingUp(size[0], 2) * DivideRoundingUp(size[1], 2);

  // Without a bound, long steps take so many registers that a second group does not fit.
  step = Tuned("BasisStep", isWide && taps > 4 && job.GetProperties().boundsRegisters ? 8 : 4);
  lanes = Tuned("BasisLanes", job.UsesGpuShapes() ? (columns > 8 || !isWide ? 16 : 32) : 8);
  m_UnrollsTaps = !job.GetProperties().isCPU;

  // A thread of a narrow group has many taps to fetch. Few patches are better spread over all compute units.
  const std::int64_t work = patches * m_Blocks * DivideRoundingUp(taps, MostSegmentTaps);
  for (rows = 4;
       rows > 1 && (rows > columns || (isWide && 2 * work <= rows * lanes * job.GetProperties().computeUnits));)
  {
    rows /= 2;
  }
  rows = Tuned("BasisRows", rows);
  const std::int64_t reals = rows * (2 * pairs + 2) + 4 * DivideRoundingUp(step * rows, columns) + 24;
  m_ResidentGroups = Tuned("BasisGroups", CountResidentGroups(lanes * columns, reals * SizeOf(m_Task.real) / 4 + 32));
}

std::vector<Int32>
ProductShape::ListSlots() const
{
  std::vector<Int32> slots;
  const auto         take = [&](int parity, std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i)
    {
      slots.push_back(i < m_Moments[parity].size() ? m_Moments[parity][i] : -1);
    }
  };
  if (sharesPixels)
  {
    for (std::int64_t block = 0; block < m_Blocks; ++block)
    {
      take(0, block * m_EvenPairs, m_EvenPairs);
      take(1, block * (pairs - m_EvenPairs), pairs - m_EvenPairs);
    }
  }
  else
  {
    take(0, 0, evenColumns * pairs);
    take(1, 0, (m_Blocks * columns - evenColumns) * pairs);
  }
  return slots;
}

std::int64_t
ProductShape::CountGroups(const MomentGrid & grid) const
{
  return sharesPixels ? grid.channels * DivideRoundingUp(grid.width, m_GroupWidth) *
                          DivideRoundingUp(grid.height, lanes * rows / m_GroupWidth)
                      : DivideRoundingUp(grid.rows, lanes * rows);
}

ProgramSource
ProductShape::MakeProgram(const ImageView & image) const
{
  ProgramSource program(sharesPixels ? "WindowProduct.cl" : "TileProduct.cl", lanes * columns);
  m_Task.DefineSamples(program, image, true);
  program.Define("LANES", lanes)
    .Define("ROWS", rows)
    .Define("PAIRS", pairs)
    .Define("STEP", step)
    .Define("RESIDENT_GROUPS", m_ResidentGroups);
  if (sharesPixels)
  {
    return program.Define("GROUP_WIDTH", m_GroupWidth)
      .Define("RADIUS_X", m_Task.halo.radius[0])
      .Define("RADIUS_Y", m_Task.halo.radius[1])
      .Define("EVEN_PAIRS", m_EvenPairs)
      .Define("REAL_PAIRS", m_Blocks == 1 ? m_Task.settings.order / 2 + 1 : 0);
  }
  const bool isSmall = image.buffered.Pixels() * image.components <= std::numeric_limits<Int32>::max();
  return program.Define("IS_WINDOW", m_Task.isWindow)
    .DefineText("UNROLL_TAPS", m_UnrollsTaps ? "ACCEL_UNROLL" : "ACCEL_ROLLED")
    .Define("IS_SCALAR", image.components == 1)
    .Define("OFFSET", isSmall ? ScalarType::Int32 : ScalarType::Int64);
}

} // namespace itk::accel
