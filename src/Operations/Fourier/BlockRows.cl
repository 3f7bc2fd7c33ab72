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
// Shares out the rows of an array of complex blocks. LANES threads take a segment of a row, of at most SEGMENT numbers.

#include "ComplexBlocks.cl"

typedef struct
{
  Int32 pair;
  bool  exists;

  // The place in the block of the thread's first number, and the end of the segment along x.
  Int32 place[4];
  Int32 end;

  // Numbers from the array's start to the row's.
  Int64 offset;
} BlockRow;

ACCEL_FUNCTION BlockRow
LocateRow(const BlockGrid * grid, Int32 pairs)
{
  UInt32   rest = GroupIndex() * (THREADS / LANES) + ThreadIndex() / LANES;
  BlockRow row;

  const Int32 begin = TakeDigit(&rest, (grid->size[0] + SEGMENT - 1) / SEGMENT) * SEGMENT;
  row.place[0] = begin + ThreadIndex() % LANES;
  row.end = min(begin + SEGMENT, grid->size[0]);
  row.offset = (Int64)rest * grid->size[0];
  ACCEL_UNROLL
  for (Int32 axis = 1; axis < 4; ++axis)
  {
    row.place[axis] = axis < DIMENSION ? TakeDigit(&rest, grid->size[axis]) : 0;
  }
  row.pair = rest;
  row.exists = row.pair < pairs;
  return row;
}
