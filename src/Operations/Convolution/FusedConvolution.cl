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
// The passes along y and x of a separable convolution, and optionally the one along z, with one trip through memory.
//
// A work-group makes a tile of TILE_X x TILE_Y scalars. Its threads first run the y pass from global into local memory,
// ROWS rows of one chunk each, and round to the output type as ITK does between passes. They then run the x pass from
// local memory, four outputs each. With TAPS_Z > 1 the group repeats this for `depth` planes and their halo, and each
// thread keeps one partial sum for every z tap in registers. That puts z last, so it serves only inexact sums.

#include "ConvolutionRows.cl"

#define WINDOW ((PHASE + 4 + (TAPS_X - 1) * CHANNELS + 3) / 4 * 4)
#define COLUMNS (TILE_X - 4 + WINDOW)
#define COLUMN_JOBS (COLUMNS / CHUNK * (TILE_Y / ROWS))
#define ROW_JOBS (TILE_X / 4 * TILE_Y)
#define ROUNDS ((ROW_JOBS + THREADS - 1) / THREADS)

#if TAPS_Z > 1
#  define LOOP_OVER_ROUNDS ACCEL_UNROLL
#  define TILES 2
#else
#  define LOOP_OVER_ROUNDS ACCEL_ROLLED
#  define TILES 1
#endif

typedef struct
{
  SUM values[TAPS_X + TAPS_Y + TAPS_Z];
} Weights;

// The y pass for ROWS rows of the chunk at x, whose first tap is at y. Both boundaries commute with it along x.
ACCEL_FUNCTION void
FilterColumns(ACCEL_LOCAL OUTPUT *       target,
              ACCEL_GLOBAL const INPUT * slice,
              Int32                      x,
              Int32                      y,
              Int32                      width,
              Int32                      height,
              const Weights *            weights,
              ACCEL_GLOBAL const SUM *   constantsX,
              ACCEL_GLOBAL const SUM *   constantsY)
{
  const Int32 mappedX = MapChunk(x, width, BOUNDARY_X);
  SUM         sums[ROWS][CHUNK];
  slice += mappedX;
  ACCEL_UNROLL
  for (Int32 line = 0; line < ROWS + TAPS_Y - 1; ++line)
  {
    SUM values[CHUNK];
    LoadChunk(values, slice + (Int64)MapCoordinate(y + line, height, BOUNDARY_Y) * width);
    FillOutside(values, TakesConstant(y + line, height, BOUNDARY_Y), mappedX, constantsY, BOUNDARY_Y);
    ACCEL_UNROLL
    for (Int32 row = 0; row < ROWS; ++row)
    {
      const Int32 tap = line - row;
      ACCEL_UNROLL
      for (Int32 i = 0; i < CHUNK; ++i)
      {
        if (tap >= 0 && tap < TAPS_Y)
        {
          sums[row][i] = MultiplyAdd(weights->values[TAPS_X + tap], values[i], tap == 0 ? (SUM)0 : sums[row][i]);
        }
      }
    }
  }
  if ((UInt32)x >= (UInt32)width)
  {
    ACCEL_UNROLL
    for (Int32 row = 0; row < ROWS; ++row)
    {
      ReplicateEnds(sums[row], x, width, BOUNDARY_X == BOUNDARY_REPLICATE ? END_LOW | END_HIGH : 0);
      FillOutside(sums[row], true, x, constantsX, BOUNDARY_X);
    }
  }
  ACCEL_UNROLL
  for (Int32 row = 0; row < ROWS; ++row)
  {
#if CHUNK == 4
    *(ACCEL_LOCAL OutputFour *)(target + row * COLUMNS) = ConvertFour(sums[row]);
#else
    target[row * COLUMNS] = ACCEL_TO(OUTPUT)(sums[row][0]);
#endif
  }
}

// The x pass for four outputs.
ACCEL_FUNCTION void
FilterRow(SUM * sums, ACCEL_LOCAL const OUTPUT * source, const Weights * weights)
{
  SUM window[WINDOW];
  ACCEL_UNROLL
  for (Int32 i = 0; i < WINDOW; i += 4)
  {
    const OutputFour four = *(ACCEL_LOCAL const OutputFour *)(source + i);
    window[i] = (SUM)four.x;
    window[i + 1] = (SUM)four.y;
    window[i + 2] = (SUM)four.z;
    window[i + 3] = (SUM)four.w;
  }
  ACCEL_UNROLL
  for (Int32 tap = 0; tap < TAPS_X; ++tap)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < 4; ++i)
    {
      sums[i] = MultiplyAdd(weights->values[tap], window[PHASE + tap * CHANNELS + i], tap == 0 ? (SUM)0 : sums[i]);
    }
  }
}

#if TAPS_Z > 1
// Adds a plane's four values to the partial sums along z, and replaces them with the sums that this completes.
ACCEL_FUNCTION void
AdvanceDepth(SUM * values, SUM * partial, const Weights * weights)
{
  ACCEL_UNROLL
  for (Int32 i = 0; i < 4; ++i)
  {
    const SUM value = values[i];
    values[i] = MultiplyAdd(weights->values[TAPS_X + TAPS_Y + TAPS_Z - 1], value, partial[4 * (TAPS_Z - 2) + i]);
    ACCEL_UNROLL
    for (Int32 tap = TAPS_Z - 2; tap >= 0; --tap)
    {
      partial[4 * tap + i] =
        MultiplyAdd(weights->values[TAPS_X + TAPS_Y + tap], value, tap == 0 ? (SUM)0 : partial[4 * (tap - 1) + i]);
    }
  }
}
#endif

ACCEL_KERNEL
ConvolveFused(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
              ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      output,
              ACCEL_GLOBAL const SUM * ACCEL_RESTRICT   constantsX,
              ACCEL_GLOBAL const SUM * ACCEL_RESTRICT   constantsY,
              const ConvolutionGeometry                 geometry,
              const Weights                             weights,
              const Int32                               depth)
{
  // Planes alternate between two tiles, so that one barrier a plane is enough.
  ACCEL_SHARED OUTPUT tiles[TILES * TILE_Y * COLUMNS];

  const ConvolutionAxis x = geometry.axis[0];
  const ConvolutionAxis y = geometry.axis[1];
  const ConvolutionAxis z = geometry.axis[2];
  Int32                 place[AXES];
  LocateGroup(place, &geometry);
  place[0] *= TILE_X;
  place[1] *= TILE_Y;
  place[2] *= depth;

  input += geometry.inputOffset;
  output += geometry.outputOffset;
  ACCEL_UNROLL
  for (Int32 a = 0; a < AXES; ++a)
  {
    input += a < 3 ? 0 : (geometry.axis[a].start + place[a]) * geometry.axis[a].inputStride;
    output += place[a] * geometry.axis[a].outputStride;
  }
  const Int32 columnsLeft = x.outputSize - place[0];
  const Int32 rowsLeft = y.outputSize - place[1];
  const Int32 planes = TAPS_Z > 1 ? min(depth, z.outputSize - place[2]) + TAPS_Z - 1 : 1;

#if TAPS_Z > 1
  SUM partial[ROUNDS][4 * (TAPS_Z - 1)] = { { 0 } };
#endif

  ACCEL_ROLLED
  for (Int32 plane = 0; plane < planes; ++plane)
  {
    const Int32                      inputZ = z.start + place[2] + plane;
    ACCEL_GLOBAL const INPUT * const slice = input + MapCoordinate(inputZ, z.inputSize, BOUNDARY_Z) * z.inputStride;
    ACCEL_LOCAL OUTPUT * const       tile = tiles + plane % TILES * TILE_Y * COLUMNS;

#if TAPS_Z > 1 && PREFETCH
    {
      const Int32 across = (COLUMNS * sizeof(INPUT) + 127) / 128 + 1;
      const Int32 job = THREADS - 1 - ThreadIndex();
      if (job < across * (TILE_Y + TAPS_Y - 1))
        Prefetch(input + MapCoordinate(inputZ + PREFETCH, z.inputSize, 0) * z.inputStride +
                 (Int64)MapCoordinate(y.start + place[1] + job / across, y.inputSize, 0) * x.inputSize +
                 MapCoordinate(
                   x.start + place[0] + min(job % across * (Int32)(128 / sizeof(INPUT)), COLUMNS - 5), x.inputSize, 0));
    }
#endif
    ACCEL_ROLLED
    for (Int32 job = ThreadIndex(); job < COLUMN_JOBS; job += THREADS)
    {
      const Int32 column = job % (COLUMNS / CHUNK) * CHUNK;
      const Int32 row = job / (COLUMNS / CHUNK) * ROWS;
      if (row < rowsLeft && column < columnsLeft + WINDOW)
      {
        FilterColumns(tile + row * COLUMNS + column,
                      slice,
                      x.start + place[0] + column - PHASE,
                      y.start + place[1] + row,
                      x.inputSize,
                      y.inputSize,
                      &weights,
                      constantsX,
                      constantsY);
      }
    }
    Barrier();

    LOOP_OVER_ROUNDS
    for (Int32 turn = 0; turn < ROUNDS; ++turn)
    {
      const UInt32 job = turn * THREADS + ThreadIndex();
      const Int32  column = job % (TILE_X / 4) * 4;
      const Int32  row = job / (TILE_X / 4);
      if (job < ROW_JOBS && row < rowsLeft && column < columnsLeft)
      {
        SUM sums[4];
        FilterRow(sums, tile + row * COLUMNS + column, &weights);
#if TAPS_Z > 1
        AdvanceDepth(sums, partial[turn], &weights);
#endif
        if (plane >= TAPS_Z - 1)
        {
          StoreFour(output + (plane - (TAPS_Z - 1)) * z.outputStride + row * y.outputStride + column,
                    sums,
                    columnsLeft - column,
                    geometry.outputIsAligned);
        }
      }
    }
  }
}
