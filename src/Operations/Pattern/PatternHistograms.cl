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
// Counts codes into a 64-bit histogram for each tile and plane. A work-group takes THREADS columns of a strip of rows
// that lies within one row of tiles. If the histograms that it touches fit LOCAL_COUNTS, it sums them there first.

#include "Atomics.cl"
#include "Grid.cl"
#include "TileGrid.cl"

// Rows that a thread reads before it counts any, to hide the latency.
#define BATCH 8

ACCEL_KERNEL
CountPatterns(ACCEL_GLOBAL const CODE * ACCEL_RESTRICT  codes,
              ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT mask,
              ACCEL_GLOBAL UInt32 *                     counts,
              const Window                              source,
              const Window                              masked,
              const TileGrid                            tiles,
              const UInt32                              columns,
              const UInt32                              rows)
{
  const GroupPlace place = LocateGroup(columns, rows, &source);
  const UInt32     strip = tiles.phase[1] / tiles.stripRows + place.row;
  const Int32      tileY = strip / tiles.strips;
  const Int32      tileTop = tileY * tiles.size[1] - tiles.phase[1];
  const Int32      stripTop = tileTop + strip % tiles.strips * tiles.stripRows;
  const Int32      top = max(stripTop, 0);
  const Int32      bottom = min(min(stripTop + (Int32)tiles.stripRows, tileTop + (Int32)tiles.size[1]), source.size[1]);

  const Int32  left = place.column * THREADS;
  const Int32  x = left + ThreadIndex();
  const UInt32 firstTile = (tiles.phase[0] + left) / tiles.size[0];
  const UInt32 ownCounts = ((tiles.phase[0] + x) / tiles.size[0] - firstTile) * PLANES * tiles.bins;
  counts += 2 * (tiles.offset + firstTile * tiles.stride[0] + tileY * tiles.stride[1] +
                 (tiles.phase[2] + place.z) / tiles.size[2] * tiles.stride[2] +
                 (tiles.phase[3] + place.t) / tiles.size[3] * tiles.stride[3]);

#if LOCAL_COUNTS
  ACCEL_SHARED UInt32 sums[LOCAL_COUNTS];
  ACCEL_UNROLL
  for (Int32 i = 0; i < LOCAL_COUNTS; i += THREADS)
  {
    sums[i + ThreadIndex()] = 0;
  }
  Barrier();
#endif

  codes += RowOffset(&source, place, top) + x * PLANES;
  mask += RowOffset(&masked, place, top) + x;
  for (Int32 rowsLeft = x < source.size[0] ? bottom - top : 0; rowsLeft > 0; rowsLeft -= BATCH)
  {
    UInt32 batch[BATCH][PLANES];
    UInt32 isCounted[BATCH];
    ACCEL_UNROLL
    for (Int32 row = 0; row < BATCH; ++row)
    {
      isCounted[row] = row < rowsLeft ? (MASKED ? *mask : 1) : 0;
      ACCEL_UNROLL
      for (Int32 plane = 0; plane < PLANES; ++plane)
      {
        batch[row][plane] = row < rowsLeft ? (UInt32)codes[plane] : 0;
      }
      codes += source.stride[1];
      mask += masked.stride[1];
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < BATCH * PLANES; ++i)
    {
      const UInt32 bin = ownCounts + i % PLANES * tiles.bins + batch[i / PLANES][i % PLANES];
      if (isCounted[i / PLANES])
      {
#if LOCAL_COUNTS
        AtomicAdd(sums + bin, 1U);
#else
        AddToWideCount(counts + 2 * bin, 1);
#endif
      }
    }
  }

#if LOCAL_COUNTS
  Barrier();
  for (Int32 i = ThreadIndex(); i < LOCAL_COUNTS; i += THREADS)
  {
    if (sums[i] != 0)
    {
      AddToWideCount(counts + 2 * i, sums[i]);
    }
  }
#endif
}
