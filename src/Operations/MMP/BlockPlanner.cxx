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
#include "Operations/MMP/BlockPlanner.h"

#include "Runtime/Tuning.h"

#include <cmath>
#include <numeric>

namespace itk::accel::mmp
{
namespace
{
enum Part : std::size_t
{
  PricesPart,
  ChangesPart,
  NewSamplesPart,
  PatternsPart,
  SlotWordsPart,
  NormsPart,
  RanksPart,
  SlotCostsPart,
  TasksPart,
  TrialsPart,
  QueryCountsPart,
  QueryWordsPart,
  QueryNormsPart,
  MatchesPart,
  PlansPart,
  Parts
};

constexpr std::size_t AllSlots = Scales * ShelfCapacity;
constexpr std::size_t MostChanges = 1 << 16;
constexpr std::size_t MostNewSamples = 1 << 20;
constexpr int         ChangesOfGroup = 16;

/** Each step's squares: the anti-diagonals of cells within the anti-diagonals of quarters. */
const std::array<std::vector<UInt32>, Steps> SquaresOfSteps{
  { { 0, 1, 5 }, { 6, 7 }, { 8 }, { 2, 3, 9, 13 }, { 10, 11, 14, 15 }, { 12, 16 }, { 4, 17 }, { 18, 19 }, { 20 } }
};

/** The smallest patterns' scales have the most queries. */
std::size_t
QueryStride(std::size_t blocks)
{
  return blocks * Tries * StepPixels >> SmallestPatternLevel;
}

/** The last tile of the largest scale may be nearly empty. */
std::size_t
WordStride(std::size_t blocks)
{
  return QueryStride(blocks) + std::size_t{ QueryTile } * BlockPixels / 4;
}

std::vector<std::size_t>
ListBytes(std::size_t blocks)
{
  std::vector<std::size_t> bytes(Parts);
  bytes[PricesPart] = sizeof(Prices);
  bytes[ChangesPart] = MostChanges * sizeof(ShelfChange);
  bytes[NewSamplesPart] = MostNewSamples * sizeof(Int16);
  bytes[PatternsPart] = std::size_t{ SamplesOfAllScales } * ShelfCapacity * sizeof(Int16);
  bytes[SlotWordsPart] = std::size_t{ SamplesOfAllScales } * ShelfCapacity;
  bytes[NormsPart] = bytes[SlotCostsPart] = AllSlots * sizeof(Int32);
  bytes[RanksPart] = AllSlots;
  bytes[TasksPart] = blocks * sizeof(BlockTask);
  bytes[TrialsPart] = blocks * sizeof(Trials);
  bytes[QueryCountsPart] = std::size_t{ Steps } * Scales * sizeof(Int32);
  bytes[QueryWordsPart] = Scales * WordStride(blocks) * sizeof(UInt32);
  bytes[QueryNormsPart] = bytes[MatchesPart] = Scales * QueryStride(blocks) * sizeof(Int32);
  bytes[PlansPart] = blocks * sizeof(BlockPlan);
  return bytes;
}

std::size_t
ChooseBatchSize(Job & job, Int64 largestWave)
{
  const auto addRounded = [](std::size_t sum, std::size_t bytes) { return sum + DevicePool::RoundedSize(bytes); };
  const std::size_t available = job.GetContext().GetPool().GetAvailableBytes();
  std::size_t       blocks = min<Int64>(largestWave, Tuned("BatchBlocks", job.GetProperties().isCPU ? 64 : 512));
  for (; blocks > 1; blocks /= 2)
  {
    const std::vector<std::size_t> bytes = ListBytes(blocks);
    if (std::accumulate(bytes.begin(), bytes.end(), std::size_t{ 0 }, addRounded) <= available)
    {
      break;
    }
  }
  return blocks;
}

ProgramSource
MakeProgram(const Job & job, const char * file, const char * threadsName, int gpuThreads)
{
  const bool isGpu = job.UsesGpuShapes();
  return ProgramSource(file, isGpu ? Tuned(threadsName, gpuThreads) : 1).Define("LANES", isGpu ? 32 : 1);
}
} // namespace

BlockPlanner::BlockPlanner(Job & job, Int64 largestWave)
  : m_Job(job)
  , m_BatchSize(ChooseBatchSize(job, largestWave))
  , m_Memory(job.GetContext().GetPool(), ListBytes(m_BatchSize))
  , m_Shelves(MakeProgram(job, "MMPShelves.cl", "ShelfThreads", 256).Define("CHANGES", ChangesOfGroup))
  , m_Predict(MakeProgram(job, "MMPPredict.cl", "PredictThreads", 256))
  , m_Search(MakeProgram(job, "MMPSearch.cl", "SearchThreads", 128)
               .Define("SLOTS", job.UsesGpuShapes() ? 4 : 8)
               .Define("LONG_WORDS", job.UsesGpuShapes() ? Tuned("LongWords", 4) : BlockPixels))
  , m_Prune(MakeProgram(job, "MMPPrune.cl", "PruneThreads", 256))
{
  for (std::size_t part = 0; part < Parts; ++part)
  {
    job.Await(*m_Memory[part]);
  }
  m_Settings.queryStride = static_cast<Int32>(QueryStride(m_BatchSize));
  m_Settings.wordStride = static_cast<Int32>(WordStride(m_BatchSize));
}

BlockPlanner::~BlockPlanner()
{
  m_Job.Drain();
}

void
BlockPlanner::BeginFile(const Header & header, Int64 lambda, bool isDrawing)
{
  const auto root = static_cast<Int32>(std::sqrt(16.0 * static_cast<double>(lambda)));
  m_Settings.lambda = lambda;
  m_Settings.rootOfLambda = root + root / 2;
  m_Settings.isDrawing = isDrawing;
  m_Settings.highest = header.range;
  m_Settings.pixelStep = header.pixelStep;

  // Bytes should span the residuals, but not at the cost of errors that matter, and costs must fit their bits.
  const Int32 unit = Clamp(min((header.range + 127) / 128, root / 40), root / 128 + 1, 0xFFFF);
  m_Settings.unit = unit;
  m_Settings.unitLambda = static_cast<Int32>(16 * lambda / unit / unit);

  for (const Part part : { SlotWordsPart, QueryCountsPart })
  {
    m_Job.GetLane().compute->Zero(*m_Memory[part]->buffer, m_Memory[part]->bytes);
  }
}

void
BlockPlanner::Send(std::size_t buffer, const void * data, std::size_t bytes)
{
  if (bytes > 0)
  {
    m_Job.GetLane().compute->Upload(*m_Memory[buffer]->buffer, 0, data, bytes);
  }
}

void
BlockPlanner::SendChanges()
{
  if (m_Changes.empty())
  {
    return;
  }
  const auto count = static_cast<Int32>(m_Changes.size());
  this->Send(ChangesPart, m_Changes.data(), m_Changes.size() * sizeof(ShelfChange));
  this->Send(NewSamplesPart, m_NewSamples.data(), m_NewSamples.size() * sizeof(Int16));
  m_Job.Launch(m_Shelves,
               "ChangeShelves",
               (count + ChangesOfGroup - 1) / ChangesOfGroup,
               m_Settings,
               m_Memory[ChangesPart],
               count,
               m_Memory[NewSamplesPart],
               m_Memory[PatternsPart],
               m_Memory[SlotWordsPart],
               m_Memory[NormsPart],
               m_Memory[RanksPart]);
}

void
BlockPlanner::BeginWave(LossyCoder & coder)
{
  m_Changes.clear();
  m_NewSamples.clear();
  for (Int32 scale = 0; scale < Scales; ++scale)
  {
    Shelf & shelf = coder.GetDictionary()[scale];
    shelf.TakeChanges([&](UInt16 slot, bool isNew) {
      if (m_Changes.size() == MostChanges || m_NewSamples.size() + BlockPixels > MostNewSamples)
      {
        this->SendChanges();
        m_Job.GetLane().compute->Finish();
        m_Changes.clear();
        m_NewSamples.clear();
      }
      const Int32 sample = isNew ? static_cast<Int32>(m_NewSamples.size()) : -1;
      m_Changes.push_back({ static_cast<UInt8>(scale), static_cast<UInt8>(shelf.GetRank(slot)), slot, sample });
      if (isNew)
      {
        m_NewSamples.insert(m_NewSamples.end(), shelf.GetPattern(slot), shelf.GetPattern(slot) + shelf.GetArea());
      }
    });
  }
  this->SendChanges();

  coder.GetPrices(m_Prices);
  if (m_Settings.isDrawing != 0)
  {
    for (auto & ofKinship : m_Prices.predictors)
    {
      for (Int32 predictor = 0; predictor < ReferenceWeights * Modes; ++predictor)
      {
        ofKinship[0][predictor] = predictor % Modes == MiddleMode ? ofKinship[0][predictor] : UInt16{ ForbiddenPrice };
      }
    }
  }
  this->Send(PricesPart, &m_Prices, sizeof(Prices));
  m_Job.Launch(m_Shelves,
               "PriceShelves",
               AllSlots >> SpanBits,
               m_Settings,
               m_Memory[PricesPart],
               m_Memory[NormsPart],
               m_Memory[RanksPart],
               m_Memory[SlotCostsPart]);
}

const std::vector<BlockPlan> &
BlockPlanner::Plan(const std::vector<BlockTask> & tasks)
{
  const auto blocks = static_cast<Int64>(tasks.size());
  const auto searchGroups =
    Int64{ m_Job.GetProperties().computeUnits } * Tuned("SearchGroups", m_Job.GetProperties().isCPU ? 2 : 5);
  const bool isDrawing = m_Settings.isDrawing != 0;
  this->Send(TasksPart, tasks.data(), tasks.size() * sizeof(BlockTask));
  for (Int32 step = 0; step < (isDrawing ? 1 : Steps); ++step)
  {
    const auto count = isDrawing ? 1 : static_cast<Int32>(SquaresOfSteps[step].size());
    UInt32     squares = 0;
    for (Int32 ordinal = 0; ordinal < count; ++ordinal)
    {
      squares |= SquaresOfSteps[step][ordinal] << 8 * ordinal;
    }
    m_Job.Launch(m_Predict,
                 "PredictSquares",
                 blocks * count,
                 m_Settings,
                 squares,
                 count,
                 step,
                 m_Memory[TasksPart],
                 m_Memory[PricesPart],
                 m_Memory[TrialsPart],
                 m_Memory[QueryCountsPart],
                 m_Memory[QueryWordsPart],
                 m_Memory[QueryNormsPart],
                 m_Memory[MatchesPart]);
    m_Job.Launch(m_Search,
                 "SearchShelves",
                 searchGroups,
                 m_Settings,
                 step,
                 m_Memory[PricesPart],
                 m_Memory[QueryCountsPart],
                 m_Memory[QueryWordsPart],
                 m_Memory[QueryNormsPart],
                 m_Memory[SlotWordsPart],
                 m_Memory[SlotCostsPart],
                 m_Memory[MatchesPart]);
    m_Job.Launch(m_Prune,
                 "PruneTrees",
                 blocks * count * Tries,
                 m_Settings,
                 squares,
                 count,
                 m_Memory[TasksPart],
                 m_Memory[PricesPart],
                 m_Memory[MatchesPart],
                 m_Memory[PatternsPart],
                 m_Memory[RanksPart],
                 m_Memory[TrialsPart]);
  }
  m_Job.Launch(m_Prune,
               "GatherPlans",
               blocks,
               m_Settings,
               m_Memory[TasksPart],
               m_Memory[PricesPart],
               m_Memory[TrialsPart],
               m_Memory[QueryCountsPart],
               m_Memory[PlansPart]);
  m_Plans.resize(tasks.size());
  m_Job.Download(m_Plans.data(), *m_Memory[PlansPart], m_Plans.size() * sizeof(BlockPlan));
  return m_Plans;
}

} // namespace itk::accel::mmp
