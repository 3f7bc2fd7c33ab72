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

ACCEL_FUNCTION MomentRow
LocateRow(const MomentGrid * grid, UInt32 number)
{
  MomentRow row;
  row.channel = TakeDigit(&number, grid->channels);
  row.x = TakeDigit(&number, grid->width);
  row.y = number;
  row.offset = grid->offset + row.x * grid->stride[0] + row.y * grid->stride[1] +
               row.channel * grid->moments * grid->valuesPerMoment;
  return row;
}

// `mean` is Z(0,0), which only a grid that divides by the mass needs.
ACCEL_FUNCTION void
StoreMoment(const MomentGrid * grid, ACCEL_GLOBAL REAL * row, Int32 moment, REAL real, REAL imaginary, REAL mean)
{
  if (grid->dividesByMass)
  {
    real = mean > 0 ? real / (PI * mean) : 0;
    imaginary = mean > 0 ? imaginary / (PI * mean) : 0;
  }
  if (grid->valuesPerMoment == 2)
  {
    row[2 * moment] = real;
    row[2 * moment + 1] = imaginary;
  }
  else
  {
    row[moment] = hypot(real, imaginary);
  }
}
