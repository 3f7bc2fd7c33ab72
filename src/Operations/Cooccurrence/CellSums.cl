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
// The two sums over a matrix's cells that energy and entropy need. They are integers, so their order is free.

#include "Bits.cl"
#include "PairPlan.cl"

typedef struct
{
  Int64 squares;
  Int64 logs;
} CellSums;

// ln 2 with 26 bits of fraction.
#define LOG_OF_TWO 46516320

// The logarithm of a count from 1 to 2^24, with 26 bits of fraction. Unlike log(), it is the same on every device.
ACCEL_FUNCTION Int32
FixedLog(UInt32 count)
{
  const Int32   octave = (Int32)(BitsOfFloat((Float32)count) - BitsOfFloat(0.70710678F)) >> 23;
  const Float32 power = (Float32)(1U << octave);
  const Float32 s = ((Float32)count - power) / ((Float32)count + power);
  const Float32 t = s * s;
  const Float32 tail = fma(t, fma(t, fma(t, 1.0F / 9, 1.0F / 7), 1.0F / 5), 1.0F / 3);
  return octave * LOG_OF_TWO + (Int32)rint(fma(s * t, tail, s) * (2 << 26));
}

// What a cell adds. A SYMMETRIC table's cell stands for two cells with its count, or on the diagonal for one with twice
// its count. These are then half of the squares, and the logarithms of half the counts.
ACCEL_FUNCTION CellSums
SumsOfCell(UInt32 count, bool isOnDiagonal)
{
  const Int32 logarithm = FixedLog(max(count, 1U)) - (SYMMETRIC && !isOnDiagonal ? LOG_OF_TWO : 0);
  CellSums    sums;
  sums.squares = (Int64)count * (SYMMETRIC && isOnDiagonal ? 2 * count : count);
  sums.logs = ((Int64)count * logarithm + (1 << (25 - LOG_SUM_BITS))) >> (26 - LOG_SUM_BITS);
  return sums;
}

ACCEL_FUNCTION void
AddCellSums(CellSums * sums, CellSums more)
{
  sums->squares += more.squares;
  sums->logs += more.logs;
}
