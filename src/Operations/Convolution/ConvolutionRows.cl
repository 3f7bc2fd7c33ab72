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
// How the convolution kernels read, sum and write rows. A pixel has CHANNELS interleaved scalars.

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

#define SPREAD_FOUR(values, four) \
  (values)[0] = (SUM)(four).x;    \
  (values)[1] = (SUM)(four).y;    \
  (values)[2] = (SUM)(four).z;    \
  (values)[3] = (SUM)(four).w

// Where to read in place of the scalar at x: in the same channel of the pixel that the boundary names.
ACCEL_FUNCTION Int32
MapScalar(Int32 x, Int32 width, Int32 boundary)
{
  const Int32 channel = Modulo(x, CHANNELS);
  return boundary == BOUNDARY_PERIODIC ? Modulo(x, width) : min(max(x, channel), width - CHANNELS + channel);
}

// A constant boundary has CONSTANTS values that repeat along a row.
ACCEL_FUNCTION SUM
OrConstant(SUM value, bool isOutside, Int32 x, ACCEL_GLOBAL const SUM * constants, Int32 boundary)
{
  const SUM outside = boundary == BOUNDARY_CONSTANT ? constants[Modulo(x, CONSTANTS)] : value;
  return isOutside ? outside : value;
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

// Writes four results, or as many as the row has left. Even in an unaligned image, some rows are aligned.
ACCEL_FUNCTION void
StoreFour(ACCEL_GLOBAL OUTPUT * address, const TOTAL * sums, Int32 left, bool isAligned)
{
  const OutputFour four = ConvertFour(sums);
  if ((isAligned || (UInt64)address % sizeof(four) == 0) && left >= 4)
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
    const ConvolutionAxis axis = geometry->axis[a];
    const UInt32          quotient = a + 1 < AXES ? (UInt64)rest * axis.reciprocal >> axis.reciprocalShift : 0;
    place[a] = rest - quotient * axis.groups;
    rest = quotient;
  }
}
