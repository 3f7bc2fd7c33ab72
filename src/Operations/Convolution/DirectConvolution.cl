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
// Convolution with any stencil. Each thread keeps a block of ITEMS_X x ITEMS_Y x ITEMS_Z sums in registers, reads each
// input row under that block once, and adds it to every sum that it touches. Neighbouring threads share rows through
// the cache, so there is no local memory to outgrow and no barrier. Every sum sees its taps in ITK's order, x fastest.
//
// Small stencils unroll the loops over rows and planes, which turns the tests on tap numbers into nothing. Rows of more
// than SEGMENT_TAPS taps go in segments. Axes past the third are one loop. The first window of a row starts PHASE
// scalars early, on a chunk.

#include "ConvolutionRows.cl"

#define ITEMS (ITEMS_X * ITEMS_Y * ITEMS_Z)
#define SEGMENTS ((TAPS_X + SEGMENT_TAPS - 1) / SEGMENT_TAPS)
#define WINDOW_CHUNKS ((PHASE + ITEMS_X + (SEGMENT_TAPS - 1) * CHANNELS + CHUNK - 1) / CHUNK)
#define CENTRE_CHUNK ((PHASE + TAPS_X / 2 * CHANNELS) / CHUNK)

#if UNROLLED_AXES >= 2
#  define LOOP_OVER_ROWS ACCEL_UNROLL
#else
#  define LOOP_OVER_ROWS ACCEL_ROLLED
#endif
#if UNROLLED_AXES >= 3
#  define LOOP_OVER_PLANES ACCEL_UNROLL
#else
#  define LOOP_OVER_PLANES ACCEL_ROLLED
#endif

// Rows of weights lie WEIGHT_PITCH apart. As an argument, they reach the arithmetic units without taking registers.
#if WEIGHTS_IN_ARGUMENT
typedef struct
{
  SUM values[WEIGHTS_IN_ARGUMENT];
} Weights;
#  define WEIGHT(row, tap) weights.values[(row) + (tap)]
#else
#  if WEIGHTS_IN_CONSTANT
typedef ACCEL_CONSTANT const SumFour * ACCEL_RESTRICT Weights;
#  else
typedef ACCEL_GLOBAL const SumFour * ACCEL_RESTRICT Weights;
#  endif
#  define WEIGHT(row, tap) Lane(weights[(UInt32)(row) / 4 + (tap) / 4], (tap) % 4)
ACCEL_FUNCTION SUM
Lane(SumFour four, Int32 lane)
{
  return lane == 0 ? four.x : (lane == 1 ? four.y : (lane == 2 ? four.z : four.w));
}
#endif

ACCEL_FUNCTION void
LoadWindow(SUM *                      window,
           ACCEL_GLOBAL const INPUT * row,
           bool                       rowIsOutside,
           Int32                      first,
           Int32                      width,
           ACCEL_GLOBAL const SUM *   constants)
{
  ACCEL_UNROLL
  for (Int32 chunk = 0; chunk < WINDOW_CHUNKS; ++chunk)
  {
    const Int32 x = first + chunk * CHUNK;
    const Int32 ends =
      (SEGMENTS > 1 || chunk < CENTRE_CHUNK ? END_LOW : 0) | (SEGMENTS > 1 || chunk > CENTRE_CHUNK ? END_HIGH : 0);
    SUM * const values = window + chunk * CHUNK;
    LoadChunk(values, row + (ends ? MapChunk(x, width, BOUNDARY) : x));
    ReplicateEnds(values, x, width, BOUNDARY == BOUNDARY_REPLICATE ? ends : 0);
    FillOutside(values, rowIsOutside || (ends && TakesConstant(x, width, BOUNDARY)), x, constants, BOUNDARY);
  }
}

// A long float sum would drift past the stated bound, so it moves into a total after every FLUSH_STEPS segments, planes
// or blocks, as FLUSH_AXES is 1, 2 or 3.
ACCEL_FUNCTION void
EndStep(Int32 axes, Int32 * steps, SUM * sums, TOTAL * totals)
{
  if (axes == FLUSH_AXES && (FLUSH_STEPS == 1 || ++*steps == FLUSH_STEPS))
  {
    *steps = 0;
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      totals[i] += sums[i];
      sums[i] = 0;
    }
  }
}

ACCEL_KERNEL
ConvolveDirect(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
               ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      output,
               ACCEL_GLOBAL const SUM * ACCEL_RESTRICT   constants,
               const ConvolutionGeometry                 geometry,
               const Weights                             weights)
{
  const Int32 items[3] = { ITEMS_X, ITEMS_Y, ITEMS_Z };
  Int32       place[AXES];
  Int32       thread = ThreadIndex();
  LocateGroup(place, &geometry);
  ACCEL_UNROLL
  for (Int32 a = 0; a < 3; ++a)
  {
    const Int32 shift = geometry.axis[a].threadShift;
    place[a] = ((place[a] << shift) + (thread & ((1 << shift) - 1))) * items[a];
    thread >>= shift;
  }
  const ConvolutionAxis x = geometry.axis[0];
  const ConvolutionAxis y = geometry.axis[1];
  const ConvolutionAxis z = geometry.axis[2];
  if (place[0] >= x.outputSize || place[1] >= y.outputSize || place[2] >= z.outputSize)
  {
    return;
  }

  SUM   sums[ITEMS];
  TOTAL totals[ITEMS];
  Int32 steps = 0;
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    sums[i] = 0;
    totals[i] = 0;
  }

  ACCEL_ROLLED
  for (Int32 outer = 0; outer < (HAS_OUTER_TAPS ? geometry.outerTaps : 1); ++outer)
  {
    ACCEL_GLOBAL const INPUT * block = input + geometry.inputOffset;
    bool                       blockIsOutside = false;
    Int32                      rest = outer;
    ACCEL_UNROLL
    for (Int32 a = 3; a < AXES; ++a)
    {
      const ConvolutionAxis axis = geometry.axis[a];
      const Int32           coordinate = axis.start + place[a] + (a + 1 < AXES ? rest % axis.taps : rest);
      rest /= axis.taps;
      block += MapCoordinate(coordinate, axis.inputSize, BOUNDARY) * axis.inputStride;
      blockIsOutside |= TakesConstant(coordinate, axis.inputSize, BOUNDARY);
    }

#if PREFETCH
    ACCEL_UNROLL
    for (Int32 plane = 0; plane < ITEMS_Z + TAPS_Z - 1; ++plane)
    {
      ACCEL_UNROLL
      for (Int32 line = 0; line < ITEMS_Y + TAPS_Y - 1; ++line)
      {
        if (plane >= TAPS_Z - 1 && line >= TAPS_Y - 1)
          Prefetch(block + MapCoordinate(z.start + place[2] + plane, z.inputSize, BOUNDARY) * z.inputStride +
                   MapCoordinate(y.start + place[1] + line, y.inputSize, BOUNDARY) * y.inputStride + x.start +
                   place[0] - PHASE + CENTRE_CHUNK * CHUNK);
      }
    }
#endif
    LOOP_OVER_PLANES
    for (Int32 plane = 0; plane < ITEMS_Z + TAPS_Z - 1; ++plane)
    {
      const Int32                      inputZ = z.start + place[2] + plane;
      ACCEL_GLOBAL const INPUT * const slice = block + MapCoordinate(inputZ, z.inputSize, BOUNDARY) * z.inputStride;
      const bool                       sliceIsOutside = blockIsOutside || TakesConstant(inputZ, z.inputSize, BOUNDARY);

      LOOP_OVER_ROWS
      for (Int32 line = 0; line < ITEMS_Y + TAPS_Y - 1; ++line)
      {
        const Int32                      inputY = y.start + place[1] + line;
        ACCEL_GLOBAL const INPUT * const row = slice + MapCoordinate(inputY, y.inputSize, BOUNDARY) * y.inputStride;
        const bool                       rowIsOutside = sliceIsOutside || TakesConstant(inputY, y.inputSize, BOUNDARY);

        ACCEL_ROLLED
        for (Int32 segment = 0; segment < SEGMENTS; ++segment)
        {
          SUM         window[WINDOW_CHUNKS * CHUNK];
          const Int32 firstTap = segment * SEGMENT_TAPS;
          LoadWindow(
            window, row, rowIsOutside, x.start + place[0] + firstTap * CHANNELS - PHASE, x.inputSize, constants);

          ACCEL_UNROLL
          for (Int32 item = 0; item < ITEMS_Y * ITEMS_Z; ++item)
          {
            const Int32 tapY = line - item % ITEMS_Y;
            const Int32 tapZ = plane - item / ITEMS_Y;
            if ((ITEMS_Y > 1 && (UInt32)tapY >= TAPS_Y) || (ITEMS_Z > 1 && (UInt32)tapZ >= TAPS_Z))
            {
              continue;
            }
            const Int32 weightRow = ((outer * TAPS_Z + tapZ) * TAPS_Y + tapY) * WEIGHT_PITCH + firstTap;
            ACCEL_UNROLL
            for (Int32 tap = 0; tap < SEGMENT_TAPS; ++tap)
            {
              if (tap < TAPS_X - (SEGMENTS - 1) * SEGMENT_TAPS || segment + 1 < SEGMENTS)
              {
                const SUM weight = WEIGHT(weightRow, tap);
                ACCEL_UNROLL
                for (Int32 i = 0; i < ITEMS_X; ++i)
                {
                  sums[item * ITEMS_X + i] =
                    MultiplyAdd(weight, window[PHASE + tap * CHANNELS + i], sums[item * ITEMS_X + i]);
                }
              }
            }
          }
          EndStep(1, &steps, sums, totals);
        }
      }
      EndStep(2, &steps, sums, totals);
    }
    EndStep(3, &steps, sums, totals);
  }

  output += geometry.outputOffset;
  ACCEL_UNROLL
  for (Int32 a = 0; a < AXES; ++a)
  {
    output += place[a] * geometry.axis[a].outputStride;
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    totals[i] = FLUSH_AXES == 0 ? sums[i] : (FLUSH_STEPS == 1 ? totals[i] : totals[i] + sums[i]);
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; i += 4)
  {
    const Int32 itemX = i % ITEMS_X;
    const Int32 itemY = i / ITEMS_X % ITEMS_Y;
    const Int32 itemZ = i / ITEMS_X / ITEMS_Y;
    if (place[1] + itemY < y.outputSize && place[2] + itemZ < z.outputSize)
    {
      StoreFour(output + itemZ * z.outputStride + itemY * y.outputStride + itemX,
                totals + i,
                x.outputSize - place[0] - itemX,
                geometry.outputIsAligned);
    }
  }
}
