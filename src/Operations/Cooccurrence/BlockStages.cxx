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
#include "Operations/Cooccurrence/CellTable.h"
#include "Operations/Cooccurrence/CooccurrenceStages.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** A stage whose kernel counts blocks in teams. See BlockPairs.cl. */
class BlockStage : public PairStage
{
protected:
  BlockStage(const Job & job, const Pairing & pairing, const Halo & halo, const Extent & block, const char * file)
    : PairStage(pairing, halo, block)
    , m_Program(this->MakeProgram(file, job.UsesGpuShapes() ? Tuned("BlockThreads", 256) : 1))
  {
    const std::int64_t matrices = pairing.settings.CountMatrices();
    const std::int64_t pairs = halo.radius == Extent{} ? pairing.settings.CountPairs(block)
                                                       : Box{ {}, block }.Pixels() * pairing.offsets.size() / matrices;

    // Going through a table costs by its entries, and counting into a sparse one costs more for each pair.
    const Int32     budget = CellTable::GetBudget(job);
    const CellTable sparse = CellTable::Sparse(pairing.settings, pairs);
    m_Table = CellTable::Dense(job, pairing.settings, pairs);
    std::int64_t entries = std::int64_t{ m_Table.shape.cells } * m_Table.shape.parts;
    if (sparse.shape.words <= budget &&
        std::int64_t{ sparse.shape.words } * Tuned("SparseCostPercent", 200) < 100 * entries)
    {
      m_Table = sparse;
      entries = sparse.shape.words;
    }

    const int threads = m_Program.GetThreads();
    m_TeamBits = std::min(BitsFor(pairs / Tuned("PairsPerThread", 64)), BitsFor(threads));
    while ((threads >> m_TeamBits) * m_Table.shape.words > budget)
    {
      ++m_TeamBits;
    }
    const bool isSmall = threads > 1 && (threads >> m_TeamBits) * m_Table.shape.words <= SmallTableWords;
    m_Program.Define("SPARSE", m_Table.isSparse)
      .Define("TABLE_WORDS", isSmall ? SmallTableWords : budget)
      .Define("RESIDENT_GROUPS", Tuned("BlockGroups", 4));

    const auto blockOperations = static_cast<double>(matrices * 40 * (pairs * m_Table.shape.parts + entries));
    m_OperationsPerChannel = blockOperations * static_cast<double>(Box{ {}, halo.block }.Pixels()) /
                             static_cast<double>(Box{ {}, block }.Pixels());
  }

  std::int64_t
  CountGroups(std::int64_t teams) const
  {
    return DivideRoundingUp(teams, m_Program.GetThreads() >> m_TeamBits);
  }

  void
  CountMatrices(Job & job, const Piece & piece, const Window & target, Int32 first, Int32 count) const
  {
    PairPlan plan = piece.plan;
    plan.matrices = count;
    const std::int64_t blocks = std::int64_t{ target.size[0] } * target.size[1] * target.size[2];
    job.Launch(m_Program,
               "CountMatrices",
               this->CountGroups(blocks * count * m_Table.shape.parts),
               piece.bins,
               m_Offsets,
               piece.output.device,
               target,
               plan,
               m_Table.shape,
               first,
               m_Bins,
               m_TeamBits);
  }

  /** Lets more work-groups share a compute unit than the whole budget does. */
  static constexpr Int32 SmallTableWords = 5120;

  ProgramSource m_Program;
  CellTable     m_Table{};
  Int32         m_TeamBits{ 0 };
  Int32         m_Bins{ static_cast<Int32>(m_Pairing.settings.bins) };
};

class TileFeatureStage : public BlockStage
{
public:
  TileFeatureStage(const Job & job, const Pairing & pairing, const Halo & halo, ScalarType outputType)
    : BlockStage(job, pairing, halo, halo.block, "BlockFeatures.cl")
  {
    m_Program.Define("OUTPUT", outputType).Define("WIDE_SUMS", 1);
  }

private:
  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    job.Launch(m_Program,
               "DescribeBlocks",
               this->CountGroups(piece.region.Pixels()),
               piece.bins,
               m_Offsets,
               piece.output.device,
               this->TargetOf(piece),
               piece.plan,
               m_Table.shape,
               m_Pairing.features,
               m_Bins,
               m_TeamBits);
  }
};

class TileMatrixStage : public BlockStage
{
public:
  TileMatrixStage(const Job & job, const Pairing & pairing, const Halo & halo)
    : BlockStage(job, pairing, halo, halo.block, "BlockMatrices.cl")
  {}

private:
  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    const Window target = this->TargetOf(piece);
    job.Launch(m_Program, "ClearMatrices", piece.region.Pixels(), piece.output.device, target, piece.plan, m_Bins);
    this->CountMatrices(job, piece, target, 0, piece.plan.matrices);
  }
};

/** Goes through the pixels of one tile in blocks that suit the device. A pair belongs to its first pixel's block. */
class LargeTileStage : public BlockStage
{
public:
  LargeTileStage(const Job & job, const Pairing & pairing, const Box & tile, std::int64_t first, std::int64_t end)
    : BlockStage(job, pairing, ReachOf(pairing, tile), ChooseBlock(pairing, tile), "BlockMatrices.cl")
    , m_First(first)
    , m_End(end)
  {
    const std::int64_t matrices = pairing.settings.CountMatrices();
    m_FirstChannel = first / matrices;
    m_EndChannel = DivideRoundingUp(end, matrices);
  }

private:
  static Halo
  ReachOf(const Pairing & pairing, const Box & tile)
  {
    Halo halo;
    for (const PairOffset & offset : pairing.offsets)
    {
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const std::int64_t length = std::abs(offset.along[axis]);
        halo.radius[axis] = std::max(halo.radius[axis], length < tile.size[axis] ? length : 0);
      }
    }
    return halo;
  }

  /** A block has several pairs for each cell, since each cell that it fills costs an addition in global memory. */
  static Extent
  ChooseBlock(const Pairing & pairing, const Box & tile)
  {
    const std::int64_t offsetsEach = pairing.offsets.size() / pairing.settings.CountMatrices();
    const std::int64_t cells = std::int64_t{ pairing.settings.bins } * pairing.settings.bins;
    std::int64_t       pixels =
      std::max<std::int64_t>(Tuned("BlockPairs", 32768), cells * Tuned("PairsPerCellPercent", 99) / 100) / offsetsEach;
    Extent block = Box{}.size;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      block[axis] =
        std::clamp<std::int64_t>(axis == 0 && tile.size[0] < tile.Pixels() ? 256 : pixels, 1, tile.size[axis]);
      pixels /= block[axis];
    }
    return block;
  }

  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    const std::int64_t channelStart = std::int64_t{ piece.channel } * piece.plan.matrices;
    const std::int64_t first = std::max(m_First, channelStart);
    const std::int64_t end = std::min(m_End, channelStart + piece.plan.matrices);
    Window             target{};
    target.offset = (first - m_First) * m_Bins * m_Bins;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      target.size[axis] = static_cast<Int32>(DivideRoundingUp(piece.region.size[axis], m_Extent[axis]));
    }
    this->CountMatrices(job, piece, target, static_cast<Int32>(first - channelStart), static_cast<Int32>(end - first));
  }

  std::int64_t m_First;
  std::int64_t m_End;
};
} // namespace

void
DescribeTiles(Job & job, const Pairing & pairing, const Images & images)
{
  const Halo halo = pairing.settings.GetHalo(images.inputs.front().whole);
  TileFeatureStage(job, pairing, halo, images.outputs.front().type).Run(job, images);
}

void
CountTiles(Job & job, const Pairing & pairing, const Images & images)
{
  TileMatrixStage(job, pairing, pairing.settings.GetHalo(images.inputs.front().whole)).Run(job, images);
}

void
CountLargeTile(Job &                       job,
               const Pairing &             pairing,
               std::vector<ImageView>      inputs,
               const Box &                 tile,
               std::size_t                 first,
               std::size_t                 end,
               const DeviceMemoryPointer & counts)
{
  for (ImageView & input : inputs)
  {
    input.whole = tile;
  }
  const std::size_t bins = pairing.settings.bins;
  job.GetLane().compute->Zero(*counts->buffer, (end - first) * bins * bins * sizeof(std::uint64_t));
  LargeTileStage(job, pairing, tile, static_cast<std::int64_t>(first), static_cast<std::int64_t>(end))
    .Run(job, { inputs, { StandInOutput(tile, inputs.front().dimension, counts) } });
}

} // namespace itk::accel
