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
#include "IO/MMP/Shelf.h"

namespace itk::accel::mmp
{
namespace
{
constexpr Int32 HighestMerit = 4097;
constexpr Int32 KeyTableBits = 15;

constexpr auto KeyFactors = [] {
  std::array<UInt32, BlockPixels> factors{};
  for (UInt32 i = 0; i < factors.size(); ++i)
  {
    const UInt32 spread = (i + 1) * 0x9E3779B1U;
    factors[i] = (spread ^ spread >> 15) * 0x85EBCA6BU | 1;
  }
  return factors;
}();

using Pattern = std::array<Int16, BlockPixels>;

/** Halves, keeps or doubles the middle axis of an array with the axes outer, length and inner. */
const Int16 *
Rescale(const Int16 * from, Int32 outer, Int32 length, Int32 inner, Int32 change, Pattern & result)
{
  if (change == 0)
  {
    return from;
  }
  Int16 * to = result.data();
  for (Int32 line = 0; line < outer; ++line, from += length * inner)
  {
    for (Int32 i = 0; i < (change < 0 ? length / 2 : length * 2); ++i)
    {
      const Int16 * const near = from + inner * (change < 0 ? 2 * i : i / 2);
      const Int16 * const far = from + inner * (change < 0 ? 2 * i + 1 : Clamp(i / 2 + i % 2 * 2 - 1, 0, length - 1));
      const Int32         weight = change < 0 ? 2 : 3;
      for (Int32 j = 0; j < inner; ++j)
      {
        *to++ = static_cast<Int16>((weight * near[j] + (4 - weight) * far[j] + 2) >> 2);
      }
    }
  }
  return result.data();
}
} // namespace

Shelf::Shelf(Int32 scale, Int32 fineness)
  : m_Area(1 << AreaLevelOf(scale))
  , m_Fineness(fineness)
{}

UInt32
Shelf::KeyOf(const Int16 * pattern) const
{
  UInt32 sum = 0;
  for (Int32 i = 0; i < m_Area; ++i)
  {
    sum += static_cast<UInt32>((pattern[i] * m_Fineness + 32768) >> 16) * KeyFactors[i];
  }
  // A pattern can be used negated, so its negative is a copy too.
  return min(sum, 0U - sum) * 2;
}

Int32
Shelf::FindKey(UInt32 key) const
{
  if (m_Entries.empty())
  {
    return NoSlot;
  }
  const Int32 slot = m_SlotsByKey[key >> (32 - KeyTableBits)];
  return m_Entries[slot].key == key ? slot : NoSlot;
}

Int32
Shelf::Find(const Int16 * pattern) const
{
  const Int32 slot = this->FindKey(this->KeyOf(pattern));
  return slot != NoSlot && std::equal(pattern, pattern + m_Area, this->GetPattern(slot)) ? slot : NoSlot;
}

void
Shelf::Offer(const Int16 * pattern, bool isRescaled)
{
  const UInt32 key = this->KeyOf(pattern);
  if (this->FindKey(key) != NoSlot)
  {
    return;
  }
  const Int32 slot = this->FreeSlot();
  std::copy_n(pattern, m_Area, &m_Patterns[slot * m_Area]);
  m_SlotsByKey[key >> (32 - KeyTableBits)] = static_cast<UInt16>(slot);
  m_Entries[slot].key = key;
  m_Entries[slot].isNew = true;
  this->JoinRank(slot, isRescaled ? 0 : 1);
}

Int32
Shelf::FreeSlot()
{
  if (this->GetSize() < ShelfCapacity)
  {
    m_SlotsByKey.resize(1 << KeyTableBits);
    m_Patterns.resize(m_Patterns.size() + m_Area);
    m_Entries.emplace_back();
    return this->GetSize() - 1;
  }
  for (;;)
  {
    const Int32 slot = m_Hand;
    m_Hand = (m_Hand + 1) % ShelfCapacity;
    if (m_Entries[slot].merit < 2)
    {
      this->LeaveRank(slot);
      return slot;
    }
    this->SetMerit(slot, (m_Entries[slot].merit + 1) / 2);
  }
}

void
Shelf::CountUse(Int32 slot)
{
  this->SetMerit(slot, Clamp(m_Entries[slot].merit + 1, 2, HighestMerit));
}

void
Shelf::SetMerit(Int32 slot, Int32 merit)
{
  if (RankOf(merit) == this->GetRank(slot))
  {
    m_Entries[slot].merit = static_cast<UInt16>(merit);
    return;
  }
  this->LeaveRank(slot);
  this->JoinRank(slot, merit);
}

void
Shelf::JoinRank(Int32 slot, Int32 merit)
{
  Entry &               entry = m_Entries[slot];
  std::vector<UInt16> & rank = m_Ranks[RankOf(merit)];
  entry.merit = static_cast<UInt16>(merit);
  entry.place = static_cast<UInt16>(rank.size());
  rank.push_back(static_cast<UInt16>(slot));
  if (!entry.isChanged)
  {
    entry.isChanged = true;
    m_Changed.push_back(static_cast<UInt16>(slot));
  }
}

void
Shelf::LeaveRank(Int32 slot)
{
  std::vector<UInt16> & rank = m_Ranks[this->GetRank(slot)];
  const UInt16          place = m_Entries[slot].place;
  rank[place] = rank.back();
  m_Entries[rank.back()].place = place;
  rank.pop_back();
}

Int32
Shelf::GetPrices(UInt16 * prices)
{
  Int32 lowest = 0xFFFF;
  for (Int32 rank = 0; rank < Ranks; ++rank)
  {
    if (!m_Ranks[rank].empty())
    {
      prices[rank] = static_cast<UInt16>(PriceOf([&](Pricer & pricer) { this->Code(pricer, m_Ranks[rank].front()); }));
      lowest = min<Int32>(lowest, prices[rank]);
    }
  }
  return lowest;
}

Dictionary
MakeDictionary(Int32 fineness)
{
  Dictionary dictionary;
  for (Int32 scale = 0; scale < Scales; ++scale)
  {
    dictionary.emplace_back(scale, fineness);
  }
  return dictionary;
}

void
OfferAtNearScales(Dictionary & dictionary, const Node & node, const Int16 * pattern)
{
  Pattern across;
  Pattern both;
  for (Int32 width = max(node.widthLevel - 1, 0); width <= min<Int32>(node.widthLevel + 1, BlockLevel); ++width)
  {
    const Int16 * const rows = Rescale(pattern, node.Height(), node.Width(), 1, width - node.widthLevel, across);
    for (Int32 height = max(node.heightLevel - 1, 0); height <= min<Int32>(node.heightLevel + 1, BlockLevel); ++height)
    {
      if (width + height >= SmallestPatternLevel)
      {
        const Int32 scale = ScaleOf(width, height);
        dictionary[scale].Offer(Rescale(rows, 1, node.Height(), 1 << width, height - node.heightLevel, both),
                                scale != node.Scale());
      }
    }
  }
}

} // namespace itk::accel::mmp
