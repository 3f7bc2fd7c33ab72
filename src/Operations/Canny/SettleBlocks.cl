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
// Decides the weak pixels whose fate is clear from close by, which leaves few to Hysteresis.cl. It never has to finish.
//
// A thread holds a block of 32 x 32 pixels in registers, and floods it from the edges, a whole row at a time. In 2-D it
// then floods from the block's border, and drops the weak pixels that neither flood reached. Every other launch moves
// the blocks by half their side, which is why the planes are read in half words.

#include "BitPlanes.cl"
#include "Bits.cl"

#define SIDE 32
#define FOR_EACH_ROW(row) CANNY_UNROLL_ON_GPU for (Int32 row = 0; row < SIDE; ++row)

// A block's place in a plane of half words. It may start before the image, and end after it.
typedef struct
{
  Int64  first;
  Int64  pitch;
  UInt32 rowsOfLow;
  UInt32 rowsOfHigh;
} Block;

// Adds a block's bits to `rows`.
ACCEL_FUNCTION void
LoadBlock(UInt32 * rows, ACCEL_GLOBAL const UInt16 * plane, const Block * block)
{
  plane += block->first;
  FOR_EACH_ROW(row)
  {
    rows[row] |=
      (block->rowsOfLow >> row & 1 ? plane[0] : 0) | (block->rowsOfHigh >> row & 1 ? (UInt32)plane[1] << 16 : 0);
    plane += block->pitch;
  }
}

ACCEL_FUNCTION void
StoreBlock(ACCEL_GLOBAL UInt16 * plane, const UInt32 * rows, const Block * block)
{
  plane += block->first;
  FOR_EACH_ROW(row)
  {
    if (block->rowsOfLow >> row & 1)
    {
      plane[0] = (UInt16)rows[row];
    }
    if (block->rowsOfHigh >> row & 1)
    {
      plane[1] = (UInt16)(rows[row] >> 16);
    }
    plane += block->pitch;
  }
}

// The open bits from each seed to the top of its run: those that the seed's carry passes through.
ACCEL_FUNCTION UInt32
FillUpwards(UInt32 seeds, UInt32 open)
{
  return open & (~(open + seeds) | seeds);
}

// The runs of a row that are reached already, or that touch the reached bits of the row beside it.
ACCEL_FUNCTION UInt32
Spread(UInt32 reached, UInt32 beside, UInt32 open)
{
  const UInt32 seeds = (reached | Reach(beside, 0)) & open;
  return FillUpwards(seeds, open) | ReverseBits(FillUpwards(ReverseBits(seeds), ReverseBits(open)));
}

// Grows `reached` within `open`. Returns whether it can grow no further.
ACCEL_FUNCTION bool
Flood(UInt32 * reached, const UInt32 * open, Int32 mostSweeps)
{
  UInt32 growth = 1;
  ACCEL_ROLLED
  for (Int32 sweep = 0; sweep < mostSweeps && growth != 0; ++sweep)
  {
    UInt32 beside = 0;
    FOR_EACH_ROW(row)
    {
      reached[row] = beside = Spread(reached[row], beside, open[row]);
    }
    growth = 0;
    FOR_EACH_ROW(step)
    {
      const Int32 row = SIDE - 1 - step;
      beside = Spread(reached[row], beside, open[row]);
      growth |= beside ^ reached[row];
      reached[row] = beside;
    }
  }
  return growth == 0;
}

// The pixels that touch an edge in another slice. An edge that its own thread adds meanwhile is as good as any.
ACCEL_FUNCTION void
SeedFromOtherSlices(UInt32 *                    seeds,
                    ACCEL_GLOBAL const UInt16 * edges,
                    const Block *               block,
                    UInt32                      slice,
                    const PlaneShape *          shape)
{
  const UInt32 borders = BordersOf(slice, shape);
  ACCEL_ROLLED
  for (Int32 number = 4; number < AROUND; number += 9)
  {
    UInt32 other = slice;
    if (number != AROUND / 2 && MoveAround(&other, number, borders, shape))
    {
      LoadBlock(seeds, edges + 2 * ((Int64)other - slice), block);
    }
  }
  UInt32 above = 0;
  FOR_EACH_ROW(row)
  {
    const UInt32 here = seeds[row];
    seeds[row] = Reach(above | here | seeds[min(row + 1, SIDE - 1)], 0);
    above = here;
  }
}

ACCEL_KERNEL
SettleBlocks(ACCEL_GLOBAL UInt16 * edges,
             ACCEL_GLOBAL UInt16 * pending,
             const PlaneShape      shape,
             const UInt32          across,
             const UInt32          down,
             const Int32           isMoved,
             const Int32           mostSweeps)
{
  const UInt32 sliceWords = shape.size[0] * shape.size[1];
  for (UInt32 number = GlobalIndex() * ITEMS, end = number + ITEMS; number < end; ++number)
  {
    const Int32  x = 2 * (number % across) - isMoved;
    const Int32  y = SIDE * (number / across % down) - isMoved * SIDE / 2;
    const UInt64 slice = (UInt64)(number / across / down) * sliceWords;
    if (slice >= shape.words)
    {
      return;
    }
    const UInt32 rows = ~0U << max(-y, 0) & ~0U >> max(y + SIDE - (Int32)shape.size[1], 0);
    const Int64  pitch = 2 * shape.size[0];
    const Block  block = { 2 * (Int64)slice + y * pitch + x, pitch, x >= 0 ? rows : 0, x + 1 < pitch ? rows : 0 };

    UInt32 reached[SIDE] = { 0 };
    UInt32 open[SIDE] = { 0 };
    SeedFromOtherSlices(reached, edges, &block, (UInt32)slice, &shape);
    LoadBlock(open, edges, &block);
    FOR_EACH_ROW(row)
    {
      reached[row] |= open[row];
    }
    LoadBlock(open, pending, &block);
    FOR_EACH_ROW(row)
    {
      reached[row] &= open[row];
    }

    // The plane's border counts as the block's, since the image may go on there.
    const UInt32 outerRows = rows & ~(rows << 1 & rows >> 1);
    const UInt32 outerColumns = 0x80000001U | (x < 0 ? 0x10000U : 0) | (x + 1 < pitch ? 0 : 0x8000U);

    // The first turn gives the new edges, and the second what stays pending.
    bool floods = true;
    ACCEL_ROLLED
    for (Int32 turn = 0; turn < 2; ++turn)
    {
      floods = floods && Flood(reached, open, mostSweeps);
      FOR_EACH_ROW(row)
      {
        reached[row] = turn == 0 || floods ? reached[row] : open[row];
      }
      StoreBlock(turn == 0 ? edges : pending, reached, &block);
      FOR_EACH_ROW(row)
      {
        open[row] &= ~reached[row];
        reached[row] = outerRows >> row & 1 ? ~0U : outerColumns;
      }
      floods = floods && DIMENSION == 2;
    }
  }
}
