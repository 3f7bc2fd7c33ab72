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
#ifndef AccelMMPPixelModel_h
#define AccelMMPPixelModel_h

#include "IO/MMP/RangeCoder.h"

#include <cstdlib>

namespace itk::accel::mmp
{

/** A block with a margin on all sides. */
class Patch
{
public:
  static constexpr Int32 Margin = 2;
  static constexpr Int32 Stride = BlockSide + 2 * Margin;

  UInt16 *
  At(Int32 x, Int32 y)
  {
    return &m_Samples[(y + Margin) * Stride + x + Margin];
  }

private:
  std::array<UInt16, Stride * Stride> m_Samples{};
};

/** Codes single pixels of one channel exactly, from their neighbours. This is the escape from the dictionary.
 *
 * Among neighbours of only two tones, as in text and label maps, it names one of the two. Elsewhere it codes the error
 * of a linear prediction whose weights it learns as it goes. */
class PixelModel
{
public:
  /** The same pixel in four patches: its plane's, the reference plane's, and those of their errors. */
  struct Place
  {
    UInt16 *       sample;
    const UInt16 * reference;
    UInt16 *       error;
    const UInt16 * referenceError;
  };

  /** Sets the place's sample, and its error if it was predicted. */
  template <bool VHasReference, typename TCoder>
  void
  Code(TCoder & coder, const Place & place, Int32 highest, Int32 tone)
  {
    if (!this->CodeAsNeighbor(coder, place, tone))
    {
      this->CodeError<VHasReference>(coder, place, highest, tone);
    }
  }

private:
  static constexpr Int32 Up = -Patch::Stride;
  static constexpr Int32 LastContext = 35;

  static constexpr std::array<Int32, 10> Neighbors{ -1,     Up,         Up - 1,     Up + 1, -2,
                                                    2 * Up, 2 * Up + 1, 2 * Up - 1, Up - 2, Up + 2 };
  static constexpr std::array<Int32, 8>  ReferenceNeighbors{ 0, -1, Up, Up - 1, Up + 1, 1, -Up, -Up - 1 };
  static constexpr std::size_t           Inputs = Neighbors.size() + ReferenceNeighbors.size();

  template <typename TCoder>
  bool
  CodeAsNeighbor(TCoder & coder, const Place & place, Int32 tone)
  {
    const Int32 first = place.sample[-1];
    Int32       second = first;
    Int32       context = 0;
    for (std::size_t i = 1; i < Neighbors.size(); ++i)
    {
      const Int32 neighbor = place.sample[Neighbors[i]];
      second = second == first ? neighbor : second;
      if (i < 6 && neighbor != first && neighbor != second)
      {
        return false;
      }
      context = 2 * context + (neighbor != first);
    }
    for (const Int32 offset : { 0, 1, -Up })
    {
      context = 2 * context + (place.reference[offset] != place.reference[-1]);
    }
    const Int32 calm = min(BucketOf(place.error[-1] + place.error[Up]), 3);
    if (!coder.Code(m_IsNotFirst[calm > 0][context], tone != first))
    {
      *place.sample = static_cast<UInt16>(first);
      return true;
    }
    *place.sample = static_cast<UInt16>(second);
    return second != first && !coder.Code(m_IsNotSecond[calm][context >> 8], tone != second);
  }

  template <bool VHasReference, typename TCoder>
  void
  CodeError(TCoder & coder, const Place & place, Int32 highest, Int32 tone)
  {
    constexpr std::size_t     count = VHasReference ? Inputs : Neighbors.size();
    const Int32               base = (place.sample[-1] + place.sample[Up]) >> 1;
    const Int32               referenceBase = (place.reference[-1] + place.reference[Up]) >> 1;
    std::array<Int32, Inputs> inputs;
    Int64                     sum = Int64{ base } << 16;
    Int64                     energy = 16;
    for (std::size_t i = 0; i < count; ++i)
    {
      inputs[i] = i < Neighbors.size() ? place.sample[Neighbors[i]] - base
                                       : place.reference[ReferenceNeighbors[i - Neighbors.size()]] - referenceBase;
      sum += Int64{ m_Weights[i] } * inputs[i];
      energy += Int64{ inputs[i] } * inputs[i];
    }
    const auto  fine = static_cast<Int32>(std::clamp<Int64>(sum >> 12, 0, 16 * highest));
    const Int32 prediction = (fine + 8) >> 4;
    const Int32 sign = fine >= 16 * prediction ? 1 : -1;

    const UInt16 * const errors = place.error;
    Int32 expected = 2 * (errors[-1] + errors[Up]) + errors[Up - 1] + errors[Up + 1] + errors[-2] + errors[2 * Up];
    if constexpr (VHasReference)
    {
      expected =
        (3 * expected + 4 * (*place.referenceError) + 2 * (place.referenceError[1] + place.referenceError[-Up])) >> 2;
    }
    expected += std::abs(inputs[0] - inputs[2]) + std::abs(inputs[1] - inputs[2]) + std::abs(inputs[1] - inputs[3]);
    const Int32 context = min(BucketOf(expected + 1), LastContext);
    const Int32 shift = max(context / 2 - 3, 0);

    // Errors on the side of the prediction's fraction come first: 0, 1, -1, 2, -2 and so on, modulo 65536.
    const Int32 wanted = static_cast<Int16>(sign * (prediction - tone));
    Int32       folded = wanted < 0 ? -2 * wanted - 1 : 2 * wanted;
    const Int32 high = m_Errors[context].Code(coder, folded >> shift);
    Require(high <= 0xFFFF >> shift);
    folded = high << shift | CodeBits(coder, shift, folded);
    tone = (prediction - sign * (folded % 2 != 0 ? -(folded / 2) - 1 : folded / 2)) & 0xFFFF;
    Require(tone <= highest);
    *place.sample = static_cast<UInt16>(tone);
    *place.error = static_cast<UInt16>(std::abs(tone - prediction));

    if constexpr (TCoder::Adapts)
    {
      // Normalised least mean squares. The weights may wrap around, which is harmless.
      const Int64 gain = (16 * tone - fine) * (Int64{ 1 } << 31) >>
                         (4 + FloorLog2(static_cast<UInt32>(min<Int64>(energy >> 4, 0xFFFFFFFF))));
      for (std::size_t i = 0; i < count; ++i)
      {
        m_Weights[i] = static_cast<Int32>(m_Weights[i] + ((gain * inputs[i] + (1 << 23)) >> 24));
      }
    }
  }

  std::array<Int32, Inputs>                m_Weights{};
  BitModel                                 m_IsNotFirst[2][4096];
  BitModel                                 m_IsNotSecond[4][16];
  std::array<NumberModel, LastContext + 1> m_Errors;
};

} // namespace itk::accel::mmp

#endif
