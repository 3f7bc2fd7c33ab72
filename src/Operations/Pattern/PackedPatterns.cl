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
// The 3x3 patterns of bytes, four pixels to a word. A work-group covers a tile of one slice, in which each thread takes
// ROWS rows of 16 pixels.
//
// If ALIGNED, every row of both windows starts and ends on a multiple of 16 bytes. Otherwise a thread reads the aligned
// words that hold its pixels and shifts them into place, and the codes are realigned through local memory.

#include "Grid.cl"
#include "PatternCodes.cl"

#define TILE_WIDTH (16 * LANES)

// A thread's 16 pixels of a row, and their neighbours to the left and right.
typedef struct
{
  UInt32 left[4];
  UInt32 middle[4];
  UInt32 right[4];
} Row;

// Keeps the bytes of a word that come before the given one.
ACCEL_FUNCTION UInt32
BytesBefore(Int32 end)
{
  return end >= 4 ? 0xFFFFFFFFU : (1U << 8 * max(end, 0)) - 1;
}

// The buffer holds the pixels from `begin`, which is -1 or 0, to before `end`. All others are zero.
ACCEL_FUNCTION Row
ReadRow(ACCEL_GLOBAL const UInt8 * pixels, bool exists, Int32 begin, Int32 end)
{
  Row    row;
  UInt32 words[6] = { 0, 0, 0, 0, 0, 0 };
#if ALIGNED
  ACCEL_GLOBAL const UInt32 * address = (ACCEL_GLOBAL const UInt32 *)pixels;
  if (exists)
  {
    const UInt32x4 own = *(ACCEL_GLOBAL const UInt32x4 *)address;
    words[1] = own.x;
    words[2] = own.y;
    words[3] = own.z;
    words[4] = own.w;
  }
  words[0] = exists & (begin < 0) ? address[-1] : 0;
  words[5] = exists & (end > 16) ? address[4] : 0;
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    row.left[i] = FunnelShift(words[i], words[i + 1], 24);
    row.middle[i] = words[i + 1];
    row.right[i] = FunnelShift(words[i + 1], words[i + 2], 8);
  }
#else
  // An aligned word that has one of the row's pixels cannot reach into another page.
  const Int32                 skew = ((UInt32)(UInt64)pixels - 1) % 4;
  ACCEL_GLOBAL const UInt32 * address = (ACCEL_GLOBAL const UInt32 *)(pixels - 1 - skew);
  const Int32                 bytes = exists ? 1 + skew + end : 0;
  ACCEL_UNROLL
  for (Int32 i = 0; i < 6; ++i)
  {
    words[i] = (4 * i < bytes) & (i > 0 || 1 + skew + begin < 4) ? address[i] : 0;
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < 5; ++i)
  {
    const UInt32 mask = BytesBefore(1 + end - 4 * i) & ~BytesBefore(i == 0 ? 1 + begin : 0);
    words[i] = FunnelShift(words[i], words[i + 1], 8 * skew) & mask;
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    row.left[i] = words[i];
    row.middle[i] = FunnelShift(words[i], words[i + 1], 8);
    row.right[i] = FunnelShift(words[i], words[i + 1], 16);
  }
#endif
  return row;
}

// The codes of one word of the middle one of three rows.
ACCEL_FUNCTION UInt32
FindCodes(const Row * rows, Int32 i, ACCEL_LOCAL const UInt8 * table)
{
  const UInt32 neighbours[8] = { rows[1].right[i], rows[0].right[i], rows[0].middle[i], rows[0].left[i],
                                 rows[1].left[i],  rows[2].left[i],  rows[2].middle[i], rows[2].right[i] };
  UInt32       patterns = BytesAtLeast(neighbours[0], rows[1].middle[i]);
  ACCEL_UNROLL
  for (Int32 point = 1; point < 8; ++point)
  {
    patterns = SelectBits(BYTE_TOPS, BytesAtLeast(neighbours[point], rows[1].middle[i]), patterns >> 1);
  }
#if METHOD == METHOD_DEFAULT
  return patterns;
#else
  return table[patterns & 255] + table[patterns >> 8 & 255] * 0x100U + table[patterns >> 16 & 255] * 0x10000U +
         table[patterns >> 24] * 0x1000000U;
#endif
}

// A tile's row leaves in aligned vectors, one for each lane, and the bytes before and after those leave singly.
ACCEL_FUNCTION void
StoreRealigned(ACCEL_GLOBAL UInt8 * to, ACCEL_LOCAL const UInt32 * from, Int32 count, Int32 lane)
{
  const Int32 head = min((Int32)((0U - (UInt32)(UInt64)to) % 16), count);
  const Int32 tail = (count - head) & 15;
  const Int32 first = head + 16 * lane;
  if (first + 16 <= count)
  {
    ACCEL_LOCAL const UInt32 * words = from + (first >> 2);
    UInt32x4                   vector;
    vector.x = FunnelShift(words[0], words[1], 8 * (head & 3));
    vector.y = FunnelShift(words[1], words[2], 8 * (head & 3));
    vector.z = FunnelShift(words[2], words[3], 8 * (head & 3));
    vector.w = FunnelShift(words[3], words[4], 8 * (head & 3));
    *(ACCEL_GLOBAL UInt32x4 *)(to + first) = vector;
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < 30; i += LANES)
  {
    const Int32 loose = i + lane + (i + lane < head ? 0 : count - head - tail);
    if (loose < count)
    {
      to[loose] = ((ACCEL_LOCAL const UInt8 *)from)[loose];
    }
  }
}

ACCEL_KERNEL
FindPatterns(ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT input,
             ACCEL_GLOBAL UInt8 * ACCEL_RESTRICT       output,
             const Window                              source,
             const Window                              target,
             const UInt32                              columns,
             const UInt32                              rows)
{
  ACCEL_SHARED UInt8  table[256];
  ACCEL_SHARED UInt32 tile[ALIGNED ? 1 : 4 * THREADS * ROWS + 1];

  const GroupPlace place = LocateGroup(columns, rows, &target);
  const Int32      lane = (UInt32)ThreadIndex() % LANES;
  const Int32      tileRow = (UInt32)ThreadIndex() / LANES * ROWS;
  const Int32      tileX = place.column * TILE_WIDTH;
  const Int32      x = tileX + 16 * lane;
  const Int32      y = place.row * (THREADS / LANES * ROWS) + tileRow;
  const Int32      rowsLeft = target.size[1] - y;

  const Int32 begin = x + source.before[0] > 0 ? -1 : 0;
  const Int32 end = min(source.size[0] + source.after[0] - x, 17);
  const Int32 endRow = x < source.size[0] && rowsLeft > 0 ? rowsLeft + source.after[1] : -1;
  input += RowOffset(&source, place, y - 1) + x;
  Row read[ROWS + 2];
  ACCEL_UNROLL
  for (Int32 row = -1; row <= ROWS; ++row)
  {
    read[row + 1] = ReadRow(input, (row < endRow) & (row >= 0 || y + source.before[1] > 0), begin, end);
    input += source.stride[1];
  }

#if METHOD != METHOD_DEFAULT
  ACCEL_UNROLL
  for (Int32 pattern = 0; pattern < 256; pattern += THREADS)
  {
    table[pattern + ThreadIndex()] = CodeOf(pattern + ThreadIndex());
  }
  Barrier();
#endif

  output += RowOffset(&target, place, y) + tileX;
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    UInt32x4 codes;
    codes.x = FindCodes(read + row, 0, table);
    codes.y = FindCodes(read + row, 1, table);
    codes.z = FindCodes(read + row, 2, table);
    codes.w = FindCodes(read + row, 3, table);
#if ALIGNED
    if (row < rowsLeft && x < target.size[0])
    {
      ((ACCEL_GLOBAL UInt32x4 *)(output + row * target.stride[1]))[lane] = codes;
    }
#else
    ((ACCEL_LOCAL UInt32x4 *)tile)[(tileRow + row) * LANES + lane] = codes;
#endif
  }

#if !ALIGNED
  Barrier();
  const Int32 count = min(target.size[0] - tileX, TILE_WIDTH);
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    StoreRealigned(output, tile + (tileRow + row) * 4 * LANES, row < rowsLeft ? count : 0, lane);
    output += target.stride[1];
  }
#endif
}
