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
// The second part of a step: for each listed node x, the pattern c of least |x|² + |c|² - 2 |x·c| + lambda * bits.
//
// That is a matrix product a scale, with the minimum fused in. A team of LANES threads takes a tile of queries and a
// span of slots at a time, and a thread keeps the products of the tile with SLOTS slots in registers. A cost carries
// its slot in its low bits, so the lowest slot wins a tie whatever the shapes.

#include "DotProducts.cl"
#include "MMPCommon.cl"

ACCEL_FUNCTION void
LoadFours(ACCEL_GLOBAL const UInt32 * from, Int32 count, UInt32 * to)
{
  ACCEL_UNROLL
  for (Int32 i = 0; i < count; i += 4)
  {
    const ACCEL_X4(UInt32) four = *(ACCEL_GLOBAL const ACCEL_X4(UInt32) *)(from + i);
    to[i] = four.x;
    to[i + 1] = four.y;
    to[i + 2] = four.z;
    to[i + 3] = four.w;
  }
}

// Lowers each query's least cost by this thread's slots.
ACCEL_FUNCTION void
CompareTiles(ACCEL_GLOBAL const UInt32 * queryWords,
             ACCEL_GLOBAL const UInt32 * slotWords,
             ACCEL_GLOBAL const UInt32 * slotCosts,
             Int32                       words,
             Int32 *                     least)
{
  UInt32 costs[SLOTS];
  LoadFours(slotCosts, SLOTS, costs);
  Int32 products[QueryTile * SLOTS] = { 0 };
  for (Int32 word = 0; word < words; ++word)
  {
    UInt32 queries[QueryTile];
    UInt32 slots[SLOTS];
    LoadFours(queryWords + word * QueryTile, QueryTile, queries);
    LoadFours(slotWords + word * SlotTile, SLOTS, slots);
    ACCEL_UNROLL
    for (Int32 i = 0; i < QueryTile * SLOTS; ++i)
    {
      products[i] = DotBothSignedBytes(queries[i / SLOTS], slots[i % SLOTS], products[i]);
    }
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < QueryTile * SLOTS; ++i)
  {
    const UInt32 gain = (UInt32)max(products[i], -products[i]) << (SpanBits + 1);
    least[i / SLOTS] = min(least[i / SLOTS], (Int32)(costs[i % SLOTS] - gain));
  }
}

ACCEL_KERNEL
SearchShelves(SearchSettings                             settings,
              Int32                                      step,
              ACCEL_GLOBAL const Prices * ACCEL_RESTRICT prices,
              ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT  queryCounts,
              ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT queryWords,
              ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT  queryNorms,
              ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT slotWords,
              ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT slotCosts,
              ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       matches)
{
  const Int32 teams = (Int32)GroupCount() * (THREADS / LANES);
  const Int32 lane = ThreadIndex() % LANES;
  Int32       item = ThreadIndex() / LANES * (Int32)GroupCount() + (Int32)GroupIndex();
  for (Int32 scale = Scales - 1; scale > 0; --scale)
  {
    const Int32 queries = queryCounts[step * Scales + scale];
    const Int32 slots = (prices->shelfSizes[scale] + LANES * SLOTS - 1) & -(LANES * SLOTS);
    const Int32 words = WordsOf(scale);
    const Int32 spanBits = words >= LONG_WORDS ? 7 : SpanBits;
    const Int32 tiles = (queries + QueryTile - 1) / QueryTile;
    const Int32 items = tiles * ((slots + (1 << spanBits) - 1) >> spanBits);
    for (; item < items; item += teams)
    {
      const Int32 firstQuery = item % tiles * QueryTile;
      const Int32 firstSlot = item / tiles << spanBits;
      Int32       least[QueryTile];
      ACCEL_UNROLL
      for (Int32 i = 0; i < QueryTile; ++i)
      {
        least[i] = 0x7FFFFFFF;
      }
      for (Int32 slot = firstSlot + lane * SLOTS; slot < min(firstSlot + (1 << spanBits), slots); slot += LANES * SLOTS)
      {
        CompareTiles(queryWords + PlaceOfQueryWords(settings, scale, firstQuery),
                     slotWords + PlaceOfSlotWords(scale, slot),
                     slotCosts + scale * ShelfCapacity + slot,
                     words,
                     least);
      }
      ACCEL_UNROLL
      for (Int32 i = 0; i < QueryTile; ++i)
      {
        if (firstQuery + i < queries)
        {
          const Int32  listed = scale * settings.queryStride + firstQuery + i;
          const UInt32 cost = min((least[i] >> SpanBits) + queryNorms[listed], (Int32)NoMatchCost);
          const UInt32 slot = (firstSlot & -(1 << SpanBits)) | (least[i] & ((1 << SpanBits) - 1));
          LowerToLeastOfWarp(matches + listed, cost << SlotBits | slot);
        }
      }
    }
    item -= items;
  }
}
