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
#ifndef AccelMMPShelf_h
#define AccelMMPShelf_h

#include "IO/MMP/RangeCoder.h"

namespace itk::accel::mmp
{

/** The dictionary's patterns of one scale.
 *
 * Patterns are ranked by how often they were used, and one is coded as its rank and its place in that rank. A new
 * pattern is dropped if it rounds to the same cell as one that is there, so no side has to search for near copies. */
class Shelf
{
public:
  static constexpr Int32 NoSlot = -1;

  /** The fineness with which only equal patterns share a cell. */
  static constexpr Int32 Exact = 65536;

  Shelf(Int32 scale, Int32 fineness);

  Int32
  GetSize() const
  {
    return static_cast<Int32>(m_Entries.size());
  }

  Int32
  GetArea() const
  {
    return m_Area;
  }

  const Int16 *
  GetPattern(Int32 slot) const
  {
    return &m_Patterns[slot * m_Area];
  }

  Int32
  GetRank(Int32 slot) const
  {
    return RankOf(m_Entries[slot].merit);
  }

  /** The slot of an equal pattern, or NoSlot. */
  Int32
  Find(const Int16 * pattern) const;

  /** Room for a pattern to offer, which the caller fills before the next call. */
  Int16 *
  Offer(bool isRescaled);

  /** Adds each offer unless a near copy is there. On a full shelf, it replaces a pattern that is little used. */
  void
  TakeOffers();

  /** The shelf must not be empty. */
  template <typename TCoder>
  Int32
  Code(TCoder & coder, Int32 slot)
  {
    const Int32 rank = this->CodeRank(coder, this->GetRank(slot));
    slot = m_Ranks[rank][coder.CodeUniform(static_cast<Int32>(m_Ranks[rank].size()), m_Entries[slot].place)];
    if constexpr (TCoder::Adapts)
    {
      this->CountUse(slot);
    }
    return slot;
  }

  /** Gives the price of a pattern of each rank, and returns the lowest. */
  Int32
  GetPrices(UInt16 * prices);

  /** Calls report(slot, isNew) once for each slot whose rank or pattern changed since the last call. */
  template <typename TReport>
  void
  TakeChanges(const TReport & report)
  {
    for (const UInt16 slot : m_Changed)
    {
      Entry & entry = m_Entries[slot];
      report(slot, entry.isNew);
      entry.isNew = entry.isChanged = false;
    }
    m_Changed.clear();
  }

  /** Makes TakeChanges() report every slot as new. */
  void
  MarkAllNew();

private:
  struct Entry
  {
    UInt32 key;
    UInt16 merit;
    UInt16 place;
    bool   isChanged;
    bool   isNew;
  };

  struct Offered
  {
    UInt32 key;
    bool   isRescaled;
  };

  static Int32
  RankOf(Int32 merit)
  {
    return merit < 2 ? merit : 2 + FloorLog2(merit - 1);
  }

  template <typename TCoder>
  Int32
  CodeRank(TCoder & coder, Int32 wanted)
  {
    std::size_t later = m_Entries.size();
    for (Int32 rank = 0;; ++rank)
    {
      later -= m_Ranks[rank].size();
      if (later == 0 || (!m_Ranks[rank].empty() && !coder.Code(m_IsLater[rank], wanted > rank)))
      {
        return rank;
      }
    }
  }

  UInt32
  KeyOf(const Int16 * pattern) const;

  Int32
  FindKey(UInt32 key) const;

  Int32
  FreeSlot();

  void
  CountUse(Int32 slot);

  void
  SetMerit(Int32 slot, Int32 merit);

  void
  JoinRank(Int32 slot, Int32 merit);

  void
  LeaveRank(Int32 slot);

  Int32                                  m_Area;
  Int32                                  m_Fineness;
  std::vector<Int16>                     m_Patterns;
  std::vector<Entry>                     m_Entries;
  std::array<std::vector<UInt16>, Ranks> m_Ranks;
  std::array<BitModel, Ranks>            m_IsLater;
  std::vector<UInt16>                    m_SlotsByKey;
  std::vector<UInt16>                    m_Changed;
  std::vector<Offered>                   m_Offers;
  std::vector<Int16>                     m_OfferedSamples;
  Int32                                  m_Hand{ 0 };
};

/** A shelf for each scale. */
using Dictionary = std::vector<Shelf>;

Dictionary
MakeDictionary(Int32 fineness);

/** Offers a pattern at its own scale, and rescaled at those within a factor of two along each axis. */
void
OfferAtNearScales(Dictionary & dictionary, const Node & node, const Int16 * pattern);

void
TakeOffers(Dictionary & dictionary);

} // namespace itk::accel::mmp

#endif
