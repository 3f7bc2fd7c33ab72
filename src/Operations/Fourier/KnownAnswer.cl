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
// Fills an array with a chirp, and later compares it with the chirp's transform, which has a closed form.
// A thread takes one number. Both arrays have one magnitude throughout, so no error hides beside a peak.
//
// Real: the precision.

#include "ComplexNumber.cl"

// For each axis, `axes` holds its length n and two coefficients. Place k adds the angle pi * (a*k + b) * k / n.
ACCEL_FUNCTION Number
Chirp(UInt64 index, ACCEL_GLOBAL const Int64 * axes, Int32 axisCount, Real halfTurns)
{
  for (Int32 axis = 0; axis < axisCount; ++axis)
  {
    const Int64 length = axes[3 * axis];
    const Int64 place = index % length;
    index /= length;
    halfTurns += (Real)((axes[3 * axis + 1] * place + axes[3 * axis + 2]) * place % (2 * length)) / (Real)length;
  }
  const Number number = { cospi(halfTurns), sinpi(halfTurns) };
  return number;
}

ACCEL_KERNEL
FillChirp(ACCEL_GLOBAL Number * data, UInt64 count, ACCEL_GLOBAL const Int64 * axes, Int32 axisCount)
{
  const UInt64 index = (UInt64)GroupIndex() * THREADS + ThreadIndex();
  if (index < count)
  {
    data[index] = Chirp(index, axes, axisCount, 0);
  }
}

ACCEL_KERNEL
CompareChirp(ACCEL_GLOBAL const Number * data,
             UInt64                      count,
             ACCEL_GLOBAL const Int64 *  axes,
             Int32                       axisCount,
             Real                        halfTurns,
             Real                        scale,
             Real                        tolerance,
             ACCEL_GLOBAL UInt32 *       isWrong)
{
  const UInt64 index = (UInt64)GroupIndex() * THREADS + ThreadIndex();
  if (index < count)
  {
    const Number expected = Chirp(index, axes, axisCount, halfTurns);
    const Number actual = data[index];
    if (!(fabs(actual.re * scale - expected.re) + fabs(actual.im * scale - expected.im) <= tolerance))
    {
      *isWrong = 1;
    }
  }
}
