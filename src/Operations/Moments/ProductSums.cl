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
// What the two kernels share that multiply patches with a Zernike basis.
//
// The real and imaginary parts of a polynomial are each even or odd in x and in y. A *tap* therefore stands for four
// mirrored pixels, whose four sums and differences meet a quarter of the basis. A thread keeps PAIRS complex moments of
// ROWS patches in registers. The LANES threads of a *column* have the same moments, and those of all columns of a
// work-group make a *block*.

#include "ProductGeometry.cl"
#include "ReadSample.cl"
#include "StoreMoment.cl"

#define COLUMNS (THREADS / LANES)
#define PATCHES (LANES * ROWS)
#define BLOCK_MOMENTS (COLUMNS * PAIRS)

// A tap's weights come in fours, column by column.
typedef ACCEL_X4(REAL) Quad;
#define COLUMN_QUADS ((PAIRS + 1) / 2)
#define TAP_QUADS (COLUMNS * COLUMN_QUADS)

// The local memory for that many reals, and afterwards for the results. Their odd stride spreads them over the banks.
#define RESULT_STRIDE (2 * BLOCK_MOMENTS + 1)
#define LOCAL_REALS(reals) ((reals) > LANES * RESULT_STRIDE ? (reals) : LANES * RESULT_STRIDE)

// From the upper left, upper right, lower left and lower right pixels, the factors of the real and the imaginary parts
// of even m, and then of odd m.
ACCEL_FUNCTION Quad
Fold(Quad pixels)
{
  const REAL upperSum = pixels.y + pixels.x;
  const REAL upperRise = pixels.y - pixels.x;
  const REAL lowerSum = pixels.w + pixels.z;
  const REAL lowerRise = pixels.w - pixels.z;
  Quad       folded;
  folded.x = lowerSum + upperSum;
  folded.y = lowerRise - upperRise;
  folded.z = lowerRise + upperRise;
  folded.w = lowerSum - upperSum;
  return folded;
}

// Adds a tap to one moment of each row.
ACCEL_FUNCTION void
AddTap(REAL                     sums[ROWS][2 * PAIRS],
       Int32                    pair,
       ACCEL_LOCAL const Quad * weights,
       const REAL               forReal[ROWS],
       const REAL               forImaginary[ROWS],
       bool                     isComplex)
{
  const Quad quad = weights[pair / 2];
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
    sums[row][2 * pair] = fma(forReal[row], pair % 2 == 0 ? quad.x : quad.z, sums[row][2 * pair]);
    if (isComplex)
    {
      sums[row][2 * pair + 1] = fma(forImaginary[row], pair % 2 == 0 ? quad.y : quad.w, sums[row][2 * pair + 1]);
    }
  }
}

// Passes the sums through local memory, so that neighbouring threads store neighbouring values. `offsets` has the
// place of each lane's rows in the target, and `moments` the number of each of the block's. Both have -1 for none.
ACCEL_FUNCTION void
StoreSums(REAL                       sums[ROWS][2 * PAIRS],
          ACCEL_LOCAL REAL *         results,
          ACCEL_LOCAL const Int64 *  offsets,
          ACCEL_GLOBAL const Int32 * moments,
          const MomentGrid *         grid,
          ACCEL_GLOBAL REAL *        target)
{
  const UInt32 thread = ThreadIndex();
  const Int32  slot = thread % BLOCK_MOMENTS;
  const Int32  lanesAtOnce = THREADS / BLOCK_MOMENTS;
  const Int32  moment = thread < lanesAtOnce * BLOCK_MOMENTS ? moments[slot] : -1;

  ACCEL_LOCAL REAL * const ownResults = results + thread % LANES * RESULT_STRIDE + thread / LANES * 2 * PAIRS;
  ACCEL_ROLLED
  for (Int32 row = 0; row < ROWS; ++row)
  {
    Barrier();
    ACCEL_UNROLL
    for (Int32 i = 0; i < 2 * PAIRS; ++i)
    {
      ownResults[i] = sums[0][i];
      ACCEL_UNROLL
      for (Int32 later = 1; later < ROWS; ++later)
      {
        sums[later - 1][i] = sums[later][i];
      }
    }
    Barrier();
    ACCEL_ROLLED
    for (Int32 lane = moment < 0 ? LANES : thread / BLOCK_MOMENTS; lane < LANES; lane += lanesAtOnce)
    {
      const Int64                    offset = offsets[lane * ROWS + row];
      ACCEL_LOCAL const REAL * const stored = results + lane * RESULT_STRIDE;
      const Moment                   value = FinishMoment(grid, stored[2 * slot], stored[2 * slot + 1], stored[0]);
      if (offset >= 0)
      {
        StoreMoment(target + offset, moment, value);
      }
    }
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
  StoreMoment(target + LocateRow(&grid, row).offset, moment, FinishMoment(&grid, real, imaginary, mean));
}
