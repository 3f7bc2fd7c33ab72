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
// Atomic operations on 32-bit integers in global or local memory. Each returns the value from before.

#ifdef __CUDACC_RTC__
#  define AtomicAdd(address, value) atomicAdd(address, value)
#else
#  define AtomicAdd(address, value) atomic_add(address, value)
#endif

// Adds to a 64-bit count, low word first. Not every OpenCL device has 64-bit atomics.
ACCEL_FUNCTION void
AddToWideCount(ACCEL_GLOBAL UInt32 * words, UInt32 value)
{
  if (AtomicAdd(words, value) > ~value)
  {
    AtomicAdd(words + 1, 1U);
  }
}
