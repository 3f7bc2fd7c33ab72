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
#  define AtomicOr(address, value) atomicOr(address, value)
#  define AtomicMin(address, value) atomicMin(address, value)
#  define AtomicCompareExchange(address, expected, value) atomicCAS(address, expected, value)
#else
#  define AtomicAdd(address, value) atomic_add(address, value)
#  define AtomicOr(address, value) atomic_or(address, value)
#  define AtomicMin(address, value) atomic_min(address, value)
#  define AtomicCompareExchange(address, expected, value) atomic_cmpxchg(address, expected, value)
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

// Sets a bit of a word in global memory if `isSet`. With more than one thread in the group, all 32 threads of a warp
// must call it together, with the same word, and each with its own place in the warp as the bit.
ACCEL_FUNCTION void
SetBitOfWarp(ACCEL_GLOBAL UInt32 * word, Int32 bit, bool isSet)
{
#if defined(ACCEL_PTX) && THREADS % 32 == 0
  UInt32 bits;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
               : "=r"(bits)
               : "r"((UInt32)isSet));
  if (bit == 0 && bits != 0)
  {
    AtomicOr(word, bits);
  }
#else
  if (isSet)
  {
    AtomicOr(word, 1U << bit);
  }
#endif
}

// Lowers a word in global memory to `value` if that is less. With more than one thread in the group, all 32 threads of
// a warp must call it together, with the same word.
ACCEL_FUNCTION void
LowerToLeastOfWarp(ACCEL_GLOBAL UInt32 * word, UInt32 value)
{
#if defined(ACCEL_PTX) && THREADS % 32 == 0
#  if __CUDA_ARCH__ >= 800
  asm volatile("redux.sync.min.u32 %0, %0, 0xffffffff;" : "+r"(value));
#  else
  for (Int32 distance = 16; distance > 0; distance /= 2)
  {
    UInt32 other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(other) : "r"(value), "r"(distance));
    value = min(value, other);
  }
#  endif
  if (ThreadIndex() % 32 != 0)
  {
    return;
  }
#endif
  AtomicMin(word, value);
}
