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
// Turns a bit plane into pixels of 0 and `value`, for a region that is contiguous in the output.
//
// A thread writes chunks that are aligned in memory, whatever the rows' length. `lead` pixels of the first chunk lie
// before the region. OUTPUT is an unsigned integer of the pixel's size.

#include "Bits.cl"
#include "CannyGeometry.cl"

#if CHUNK == 16
typedef UInt32x4 Chunk;

// The product copies bit i to the start of byte i.
#  define EXPAND(bits, quarter) (((bits) >> 4 * (quarter) & 15) * 0x204081U & 0x1010101U) * value
#else
typedef ACCEL_X4(OUTPUT) Chunk;
#  define EXPAND(bits, quarter) ((bits) >> (quarter) & 1) * value
#endif

// The bits from the region's pixel of that number on, of which `left` are in its row. A plane has a word to spare.
ACCEL_FUNCTION UInt32
ReadBits(ACCEL_GLOBAL const UInt32 * edges, UInt32 number, const CannyGeometry * geometry, Int32 * left)
{
  Int32 x = 0;
  ACCEL_UNROLL
  for (Int32 a = 0; a < DIMENSION; ++a)
  {
    const CannyAxis axis = geometry->axis[a];
    const UInt32    length = axis.regionEnd - axis.regionBegin;
    const Int32     place = axis.regionBegin + (a + 1 < DIMENSION ? number % length : number);
    x = a == 0 ? place : x;
    edges += a == 0 ? place >> 5 : place * axis.wordStride;
    number /= length;
  }
  *left = geometry->axis[0].regionEnd - x;
  return FunnelShift(edges[0], edges[1], x & 31);
}

ACCEL_KERNEL
WriteEdges(ACCEL_GLOBAL const UInt32 * ACCEL_RESTRICT edges,
           ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT       output,
           const CannyGeometry                        geometry,
           const Int64                                offset,
           const Int32                                pixels,
           const Int32                                lead,
           const OUTPUT                               value)
{
  output += offset;
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    const Int32 first = (Int32)((GroupIndex() * ITEMS + item) * THREADS + ThreadIndex()) * CHUNK - lead;
    const Int32 end = min(first + CHUNK, pixels);
    for (Int32 number = max(first, 0), left; number < end;)
    {
      UInt32 bits = ReadBits(edges, number, &geometry, &left);
      left = min(left, end - number);
      if (left == CHUNK)
      {
        Chunk chunk;
        chunk.x = EXPAND(bits, 0);
        chunk.y = EXPAND(bits, 1);
        chunk.z = EXPAND(bits, 2);
        chunk.w = EXPAND(bits, 3);
        *(ACCEL_GLOBAL Chunk *)(output + number) = chunk;
        break;
      }
      ACCEL_ROLLED
      for (; left > 0; --left, bits >>= 1)
      {
        output[number++] = (bits & 1) * value;
      }
    }
  }
}
