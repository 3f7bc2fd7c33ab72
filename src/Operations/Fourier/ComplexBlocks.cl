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
// A complex block holds two real ones: part 0 as its real part, and the next block as its imaginary part. A real
// kernel keeps the two apart, so no real transform is needed.
//
// DIMENSION: the image's.

#include "BlockGrid.cl"
#include "Grid.cl"

// Finds where a block's first output pixel lies in the window. Returns false for a block past the last.
ACCEL_FUNCTION bool
LocateBlock(const BlockGrid * grid, Int32 pair, Int32 part, Int32 * start)
{
  const Int32 block = grid->first + 2 * pair + part;
  UInt32      rest = block;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < DIMENSION; ++axis)
  {
    const Int32 digit = axis + 1 < DIMENSION ? TakeDigit(&rest, grid->count[axis]) : rest;
    start[axis] = digit * (grid->size[axis] - grid->overlap[axis]);
  }
  return block < grid->end;
}
