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
// The Zernike moments of many tiles, or of large windows, as the product of their pixels with a basis.
//
// A work-group folds STEP taps of its patches into local memory, beside their weights, and fetches the next ones while
// it multiplies. The m of a column are all even or all odd.

#include "ProductSums.cl"

// The padding keeps a warp's stores in different banks.
#define TAP_STRIDE (4 * PATCHES + 4)
#define STEP_QUADS (STEP * TAP_QUADS)

// Neighbouring threads fetch neighbouring taps of a patch.
#define PIXEL_FETCHES ((STEP * PATCHES + THREADS - 1) / THREADS)
#define WEIGHT_FETCHES ((STEP_QUADS + THREADS - 1) / THREADS)

ACCEL_FUNCTION Int32
ClampToImage(Int32 coordinate, Int32 last)
{
  return min(IS_WINDOW ? max(coordinate, 0) : coordinate, last);
}

// A corner has x, y and the channel.
ACCEL_FUNCTION Quad
FetchPixels(ACCEL_GLOBAL const INPUT * source, const ProductGeometry * geometry, Int32x4 corner, Int32x4 tap)
{
  const OFFSET xStride = IS_SCALAR ? 1 : geometry->stride[0];
  const OFFSET yStride = geometry->stride[1];
  const OFFSET left = ClampToImage(corner.x + tap.x, geometry->last[0]) * xStride + (IS_SCALAR ? 0 : corner.z);
  const OFFSET right = ClampToImage(corner.x + tap.y, geometry->last[0]) * xStride + (IS_SCALAR ? 0 : corner.z);
  const OFFSET upper = ClampToImage(corner.y + tap.z, geometry->last[1]) * yStride;
  const OFFSET lower = ClampToImage(corner.y + tap.w, geometry->last[1]) * yStride;

  Quad pixels;
  pixels.x = ReadSample(source + (upper + left));
  pixels.y = ReadSample(source + (upper + right));
  pixels.z = ReadSample(source + (lower + left));
  pixels.w = ReadSample(source + (lower + right));
  return pixels;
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
    AddTap(sums, pair, weights, values[0], values[1], true);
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
  ACCEL_SHARED REAL    memory[LOCAL_REALS(4 * STEP_QUADS + STEP * TAP_STRIDE)];
  ACCEL_SHARED Int32x4 corners[PATCHES];
  ACCEL_SHARED Int32x4 nextTaps[STEP];
  ACCEL_SHARED Int64   targetOffsets[PATCHES];

  ACCEL_LOCAL Quad * const weights = (ACCEL_LOCAL Quad *)memory;
  ACCEL_LOCAL REAL * const folded = memory + 4 * STEP_QUADS;

  const UInt32 thread = ThreadIndex();
  const Int32  column = thread / LANES;
  UInt32       group = GroupIndex();
  const Int32  block = TakeDigit(&group, geometry.blocks);
  const Int32  segment = TakeDigit(&group, geometry.segments);

  ACCEL_GLOBAL const Int32x4 * taps = (ACCEL_GLOBAL const Int32x4 *)integers + segment * geometry.segmentTaps;
  basis += (block * geometry.segments + segment) * geometry.segmentTaps * TAP_QUADS;

  for (Int32 patch = thread; patch < PATCHES; patch += THREADS)
  {
    const UInt32    number = group * PATCHES + patch;
    const MomentRow row = LocateRow(&grid, min(number, grid.rows - 1));
    Int32x4         corner;
    corner.x = geometry.corner[0] + row.x * geometry.step[0];
    corner.y = geometry.corner[1] + row.y * geometry.step[1];
    corner.z = corner.w = row.channel;
    corners[patch] = corner;
    targetOffsets[patch] = number < grid.rows ? row.offset + segment * geometry.segmentStride : -1;
  }
  if (thread < STEP)
  {
    nextTaps[thread] = taps[thread];
  }

  REAL                           sums[ROWS][2 * PAIRS] = { { 0 } };
  const bool                     isEven = block * COLUMNS + column < geometry.evenColumns;
  ACCEL_LOCAL const REAL * const ownValues = folded + (isEven ? 0 : 2 * PATCHES) + thread % LANES * ROWS;

  // The first round only fetches, and the last only multiplies.
  ACCEL_ROLLED
  for (Int32 done = -STEP; done < geometry.segmentTaps; done += STEP, taps += STEP, basis += STEP_QUADS)
  {
    Barrier();
    const bool fetches = done + STEP < geometry.segmentTaps;
    Quad       nextPixels[PIXEL_FETCHES];
    Quad       nextWeights[WEIGHT_FETCHES];
    ACCEL_UNROLL
    for (Int32 i = 0; i < PIXEL_FETCHES; ++i)
    {
      const UInt32 fetch = thread + i * THREADS;
      if (fetches && ((i + 1) * THREADS <= STEP * PATCHES || fetch < STEP * PATCHES))
      {
        nextPixels[i] = FetchPixels(source, &geometry, corners[fetch / STEP], nextTaps[fetch % STEP]);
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

    // Pixels can be fetched at once only if their taps came a round earlier.
    const bool fetchesTap = thread < STEP && done + 2 * STEP < geometry.segmentTaps;
    Int32x4    laterTap;
    if (fetchesTap)
    {
      laterTap = taps[STEP + thread];
    }

    if (done >= 0)
    {
      UNROLL_TAPS
      for (Int32 tap = 0; tap < STEP; ++tap)
      {
        MultiplyTap(ownValues + tap * TAP_STRIDE, weights + tap * TAP_QUADS + column * COLUMN_QUADS, sums);
      }
    }
    Barrier();

    ACCEL_UNROLL
    for (Int32 i = 0; i < PIXEL_FETCHES; ++i)
    {
      const UInt32 fetch = thread + i * THREADS;
      if (fetches && ((i + 1) * THREADS <= STEP * PATCHES || fetch < STEP * PATCHES))
      {
        const Quad               quad = Fold(nextPixels[i]);
        ACCEL_LOCAL REAL * const place = folded + fetch % STEP * TAP_STRIDE + fetch / STEP;
        place[0] = quad.x;
        place[PATCHES] = quad.y;
        place[2 * PATCHES] = quad.z;
        place[3 * PATCHES] = quad.w;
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
  }
  StoreSums(sums, memory, targetOffsets, integers + geometry.blockTable + block * BLOCK_MOMENTS, &grid, target);
}
