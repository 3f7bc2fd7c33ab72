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
// The Zernike moments of many tiles or windows, as the product of their pixels with a basis.
//
// The real and imaginary parts of a polynomial are each even or odd in x and in y. A tap therefore stands for four
// mirrored pixels, whose four sums and differences meet a quarter of the basis. A work-group folds STEP taps of its
// patches into local memory, beside their weights, and fetches the next ones while it multiplies. A thread keeps PAIRS
// complex moments of ROWS patches in registers. The LANES threads of a column share those moments, whose m are all
// even or all odd.

#include "ProductGeometry.cl"
#include "ReadSample.cl"
#include "StoreMoment.cl"

#define COLUMNS (THREADS / LANES)
#define PATCHES (LANES * ROWS)
#define BLOCK_MOMENTS (COLUMNS * PAIRS)

// Weights come in fours. The padding of the other two strides keeps a warp's accesses in different banks.
#define COLUMN_QUADS ((PAIRS + 1) / 2)
#define STEP_QUADS (STEP * COLUMNS * COLUMN_QUADS)
#define TAP_STRIDE (4 * PATCHES + 4)
#define RESULT_STRIDE (2 * BLOCK_MOMENTS + 1)

#define STEP_REALS (4 * STEP_QUADS + STEP * TAP_STRIDE)
#define LOCAL_REALS (STEP_REALS > LANES * RESULT_STRIDE ? STEP_REALS : LANES * RESULT_STRIDE)

#define PIXEL_FETCHES ((STEP * PATCHES + THREADS - 1) / THREADS)
#define WEIGHT_FETCHES ((STEP_QUADS + THREADS - 1) / THREADS)

// Neighbouring threads read neighbouring pixels: those of the next window, or those of the same tile's next tap.
#if OVERLAPPING
#  define TapOf(fetch) ((Int32)((UInt32)(fetch) / PATCHES))
#  define PatchOf(fetch) ((Int32)((UInt32)(fetch) % PATCHES))
#else
#  define TapOf(fetch) ((Int32)((UInt32)(fetch) % STEP))
#  define PatchOf(fetch) ((Int32)((UInt32)(fetch) / STEP))
#endif

typedef ACCEL_X4(REAL) Quad;

// The upper left, upper right, lower left and lower right pixels of a tap. A corner has x, y and the channel.
ACCEL_FUNCTION Quad
FetchPixels(ACCEL_GLOBAL const INPUT * source, const ProductGeometry * geometry, Int32x4 corner, Int32x4 tap)
{
#if OVERLAPPING
  const Int32 left = max(corner.x + tap.x, 0);
  const Int32 upper = max(corner.y + tap.z, 0);
#else
  const Int32 left = min(corner.x + tap.x, geometry->last[0]);
  const Int32 upper = min(corner.y + tap.z, geometry->last[1]);
#endif
  const Int32  right = min(corner.x + tap.y, geometry->last[0]);
  const Int32  lower = min(corner.y + tap.w, geometry->last[1]);
  const OFFSET xStride = IS_SCALAR ? 1 : geometry->stride[0];
  const OFFSET upperRow = upper * (OFFSET)geometry->stride[1] + (IS_SCALAR ? 0 : corner.z);
  const OFFSET lowerRow = lower * (OFFSET)geometry->stride[1] + (IS_SCALAR ? 0 : corner.z);

  Quad pixels;
  pixels.x = ReadSample(source + (upperRow + left * xStride));
  pixels.y = ReadSample(source + (upperRow + right * xStride));
  pixels.z = ReadSample(source + (lowerRow + left * xStride));
  pixels.w = ReadSample(source + (lowerRow + right * xStride));
  return pixels;
}

// For the real and the imaginary parts of even m, and then of odd m.
ACCEL_FUNCTION void
Fold(Quad pixels, ACCEL_LOCAL REAL * folded)
{
  const REAL upperSum = pixels.y + pixels.x;
  const REAL upperRise = pixels.y - pixels.x;
  const REAL lowerSum = pixels.w + pixels.z;
  const REAL lowerRise = pixels.w - pixels.z;
  folded[0] = lowerSum + upperSum;
  folded[PATCHES] = lowerRise - upperRise;
  folded[2 * PATCHES] = lowerRise + upperRise;
  folded[3 * PATCHES] = lowerSum - upperSum;
}

ACCEL_FUNCTION void
MultiplyTap(ACCEL_LOCAL const REAL * folded, ACCEL_LOCAL const Quad * weights, REAL sums[ROWS][2 * PAIRS])
{
  REAL values[2][ROWS];
  ACCEL_UNROLL
  for (Int32 part = 0; part < 2; ++part)
  {
    ACCEL_UNROLL
    for (Int32 row = 0; row < ROWS; ++row)
    {
#if ROWS % 4 == 0
      const Quad quad = ((ACCEL_LOCAL const Quad *)(folded + part * PATCHES))[row / 4];
      values[part][row] = row % 4 < 2 ? (row % 4 == 0 ? quad.x : quad.y) : (row % 4 == 2 ? quad.z : quad.w);
#else
      values[part][row] = folded[part * PATCHES + row];
#endif
    }
  }
  ACCEL_UNROLL
  for (Int32 pair = 0; pair < PAIRS; ++pair)
  {
    const Quad quad = weights[pair / 2];
    ACCEL_UNROLL
    for (Int32 row = 0; row < ROWS; ++row)
    {
      sums[row][2 * pair] = fma(values[0][row], pair % 2 == 0 ? quad.x : quad.z, sums[row][2 * pair]);
      sums[row][2 * pair + 1] = fma(values[1][row], pair % 2 == 0 ? quad.y : quad.w, sums[row][2 * pair + 1]);
    }
  }
}

ACCEL_KERNEL
MultiplyByBasis(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT source,
                ACCEL_GLOBAL REAL * ACCEL_RESTRICT        target,
                ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
                ACCEL_GLOBAL const Quad * ACCEL_RESTRICT  basis,
                const ProductGeometry                     geometry,
                const MomentGrid                          grid)
{
  ACCEL_SHARED REAL    memory[LOCAL_REALS];
  ACCEL_SHARED Int32x4 corners[PATCHES];
  ACCEL_SHARED Int32x4 nextTaps[STEP];
  ACCEL_SHARED Int64   targetOffsets[PATCHES];

  ACCEL_LOCAL Quad * const weights = (ACCEL_LOCAL Quad *)memory;
  ACCEL_LOCAL REAL * const folded = memory + 4 * STEP_QUADS;

  const Int32  thread = ThreadIndex();
  const Int32  lane = (UInt32)thread % LANES;
  const Int32  column = (UInt32)thread / LANES;
  UInt32       group = GroupIndex();
  const Int32  blockNumber = TakeDigit(&group, geometry.blocks);
  const Int32  segment = TakeDigit(&group, geometry.segments);
  const UInt32 firstRow = group * PATCHES;

  ACCEL_GLOBAL const Int32 * const block = integers + geometry.blockTable + blockNumber * (3 + BLOCK_MOMENTS);
  ACCEL_GLOBAL const Int32x4 *     taps = (ACCEL_GLOBAL const Int32x4 *)integers + segment * geometry.segmentTaps;
  basis += (blockNumber * geometry.segments + segment) * geometry.segmentTaps * (COLUMNS * COLUMN_QUADS);

  for (Int32 patch = thread; patch < PATCHES; patch += THREADS)
  {
    const MomentRow row = LocateRow(&grid, min(firstRow + patch, grid.rows - 1));
    Int32x4         corner;
    corner.x = geometry.corner[0] + row.x * geometry.step[0];
    corner.y = geometry.corner[1] + row.y * geometry.step[1];
    corner.z = corner.w = row.channel;
    corners[patch] = corner;
    targetOffsets[patch] = row.offset + segment * geometry.segmentStride;
  }
  if (thread < STEP)
  {
    nextTaps[thread] = taps[thread];
  }
  Barrier();

  REAL sums[ROWS][2 * PAIRS] = { { 0 } };

  // The first round only fetches.
  ACCEL_LOCAL const REAL * const ownValues = folded + (column < block[2] ? 0 : 2 * PATCHES) + lane * ROWS;
  ACCEL_ROLLED
  for (Int32 done = -STEP; done < geometry.segmentTaps; done += STEP, taps += STEP, basis += STEP_QUADS)
  {
    const bool fetches = done + STEP < geometry.segmentTaps;
    Quad       nextPixels[PIXEL_FETCHES];
    Quad       nextWeights[WEIGHT_FETCHES];

    // Pixels can be fetched at once only if their taps came a round earlier.
    const bool fetchesTap = thread < STEP && done + 2 * STEP < geometry.segmentTaps;
    Int32x4    laterTap;
    if (fetchesTap)
    {
      laterTap = taps[STEP + thread];
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < PIXEL_FETCHES; ++i)
    {
      const Int32 fetch = thread + i * THREADS;
      if (fetches && ((i + 1) * THREADS <= STEP * PATCHES || fetch < STEP * PATCHES))
      {
        nextPixels[i] = FetchPixels(source, &geometry, corners[PatchOf(fetch)], nextTaps[TapOf(fetch)]);
      }
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < WEIGHT_FETCHES; ++i)
    {
      if (fetches && thread + i * THREADS < STEP_QUADS)
      {
        nextWeights[i] = basis[thread + i * THREADS];
      }
    }

    if (done >= 0)
    {
      UNROLL_TAPS
      for (Int32 tap = 0; tap < STEP; ++tap)
      {
        MultiplyTap(ownValues + tap * TAP_STRIDE, weights + (tap * COLUMNS + column) * COLUMN_QUADS, sums);
      }
    }
    Barrier();

    ACCEL_UNROLL
    for (Int32 i = 0; i < PIXEL_FETCHES; ++i)
    {
      const Int32 fetch = thread + i * THREADS;
      if (fetches && ((i + 1) * THREADS <= STEP * PATCHES || fetch < STEP * PATCHES))
      {
        Fold(nextPixels[i], folded + TapOf(fetch) * TAP_STRIDE + PatchOf(fetch));
      }
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < WEIGHT_FETCHES; ++i)
    {
      if (fetches && thread + i * THREADS < STEP_QUADS)
      {
        weights[thread + i * THREADS] = nextWeights[i];
      }
    }
    if (fetchesTap)
    {
      nextTaps[thread] = laterTap;
    }
    Barrier();
  }

  // The moments pass through local memory, so that neighbouring threads store neighbouring values.
  ACCEL_ROLLED
  for (Int32 row = 0; row < ROWS; ++row)
  {
    ACCEL_UNROLL
    for (Int32 pair = 0; pair < PAIRS; ++pair)
    {
      ACCEL_LOCAL REAL * const result = memory + lane * RESULT_STRIDE + 2 * block[3 + column * PAIRS + pair];
      result[0] = sums[0][2 * pair];
      result[1] = sums[0][2 * pair + 1];
      ACCEL_UNROLL
      for (Int32 later = 1; later < ROWS; ++later)
      {
        sums[later - 1][2 * pair] = sums[later][2 * pair];
        sums[later - 1][2 * pair + 1] = sums[later][2 * pair + 1];
      }
    }
    Barrier();
    for (UInt32 i = thread; i < LANES * BLOCK_MOMENTS; i += THREADS)
    {
      const Int32                    moment = i % BLOCK_MOMENTS;
      const Int32                    patch = i / BLOCK_MOMENTS * ROWS + row;
      ACCEL_LOCAL const REAL * const results = memory + i / BLOCK_MOMENTS * RESULT_STRIDE;
      if (moment < block[1] && firstRow + patch < grid.rows)
      {
        StoreMoment(&grid,
                    target + targetOffsets[patch],
                    block[0] + moment,
                    results[2 * moment],
                    results[2 * moment + 1],
                    results[0]);
      }
    }
    Barrier();
  }
}

// Adds the complex moments of all segments in order. A thread stores one moment.
ACCEL_KERNEL
AddSegments(ACCEL_GLOBAL const REAL * ACCEL_RESTRICT parts,
            ACCEL_GLOBAL REAL * ACCEL_RESTRICT       target,
            const ProductGeometry                    geometry,
            const MomentGrid                         grid)
{
  UInt32      row = GroupIndex() * THREADS + ThreadIndex();
  const Int32 moment = TakeDigit(&row, grid.moments);
  if (row >= grid.rows)
  {
    return;
  }
  parts += (Int64)row * 2 * grid.moments;
  REAL real = 0;
  REAL imaginary = 0;
  REAL mean = 0;
  for (UInt32 segment = 0; segment < geometry.segments; ++segment, parts += geometry.segmentStride)
  {
    real += parts[2 * moment];
    imaginary += parts[2 * moment + 1];
    mean += parts[0];
  }
  StoreMoment(&grid, target + LocateRow(&grid, row).offset, moment, real, imaginary, mean);
}
