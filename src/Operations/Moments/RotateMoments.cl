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
// Turns the coefficients that the passes along and across chords work with into Zernike moments, and back. Both bases
// are orthogonal, so each order n has a matrix of its own. A thread computes one moment or coefficient.
//
// Coefficient j of order n, at n (n + 1) / 2 + j, has degree j across the chords and n - j along them. One with an even
// j belongs to the real parts, and the others to the imaginary parts. For each moment the integers hold n, and where
// its row of n + 1 factors starts among the reals.

#include "StoreMoment.cl"

#define CoefficientsBelow(n) ((n) * ((n) + 1) / 2)

ACCEL_KERNEL
ToZernike(ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  coefficients,
          ACCEL_GLOBAL REAL * ACCEL_RESTRICT        moments,
          ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
          ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  reals,
          const MomentGrid                          grid,
          const Int32                               table,
          const Int32                               order)
{
  UInt32      row = GroupIndex() * THREADS + ThreadIndex();
  const Int32 moment = TakeDigit(&row, grid.moments);
  if (row >= grid.rows)
  {
    return;
  }
  coefficients += (Int64)row * CoefficientsBelow(order + 1);
  const REAL  mean = coefficients[0] * reals[integers[table + 1]];
  const Int32 n = integers[table + 2 * moment];
  coefficients += CoefficientsBelow(n);
  reals += integers[table + 2 * moment + 1];

  REAL real = coefficients[0] * reals[0];
  REAL imaginary = 0;
  for (Int32 j = 1; j <= n; j += 2)
  {
    imaginary = fma(coefficients[j], reals[j], imaginary);
    real = j < n ? fma(coefficients[j + 1], reals[j + 1], real) : real;
  }
  StoreMoment(moments + LocateRow(&grid, row).offset, moment, FinishMoment(&grid, real, imaginary, mean));
}

ACCEL_KERNEL
FromZernike(ACCEL_GLOBAL REAL * ACCEL_RESTRICT        coefficients,
            ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  moments,
            ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
            ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  reals,
            const MomentGrid                          grid,
            const Int32                               table,
            const Int32                               order)
{
  const UInt32 number = GroupIndex() * THREADS + ThreadIndex();
  UInt32       row = number;
  const Int32  coefficient = TakeDigit(&row, CoefficientsBelow(order + 1));
  if (row >= grid.rows)
  {
    return;
  }
  const Int32 n = ((Int32)sqrt(8.0F * coefficient + 2) - 1) / 2;
  const Int32 j = coefficient - CoefficientsBelow(n);
  moments += LocateRow(&grid, row).offset + j % 2;

  // Each m above 0 stands for -m too.
  REAL sum = 0;
  for (Int32 m = n % 2, moment = (n + 1) * (n + 1) / 4; m <= n; m += 2, ++moment)
  {
    sum = fma(moments[2 * moment] * (m == 0 ? 1 : 2), reals[integers[table + 2 * moment + 1] + j], sum);
  }
  coefficients[number] = sum * PI / (n + 1);
}
