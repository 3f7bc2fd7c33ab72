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
#ifndef AccelMMPRangeCoder_h
#define AccelMMPRangeCoder_h

// Adaptive binary arithmetic coding. The encoder, the decoder and the pricer have one interface, so that the syntax is
// written once: each function takes the value to write, which the decoder ignores, and returns the value coded.

#include "IO/MMP/Rules.h"

namespace itk::accel::mmp
{

/** Prices count bits in this many parts. */
constexpr Int32 PriceOfBit = 256;

/** The base-2 logarithm in the unit of prices. It uses integers, so that all machines make the same choices. */
constexpr Int32
Log2Price(UInt64 positive)
{
  Int32 price = 30;
  for (; positive >> 31 != 0; positive >>= 1)
  {
    ++price;
  }
  for (; positive >> 30 == 0; positive <<= 1)
  {
    --price;
  }
  for (Int32 part = 1; part < PriceOfBit; part *= 2)
  {
    positive = positive * positive >> 30;
    price = 2 * price + static_cast<Int32>(positive >> 31);
    positive >>= positive >> 31;
  }
  return price;
}

/** The probability of one decision. It adapts quickly at first, and then ever more slowly. */
class BitModel
{
public:
  /** Out of 65536. */
  UInt32
  GetChanceOfZero() const
  {
    return Clamp(static_cast<Int32>(m_State >> 16), 16, 65520);
  }

  Int32
  GetPrice(bool bit) const
  {
    static const auto prices = [] {
      std::array<UInt16, 4096> table{};
      for (UInt32 i = 0; i < table.size(); ++i)
      {
        table[i] = static_cast<UInt16>(13 * PriceOfBit - Log2Price(2 * i + 1));
      }
      return table;
    }();
    return prices[(bit ? 65536 - this->GetChanceOfZero() : this->GetChanceOfZero()) >> 4];
  }

  void
  GetPrices(UInt16 * prices) const
  {
    prices[0] = static_cast<UInt16>(this->GetPrice(false));
    prices[1] = static_cast<UInt16>(this->GetPrice(true));
  }

  void
  Update(bool bit)
  {
    const UInt32 count = m_State & 0xFF;
    const Int32  shift = FloorLog2(count + 2);
    const UInt32 chance = m_State >> 8;
    m_State = (bit ? chance - (chance >> shift) : chance + ((0xFFFFFF - chance) >> shift)) << 8 | min(count + 1, 254U);
  }

private:
  /** The chance of a zero in the upper 24 bits, and the number of updates in the lower 8. */
  UInt32 m_State{ 0x80000000U };
};

constexpr UInt32 SmallestRange = 1U << 24;

class RangeEncoder
{
public:
  static constexpr bool Adapts = true;

  bool
  Code(BitModel & model, bool bit)
  {
    const UInt32 bound = (m_Range >> 16) * model.GetChanceOfZero();
    this->Narrow(bit ? bound : 0, bit ? m_Range - bound : bound);
    model.Update(bit);
    return bit;
  }

  /** One of `count` values that are equally likely, 65536 at most. */
  Int32
  CodeUniform(Int32 count, Int32 value)
  {
    const UInt32 part = m_Range / count;
    this->Narrow(part * value, part);
    return value;
  }

  /** How many are written so far. */
  std::size_t
  CountBytes() const
  {
    return m_Bytes.size();
  }

  Bytes
  Finish()
  {
    for (int i = 0; i < 4; ++i)
    {
      this->ShiftOut();
    }
    return std::move(m_Bytes);
  }

private:
  void
  Narrow(UInt32 offset, UInt32 range)
  {
    m_Low += offset;
    for (m_Range = range; m_Range < SmallestRange; m_Range <<= 8)
    {
      this->ShiftOut();
    }
  }

  void
  ShiftOut()
  {
    bool carries = m_Low >> 32 != 0;
    for (auto byte = m_Bytes.rbegin(); carries; ++byte)
    {
      carries = ++*byte == 0;
    }
    m_Bytes.push_back(static_cast<UInt8>(m_Low >> 24));
    m_Low = (m_Low & (SmallestRange - 1)) << 8;
  }

  Bytes  m_Bytes;
  UInt64 m_Low{ 0 };
  UInt32 m_Range{ 0xFFFFFFFFU };
};

/** Throws unless what was decoded is possible. */
inline void
Require(bool isValid)
{
  if (!isValid)
  {
    throw FormatError("The coded pixels are invalid, so the file is damaged.");
  }
}

class RangeDecoder
{
public:
  static constexpr bool Adapts = true;

  RangeDecoder(const UInt8 * begin, const UInt8 * end)
    : m_Next(begin)
    , m_End(end)
  {
    for (int i = 0; i < 4; ++i)
    {
      this->ShiftIn();
    }
  }

  bool
  Code(BitModel & model, bool)
  {
    const UInt32 bound = (m_Range >> 16) * model.GetChanceOfZero();
    const bool   bit = m_Offset >= bound;
    this->Narrow(bit ? bound : 0, bit ? m_Range - bound : bound);
    model.Update(bit);
    return bit;
  }

  Int32
  CodeUniform(Int32 count, Int32)
  {
    const UInt32 part = m_Range / count;
    const UInt32 value = m_Offset / part;
    Require(value < static_cast<UInt32>(count));
    this->Narrow(part * value, part);
    return static_cast<Int32>(value);
  }

  /** The encoder's last bytes are exactly those that leave no offset. */
  void
  Finish() const
  {
    Require(m_Next == m_End && m_Offset == 0);
  }

private:
  void
  Narrow(UInt32 offset, UInt32 range)
  {
    m_Offset -= offset;
    for (m_Range = range; m_Range < SmallestRange; m_Range <<= 8)
    {
      this->ShiftIn();
    }
  }

  void
  ShiftIn()
  {
    Require(m_Next != m_End);
    m_Offset = m_Offset << 8 | *m_Next++;
  }

  const UInt8 * m_Next;
  const UInt8 * m_End;
  UInt32        m_Offset{ 0 };
  UInt32        m_Range{ 0xFFFFFFFFU };
};

/** Adds up what the encoder would spend, and leaves the models as they are. */
struct Pricer
{
  static constexpr bool Adapts = false;

  bool
  Code(const BitModel & model, bool bit)
  {
    price += model.GetPrice(bit);
    return bit;
  }

  Int32
  CodeUniform(Int32 count, Int32 value)
  {
    price += (count & (count - 1)) == 0 ? PriceOfBit * FloorLog2(count) : Log2Price(count);
    return value;
  }

  Int32 price{ 0 };
};

/** The price of what a function codes with the coder that it is given. */
template <typename TCode>
Int32
PriceOf(const TCode & code)
{
  Pricer pricer;
  code(pricer);
  return pricer.price;
}

template <typename TCoder>
Int32
CodeBits(TCoder & coder, Int32 bits, Int32 value)
{
  return bits == 0 ? 0 : coder.CodeUniform(1 << bits, value & ((1 << bits) - 1));
}

/** A number below 65536: its bucket in unary, and then its place in the bucket. */
class NumberModel
{
public:
  template <typename TCoder>
  Int32
  Code(TCoder & coder, Int32 value)
  {
    const Int32 wanted = BucketOf(value);
    Int32       bucket = 0;
    while (bucket < Buckets - 1 && coder.Code(m_IsBeyond[bucket], wanted > bucket))
    {
      ++bucket;
    }
    const Int32 bits = BitsWithin(bucket);
    return bits == 0 ? bucket : ((2 + bucket % 2) << bits) + CodeBits(coder, bits, value);
  }

  void
  GetPrices(UInt16 * prices) const
  {
    for (Int32 bucket = 0, passed = 0; bucket < Buckets; passed += m_IsBeyond[bucket++].GetPrice(true))
    {
      const Int32 price = passed + m_IsBeyond[bucket].GetPrice(false) + PriceOfBit * BitsWithin(bucket);
      prices[bucket] = static_cast<UInt16>(min(price, 0xFFFF));
    }
  }

private:
  static Int32
  BitsWithin(Int32 bucket)
  {
    return max(bucket / 2 - 1, 0);
  }

  std::array<BitModel, Buckets> m_IsBeyond;
};

/** Whether a node is halved, and across which axis. */
class SplitModel
{
public:
  /** Returns the kind of halving, or FlatNode for any leaf. */
  template <typename TCoder>
  Int32
  Code(TCoder & coder, const Node & node, Int32 kind)
  {
    if (!coder.Code(m_IsHalved, kind >= HalvedWidthNode))
    {
      return FlatNode;
    }
    const bool hasChoice = node.widthLevel > 0 && node.heightLevel > 0;
    const bool isHeight = hasChoice ? coder.Code(m_IsHeight, kind == HalvedHeightNode) : node.widthLevel == 0;
    return isHeight ? HalvedHeightNode : HalvedWidthNode;
  }

private:
  BitModel m_IsHalved;
  BitModel m_IsHeight;
};

} // namespace itk::accel::mmp

#endif
