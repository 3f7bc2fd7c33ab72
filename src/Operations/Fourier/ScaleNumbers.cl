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
// Multiplies complex numbers by a real factor in place. A thread takes ITEMS of them.
//
// Real: the precision.

#include "ComplexNumber.cl"

ACCEL_KERNEL
ScaleNumbers(ACCEL_GLOBAL Number * data, UInt64 count, Real factor)
{
  const UInt64 first = (UInt64)GroupIndex() * (THREADS * ITEMS) + ThreadIndex();
  Number       numbers[ITEMS];
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    if (first + i * THREADS < count)
    {
      numbers[i] = data[first + i * THREADS];
    }
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    if (first + i * THREADS < count)
    {
      const Number scaled = { numbers[i].re * factor, numbers[i].im * factor };
      data[first + i * THREADS] = scaled;
    }
  }
}
