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
#include "IO/MMP/LossyCoder.h"

#include <cstdlib>

namespace itk::accel::mmp
{
namespace
{
/** A rule of the format, which bounds the memory for patterns that wait for their wave's end. */
constexpr Int32 MostKeptBlocks = 256;
constexpr Int32 FirstInWindow = WindowSide + 1;

/** Predicts the pixels of a square from its edge in a window. */
class EdgePredictor
{
public:
  EdgePredictor(const UInt16 * window, const Node & square, Int32 mode, Int32 highest)
    : m_Level(square.widthLevel)
    , m_Mode(mode)
  {
    for (Int32 along = -square.Width(); along <= square.Width(); ++along)
    {
      m_Edge[BlockSide + along] = window[PlaceOfEdge(square.left, square.top, along)];
    }
    m_Fixed = FixedOfMode(&m_Edge[BlockSide], m_Level, mode, highest);
  }

  Int32
  operator()(Int32 x, Int32 y) const
  {
    return PredictFromEdge(&m_Edge[BlockSide], m_Level, m_Mode, m_Fixed, x, y);
  }

private:
  std::array<Int32, 2 * BlockSide + 1> m_Edge;
  Int32                                m_Level;
  Int32                                m_Mode;
  Int32                                m_Fixed;
};
} // namespace

/** Codes the squares and nodes of one block, and decodes it into its window. */
template <typename TCoder>
class LossyCoder::BlockCoder
{
public:
  BlockCoder(LossyCoder & state, TCoder & coder, BlockTask & task, const BlockPlan & plan)
    : m_State(state)
    , m_Coder(coder)
    , m_Task(task)
    , m_Plan(plan)
  {}

  void
  CodeSquare(const Node & square)
  {
    const Int32 depth = BlockLevel - square.widthLevel;
    const Int32 cell = square.top + square.left / 4;
    if (depth < Depths - 1 && m_Coder.Code(m_State.m_IsDivided[m_Task.activity][depth], m_Plan.depths[cell] > depth))
    {
      for (Int32 quarter = 0; quarter < 4; ++quarter)
      {
        this->CodeSquare(square.Half(HalvedHeightNode, quarter / 2).Half(HalvedWidthNode, quarter % 2));
      }
      return;
    }
    const Int32 predictor = m_State.CodePredictor(m_Coder, m_Task.kinship, depth, m_Plan.predictors[cell]);
    this->CodeNode(square, 0);
    this->Reconstruct(square, predictor % Modes, predictor / Modes);
  }

  void
  CodeKeeping(bool keeps)
  {
    if (m_Joins == 0 || m_State.m_KeptBlocks == MostKeptBlocks)
    {
      return;
    }
    m_State.m_KeptLast = m_Coder.Code(m_State.m_Keeps[m_State.m_KeptLast], keeps);
    if (!m_State.m_KeptLast)
    {
      return;
    }
    ++m_State.m_KeptBlocks;
    std::array<Int16, BlockPixels> narrow;
    std::transform(m_Residual.begin(), m_Residual.end(), narrow.begin(), [](Int32 sample) {
      return static_cast<Int16>(Clamp(sample, -32767, 32767));
    });
    m_State.m_KeptPatterns += m_Joins;
    for (Int32 i = 0; i < m_Joins; ++i)
    {
      const Node &                   node = m_Joined[i];
      std::array<Int16, BlockPixels> pattern;
      CopyRectangle(&narrow[node.Corner()], BlockSide, pattern.data(), node.Width(), node.Width(), node.Height());
      OfferAtNearScales(m_State.m_Dictionary, node, pattern.data());
    }
  }

  UInt8
  GetBusyness() const
  {
    return static_cast<UInt8>(min(m_NonZeroLeaves, 255));
  }

private:
  void
  CodeNode(const Node & node, Int32 halvings)
  {
    const Int32 leaf = m_Plan.leaves[node.Corner()];
    const Int32 path = PathOfLeaf(leaf) >> halvings;
    const Int32 value = ValueOfLeaf(leaf);
    Choice      choice{ path > 1 ? HalvedWidthNode + (path & 1) : KindOfLeaf(leaf), false };
    choice.isZero = choice.kind == FlatNode && value == 0;
    choice = m_State.CodeChoice(m_Coder, m_State.m_Nodes[m_Task.activity][node.Scale()], node, choice);
    if (choice.kind >= HalvedWidthNode)
    {
      this->CodeNode(node.Half(choice.kind, 0), halvings + 1);
      this->CodeNode(node.Half(choice.kind, 1), halvings + 1);
      m_Joined[m_Joins++] = node;
    }
    else if (!choice.isZero)
    {
      ++m_NonZeroLeaves;
      choice.kind == PatternNode ? this->CodePattern(node, value) : this->CodeFlat(node, value);
    }
  }

  void
  CodePattern(const Node & node, Int32 value)
  {
    Shelf &             shelf = m_State.m_Dictionary[node.Scale()];
    const Int16 * const pattern = shelf.GetPattern(shelf.Code(m_Coder, value / 2));
    const Int32         sign = m_Coder.Code(m_State.m_IsNegated, value % 2 != 0) ? -1 : 1;
    this->Fill(node, [=](Int32 i) { return sign * pattern[i]; });
  }

  void
  CodeFlat(const Node & node, Int32 value)
  {
    const Int64 steps = m_State.m_Magnitudes[node.Scale()].Code(m_Coder, max(std::abs(value) - 1, 0)) + 1;
    const auto  magnitude =
      static_cast<Int32>(min<Int64>(steps * FlatStepOf(m_State.m_PixelStep, AreaLevelOf(node.Scale())), 0xFFFF));
    const Int32 flat = CodeBits(m_Coder, 1, value < 0) != 0 ? -magnitude : magnitude;
    this->Fill(node, [=](Int32) { return flat; });
  }

  template <typename TSample>
  void
  Fill(const Node & node, const TSample & sample)
  {
    const Int32 width = node.Width();
    Int32 *     row = &m_Residual[node.Corner()];
    for (Int32 first = 0, area = width * node.Height(); first < area; first += width)
    {
      for (Int32 x = 0; x < width; ++x)
      {
        row[(first >> node.widthLevel) * BlockSide + x] = sample(first + x);
      }
    }
  }

  void
  Reconstruct(const Node & square, Int32 mode, Int32 weight)
  {
    const Int32         highest = m_State.m_Highest;
    const EdgePredictor own(m_Task.window, square, mode, highest);
    const EdgePredictor other = weight == 0 ? own : EdgePredictor(m_Task.reference, square, mode, highest);
    for (Int32 y = 0; y < square.Height(); ++y)
    {
      for (Int32 x = 0; x < square.Width(); ++x)
      {
        const Int32 place = FirstInWindow + (square.top + y) * WindowSide + square.left + x;
        const Int32 error = weight == 0 ? 0 : m_Task.reference[place] - other(x, y);
        const Int32 sample =
          CorrectPrediction(own(x, y), error, weight, highest) + m_Residual[square.Corner() + y * BlockSide + x];
        m_Task.window[place] = static_cast<UInt16>(Clamp(sample, 0, highest));
      }
    }
  }

  LossyCoder &                   m_State;
  TCoder &                       m_Coder;
  BlockTask &                    m_Task;
  const BlockPlan &              m_Plan;
  std::array<Int32, BlockPixels> m_Residual{};
  std::array<Node, BlockPixels>  m_Joined;
  Int32                          m_Joins{ 0 };
  Int32                          m_NonZeroLeaves{ 0 };
};

LossyCoder::LossyCoder(const Header & header, const Raster & decoded)
  : m_Highest(header.range)
  , m_PixelStep(header.pixelStep)
  , m_Decoded(decoded)
  , m_Columns((decoded.width + BlockSide - 1) / BlockSide)
  , m_Rows((decoded.height + BlockSide - 1) / BlockSide)
  , m_Dictionary(MakeDictionary(header.fineness))
  , m_Busyness(this->IndexOf({ 0, 0, decoded.slices, 0 }))
{}

std::size_t
LossyCoder::IndexOf(const Block & block) const
{
  const std::size_t plane = block.slice * m_Decoded.channels + block.channel;
  return (plane * m_Rows + block.top / BlockSide) * m_Columns + block.left / BlockSide;
}

bool
LossyCoder::BeginWave()
{
  TakeOffers(m_Dictionary);
  m_KeptPatterns = 0;
  m_KeptBlocks = 0;

  m_Wave.clear();
  for (Int32 channel = 0; channel < m_Decoded.channels; ++channel)
  {
    const Int32 sum = m_NextWave - min(channel, 1);
    for (Int32 slice = max(sum - (m_Columns + m_Rows - 2), 0); slice <= min(sum, m_Decoded.slices - 1); ++slice)
    {
      for (Int32 row = max(sum - slice - (m_Columns - 1), 0); row <= min(sum - slice, m_Rows - 1); ++row)
      {
        m_Wave.push_back({ (sum - slice - row) * BlockSide, row * BlockSide, slice, channel });
      }
    }
  }
  ++m_NextWave;
  return !m_Wave.empty();
}

void
LossyCoder::ReadEdge(const Block & block, UInt16 * window) const
{
  UInt16 * const first = window + FirstInWindow;
  m_Decoded.Read(block, -1, -1, BlockSide, 0, first, WindowSide);
  m_Decoded.Read(block, -1, 0, 0, BlockSide, first, WindowSide);

  // The edge's pixels outside the image repeat the nearest of those inside.
  const Int32 begin = block.left > 0 ? -m_Decoded.HeightOf(block) : 1;
  const Int32 end = block.top > 0 ? m_Decoded.WidthOf(block) : -1;
  for (Int32 along = -BlockSide; along <= BlockSide; ++along)
  {
    window[PlaceOfEdge(0, 0, along)] =
      begin > end ? static_cast<UInt16>((m_Highest + 1) / 2) : window[PlaceOfEdge(0, 0, Clamp(along, begin, end))];
  }
}

void
LossyCoder::Describe(const Block & block, BlockTask & task) const
{
  this->ReadEdge(block, task.window);
  task.width = static_cast<UInt16>(m_Decoded.WidthOf(block));
  task.height = static_cast<UInt16>(m_Decoded.HeightOf(block));
  task.kinship = block.channel > 0 ? 2 : min(block.slice, 1);
  if (block.HasReference())
  {
    this->ReadEdge(block.Reference(), task.reference);
    m_Decoded.ReadPadded(block.Reference(), task.reference + FirstInWindow, WindowSide);
  }

  const std::size_t index = this->IndexOf(block);
  const Int32       left = block.left > 0 ? m_Busyness[index - 1] : 0;
  const Int32       above = block.top > 0 ? m_Busyness[index - m_Columns] : 0;
  const Int32       busyness = block.left > 0 && block.top > 0 ? left + above : 2 * (left + above);
  task.activity = (busyness >= 2) + (busyness >= 12) + (busyness >= 48);
}

template <typename TCoder>
LossyCoder::Choice
LossyCoder::CodeChoice(TCoder & coder, NodeModel & model, const Node & node, Choice choice)
{
  if (node.Scale() > 0)
  {
    if (const Int32 kind = model.split.Code(coder, node, choice.kind); kind != FlatNode)
    {
      return { kind, false };
    }
  }
  if (!coder.Code(model.isNonZero, !choice.isZero))
  {
    return { FlatNode, true };
  }
  const bool hasPatterns = m_Dictionary[node.Scale()].GetSize() > 0;
  return { hasPatterns && coder.Code(model.isPattern, choice.kind == PatternNode) ? PatternNode : FlatNode, false };
}

template <typename TCoder>
Int32
LossyCoder::CodePredictor(TCoder & coder, Int32 kinship, Int32 depth, Int32 predictor)
{
  Int32 weight = 0;
  while (kinship > 0 && weight < ReferenceWeights - 1 &&
         coder.Code(m_Weights[kinship - 1][depth][weight], predictor / Modes > weight))
  {
    ++weight;
  }
  Int32 branch = 1;
  for (Int32 bit = Modes / 2; bit > 0; bit /= 2)
  {
    branch = 2 * branch + coder.Code(m_Modes[weight > 0][depth][branch], (predictor & bit) != 0);
  }
  return weight * Modes + branch - Modes;
}

template <typename TCoder>
void
LossyCoder::Code(TCoder & coder, const Block & block, BlockTask & task, const BlockPlan & plan, bool keeps)
{
  BlockCoder<TCoder> blockCoder(*this, coder, task, plan);
  blockCoder.CodeSquare({});
  blockCoder.CodeKeeping(keeps);
  m_Busyness[this->IndexOf(block)] = blockCoder.GetBusyness();
  m_Decoded.Write(block, task.window + FirstInWindow, WindowSide);
}

template void
LossyCoder::Code(RangeEncoder &, const Block &, BlockTask &, const BlockPlan &, bool);
template void
LossyCoder::Code(RangeDecoder &, const Block &, BlockTask &, const BlockPlan &, bool);

void
LossyCoder::GetPrices(Prices & prices)
{
  for (Int32 activity = 0; activity < Activities; ++activity)
  {
    for (Int32 scale = 0; scale < Scales; ++scale)
    {
      const Node node{ 0, 0, scale % Levels, scale / Levels };
      const auto priceOf = [&](Choice choice) {
        return PriceOf([&](Pricer & pricer) { this->CodeChoice(pricer, m_Nodes[activity][scale], node, choice); });
      };
      NodePrices & to = prices.nodes[activity][scale];
      for (Int32 kind = FlatNode; kind <= HalvedHeightNode; ++kind)
      {
        to.kinds[kind] = static_cast<UInt16>(priceOf({ kind, false }) + (kind == FlatNode ? PriceOfBit : 0));
      }
      to.zero = static_cast<UInt16>(priceOf({ FlatNode, true }));
    }
    for (Int32 depth = 0; depth < Depths - 1; ++depth)
    {
      m_IsDivided[activity][depth].GetPrices(prices.divisions[activity][depth]);
    }
  }
  for (Int32 depth = 0; depth < Depths; ++depth)
  {
    for (Int32 kinship = 0; kinship < 3; ++kinship)
    {
      for (Int32 predictor = 0; predictor < (kinship > 0 ? ReferenceWeights : 1) * Modes; ++predictor)
      {
        prices.predictors[kinship][depth][predictor] =
          static_cast<UInt16>(PriceOf([&](Pricer & p) { this->CodePredictor(p, kinship, depth, predictor); }));
      }
    }
  }
  for (Int32 scale = 0; scale < Scales; ++scale)
  {
    m_Magnitudes[scale].GetPrices(prices.magnitudes[scale]);
    prices.cheapestRank[scale] = static_cast<UInt16>(m_Dictionary[scale].GetPrices(prices.ranks[scale]));
    prices.shelfSizes[scale] = static_cast<UInt16>(m_Dictionary[scale].GetSize());
  }
  m_IsNegated.GetPrices(prices.signs);
}

} // namespace itk::accel::mmp
