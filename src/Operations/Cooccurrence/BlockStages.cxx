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
/** A stage whose kernel counts blocks in teams. See BlockPairs.cl. */
class BlockStage : public PairStage
{
public:
  void
  Prepare(Job & job, const Images & images) override
  {
    PairStage::Prepare(job, images);

    // Going through a table costs by its entries, and counting into a sparse one costs more for each pair.
    const Int32     budget = CellTable::GetBudget(job);
    const CellTable sparse = CellTable::Sparse(m_Pairing.settings, m_Pairs);
    m_Table = CellTable::Dense(job, m_Pairing.settings, m_Pairs);
    const std::int64_t entries = std::int64_t{ m_Table.shape.cells } * m_Table.shape.parts;
    if (sparse.shape.words <= budget && std::int64_t{ sparse.shape.words } * Tuned("SparseCost", 2) < entries)
    {
      m_Table = sparse;
    }

    const int threads = job.UsesGpuShapes() ? 256 : 1;
    m_TeamBits = std::min(BitsFor(m_Pairs / Tuned("PairsPerThread", 256)), BitsFor(threads));
    while ((threads >> m_TeamBits) * m_Table.shape.words > budget)
    {
      ++m_TeamBits;
    }
    m_Teams = threads >> m_TeamBits;

    // A smaller array lets more work-groups share a compute unit.
    const Int32 smallWords = std::min(5120, budget);
    m_Program = this->MakeProgram(m_File, threads);
    m_Program->Define("SPARSE", m_Table.isSparse)
      .Define("TABLE_WORDS", threads > 1 && m_Teams * m_Table.shape.words <= smallWords ? smallWords : budget)
      .Define("RESIDENT_GROUPS", 4);
  }

protected:
  /** \param pairs The most that a block has for one matrix. */
  BlockStage(const Pairing & pairing, const Halo & halo, const Extent & block, std::int64_t pairs, const char * file)
    : PairStage(pairing, halo, block)
    , m_Pairs(pairs)
    , m_File(file)
  {
    const auto pixels = static_cast<double>(Box{ {}, halo.block }.Pixels());
    m_OperationsPerChannel = 100 * pixels * static_cast<double>(pairing.offsets.size());
  }

  /** For blocks that are tiles. */
  BlockStage(const Pairing & pairing, const Halo & halo, const char * file)
    : BlockStage(pairing, halo, halo.block, pairing.settings.CountPairs(halo.block), file)
  {}

  std::int64_t
  CountGroups(std::int64_t teams) const
  {
    return DivideRoundingUp(teams, m_Teams);
  }

  void
  CountMatrices(Job & job, const Piece & piece, const Window & target, Int32 first, Int32 count) const
  {
    PairPlan plan = piece.plan;
    plan.matrices = count;
    const std::int64_t blocks = std::int64_t{ target.size[0] } * target.size[1] * target.size[2];
    job.Launch(*m_Program,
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

  std::int64_t                 m_Pairs;
  const char *                 m_File;
  std::optional<ProgramSource> m_Program;
  CellTable                    m_Table{};
  Int32                        m_TeamBits{ 0 };
  Int32                        m_Teams{ 1 };
  Int32                        m_Bins{ static_cast<Int32>(m_Pairing.settings.bins) };
};

class TileFeatureStage : public BlockStage
{
public:
  TileFeatureStage(const Pairing & pairing, const Halo & halo)
    : BlockStage(pairing, halo, "BlockFeatures.cl")
  {}

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<TileFeatureStage>(m_Pairing, m_Halo);
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    BlockStage::Prepare(job, images);
    const ImageView & output = images.outputs.front();
    m_Program->Define("OUTPUT", output.type).Define("WIDE_SUMS", 1);

    // A slab of the size that suits the bus has too few large tiles to keep the device busy.
    constexpr std::int64_t mostSmallPairs = 1 << 15;
    if (m_Pairs > mostSmallPairs)
    {
      const std::int64_t busyTiles = std::int64_t{ Tuned("BusyGroups", 2) } * job.GetProperties().computeUnits;
      for (unsigned int axis = 0; axis < output.dimension; ++axis)
      {
        m_Granule[axis] =
          std::min(DivideRoundingUp(busyTiles, Box{ {}, m_Granule }.Pixels()), output.buffered.size[axis]);
      }
    }
  }

  Extent
  GetGranule() const override
  {
    return m_Granule;
  }

private:
  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    job.Launch(*m_Program,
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

  Extent m_Granule{ Box{}.size };
};

class TileMatrixStage : public BlockStage
{
public:
  TileMatrixStage(const Pairing & pairing, const Halo & halo)
    : BlockStage(pairing, halo, "BlockMatrices.cl")
  {}

private:
  void
  LaunchPiece(Job & job, const Piece & piece) const override
  {
    const Window target = this->TargetOf(piece);
    job.Launch(*m_Program, "ClearMatrices", piece.region.Pixels(), piece.output.device, target, piece.plan, m_Bins);
    this->CountMatrices(job, piece, target, 0, piece.plan.matrices);
  }
};

/** How far the offsets lead that fit the tile. */
Halo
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

/** A block has many pairs, since each cell that it fills costs an addition in global memory. */
Extent
ChooseBlock(const Pairing & pairing, const Box & tile)
{
  std::int64_t pixels = Tuned("BlockPairs", 0xFFFF) / pairing.CountOffsetsEach();
  Extent       block = Box{}.size;

  // Rows are as long as a work-group, or longer if there are too few of them.
  const std::int64_t width = std::max<std::int64_t>(256, pixels * tile.size[0] / tile.Pixels());
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    block[axis] = std::clamp<std::int64_t>(axis == 0 ? width : pixels, 1, tile.size[axis]);
    pixels /= block[axis];
  }
  return block;
}

/** Goes through the pixels of one tile in blocks that suit the device. A pair belongs to its first pixel's block. */
class LargeTileStage : public BlockStage
{
public:
  LargeTileStage(const Pairing & pairing, const Box & tile, const Extent & block, std::int64_t first, std::int64_t end)
    : BlockStage(pairing,
                 ReachOf(pairing, tile),
                 block,
                 Box{ {}, block }.Pixels() * pairing.CountOffsetsEach(),
                 "BlockMatrices.cl")
    , m_First(first)
    , m_End(end)
  {
    const std::int64_t matrices = pairing.settings.CountMatrices();
    m_FirstChannel = first / matrices;
    m_EndChannel = DivideRoundingUp(end, matrices);
  }

private:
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
  TileFeatureStage(pairing, pairing.settings.GetHalo(images.inputs.front().whole)).Run(job, images);
}

void
CountTiles(Job & job, const Pairing & pairing, const Images & images)
{
  TileMatrixStage(pairing, pairing.settings.GetHalo(images.inputs.front().whole)).Run(job, images);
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
  const Job::MemoryScope scope(job);
  LargeTileStage(
    pairing, tile, ChooseBlock(pairing, tile), static_cast<std::int64_t>(first), static_cast<std::int64_t>(end))
    .Run(job, { inputs, { StandInOutput(tile, inputs.front().dimension, counts) } });
}

} // namespace itk::accel
