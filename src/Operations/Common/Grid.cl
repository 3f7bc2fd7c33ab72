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
// A grid whose work-groups cover a window: `columns` by `rows` of them for each of its slices.

#include "Window.cl"

typedef struct
{
  Int32 column;
  Int32 row;
  Int32 z;
  Int32 t;
} GroupPlace;

// Takes the lowest digit off a number. Most grids are flat along most axes, and a division is dear.
ACCEL_FUNCTION Int32
TakeDigit(UInt32 * number, UInt32 base)
{
  const UInt32 whole = *number;
  *number = whole < base ? 0 : whole / base;
  return whole - *number * base;
}

ACCEL_FUNCTION GroupPlace
LocateGroup(UInt32 columns, UInt32 rows, const Window * window)
{
  UInt32     rest = GroupIndex();
  GroupPlace place;
  place.column = TakeDigit(&rest, columns);
  place.row = TakeDigit(&rest, rows);
  place.z = TakeDigit(&rest, window->size[2]);
  place.t = rest;
  return place;
}

// Scalars from the buffer's start to the first pixel of a row in the group's slice.
ACCEL_FUNCTION Int64
RowOffset(const Window * window, GroupPlace place, Int32 y)
{
  return window->offset + y * window->stride[1] + place.z * window->stride[2] + place.t * window->stride[3];
}
