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
// How the convolution kernels read, sum and write rows.
//
// A row is read in chunks of CHUNK scalars: 4 if every row starts and ends on a multiple of four, so that a chunk lies
// wholly inside or outside the image, and otherwise 1. A pixel has CHANNELS interleaved scalars.

#include "Boundary.cl"
#include "ConvolutionGeometry.cl"

typedef ACCEL_X4(INPUT) InputFour;
typedef ACCEL_X4(OUTPUT) OutputFour;
typedef ACCEL_X4(SUM) SumFour;

// ITK rounds each product. The host allows fusing where that cannot change the result, or where it need not be exact.
#if FUSE_PRODUCTS
#  define MultiplyAdd(weight, value, sum) fma(weight, value, sum)
#else
#  define MultiplyAdd(weight, value, sum) ((sum) + (weight) * (value))
#endif

// The ends of a row that a chunk may lie beyond.
#define END_LOW 1
#define END_HIGH 2

// Where to read in place of the chunk at x.
ACCEL_FUNCTION Int32
MapChunk(Int32 x, Int32 width, Int32 boundary)
{
  if (boundary == BOUNDARY_PERIODIC || CHANNELS == 1 || CHUNK == 4)
  {
    return boundary == BOUNDARY_PERIODIC ? Modulo(x, width) : min(max(x, 0), width - CHUNK);
  }
  const Int32 channel = Modulo(x, CHANNELS);
  return min(max(x, channel), width - CHANNELS + channel);
}

ACCEL_FUNCTION void
LoadChunk(SUM * values, ACCEL_GLOBAL const INPUT * address)
{
#if CHUNK == 4
  const InputFour chunk = *(ACCEL_GLOBAL const InputFour *)address;
  values[0] = (SUM)chunk.x;
  values[1] = (SUM)chunk.y;
  values[2] = (SUM)chunk.z;
  values[3] = (SUM)chunk.w;
#else
  values[0] = (SUM)*address;
#endif
}

// Turns the row's first or last chunk, read in place of the one at x, into copies of its end pixel.
ACCEL_FUNCTION void
ReplicateEnds(SUM * values, Int32 x, Int32 width, Int32 ends)
{
#if CHUNK == 4
  const SUM read[4] = { values[0], values[1], values[2], values[3] };
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    const Int32 channel = CHANNELS == 3 ? Modulo(x + i, 3) : i % CHANNELS;
    SUM         low = read[0];
    SUM         high = read[4 - CHANNELS];
    ACCEL_UNROLL
    for (Int32 other = 1; other < CHANNELS; ++other)
    {
      low = channel == other ? read[other] : low;
      high = channel == other ? read[4 - CHANNELS + other] : high;
    }
    values[i] = (ends & END_LOW) && x < 0 ? low : values[i];
    values[i] = (ends & END_HIGH) && x >= width ? high : values[i];
  }
#endif
}

// Puts a constant boundary's value, one of CONSTANTS that repeat along the row, in place of a chunk that is outside.
ACCEL_FUNCTION void
FillOutside(SUM * values, bool isOutside, Int32 x, ACCEL_GLOBAL const SUM * constants, Int32 boundary)
{
  if (boundary == BOUNDARY_CONSTANT)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < CHUNK; ++i)
    {
      const SUM fill = constants[Modulo(x + i, CONSTANTS)];
      values[i] = isOutside ? fill : values[i];
    }
  }
}

ACCEL_FUNCTION OutputFour
ConvertFour(const TOTAL * sums)
{
  OutputFour four;
  four.x = ACCEL_TO(OUTPUT)(sums[0]);
  four.y = ACCEL_TO(OUTPUT)(sums[1]);
  four.z = ACCEL_TO(OUTPUT)(sums[2]);
  four.w = ACCEL_TO(OUTPUT)(sums[3]);
  return four;
}

// Writes four results, or as many as the row has left.
ACCEL_FUNCTION void
StoreFour(ACCEL_GLOBAL OUTPUT * address, const TOTAL * sums, Int32 left, bool isAligned)
{
  const OutputFour four = ConvertFour(sums);
  if (isAligned && left >= 4)
  {
    *(ACCEL_GLOBAL OutputFour *)address = four;
    return;
  }
  const OUTPUT each[4] = { four.x, four.y, four.z, four.w };
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    if (i < left)
    {
      address[i] = each[i];
    }
  }
}

// Finds this work-group's place along each axis.
ACCEL_FUNCTION void
LocateGroup(Int32 * place, const ConvolutionGeometry * geometry)
{
  UInt32 rest = GroupIndex();
  ACCEL_UNROLL
  for (Int32 a = 0; a < AXES; ++a)
  {
    place[a] = a + 1 < AXES ? rest % geometry->axis[a].groups : rest;
    rest /= geometry->axis[a].groups;
  }
}
