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
// Reads the rows of a block from the image, with its boundary condition. Past what the window's pixels depend on, the
// image may not have arrived yet, and a block holds zeros.
//
// InputType, Real: the pixels and the precision. BOUNDARY: the condition.

#include "ComplexBlocks.cl"
#include "Boundary.cl"

typedef struct
{
  ACCEL_GLOBAL const InputType * pixels;

  // The x of the block's first place in the buffer, and the places that are needed.
  Int32 x;
  Int32 needed;
  bool  isConstant;
} InputRow;

ACCEL_FUNCTION Int32
BufferLength(const Window * window, Int32 axis)
{
  return window->before[axis] + window->size[axis] + window->after[axis];
}

ACCEL_FUNCTION InputRow
FindInputRow(ACCEL_GLOBAL const InputType * input,
             const Window *                 window,
             const BlockGrid *              grid,
             Int32                          pair,
             Int32                          part,
             const Int32 *                  place)
{
  Int32    start[4];
  bool     isNeeded = LocateBlock(grid, pair, part, start);
  InputRow row = { input, window->before[0] + start[0] - grid->lead[0], 0, false };
  ACCEL_UNROLL
  for (Int32 axis = 1; axis < DIMENSION; ++axis)
  {
    const Int32 coordinate = window->before[axis] + start[axis] + place[axis] - grid->lead[axis];
    isNeeded = isNeeded && start[axis] + place[axis] < window->size[axis] + grid->overlap[axis];
    row.isConstant = row.isConstant || TakesConstant(coordinate, BufferLength(window, axis), BOUNDARY);
    row.pixels += MapCoordinate(coordinate, BufferLength(window, axis), BOUNDARY) * window->stride[axis];
  }
  row.needed = isNeeded ? window->size[0] + grid->overlap[0] - start[0] : 0;
  return row;
}

// Whether that many places are all pixels of the image.
ACCEL_FUNCTION bool
IsPlain(const InputRow * row, Int32 places, Int32 rowLength)
{
  return !row->isConstant && row->needed >= places && row->x >= 0 && row->x + places <= rowLength;
}

ACCEL_FUNCTION Real
ReadInput(const InputRow * row, Int32 place, Int32 rowLength, Real outside)
{
  if (place >= row->needed)
  {
    return 0;
  }
  const Int32 x = row->x + place;
  if (row->isConstant || TakesConstant(x, rowLength, BOUNDARY))
  {
    return outside;
  }
  const bool isDirect = BOUNDARY == BOUNDARY_PERIODIC && (UInt32)x < (UInt32)rowLength;
  return (Real)row->pixels[isDirect ? x : MapCoordinate(x, rowLength, BOUNDARY)];
}
