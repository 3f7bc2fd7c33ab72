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

UInt32
PlaceOfKey(UInt32 key)
{
  return key >> (32 - KeyTableBits);
}

void
Prefetch([[maybe_unused]] const void * address)
{
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

/** Halves, keeps or doubles the middle axis of an array with the axes outer, length and inner. */
template <typename TInner>
void
Rescale(const Int16 * from, Int32 outer, Int32 length, TInner inner, Int32 change, Int16 * to)
{
  if (change == 0)
  {
    std::copy_n(from, outer * length * inner, to);
    return;
  }
  for (Int32 line = 0; line < outer; ++line, from += length * inner)
  {
    const auto blend = [&](Int32 nearer, Int32 weight, Int32 farther) {
      for (Int32 i = 0; i < inner; ++i)
      {
        *to++ =
          static_cast<Int16>((weight * from[nearer * inner + i] + (4 - weight) * from[farther * inner + i] + 2) >> 2);
      }
    };
    for (Int32 i = 0; change < 0 && i < length; i += 2)
    {
      blend(i, 2, i + 1);
    }
    for (Int32 i = 0; change > 0 && i < length; ++i)
    {
      blend(i, 3, max(i - 1, 0));
      blend(i, 3, min(i + 1, length - 1));
    }
  }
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
  const Int32 slot = m_SlotsByKey[PlaceOfKey(key)];
  return m_Entries[slot].key == key ? slot : NoSlot;
}

Int32
Shelf::Find(const Int16 * pattern) const
{
  const Int32 slot = this->FindKey(this->KeyOf(pattern));
  return slot != NoSlot && std::equal(pattern, pattern + m_Area, this->GetPattern(slot)) ? slot : NoSlot;
}

Int16 *
Shelf::Offer(bool isRescaled)
{
  const std::size_t start = m_Offers.size() * m_Area;
  m_Offers.push_back({ 0, isRescaled });
  if (m_OfferedSamples.size() < start + m_Area)
  {
    m_OfferedSamples.resize(2 * start + m_Area);
  }
  return &m_OfferedSamples[start];
}

void
Shelf::TakeOffers()
{
  if (m_Offers.empty())
  {
    return;
  }
  m_SlotsByKey.resize(1 << KeyTableBits);
  m_Patterns.reserve(ShelfCapacity * m_Area);
  m_Entries.reserve(ShelfCapacity);

  // One at a time, the offers would spend most of their time waiting for memory.
  for (std::size_t i = 0; i < m_Offers.size(); ++i)
  {
    m_Offers[i].key = this->KeyOf(&m_OfferedSamples[i * m_Area]);
    Prefetch(&m_SlotsByKey[PlaceOfKey(m_Offers[i].key)]);
  }
  for (const Offered & offer : m_Offers)
  {
    Prefetch(m_Entries.data() + m_SlotsByKey[PlaceOfKey(offer.key)]);
  }
  for (std::size_t i = 0; i < m_Offers.size(); ++i)
  {
    const Offered offer = m_Offers[i];
    if (this->FindKey(offer.key) == NoSlot)
    {
      const Int32 slot = this->FreeSlot();
      std::copy_n(&m_OfferedSamples[i * m_Area], m_Area, &m_Patterns[slot * m_Area]);
      m_SlotsByKey[PlaceOfKey(offer.key)] = static_cast<UInt16>(slot);
      m_Entries[slot].key = offer.key;
      m_Entries[slot].isNew = true;
      this->JoinRank(slot, offer.isRescaled ? 0 : 1);
    }
  }
  m_Offers.clear();
}

Int32
Shelf::FreeSlot()
{
  if (this->GetSize() < ShelfCapacity)
  {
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

void
Shelf::MarkAllNew()
{
  m_Changed.clear();
  for (Entry & entry : m_Entries)
  {
    entry.isNew = entry.isChanged = true;
    m_Changed.push_back(static_cast<UInt16>(m_Changed.size()));
  }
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
  std::array<Int16, BlockPixels> rows;
  for (Int32 width = max(node.widthLevel - 1, 0); width <= min<Int32>(node.widthLevel + 1, BlockLevel); ++width)
  {
    Rescale(
      pattern, node.Height(), node.Width(), std::integral_constant<Int32, 1>(), width - node.widthLevel, rows.data());
    for (Int32 height = max(node.heightLevel - 1, 0); height <= min<Int32>(node.heightLevel + 1, BlockLevel); ++height)
    {
      if (width + height >= SmallestPatternLevel)
      {
        const Int32 scale = ScaleOf(width, height);
        Rescale(rows.data(),
                1,
                node.Height(),
                1 << width,
                height - node.heightLevel,
                dictionary[scale].Offer(scale != node.Scale()));
      }
    }
  }
}

void
TakeOffers(Dictionary & dictionary)
{
  for (Shelf & shelf : dictionary)
  {
    shelf.TakeOffers();
  }
}

} // namespace itk::accel::mmp
