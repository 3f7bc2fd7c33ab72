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
// Finds a row of Zernike moments, and stores one in the form that was asked for.

#include "Grid.cl"
#include "MomentGrid.cl"

#define PI ((REAL)3.14159274F - (REAL)8.74227766e-8F - (REAL)3.43024902e-15F)

typedef struct
{
  Int32 channel;
  Int32 x;
  Int32 y;
  Int64 offset;
} MomentRow;

ACCEL_FUNCTION Int64
OffsetOfRow(const MomentGrid * grid, Int32 channel, Int32 x, Int32 y)
{
  return grid->offset + x * grid->stride[0] + y * grid->stride[1] + channel * grid->moments * grid->valuesPerMoment;
}

ACCEL_FUNCTION MomentRow
LocateRow(const MomentGrid * grid, UInt32 number)
{
  MomentRow row;
  row.channel = TakeDigit(&number, grid->channels);
  row.x = TakeDigit(&number, grid->width);
  row.y = number;
  row.offset = OffsetOfRow(grid, row.channel, row.x, row.y);
  return row;
}

// For floats from 1e-36 to 1e37 it is as good as hypot(), at a third of the cost. Scaling keeps the squares in range.
ACCEL_FUNCTION REAL
MagnitudeOf(REAL real, REAL imaginary)
{
  if (sizeof(REAL) > 4)
  {
    return hypot(real, imaginary);
  }
  const REAL power = (Int64)1 << 60;
  const bool isLarge = fabs(real) + fabs(imaginary) > 1;
  real *= isLarge ? 1 / power : power;
  imaginary *= isLarge ? 1 / power : power;
  const REAL square = fma(real, real, imaginary * imaginary);
  return square * rsqrt(fmax(square, (REAL)1e-37F)) * (isLarge ? power : 1 / power);
}

// A magnitude is in `real`.
typedef struct
{
  REAL real;
  REAL imaginary;
  bool isComplex;
} Moment;

// `mean` is Z(0,0), which only a grid that divides by the mass needs.
ACCEL_FUNCTION Moment
FinishMoment(const MomentGrid * grid, REAL real, REAL imaginary, REAL mean)
{
  if (MASS && grid->dividesByMass)
  {
    real = mean > 0 ? real / (PI * mean) : 0;
    imaginary = mean > 0 ? imaginary / (PI * mean) : 0;
  }
  const bool   isComplex = grid->valuesPerMoment == 2;
  const REAL   magnitude = MagnitudeOf(real, imaginary);
  const Moment moment = { isComplex ? real : magnitude, imaginary, isComplex };
  return moment;
}

ACCEL_FUNCTION void
StoreMoment(ACCEL_GLOBAL REAL * row, Int32 number, Moment moment)
{
  row += moment.isComplex ? 2 * number : number;
  row[0] = moment.real;
  if (moment.isComplex)
  {
    row[1] = moment.imaginary;
  }
}
