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
// Finds the range of an image's values, and turns them into bins. Values are only compared with edges that the host
// has worked out, so a pixel gets the same bin on every device.

#include "Gray.cl"
#include "PairPlaces.cl"
#include "Window.cl"

ACCEL_FUNCTION VALUE
ValueAt(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT scalar)
{
#if GRAY
  return GRAY_OF(VALUE, scalar[0], scalar[1], scalar[2]);
#else
  return (VALUE)scalar[0];
#endif
}

// Each work-group widens a range of its own, for one channel, to the finite values in its share of a row of pixels.
ACCEL_KERNEL
WidenRanges(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
            ACCEL_GLOBAL VALUE *                      ranges,
            const Window                              source,
            const UInt32                              groupsPerChannel)
{
  ACCEL_SHARED VALUE lows[THREADS];
  ACCEL_SHARED VALUE highs[THREADS];
  const Int32        thread = ThreadIndex();
  input += source.offset + GroupIndex() / groupsPerChannel;
  ranges += 2 * GroupIndex();

  // A barrier does not order global memory, so only the thread that writes the range reads it.
  const VALUE infinity = (VALUE)1 / (VALUE)0;
  VALUE       low = thread == 0 ? ranges[0] : infinity;
  VALUE       high = thread == 0 ? ranges[1] : -infinity;
  for (Int32 start = GroupIndex() % groupsPerChannel * QUANTIZER_PIXELS; start < source.size[0];
       start += groupsPerChannel * QUANTIZER_PIXELS)
  {
    _Pragma("unroll 16") for (Int32 i = 0; i < QUANTIZER_PIXELS; i += THREADS)
    {
      const VALUE value = ValueAt(input + min(start + i + thread, source.size[0] - 1) * source.stride[0]);
      low = isfinite(value) && value < low ? value : low;
      high = isfinite(value) && value > high ? value : high;
    }
  }

  for (Int32 width = THREADS / 2; width > 0; width /= 2)
  {
    lows[thread] = low;
    highs[thread] = high;
    Barrier();
    low = fmin(low, lows[thread ^ width]);
    high = fmax(high, highs[thread ^ width]);
    Barrier();
  }
  if (thread == 0)
  {
    ranges[0] = low;
    ranges[1] = high;
  }
}

// Bin k starts at edges[k], and the last ends with edges[bins]. The scale only gives a first guess.
ACCEL_FUNCTION UInt16
BinOf(VALUE value, ACCEL_GLOBAL const VALUE * ACCEL_RESTRICT edges, Int32 bins, VALUE scale)
{
  if (!(value >= edges[0] && value <= edges[bins]))
  {
    return OUT_OF_RANGE;
  }
  Int32 bin = (Int32)fmin(fmax((value - edges[0]) * scale, (VALUE)0), (VALUE)(bins - 1));
  while (value < edges[bin])
  {
    --bin;
  }
  while (bin + 1 < bins && value >= edges[bin + 1])
  {
    ++bin;
  }
  return bin;
}

// Fills a plan's buffer, four bins a thread at a time. The source is the part of it that the image has, from `shift`
// on.
ACCEL_KERNEL
Quantize(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
         ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT mask,
         ACCEL_GLOBAL const VALUE * ACCEL_RESTRICT edges,
         ACCEL_GLOBAL UInt16x4 * ACCEL_RESTRICT    quads,
         const Window                              source,
         const Window                              masked,
         const Int32                               hasMask,
         const PairPlan                            plan,
         const PairOffset                          shift,
         const Int32                               channel,
         const Int32                               bins)
{
  input += source.offset + channel;
  mask += masked.offset;
  edges += channel * (bins + 1);
  const VALUE  scale = bins / (edges[bins] - edges[0]);
  const UInt32 start = GroupIndex() * QUANTIZER_PIXELS;
  const UInt32 end = min(start + QUANTIZER_PIXELS, CountPlaces(&plan));
  for (UInt32 place = start + 4 * ThreadIndex(); place < end; place += 4 * THREADS)
  {
    const UInt32 inSlice = place % plan.stride[2];
    const UInt32 x = inSlice % plan.stride[1] - shift.along[0];
    const UInt32 y = inSlice / plan.stride[1] - shift.along[1];
    const UInt32 z = place / plan.stride[2] - shift.along[2];
    const bool   hasRow = y < source.size[1] && z < source.size[2];
    const Int64  row = y * source.stride[1] + z * source.stride[2];
    const Int64  maskRow = y * masked.stride[1] + z * masked.stride[2];

    VALUE values[4];
    bool  isInside[4];
    ACCEL_UNROLL
    for (UInt32 i = 0; i < 4; ++i)
    {
      const bool isInImage = hasRow && x + i < source.size[0];
      values[i] = isInImage ? ValueAt(input + row + (x + i) * source.stride[0]) : 0;
      isInside[i] = isInImage && (!hasMask || mask[maskRow + (x + i)] != 0);
    }
    UInt16x4 quad;
    quad.x = isInside[0] ? BinOf(values[0], edges, bins, scale) : OUT_OF_MASK;
    quad.y = isInside[1] ? BinOf(values[1], edges, bins, scale) : OUT_OF_MASK;
    quad.z = isInside[2] ? BinOf(values[2], edges, bins, scale) : OUT_OF_MASK;
    quad.w = isInside[3] ? BinOf(values[3], edges, bins, scale) : OUT_OF_MASK;
    quads[place / 4] = quad;
  }
}
