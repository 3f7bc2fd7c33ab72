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
// A work-group converts a run of THREADS * ITEMS pixels. Neighbouring threads take neighbouring pixels, and the results
// pass through local memory so that they leave in whole aligned vectors, whatever the channels and the address.
//
// The first INPUT_COLORS of a pixel's INPUT_CHANNELS hold its colour, and one more is alpha. INPUT_MAXIMUM is the
// largest value of an integer type, and 0 for a real one. The same goes for the output.

#include "ColorSpaces.cl"
#include "Grid.cl"

#define RUN_PIXELS (THREADS * ITEMS)
#define RUN_FOURS (RUN_PIXELS * OUTPUT_CHANNELS / 4)
#define KEEPS_ALPHA (OUTPUT_CHANNELS > OUTPUT_COLORS)

// Integers have exact differences, which the hue of a pale colour needs.
#define CONVERTS_UNSCALED (INPUT_MAXIMUM && INPUT_SPACE == SPACE_SRGB && OUTPUT_SPACE == SPACE_HSV)

typedef ACCEL_X4(OUTPUT) OutputFour;

// An integer type's range from 0 up stands for this interval of a channel's values.
ACCEL_FUNCTION Real
LowestOf(Int32 space, Int32 channel)
{
  const Real lab[3] = { 0, -128, -128 };
  const Real luv[3] = { 0, -134, -140 };
  return channel > 2 ? 0 : (space == SPACE_LAB ? lab[channel] : (space == SPACE_LUV ? luv[channel] : 0));
}

ACCEL_FUNCTION Real
SpanOf(Int32 space, Int32 channel)
{
  const Real lab[3] = { 100, 255, 255 };
  const Real luv[3] = { 100, 354, 262 };
  return channel > 2 ? 1 : (space == SPACE_LAB ? lab[channel] : (space == SPACE_LUV ? luv[channel] : 1));
}

ACCEL_FUNCTION Real
Decode(Real stored, Int32 channel)
{
#if INPUT_MAXIMUM
  return fma(stored, SpanOf(INPUT_SPACE, channel) / (Real)INPUT_MAXIMUM, LowestOf(INPUT_SPACE, channel));
#else
  return stored;
#endif
}

ACCEL_FUNCTION OUTPUT
Encode(Real value, Int32 channel)
{
#if OUTPUT_MAXIMUM
  const Real scale = (Real)OUTPUT_MAXIMUM / SpanOf(OUTPUT_SPACE, channel);
  const Real stored = fma(value, scale, -LowestOf(OUTPUT_SPACE, channel) * scale);
  return ACCEL_TO(OUTPUT)(stored + ((OUTPUT)-1 < 0 && stored < 0 ? (Real)-0.5 : (Real)0.5));
#else
  return (OUTPUT)value;
#endif
}

ACCEL_FUNCTION void
ConvertPixel(const INPUT * pixel, ACCEL_LOCAL const Real * linear, ACCEL_LOCAL OUTPUT * result)
{
  Real c[4] = { 0, 0, 0, 0 };
  Real nanUnlessFinite = 0;
  ACCEL_UNROLL
  for (Int32 i = 0; i < INPUT_COLORS; ++i)
  {
#if GAMMA_TABLE
    c[i] = linear[pixel[i]];
#else
    c[i] = CONVERTS_UNSCALED ? (Real)pixel[i] : Decode(pixel[i], i);
#endif
    nanUnlessFinite = fma(c[i], (Real)0, nanUnlessFinite);
  }
  ConvertColor(c, GAMMA_TABLE ? SPACE_LINEAR_RGB : INPUT_SPACE, OUTPUT_SPACE);
  if (CONVERTS_UNSCALED)
  {
    c[2] = Decode(c[2], 2);
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < OUTPUT_COLORS; ++i)
  {
    result[i] = Encode(INPUT_MAXIMUM ? c[i] : c[i] + nanUnlessFinite, i);
  }
#if KEEPS_ALPHA
  result[OUTPUT_COLORS] = Encode(Decode(pixel[INPUT_COLORS], INPUT_COLORS), OUTPUT_COLORS);
#endif
}

// Copies the scalars from `begin`, which is less than 4, to `end` between two aligned arrays.
ACCEL_FUNCTION void
StoreRun(ACCEL_GLOBAL OUTPUT * to, ACCEL_LOCAL const OUTPUT * from, Int32 begin, Int32 end)
{
  const Int32                    first = (begin > 0 ? 1 : 0) + ThreadIndex();
  ACCEL_GLOBAL OutputFour *      toFours = (ACCEL_GLOBAL OutputFour *)to + first;
  ACCEL_LOCAL const OutputFour * fromFours = (ACCEL_LOCAL const OutputFour *)from + first;
  ACCEL_UNROLL
  for (Int32 four = 0; four < RUN_FOURS; four += THREADS)
  {
    if (four < (end >> 2) - first)
    {
      toFours[four] = fromFours[four];
    }
  }
  const Int32 loose = ThreadIndex() < 4 ? ThreadIndex() : (end & ~3) + ThreadIndex() - 4;
  if (loose >= begin && loose < end && (begin > 0 || ThreadIndex() >= 4))
  {
    to[loose] = from[loose];
  }
}

ACCEL_KERNEL
ConvertColors(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
              ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      output,
              const Window                              source,
              const Window                              target,
              const UInt32                              runs)
{
  ACCEL_SHARED OUTPUT results[4 * RUN_FOURS + 4];
  ACCEL_SHARED Real   linear[GAMMA_TABLE ? 256 : 1];

  const GroupPlace place = LocateGroup(runs, target.size[1], &target);
  const Int32      first = place.column * RUN_PIXELS;
  const Int32      count = min(target.size[0] - first, RUN_PIXELS);
  input += RowOffset(&source, place, place.row) + (Int64)first * INPUT_CHANNELS;
  output += RowOffset(&target, place, place.row) + (Int64)first * OUTPUT_CHANNELS;

  INPUT pixels[ITEMS][INPUT_CHANNELS];
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    ACCEL_GLOBAL const INPUT * pixel = input + (Int64)min(item * THREADS + ThreadIndex(), count - 1) * INPUT_CHANNELS;
    ACCEL_UNROLL
    for (Int32 i = 0; i < INPUT_CHANNELS; ++i)
    {
      pixels[item][i] = pixel[i];
    }
  }

#if GAMMA_TABLE
  ACCEL_UNROLL
  for (Int32 level = 0; level < 256; level += THREADS)
  {
    linear[level + ThreadIndex()] = RemoveGamma(Decode(level + ThreadIndex(), 0));
  }
  Barrier();
#endif

  const Int32 skew = (Int32)((UInt64)output / sizeof(OUTPUT) % 4);
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    ConvertPixel(pixels[item], linear, results + skew + (item * THREADS + ThreadIndex()) * OUTPUT_CHANNELS);
  }
  Barrier();
  StoreRun(output - skew, results, skew, skew + count * OUTPUT_CHANNELS);
}
