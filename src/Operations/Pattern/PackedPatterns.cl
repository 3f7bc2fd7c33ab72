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
// The 3x3 patterns of bytes, two pixels to a word. A work-group covers a tile of one slice, in which each thread takes
// ROWS rows of 16 pixels.
//
// If ALIGNED, every row of both windows starts and ends on a multiple of 16 bytes. Otherwise a thread reads the aligned
// words that hold its pixels and shifts them into place, and the codes are realigned through local memory.

#include "Grid.cl"
#include "PatternCodes.cl"

#define TILE_WIDTH (16 * LANES)

// For each four of a thread's 16 pixels, pairs[.][j] has pixels j - 1 and j + 1 in the halves of a word.
typedef struct
{
  UInt32 pairs[4][4];
} Row;

#define EvenBytes(word) ((word) & 0x00FF00FFU)
#define OddBytes(word) PickBytes(word, 0, 0x4341)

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
    row.pairs[i][0] = FunnelShift(OddBytes(words[i]), OddBytes(words[i + 1]), 16);
    row.pairs[i][1] = EvenBytes(words[i + 1]);
    row.pairs[i][2] = OddBytes(words[i + 1]);
    row.pairs[i][3] = FunnelShift(EvenBytes(words[i + 1]), EvenBytes(words[i + 2]), 16);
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
    row.pairs[i][0] = EvenBytes(words[i]);
    row.pairs[i][1] = OddBytes(words[i]);
    row.pairs[i][2] = FunnelShift(EvenBytes(words[i]), EvenBytes(words[i + 1]), 16);
    row.pairs[i][3] = FunnelShift(OddBytes(words[i]), OddBytes(words[i + 1]), 16);
  }
#endif
  return row;
}

// The patterns of pairs[i][j] of the middle one of three rows, in the high bytes of the halves.
//
// The borrow of a subtraction fills the high byte of a half, so each point finds its bit in place and needs no shift.
// The top bit lends it, which keeps the halves apart and leaves that bit inverted.
ACCEL_FUNCTION UInt32
FindPair(const Row * rows, Int32 i, Int32 j)
{
  const Int32 columns[8] = { 1, 1, 0, -1, -1, -1, 0, 1 };
  const Int32 lines[8] = { 1, 0, 0, 0, 1, 2, 2, 2 };
  UInt32      patterns = 0;
  ACCEL_UNROLL
  for (Int32 point = 7; point >= 0; --point)
  {
    const UInt32 borrows = rows[1].pairs[i][j] + 0x7FFF7FFFU - rows[lines[point]].pairs[i][j + columns[point]];
    patterns = point == 7 ? ~borrows : SelectBits(0x01000100U << point, borrows, patterns);
  }
  return patterns;
}

// The codes of four pixels.
ACCEL_FUNCTION UInt32
FindCodes(const Row * rows, Int32 i, ACCEL_LOCAL const UInt8 * table)
{
  const UInt32 even = FindPair(rows, i, 1);
  const UInt32 odd = FindPair(rows, i, 2);
#if METHOD == METHOD_DEFAULT
  return PickBytes(even, odd, 0x7351);
#else
  return table[PickBytes(even, 0, 0x4441)] + table[PickBytes(odd, 0, 0x4441)] * 0x100U + table[even >> 24] * 0x10000U +
         table[odd >> 24] * 0x1000000U;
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

// The pointers are not restricted, so that all reads start before the first write instead of just before their use.
ACCEL_KERNEL
FindPatterns(ACCEL_GLOBAL const UInt8 * input,
             ACCEL_GLOBAL UInt8 *       output,
             const Window               source,
             const Window               target,
             const UInt32               columns,
             const UInt32               rows)
{
  ACCEL_SHARED UInt8  table[256];
  ACCEL_SHARED UInt32 tile[ALIGNED ? 1 : 4 * THREADS * ROWS + 1];

  const GroupPlace place = LocateGroup(columns, rows, &target);
  const Int32      lane = (UInt32)ThreadIndex() % LANES;
  const Int32      tileRow = (UInt32)ThreadIndex() / LANES * ROWS;
  const Int32      tileX = place.column * TILE_WIDTH;
  const Int32      x = tileX + 16 * lane;
  const Int32      y = place.row * (THREADS / LANES * ROWS) + tileRow;
  const Int32      rowsLeft = !ALIGNED || x < target.size[0] ? target.size[1] - y : 0;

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

  output += RowOffset(&target, place, y) + (ALIGNED ? x : tileX);
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    UInt32x4 codes;
    codes.x = FindCodes(read + row, 0, table);
    codes.y = FindCodes(read + row, 1, table);
    codes.z = FindCodes(read + row, 2, table);
    codes.w = FindCodes(read + row, 3, table);
#if ALIGNED
    if (row < rowsLeft)
    {
      *(ACCEL_GLOBAL UInt32x4 *)output = codes;
    }
    output += target.stride[1];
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
