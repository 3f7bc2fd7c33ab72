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
// Sums two numbers from each thread of a work-group, in a fixed order. THREADS is 1 or a multiple of 16.

#include "Complex.cl"

#define SUM_SLOTS (THREADS + 16)

// All threads must call it together, and all get the result.
ACCEL_FUNCTION Complex
SumOverGroup(Complex value, ACCEL_LOCAL Complex * slots)
{
#if THREADS > 1
  slots[ThreadIndex()] = value;
  Barrier();
  if (ThreadIndex() < 16)
  {
    Complex sum = ComplexZero();
    ACCEL_UNROLL
    for (Int32 i = 0; i < THREADS; i += 16)
    {
      sum = Add(sum, slots[i + ThreadIndex()]);
    }
    slots[THREADS + ThreadIndex()] = sum;
  }
  Barrier();
  value = ComplexZero();
  ACCEL_UNROLL
  for (Int32 i = 0; i < 16; ++i)
  {
    value = Add(value, slots[THREADS + i]);
  }
#endif
  return value;
}
