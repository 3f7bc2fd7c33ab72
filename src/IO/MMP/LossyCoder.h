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
#ifndef AccelMMPLossyCoder_h
#define AccelMMPLossyCoder_h

#include "IO/MMP/Raster.h"
#include "IO/MMP/Shelf.h"

namespace itk::accel::mmp
{

#include "MMPMessages.cl"

/** The syntax of a lossy file, and the state that its encoder and its decoder keep alike.
 *
 * Blocks come in waves. Those of a wave depend only on earlier waves, so a device can plan them all at once. */
class LossyCoder
{
public:
  /** The decoded samples go into the raster. */
  LossyCoder(const Header & header, const Raster & decoded);

  /** Adds the last wave's patterns to the dictionary, and lists the next one's blocks. False at the end. */
  bool
  BeginWave();

  const std::vector<Block> &
  GetWave() const
  {
    return m_Wave;
  }

  /** Fills in all but the samples to code and the importance. */
  void
  Describe(const Block & block, BlockTask & task) const;

  /** Codes a block that Describe() has described, and stores its decoded samples. A decoder ignores the plan.
   * \param keeps Whether the dictionary should learn the block's patterns. */
  template <typename TCoder>
  void
  Code(TCoder & coder, const Block & block, BlockTask & task, const BlockPlan & plan, bool keeps);

  void
  GetPrices(Prices & prices);

  Int32
  CountKeptPatterns() const
  {
    return m_KeptPatterns;
  }

  Dictionary &
  GetDictionary()
  {
    return m_Dictionary;
  }

private:
  struct NodeModel
  {
    SplitModel split;
    BitModel   isNonZero;
    BitModel   isPattern;
  };

  /** A node's kind, where a flat one may be all zero. */
  struct Choice
  {
    Int32 kind;
    bool  isZero;
  };

  template <typename TCoder>
  class BlockCoder;

  template <typename TCoder>
  Choice
  CodeChoice(TCoder & coder, NodeModel & model, const Node & node, Choice choice);

  template <typename TCoder>
  Int32
  CodePredictor(TCoder & coder, Int32 kinship, Int32 depth, Int32 predictor);

  void
  ReadEdge(const Block & block, UInt16 * window) const;

  std::size_t
  IndexOf(const Block & block) const;

  Int32      m_Highest;
  Int32      m_PixelStep;
  Raster     m_Decoded;
  Int32      m_Columns;
  Int32      m_Rows;
  Dictionary m_Dictionary;

  Int32              m_NextWave{ 0 };
  std::vector<Block> m_Wave;

  /** For each block, its number of leaves that are not zero, up to 255. */
  std::vector<UInt8> m_Busyness;

  /** What this wave has offered to the dictionary. */
  Int32 m_KeptPatterns{ 0 };
  Int32 m_KeptBlocks{ 0 };
  bool  m_KeptLast{ true };

  NodeModel   m_Nodes[Activities][Scales];
  BitModel    m_IsDivided[Activities][Depths - 1];
  BitModel    m_Weights[2][Depths][ReferenceWeights - 1];
  BitModel    m_Modes[2][Depths][Modes];
  NumberModel m_Magnitudes[Scales];
  BitModel    m_IsNegated;
  BitModel    m_Keeps[2];
};

} // namespace itk::accel::mmp

#endif
