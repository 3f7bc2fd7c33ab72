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
#include "Operations/Common/Counts.h"
#include "Operations/Cooccurrence/CellTable.h"
#include "Operations/Cooccurrence/CooccurrenceStages.h"
#include "Runtime/Tuning.h"

#include <optional>

namespace itk::accel
{
namespace
{
using Feature = CooccurrenceSettings::Feature;

/** The lines of each matrix, in the order of their cells in memory. */
std::vector<std::vector<PairLine>>
ListLines(const Pairing & pairing, const Extent & window)
{
  std::vector<std::vector<PairLine>> lines(pairing.settings.CountMatrices());
  for (Int32 z = 0; z < window[2]; ++z)
  {
    for (Int32 x = 0; x < window[0]; ++x)
    {
      for (std::size_t offset = 0; offset < pairing.offsets.size(); ++offset)
      {
        const Int32 * const along = pairing.offsets[offset].along;
        if (x + std::abs(along[0]) < window[0] && std::abs(along[1]) < window[1] && z + std::abs(along[2]) < window[2])
        {
          lines[offset % lines.size()].push_back({ x, z, static_cast<Int32>(offset), std::abs(along[1]) });
        }
      }
    }
  }
  return lines;
}

bool
NeedsMatrix(Feature feature)
{
  return feature == Feature::Energy || feature == Feature::AngularSecondMoment || feature == Feature::Entropy;
}

/** Few sizes of table make few programs. These hold the symmetric matrices of 64 to 256 bins. */
Int32
RoundUpWords(Int32 words, Int32 budget)
{
  for (const Int32 size : { 1056, 2112, 4224, 8320 })
  {
    if (words <= size)
    {
      return std::min(size, budget);
    }
  }
  return budget;
}

class WindowStage : public PairStage
{
public:
  WindowStage(const Pairing & pairing, const Box & whole)
    : PairStage(pairing, pairing.settings.GetHalo(whole), pairing.settings.GetExtent(whole))
    , m_Whole(whole)
    , m_Pairs(pairing.settings.CountPairs(m_Extent))
    , m_NeedsCells(std::ranges::any_of(pairing.settings.features, NeedsMatrix))
  {
    const std::int64_t matrices = pairing.settings.CountMatrices();
    const std::int64_t forCells = m_NeedsCells ? 200 * (32 + m_Pairs / m_Extent[1]) : 0;
    const std::int64_t forPairs = 400 + 40 * m_Pairs / m_Extent[0];
    m_OperationsPerChannel = static_cast<double>(matrices * (forCells + forPairs));
    m_ScratchBytesPerBin = m_NeedsCells ? sizeof(UInt32) * pairing.offsets.size() : 0;
    m_ScratchBytesPerPixel = m_NeedsCells ? 2 * sizeof(Int64) * matrices : 0;
  }

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<WindowStage>(m_Pairing, m_Whole);
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    PairStage::Prepare(job, images);
    if (m_NeedsCells)
    {
      this->PrepareCells(job);
    }
  }

private:
  void
  PrepareCells(Job & job)
  {
    std::vector<std::vector<PairLine>> lines = ListLines(m_Pairing, m_Extent);
    std::int64_t                       mostLines = 1;
    for (const std::vector<PairLine> & ofMatrix : lines)
    {
      mostLines = std::max<std::int64_t>(mostLines, ofMatrix.size());
    }
    const std::int64_t slots = std::int64_t{ 1 } << BitsFor(mostLines);
    const std::int64_t threads = job.UsesGpuShapes() ? std::clamp<std::int64_t>(slots, 32, 256) : 1;
    const std::int64_t ownLines = threads == 1 ? 1 : std::clamp<std::int64_t>(slots / threads, 1, 4);
    m_LinesEach = static_cast<Int32>(std::max(mostLines, ownLines * threads));

    // A line as high as the window takes out what it puts in.
    std::vector<PairLine> allLines;
    for (std::vector<PairLine> & ofMatrix : lines)
    {
      ofMatrix.resize(m_LinesEach, { 0, 0, 0, static_cast<Int32>(m_Extent[1]) });
      allLines.insert(allLines.end(), ofMatrix.begin(), ofMatrix.end());
    }
    m_Lines = job.Upload(allLines);

    // Within a step, all pairs may have entered before any has left.
    const std::int64_t mostCount = m_Pairs + mostLines;
    m_Table = CellTable::Dense(job, m_Pairing.settings, mostCount);

    const double mostLogGain = (std::log(mostCount) + 3) * (1 << LOG_SUM_BITS);
    const double mostChange =
      static_cast<double>(mostLines) * std::max(mostLogGain, 4.0 * static_cast<double>(mostCount));
    const Int32 budget = CellTable::GetBudget(job);
    m_CellProgram = this->MakeProgram("WindowCells.cl", static_cast<int>(threads));
    m_CellProgram->Define("TABLE_WORDS", job.UsesGpuShapes() ? RoundUpWords(m_Table.shape.words, budget) : budget)
      .Define("OWN_LINES", ownLines)
      .Define("HAS_MORE_LINES", threads == 1 || m_LinesEach > ownLines * threads)
      .Define("WIDE_CHANGES", threads == 1 || mostChange > std::numeric_limits<Int32>::max());

    const auto entries = static_cast<UInt32>(2 * (mostCount + 1));
    m_Gains = job.Allocate(entries * sizeof(UInt64));
    job.Launch(*m_CellProgram, "TabulateGains", DivideRoundingUp(entries, threads), m_Gains, entries);
  }

  /** A strip starts with a window's height of steps that give no result. Short strips keep more of the device busy. */
  Int32
  ChooseStripRows(const Job & job, const PairPlan & plan) const
  {
    const std::int64_t threadsPerStrip =
      std::int64_t{ plan.size[0] } * plan.size[2] * plan.matrices * m_CellProgram->GetThreads();
    const std::int64_t busyThreads =
      std::int64_t{ job.UsesGpuShapes() ? Tuned("BusyThreads", 1536) : 4 } * job.GetProperties().computeUnits;
    const std::int64_t wantedRows =
      std::max(plan.size[1] / DivideRoundingUp(busyThreads, threadsPerStrip), 4 * m_Extent[1]);
    return static_cast<Int32>(EvenShare(plan.size[1], std::min(wantedRows, MOST_STEPS + 1 - m_Extent[1])));
  }

  void
  LaunchCells(Job & job, const Piece & piece) const
  {
    const PairPlan &   plan = piece.plan;
    const std::int64_t runs = DivideRoundingUp(CountPlaces(plan), LISTED_PLACES);
    job.Launch(*m_CellProgram,
               "ListCells",
               runs * plan.matrices * plan.offsetsEach,
               piece.bins,
               m_Offsets,
               piece.perBin,
               plan,
               m_Table.shape);

    const Int32        stripRows = this->ChooseStripRows(job, plan);
    const auto         strips = static_cast<Int32>(DivideRoundingUp(plan.size[1], stripRows));
    const std::int64_t groups = std::int64_t{ plan.size[0] } * strips * plan.size[2] * plan.matrices;
    job.Launch(*m_CellProgram,
               "SumWindowCells",
               groups,
               piece.bins,
               piece.perBin,
               m_Lines,
               m_Gains,
               piece.perPixel,
               plan,
               m_Table.shape,
               m_LinesEach,
               strips,
               stripRows);
  }

  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    const PairPlan & plan = piece.plan;
    if (m_NeedsCells)
    {
      this->LaunchCells(job, piece);
    }

    // A sum of squares of two bins outgrows a word above that many pairs.
    constexpr std::int64_t mostNarrowPairs = 1 << 14;
    constexpr int          threads = 256;
    ProgramSource          program = this->MakeProgram("WindowFeatures.cl", threads);
    program.Define("OUTPUT", piece.output.type)
      .Define("WIDE_SUMS", m_Pairs > mostNarrowPairs)
      .Define("RESIDENT_GROUPS", 4);
    const auto groupsPerSlice =
      static_cast<Int32>(DivideRoundingUp(std::int64_t{ plan.size[1] } * plan.stride[1], threads + 1 - m_Extent[0]));
    job.Launch(program,
               "DescribeWindows",
               std::int64_t{ groupsPerSlice } * plan.size[2],
               piece.bins,
               m_Offsets,
               m_NeedsCells ? piece.perPixel : piece.bins,
               piece.output.device,
               this->TargetOf(piece),
               plan,
               m_Pairing.features,
               static_cast<Int32>(m_Pairing.settings.bins),
               Int32{ m_NeedsCells },
               groupsPerSlice);
  }

  Box          m_Whole;
  std::int64_t m_Pairs;
  bool         m_NeedsCells;

  // For the features that need a matrix.
  std::optional<ProgramSource> m_CellProgram;
  CellTable                    m_Table{};
  Int32                        m_LinesEach{ 0 };
  DeviceMemoryPointer          m_Lines;
  DeviceMemoryPointer          m_Gains;
};
} // namespace

void
DescribeWindows(Job & job, const Pairing & pairing, const Images & images)
{
  WindowStage(pairing, images.inputs.front().whole).Run(job, images);
}

} // namespace itk::accel
