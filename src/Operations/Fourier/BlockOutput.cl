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
// Writes the rows of a block to the image, without their overlap.
//
// OutputType, Real: the pixels and the precision. ROUNDS: whether the pixels are integers.

#include "ComplexBlocks.cl"

typedef struct
{
  // Where the block's first place would go, and the end of the places that go anywhere.
  Int64 offset;
  Int32 end;
} OutputRow;

ACCEL_FUNCTION OutputRow
FindOutputRow(const Window * window, const BlockGrid * grid, Int32 pair, Int32 part, const Int32 * place)
{
  Int32     start[4];
  bool      isInside = LocateBlock(grid, pair, part, start);
  OutputRow row = { window->offset + start[0] - grid->overlap[0], 0 };
  ACCEL_UNROLL
  for (Int32 axis = 1; axis < DIMENSION; ++axis)
  {
    const Int32 coordinate = start[axis] + place[axis] - grid->overlap[axis];
    isInside = isInside && place[axis] >= grid->overlap[axis] && coordinate < window->size[axis];
    row.offset += coordinate * window->stride[axis];
  }
  row.end = isInside ? window->size[0] + grid->overlap[0] - start[0] : 0;
  return row;
}

ACCEL_FUNCTION void
WriteOutput(ACCEL_GLOBAL OutputType * output, const OutputRow * row, const BlockGrid * grid, Int32 place, Real sum)
{
  if (place >= grid->overlap[0] && place < row->end)
  {
    output[row->offset + place] = ACCEL_TO(OutputType)(ROUNDS ? rint(sum) : sum);
  }
}
