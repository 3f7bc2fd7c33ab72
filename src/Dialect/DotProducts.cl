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
// Dot products of small integers that are packed in words, lowest first. Each adds to a sum.

#if defined(ACCEL_PTX) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610)
#  define ACCEL_DOT(instruction, portable)                                                 \
    asm(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(values), "r"(weights), "r"(sum)); \
    return sum
#else
#  define ACCEL_DOT(instruction, portable) return sum + (portable)
#endif
#define ACCEL_BYTE_PRODUCT(Weight, i) ((UInt8)(values >> 8 * (i)) * (Weight)(weights >> 8 * (i)))
#define ACCEL_BYTE_PRODUCTS(Weight)                                                                \
  (ACCEL_BYTE_PRODUCT(Weight, 0) + ACCEL_BYTE_PRODUCT(Weight, 1) + ACCEL_BYTE_PRODUCT(Weight, 2) + \
   ACCEL_BYTE_PRODUCT(Weight, 3))

// Four unsigned bytes by four unsigned bytes.
ACCEL_FUNCTION UInt32
DotBytes(UInt32 values, UInt32 weights, UInt32 sum)
{
  ACCEL_DOT("dp4a.u32.u32", ACCEL_BYTE_PRODUCTS(UInt8));
}

// Four unsigned bytes by four signed bytes.
ACCEL_FUNCTION Int32
DotSignedBytes(UInt32 values, UInt32 weights, Int32 sum)
{
  ACCEL_DOT("dp4a.u32.s32", ACCEL_BYTE_PRODUCTS(Int8));
}

// Two unsigned 16-bit values by the two low bytes of the weights.
ACCEL_FUNCTION UInt32
DotHalvesLow(UInt32 values, UInt32 weights, UInt32 sum)
{
  ACCEL_DOT("dp2a.lo.u32.u32", (values & 0xFFFF) * (weights & 0xFF) + (values >> 16) * (weights >> 8 & 0xFF));
}

// The same by the two high bytes.
ACCEL_FUNCTION UInt32
DotHalvesHigh(UInt32 values, UInt32 weights, UInt32 sum)
{
  ACCEL_DOT("dp2a.hi.u32.u32", (values & 0xFFFF) * (weights >> 16 & 0xFF) + (values >> 16) * (weights >> 24));
}

// Four signed bytes by four signed bytes.
ACCEL_FUNCTION Int32
DotBothSignedBytes(UInt32 values, UInt32 weights, Int32 sum)
{
#define ACCEL_SIGNED_PRODUCT(i) (((Int32)(values << 8 * (i)) >> 24) * ((Int32)(weights << 8 * (i)) >> 24))
  ACCEL_DOT("dp4a.s32.s32",
            ACCEL_SIGNED_PRODUCT(0) + ACCEL_SIGNED_PRODUCT(1) + ACCEL_SIGNED_PRODUCT(2) + ACCEL_SIGNED_PRODUCT(3));
}
