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
// Neighbours in a bit plane.

#include "CannyGeometry.cl"

// A word and those around it are numbered in base 3, x lowest. The first half comes earlier in memory.
#define AROUND CANNY_POWER_OF_3(DIMENSION)
#if DIMENSION < 4
#  define LOOP_AROUND ACCEL_UNROLL
#else
#  define LOOP_AROUND ACCEL_ROLLED
#endif

#define GlobalIndex() (GroupIndex() * THREADS + ThreadIndex())

// The pixels of the word at that side (-1, 0 or 1) along x that touch some bits.
ACCEL_FUNCTION UInt32
Reach(UInt32 bits, Int32 side)
{
  return side < 0 ? bits << 31 : side > 0 ? bits >> 31 : bits | bits << 1 | bits >> 1;
}

// Two bits an axis: whether the word is the first along it, and whether it is the last.
ACCEL_FUNCTION UInt32
BordersOf(UInt32 word, const PlaneShape * shape)
{
  UInt32 borders = 0;
  ACCEL_UNROLL
  for (Int32 a = 0; a < DIMENSION; ++a)
  {
    const UInt32 place = a + 1 < DIMENSION ? word % shape->size[a] : word;
    borders |= ((place == 0 ? 1 : 0) | (place + 1 == shape->size[a] ? 2 : 0)) << 2 * a;
    word /= shape->size[a];
  }
  return borders;
}

// Moves to the word of that number around a word. Returns whether there is one.
ACCEL_FUNCTION bool
MoveAround(UInt32 * word, Int32 number, UInt32 borders, const PlaneShape * shape)
{
  UInt32 crossed = 0;
  UInt32 stride = 1;
  ACCEL_UNROLL
  for (Int32 a = 0; a < DIMENSION; ++a)
  {
    const Int32 side = number / CANNY_POWER_OF_3(a) % 3 - 1;
    crossed |= (side < 0 ? 1 : side > 0 ? 2 : 0) << 2 * a;
    *word += side * stride;
    stride *= shape->size[a];
  }
  return (crossed & borders) == 0;
}
