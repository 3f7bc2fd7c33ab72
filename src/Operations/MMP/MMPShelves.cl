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
// Keeps the device's copy of the dictionary up to date.

#include "MMPCommon.cl"

// A thread applies a change. The search sees each pattern as bytes, and the pruning as it is.
ACCEL_KERNEL
ChangeShelves(SearchSettings                                  settings,
              ACCEL_GLOBAL const ShelfChange * ACCEL_RESTRICT changes,
              Int32                                           count,
              ACCEL_GLOBAL const Int16 * ACCEL_RESTRICT       newSamples,
              ACCEL_GLOBAL Int16 * ACCEL_RESTRICT             patterns,
              ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT            slotWords,
              ACCEL_GLOBAL Int32 * ACCEL_RESTRICT             norms,
              ACCEL_GLOBAL UInt8 * ACCEL_RESTRICT             ranks)
{
  ACCEL_SHARED Int32 sums[CHANGES];
  const Int32        first = (Int32)GroupIndex() * CHANGES;
  const Int32        own = min(count - first, CHANGES);
  FOR_EACH_OF_GROUP(i, own)
  {
    sums[i] = 0;
  }
  Barrier();
  FOR_EACH_OF_GROUP(i, own * LANES)
  {
    const ShelfChange change = changes[first + i / LANES];
    const Int32       words = change.sample < 0 ? 0 : WordsOf(change.scale);
    for (Int32 word = i % LANES; word < words; word += LANES)
    {
      UInt32 bytes = 0;
      Int32  norm = 0;
      for (Int32 j = 4 * word; j < 4 * word + 4; ++j)
      {
        const Int16 sample = newSamples[change.sample + j];
        const Int32 byte = ToSearchByte(sample, settings.unit);
        patterns[PlaceOfPattern(change.scale, change.slot) + j] = sample;
        bytes |= (UInt32)(byte & 0xFF) << 8 * (j & 3);
        norm += byte * byte;
      }
      slotWords[PlaceOfSlotWords(change.scale, change.slot) + word * SlotTile] = bytes;
      AtomicAdd(&sums[i / LANES], norm);
    }
  }
  Barrier();
  FOR_EACH_OF_GROUP(i, own)
  {
    const ShelfChange change = changes[first + i];
    ranks[change.scale * ShelfCapacity + change.slot] = change.rank;
    if (change.sample >= 0)
    {
      norms[change.scale * ShelfCapacity + change.slot] = sums[i];
    }
  }
}

// A group works out, for one span of slots, all of a match's cost that does not depend on the query.
ACCEL_KERNEL
PriceShelves(SearchSettings                             settings,
             ACCEL_GLOBAL const Prices * ACCEL_RESTRICT prices,
             ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT  norms,
             ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT  ranks,
             ACCEL_GLOBAL Int32 * ACCEL_RESTRICT        slotCosts)
{
  const Int32 first = (Int32)GroupIndex() << SpanBits;
  const Int32 scale = first / ShelfCapacity;
  FOR_EACH_OF_GROUP(i, 1 << SpanBits)
  {
    Int32 cost = 0x7FFFFFFF;
    if (first % ShelfCapacity + i < prices->shelfSizes[scale])
    {
      cost =
        ((norms[first + i] + (prices->ranks[scale][ranks[first + i]] * settings.unitLambda >> 16)) << SpanBits) + i;
    }
    slotCosts[first + i] = cost;
  }
}
