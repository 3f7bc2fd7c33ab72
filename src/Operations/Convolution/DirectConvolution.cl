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
// than SEGMENT_TAPS taps go in segments. Axes past the third are one loop.
//
// A row is read in chunks of CHUNK scalars: 4 if every row starts and ends on a multiple of four, so that a chunk lies
// wholly inside or outside the image, and otherwise 1. A thread's window starts PHASE scalars early, on a chunk.

#include "ConvolutionRows.cl"

#define ITEMS (ITEMS_X * ITEMS_Y * ITEMS_Z)
#define SEGMENTS ((TAPS_X + SEGMENT_TAPS - 1) / SEGMENT_TAPS)
#define WINDOW (PHASE + ITEMS_X + (SEGMENT_TAPS - 1) * CHANNELS)
#define WINDOW_CHUNKS ((WINDOW + CHUNK - 1) / CHUNK)
#define CENTRE (PHASE + TAPS_X / 2 * CHANNELS)

#define STEP_ALONG(pointer, axis, coordinate) \
  ACCEL_STEP(                                 \
    const INPUT, pointer, MapCoordinate(coordinate, axis.inputSize, BOUNDARY), axis.inputStride * sizeof(INPUT))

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
typedef ACCEL_GLOBAL const SumFour * ACCEL_RESTRICT Weights;
#  define WEIGHT(row, tap) Lane(weights[(UInt32)(row) / 4 + (tap) / 4], (tap) % 4)
ACCEL_FUNCTION SUM
Lane(SumFour four, Int32 lane)
{
  return lane == 0 ? four.x : (lane == 1 ? four.y : (lane == 2 ? four.z : four.w));
}
#endif

// Reads the chunk at index i of the window at x, or the one scalar of it that the window uses.
ACCEL_FUNCTION void
LoadChunk(SUM * window, ACCEL_GLOBAL const INPUT * row, Int32 x, Int32 i, Int32 width, bool mayBeOutside)
{
  const Int32 first = max(i, PHASE);
  const bool  isScalar = min(i + CHUNK, WINDOW) - first == 1;
  const Int32 mappedFour = BOUNDARY == BOUNDARY_PERIODIC ? Modulo(x + i, width) : min(max(x + i, 0), width - 4);
  const Int32 mapped = isScalar ? MapScalar(x + first, width, BOUNDARY) : mappedFour;

  ACCEL_GLOBAL const INPUT * const address = ACCEL_STEP(const INPUT, row, mayBeOutside ? mapped : x, sizeof(INPUT)) +
                                             (mayBeOutside ? 0 : (isScalar ? first : i));
  if (isScalar)
  {
    window[first] = (SUM)*address;
  }
  else
  {
    const InputFour four = *(ACCEL_GLOBAL const InputFour *)address;
    SPREAD_FOUR(window + i, four);
  }
}

// Fills the window's chunks that lie past an end of the row with copies of the end pixel, from the centre outwards.
ACCEL_FUNCTION void
ReplicateEnds(SUM * window, Int32 x, Int32 width)
{
  ACCEL_UNROLL
  for (Int32 i = CENTRE / 4 * 4 - 1; i >= PHASE && PHASE + 1 < CENTRE / 4 * 4; --i)
  {
    window[i] = x + i / 4 * 4 < 0 ? window[i + CHANNELS] : window[i];
  }
  ACCEL_UNROLL
  for (Int32 i = CENTRE / 4 * 4 + 4; i < WINDOW; ++i)
  {
    const bool isMappedScalar = i % 4 == 0 && i + 1 == WINDOW;
    window[i] = !isMappedScalar && x + i / 4 * 4 >= width ? window[i - CHANNELS] : window[i];
  }
}

// Reads the scalars from x on that a thread's sums need of one row.
ACCEL_FUNCTION void
LoadWindow(SUM *                      window,
           ACCEL_GLOBAL const INPUT * row,
           bool                       rowIsOutside,
           bool                       isInterior,
           Int32                      x,
           Int32                      width,
           ACCEL_GLOBAL const SUM *   constants)
{
  if (isInterior)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < WINDOW; i += CHUNK)
    {
      LoadChunk(window, row, x, i, width, false);
    }
  }
  else if (SEGMENTS > 1)
  {
    ACCEL_UNROLL
    for (Int32 i = PHASE; i < WINDOW; ++i)
    {
      window[i] = (SUM)row[MapScalar(x + i, width, BOUNDARY)];
    }
  }
  else
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < WINDOW; i += CHUNK)
    {
      LoadChunk(window, row, x, i, width, true);
    }
    if (CHUNK == 4 && BOUNDARY == BOUNDARY_REPLICATE)
    {
      ReplicateEnds(window, x, width);
    }
  }
  ACCEL_UNROLL
  for (Int32 i = PHASE; i < WINDOW; ++i)
  {
    const bool isOutside = rowIsOutside || (!isInterior && TakesConstant(x + i / CHUNK * CHUNK, width, BOUNDARY));
    window[i] = OrConstant(window[i], isOutside, x + i, constants, BOUNDARY);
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

// Writes a thread's results. A block that is aligned and wholly inside the region needs no tests.
ACCEL_FUNCTION void
StoreBlock(ACCEL_GLOBAL OUTPUT *       output,
           const TOTAL *               totals,
           const ConvolutionGeometry * geometry,
           const Int32 *               place,
           bool                        isWhole)
{
  const ConvolutionAxis y = geometry->axis[1];
  const ConvolutionAxis z = geometry->axis[2];
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; i += 4)
  {
    const Int32 itemX = i % ITEMS_X;
    const Int32 itemY = i / ITEMS_X % ITEMS_Y;
    const Int32 itemZ = i / ITEMS_X / ITEMS_Y;
    const Int32 left = isWhole ? 4 : geometry->axis[0].outputSize - place[0] - itemX;
    if (isWhole || (place[1] + itemY < y.outputSize && place[2] + itemZ < z.outputSize))
    {
      StoreFour(output + itemZ * z.outputStride + itemY * y.outputStride + itemX,
                totals + i,
                left,
                isWhole || geometry->outputIsAligned);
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

  // Unrolled rows take no branch, which would keep the loads of later rows from starting early. A test that all threads
  // answer alike leaves the weights in uniform registers.
  const Int32 groupWidth = ITEMS_X << geometry.axis[0].threadShift;
  const Int32 groupStart = geometry.axis[0].start + place[0] * groupWidth;
  const Int32 groupEnd = groupStart + groupWidth + (SEGMENTS * SEGMENT_TAPS - 1) * CHANNELS;
  const bool  isInterior = UNROLLED_AXES == 1 && groupStart >= PHASE && groupEnd <= geometry.axis[0].inputSize;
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
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    sums[i] = 0;
    totals[i] = 0;
  }

  const Int32 firstX = x.start + place[0] - PHASE;
  Int32       steps = 0;
  ACCEL_ROLLED
  for (Int32 outer = 0; outer < (HAS_OUTER_TAPS ? geometry.outerTaps : 1); ++outer)
  {
    ACCEL_GLOBAL const INPUT * block = input;
    bool                       blockIsOutside = false;
    Int32                      rest = outer;
    ACCEL_UNROLL
    for (Int32 a = 3; a < AXES; ++a)
    {
      const ConvolutionAxis axis = geometry.axis[a];
      const Int32           coordinate = axis.start + place[a] + (a + 1 < AXES ? rest % axis.taps : rest);
      rest /= axis.taps;
      block = STEP_ALONG(block, axis, coordinate);
      blockIsOutside |= TakesConstant(coordinate, axis.inputSize, BOUNDARY);
    }

    LOOP_OVER_PLANES
    for (Int32 plane = 0; plane < ITEMS_Z + TAPS_Z - 1; ++plane)
    {
      const Int32                      inputZ = z.start + place[2] + plane;
      ACCEL_GLOBAL const INPUT * const slice = STEP_ALONG(block, z, inputZ);
      const bool                       sliceIsOutside = blockIsOutside || TakesConstant(inputZ, z.inputSize, BOUNDARY);

      LOOP_OVER_ROWS
      for (Int32 line = 0; line < ITEMS_Y + TAPS_Y - 1; ++line)
      {
        const Int32                      inputY = y.start + place[1] + line;
        ACCEL_GLOBAL const INPUT * const row = STEP_ALONG(slice, y, inputY);
        const bool                       rowIsOutside = sliceIsOutside || TakesConstant(inputY, y.inputSize, BOUNDARY);

        ACCEL_ROLLED
        for (Int32 segment = 0; segment < SEGMENTS; ++segment)
        {
          SUM         window[WINDOW_CHUNKS * CHUNK];
          const Int32 firstTap = segment * SEGMENT_TAPS;
          LoadWindow(window, row, rowIsOutside, isInterior, firstX + firstTap * CHANNELS, x.inputSize, constants);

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
    output = ACCEL_STEP(OUTPUT, output, place[a], geometry.axis[a].outputStride * sizeof(OUTPUT));
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ITEMS; ++i)
  {
    totals[i] = FLUSH_AXES == 0 ? sums[i] : (FLUSH_STEPS == 1 ? totals[i] : totals[i] + sums[i]);
  }
  if (geometry.outputIsAligned && place[0] + ITEMS_X <= x.outputSize && place[1] + ITEMS_Y <= y.outputSize &&
      place[2] + ITEMS_Z <= z.outputSize)
  {
    StoreBlock(output, totals, &geometry, place, true);
  }
  else
  {
    StoreBlock(output, totals, &geometry, place, false);
  }
}
