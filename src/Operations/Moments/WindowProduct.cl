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
// The Zernike moments of the windows around a rectangle of pixels, which fit local memory together.
//
// A work-group has one column, so each thread folds the taps of its own ROWS windows, which lie below each other. Its
// first EVEN_PAIRS moments have an even m, and the first REAL_PAIRS of those have m = 0. The weights pass through local
// memory STEP taps at a time.

#include "ProductSums.cl"

#define PITCH (GROUP_WIDTH + 2 * RADIUS_X)
#define GROUP_HEIGHT (PATCHES / GROUP_WIDTH)
#define GROUP_PIXELS (PITCH * (GROUP_HEIGHT + 2 * RADIUS_Y))

ACCEL_KERNEL
MultiplyByBasis(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT source,
                ACCEL_GLOBAL REAL * ACCEL_RESTRICT        target,
                ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
                ACCEL_GLOBAL const Quad * ACCEL_RESTRICT  basis,
                const ProductGeometry                     geometry,
                const MomentGrid                          grid)
{
  ACCEL_SHARED REAL    memory[LOCAL_REALS(4 * STEP * TAP_QUADS + GROUP_PIXELS)];
  ACCEL_SHARED Int32x4 tapPlaces[STEP];
  ACCEL_SHARED Int64   targetOffsets[PATCHES];

  ACCEL_LOCAL Quad * const weights = (ACCEL_LOCAL Quad *)memory;
  ACCEL_LOCAL REAL * const pixels = memory + 4 * STEP * TAP_QUADS;

  const UInt32 thread = ThreadIndex();
  UInt32       group = GroupIndex();
  const Int32  block = TakeDigit(&group, geometry.blocks);
  const Int32  channel = TakeDigit(&group, grid.channels);
  const Int32  left = GROUP_WIDTH * TakeDigit(&group, (grid.width + GROUP_WIDTH - 1) / GROUP_WIDTH);
  const Int32  top = GROUP_HEIGHT * group;
  const Int32  ownX = thread % GROUP_WIDTH;
  const Int32  ownY = thread / GROUP_WIDTH * ROWS;

  for (UInt32 i = thread; i < GROUP_PIXELS; i += THREADS)
  {
    const Int32 x = min(max(geometry.corner[0] + left + (Int32)(i % PITCH), 0), geometry.last[0]);
    const Int32 y = min(max(geometry.corner[1] + top + (Int32)(i / PITCH), 0), geometry.last[1]);
    pixels[i] = ReadSample(source + (x * geometry.stride[0] + y * geometry.stride[1] + channel));
  }
  for (Int32 row = 0; row < ROWS; ++row)
  {
    const bool isInside = left + ownX < grid.width && top + ownY + row < grid.height;
    targetOffsets[thread * ROWS + row] = isInside ? OffsetOfRow(&grid, channel, left + ownX, top + ownY + row) : -1;
  }

  REAL                           sums[ROWS][2 * PAIRS] = { { 0 } };
  ACCEL_LOCAL const REAL * const corner = pixels + ownY * PITCH + ownX;
  for (Int32 done = 0; done < geometry.segmentTaps; done += STEP)
  {
    const Int32 taps = min(geometry.segmentTaps - done, STEP);
    Barrier();
    for (Int32 i = thread; i < taps * TAP_QUADS; i += THREADS)
    {
      weights[i] = basis[(block * geometry.segmentTaps + done) * TAP_QUADS + i];
    }
    for (Int32 i = thread; i < taps; i += THREADS)
    {
      const Int32x4 tap = ((ACCEL_GLOBAL const Int32x4 *)integers)[done + i];
      Int32x4       places;
      places.x = tap.z * PITCH + tap.x;
      places.y = tap.z * PITCH + tap.y;
      places.z = tap.w * PITCH + tap.x;
      places.w = tap.w * PITCH + tap.y;
      tapPlaces[i] = places;
    }
    Barrier();

    ACCEL_ROLLED
    for (Int32 tap = 0; tap < taps; ++tap)
    {
      const Int32x4 places = tapPlaces[tap];
      REAL          values[4][ROWS];
      ACCEL_UNROLL
      for (Int32 row = 0; row < ROWS; ++row)
      {
        Quad quad;
        quad.x = corner[places.x + row * PITCH];
        quad.y = corner[places.y + row * PITCH];
        quad.z = corner[places.z + row * PITCH];
        quad.w = corner[places.w + row * PITCH];
        quad = Fold(quad);
        values[0][row] = quad.x;
        values[1][row] = quad.y;
        values[2][row] = quad.z;
        values[3][row] = quad.w;
      }
      ACCEL_UNROLL
      for (Int32 pair = 0; pair < PAIRS; ++pair)
      {
        const Int32 part = pair < EVEN_PAIRS ? 0 : 2;
        AddTap(sums, pair, weights + tap * TAP_QUADS, values[part], values[part + 1], pair >= REAL_PAIRS);
      }
    }
  }
  StoreSums(sums, memory, targetOffsets, integers + geometry.blockTable + block * BLOCK_MOMENTS, &grid, target);
}
