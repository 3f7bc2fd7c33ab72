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
#include "IO/MMP/LosslessCoder.h"

#include "IO/MMP/PixelModel.h"
#include "IO/MMP/Shelf.h"

#include <bitset>
#include <memory>
#include <utility>

namespace itk::accel::mmp
{
namespace
{
/** Smaller patterns save less than their slots cost. */
constexpr Int32 SmallestAreaLevel = 4;

/** A leaf that is no pattern has its pixels coded singly. */
constexpr Int32 PixelsNode = FlatNode;

using Samples = std::array<Int16, BlockPixels>;

/** Calls visit(node) for each node of a block, with halves before their wholes. */
template <typename TVisit>
void
ForEachNode(const TVisit & visit)
{
  for (Int32 scale = 0; scale < Scales; ++scale)
  {
    Node node{ 0, 0, scale % Levels, scale / Levels };
    for (node.top = 0; node.top < BlockSide && AreaLevelOf(scale) >= SmallestAreaLevel; node.top += node.Height())
    {
      for (node.left = 0; node.left < BlockSide; node.left += node.Width())
      {
        visit(node);
      }
    }
  }
}

const Int16 *
Extract(const UInt16 * corner, Int32 stride, const Node & node, Int16 * pattern)
{
  CopyRectangle(corner + node.top * stride + node.left, stride, pattern, node.Width(), node.Width(), node.Height());
  return pattern;
}

/** The syntax of a lossless file, and the encoder's choices. Blocks come row by row, and plane by plane. */
template <typename TCoder>
class LosslessCoder
{
public:
  LosslessCoder(TCoder & coder, const Raster & image, Int32 highest)
    : m_Coder(coder)
    , m_Image(image)
    , m_Highest(highest)
    , m_Dictionary(MakeDictionary(Shelf::Exact))
    // Not cleared, so that a file which claims to be huge takes no memory before it has proved it.
    , m_ErrorSamples(new UInt16[std::size_t{ 1 } * image.width * image.height * image.channels])
    , m_Errors(ErrorHeader(image), m_ErrorSamples.get())
  {}

  template <typename TGivesUp>
  void
  Run(const TGivesUp & givesUp)
  {
    for (Block & block = m_Block; block.slice < m_Image.slices; ++block.slice)
    {
      for (block.channel = 0; block.channel < m_Image.channels; ++block.channel)
      {
        for (block.top = 0; block.top < m_Image.height; block.top += BlockSide)
        {
          for (block.left = 0; block.left < m_Image.width; block.left += BlockSide)
          {
            if (givesUp())
            {
              return;
            }
            this->CodeBlock();
          }
        }
      }
    }
  }

private:
  static constexpr bool Encodes = std::is_same_v<TCoder, RangeEncoder>;

  struct Choice
  {
    Int32 kind{ PixelsNode };
    Int32 slot{ 0 };
    Int32 price{ 0 };
  };

  struct NodeModel
  {
    SplitModel split;
    BitModel   isPattern;
  };

  static Header
  ErrorHeader(const Raster & image)
  {
    Header header;
    header.isWide = true;
    header.channels = image.channels;
    header.size = { static_cast<UInt64>(image.width), static_cast<UInt64>(image.height) };
    return header;
  }

  /** Only the latest errors of each channel are kept. */
  static Block
  InErrors(Block block)
  {
    block.slice = 0;
    return block;
  }

  Choice &
  ChoiceOf(const Node & node)
  {
    return m_Choices[((BlockSide + node.top) >> node.heightLevel) * 2 * BlockSide +
                     ((BlockSide + node.left) >> node.widthLevel)];
  }

  static void
  ReadSurroundings(const Raster & raster, const Block & block, Patch & patch)
  {
    patch = {};
    raster.Read(block, -Patch::Margin, -Patch::Margin, BlockSide + Patch::Margin, 0, patch.At(0, 0), Patch::Stride);
    raster.Read(block, -Patch::Margin, 0, 0, BlockSide, patch.At(0, 0), Patch::Stride);
  }

  void
  ReadPatches()
  {
    ReadSurroundings(m_Image, m_Block, m_Patch);
    ReadSurroundings(m_Errors, InErrors(m_Block), m_ErrorPatch);
    m_Reference = m_ReferenceErrors = {};
    if (m_Block.HasReference())
    {
      constexpr Int32 end = BlockSide + 1;
      m_Image.Read(m_Block.Reference(), -1, -1, end, end, m_Reference.At(0, 0), Patch::Stride);
      m_Errors.Read(InErrors(m_Block.Reference()), 0, 0, end, end, m_ReferenceErrors.At(0, 0), Patch::Stride);
    }
  }

  void
  CodeBlock()
  {
    this->ReadPatches();
    bool keeps = false;
    if constexpr (Encodes)
    {
      m_Image.ReadPadded(m_Block, m_Source.data(), BlockSide);
      keeps = this->Plan();
    }

    m_IsSingle.reset();
    const Int32 kind = this->CodeNode({});
    if (kind != PatternNode)
    {
      this->CodePixels(m_Coder, [](Int32) {});
      m_KeptLast = m_Coder.Code(m_Keeps[m_KeptLast], keeps);
      const auto offer = [&](const Node & node) {
        Extract(m_Patch.At(0, 0), Patch::Stride, node, m_Dictionary[node.Scale()].Offer(false));
      };
      m_KeptLast ? ForEachNode(offer) : offer({});
      TakeOffers(m_Dictionary);
    }
    else
    {
      m_ErrorPatch = {};
    }
    m_LastKind = min<Int32>(kind, HalvedWidthNode);
    m_Errors.Write(InErrors(m_Block), m_ErrorPatch.At(0, 0), Patch::Stride);
    if constexpr (!Encodes)
    {
      m_Image.Write(m_Block, m_Patch.At(0, 0), Patch::Stride);
    }
  }

  template <typename TAnyCoder>
  Int32
  CodeKind(TAnyCoder & coder, const Node & node, Int32 kind)
  {
    NodeModel & model = m_Nodes[m_LastKind][node.Scale()];
    if (AreaLevelOf(node.Scale()) > SmallestAreaLevel)
    {
      if (const Int32 halving = model.split.Code(coder, node, kind); halving != FlatNode)
      {
        return halving;
      }
    }
    const bool hasPatterns = m_Dictionary[node.Scale()].GetSize() > 0;
    return hasPatterns && coder.Code(model.isPattern, kind == PatternNode) ? PatternNode : PixelsNode;
  }

  Int32
  CodeNode(const Node & node)
  {
    const Choice & choice = this->ChoiceOf(node);
    const Int32    kind = this->CodeKind(m_Coder, node, choice.kind);
    if (kind == PatternNode)
    {
      Shelf &             shelf = m_Dictionary[node.Scale()];
      const Int16 * const pattern = shelf.GetPattern(shelf.Code(m_Coder, choice.slot));
      CopyRectangle(pattern, node.Width(), m_Patch.At(node.left, node.top), Patch::Stride, node.Width(), node.Height());
    }
    else if (kind == PixelsNode)
    {
      for (Int32 i = 0; i < node.Width() * node.Height(); ++i)
      {
        m_IsSingle[node.Corner() + (i >> node.widthLevel) * BlockSide + (i & (node.Width() - 1))] = true;
      }
    }
    else
    {
      this->CodeNode(node.Half(kind, 0));
      this->CodeNode(node.Half(kind, 1));
    }
    return kind;
  }

  /** Codes the single pixels row by row, and calls done(place in the block) after each.
   * Pixels past the block's or the image's end repeat the last ones. */
  template <typename TAnyCoder, typename TDone>
  void
  CodePixels(TAnyCoder & coder, const TDone & done)
  {
    PixelModel & model = m_Pixels[m_Block.channel];
    const Int32  columns = m_Image.WidthOf(m_Block);
    const Int32  rows = m_Image.HeightOf(m_Block);
    for (Int32 y = 0; y < rows; ++y)
    {
      for (Int32 x = 0, i = y * BlockSide; x < columns; ++x, ++i)
      {
        const PixelModel::Place place{
          m_Patch.At(x, y), m_Reference.At(x, y), m_ErrorPatch.At(x, y), m_ReferenceErrors.At(x, y)
        };
        *place.error = 0;
        if (m_IsSingle[i])
        {
          m_Block.HasReference() ? model.Code<true>(coder, place, m_Highest, m_Source[i])
                                 : model.Code<false>(coder, place, m_Highest, m_Source[i]);
          done(i);
        }
      }
      for (Patch * patch : { &m_Patch, &m_ErrorPatch })
      {
        std::fill(patch->At(columns, y), patch->At(BlockSide + Patch::Margin, y), *patch->At(columns - 1, y));
      }
    }
    for (Int32 y = rows; y < BlockSide; ++y)
    {
      std::copy_n(m_Patch.At(0, rows - 1), BlockSide, m_Patch.At(0, y));
    }
  }

  /** Whether the block looks drawn rather than measured, so that its parts may recur. */
  bool
  LooksDrawn() const
  {
    Int32 repeats = 0;
    for (Int32 i = BlockSide; i < BlockPixels; ++i)
    {
      repeats += m_Source[i] == m_Source[i - 1] && m_Source[i] == m_Source[i - BlockSide];
    }
    return repeats >= 24;
  }

  Int32
  PriceOfPattern(const Node & node, Int32 slot)
  {
    return PriceOf([&](Pricer & pricer) {
      this->CodeKind(pricer, node, PatternNode);
      m_Dictionary[node.Scale()].Code(pricer, slot);
    });
  }

  /** Chooses the cheapest tree, and returns whether the dictionary should learn all of the block's nodes. */
  bool
  Plan()
  {
    Samples    pattern;
    const auto find = [&](const Node & node) {
      return m_Dictionary[node.Scale()].Find(Extract(m_Source.data(), BlockSide, node, pattern.data()));
    };
    const Int32 whole = find({});
    const bool  looksDrawn = this->LooksDrawn();
    if (!looksDrawn || (whole != Shelf::NoSlot && this->IsUniform()))
    {
      this->ChoiceOf({}) = { whole == Shelf::NoSlot ? PixelsNode : PatternNode, max(whole, 0) };
      return false;
    }

    std::array<Int32, BlockPixels> prices{};
    Pricer                         pricer;
    m_IsSingle.set();
    this->CodePixels(pricer, [&](Int32 i) { prices[i] = std::exchange(pricer.price, 0); });

    ForEachNode([&](const Node & node) {
      const auto priceOf = [&](Int32 kind) { return PriceOf([&](Pricer & p) { this->CodeKind(p, node, kind); }); };
      Choice     best;
      for (Int32 y = 0; y < node.Height(); ++y)
      {
        for (Int32 x = 0; x < node.Width(); ++x)
        {
          best.price += prices[node.Corner() + y * BlockSide + x];
        }
      }
      best.price += priceOf(PixelsNode);
      const auto consider = [&](const Choice & other) { best = other.price < best.price ? other : best; };
      if (const Int32 slot = find(node); slot != Shelf::NoSlot)
      {
        consider({ PatternNode, slot, this->PriceOfPattern(node, slot) });
      }
      for (const Int32 kind : { HalvedWidthNode, HalvedHeightNode })
      {
        if (AreaLevelOf(node.Scale()) > SmallestAreaLevel)
        {
          const Int32 halves = this->ChoiceOf(node.Half(kind, 0)).price + this->ChoiceOf(node.Half(kind, 1)).price;
          consider({ kind, 0, priceOf(kind) + halves });
        }
      }
      this->ChoiceOf(node) = best;
    });
    return true;
  }

  bool
  IsUniform() const
  {
    return std::equal(m_Source.begin() + 1, m_Source.end(), m_Source.begin());
  }

  TCoder &                  m_Coder;
  const Raster &            m_Image;
  Int32                     m_Highest;
  Dictionary                m_Dictionary;
  std::unique_ptr<UInt16[]> m_ErrorSamples;
  Raster                    m_Errors;

  Block                               m_Block;
  std::array<UInt16, BlockPixels>     m_Source{};
  std::array<Choice, 4 * BlockPixels> m_Choices;
  std::bitset<BlockPixels>            m_IsSingle;
  Patch                               m_Patch;
  Patch                               m_ErrorPatch;
  Patch                               m_Reference;
  Patch                               m_ReferenceErrors;

  Int32                     m_LastKind{ PixelsNode };
  bool                      m_KeptLast{ false };
  NodeModel                 m_Nodes[3][Scales];
  BitModel                  m_Keeps[2];
  std::array<PixelModel, 3> m_Pixels;
};
} // namespace

void
EncodeExactly(RangeEncoder & coder, const Raster & image, Int32 highest, std::size_t mostBytes)
{
  std::make_unique<LosslessCoder<RangeEncoder>>(coder, image, highest)->Run([&] {
    return coder.CountBytes() > mostBytes;
  });
}

void
DecodeExactly(RangeDecoder & coder, const Raster & image, Int32 highest)
{
  std::make_unique<LosslessCoder<RangeDecoder>>(coder, image, highest)->Run([] { return false; });
}

} // namespace itk::accel::mmp
