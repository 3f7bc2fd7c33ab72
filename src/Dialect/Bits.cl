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
// Bits of a 32-bit word, which may hold four pixels of a byte each.

#ifdef __CUDACC_RTC__
#  define CountOnes(word) ((Int32)__popc(word))
#  define CountLeadingZeros(word) ((Int32)__clz(word))
#  define BitsOfFloat(real) __float_as_uint(real)
#else
#  define CountOnes(word) ((Int32)popcount((UInt32)(word)))
#  define CountLeadingZeros(word) ((Int32)clz((UInt32)(word)))
#  define BitsOfFloat(real) as_uint(real)
#endif

// The word that starts `bits` bits, from 0 to 31, into the pair.
ACCEL_FUNCTION UInt32
FunnelShift(UInt32 low, UInt32 high, UInt32 bits)
{
#ifdef ACCEL_PTX
  UInt32 word;
  asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(bits));
  return word;
#else
  return (UInt32)(((UInt64)high << 32 | low) >> bits);
#endif
}

// Each bit comes from `set` where the mask has a one, and otherwise from `clear`.
ACCEL_FUNCTION UInt32
SelectBits(UInt32 mask, UInt32 set, UInt32 clear)
{
#ifdef ACCEL_PTX
  UInt32 word;
  asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(word) : "r"(mask), "r"(set), "r"(clear));
  return word;
#else
  return (mask & set) | (~mask & clear);
#endif
}

// Four of the eight bytes of two words. The selector's hexadecimal digits, lowest first, number them from 0 to 7.
ACCEL_FUNCTION UInt32
PickBytes(UInt32 low, UInt32 high, UInt32 selector)
{
  UInt32 picked = 0;
#ifdef ACCEL_PTX
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
#else
  const UInt64 both = (UInt64)high << 32 | low;
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    picked |= ((UInt32)(both >> 8 * (selector >> 4 * i & 7)) & 0xFF) << 8 * i;
  }
#endif
  return picked;
}

ACCEL_FUNCTION UInt32
ReverseBits(UInt32 word)
{
#ifdef ACCEL_PTX
  asm("brev.b32 %0, %0;" : "+r"(word));
  return word;
#else
  word = SelectBits(0x55555555U, word >> 1, word << 1);
  word = SelectBits(0x33333333U, word >> 2, word << 2);
  word = SelectBits(0x0F0F0F0FU, word >> 4, word << 4);
  return PickBytes(word, 0, 0x0123);
#endif
}
