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
// A work-group makes a tile of TILE_Y rows and `tileWidth` scalars, at most TILE_X. Its threads first run the y pass
// from global into local memory, ROWS rows of LANES columns each, and round to the output type as ITK does between
// passes. They then run the x pass from local memory, four outputs each.
//
// With TAPS_Z > 1 the group marches through `depth` planes and their halo. Each thread keeps a partial sum for every z
// tap in registers, and reads the next plane while it sums this one. That puts z last, so it serves only inexact sums.

#include "ConvolutionRows.cl"

#define HALO_X ((TAPS_X - 1) * CHANNELS)
#define WINDOW ((4 + HALO_X + 3) / 4 * 4)
#define COLUMNS ((TILE_X - 4 + WINDOW + LANES - 1) / LANES * LANES)
#define LINES (ROWS + TAPS_Y - 1)
#define STRIPS (COLUMNS / LANES * (TILE_Y / ROWS))
#define MARCHES (TAPS_Z > 1)
#define MARCHING_TURNS ((TILE_X / 4 * TILE_Y + THREADS - 1) / THREADS)

typedef struct
{
  SUM values[TAPS_X + TAPS_Y + TAPS_Z];
} Weights;

// One thread's part of the y pass: its place in the tile, and the input coordinates under its first tap.
typedef struct
{
  bool  isNeeded;
  Int32 offset;
  Int32 x;
  Int32 y;
  Int32 width;
  Int32 height;
} Strip;

ACCEL_FUNCTION Strip
LocateStrip(UInt32 number, const ConvolutionGeometry * geometry, const Int32 * place, Int32 columns, Int32 rows)
{
  const Int32 column = number % (COLUMNS / LANES) * LANES;
  const Int32 row = number / (COLUMNS / LANES) * ROWS;
  Strip       strip;
  strip.isNeeded = row < rows && column < columns + HALO_X;
  strip.offset = row * COLUMNS + column;
  strip.x = geometry->axis[0].start + place[0] + column;
  strip.y = geometry->axis[1].start + place[1] + row;
  strip.width = geometry->axis[0].inputSize;
  strip.height = geometry->axis[1].inputSize;
  return strip;
}

ACCEL_FUNCTION void
LoadStrip(INPUT * pixels, ACCEL_GLOBAL const INPUT * slice, Strip strip)
{
  const UInt32 rowBytes = strip.width * sizeof(INPUT);

  // Away from the top and the bottom, rows need no mapping.
  if (strip.y >= 0 && strip.y + LINES <= strip.height)
  {
    ACCEL_UNROLL
    for (Int32 lane = 0; lane < LANES; ++lane)
    {
      ACCEL_GLOBAL const INPUT * pixel =
        ACCEL_STEP(const INPUT, slice + MapScalar(strip.x + lane, strip.width, BOUNDARY_X), strip.y, rowBytes);
      ACCEL_UNROLL
      for (Int32 line = 0; line < LINES; ++line)
      {
        pixels[line * LANES + lane] = *pixel;
        pixel = ACCEL_STEP(const INPUT, pixel, strip.width, sizeof(INPUT));
      }
    }
    return;
  }
  const Int32 y = Unhoisted(strip.y);
  ACCEL_UNROLL
  for (Int32 i = 0; i < LINES * LANES; ++i)
  {
    const Int32 row = MapCoordinate(y + i / LANES, strip.height, BOUNDARY_Y);
    pixels[i] =
      *ACCEL_STEP(const INPUT, slice + MapScalar(strip.x + i % LANES, strip.width, BOUNDARY_X), row, rowBytes);
  }
}

// The y pass. Replicating or wrapping along x commutes with it, and a constant along x replaces its result.
ACCEL_FUNCTION void
FilterStrip(ACCEL_LOCAL OUTPUT *     tile,
            const INPUT *            pixels,
            Strip                    strip,
            const Weights *          weights,
            ACCEL_GLOBAL const SUM * constantsX,
            ACCEL_GLOBAL const SUM * constantsY)
{
  SUM values[LINES * LANES];
  ACCEL_UNROLL
  for (Int32 i = 0; i < LINES * LANES; ++i)
  {
    const bool isOutside = TakesConstant(strip.y + i / LANES, strip.height, BOUNDARY_Y);
    values[i] = OrConstant((SUM)pixels[i], isOutside, strip.x + i % LANES, constantsY, BOUNDARY_Y);
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ROWS * LANES; ++i)
  {
    SUM sum = 0;
    ACCEL_UNROLL
    for (Int32 tap = 0; tap < TAPS_Y; ++tap)
    {
      sum = MultiplyAdd(weights->values[TAPS_X + tap], values[i + tap * LANES], sum);
    }
    const Int32 x = strip.x + i % LANES;
    sum = OrConstant(sum, TakesConstant(x, strip.width, BOUNDARY_X), x, constantsX, BOUNDARY_X);
    tile[strip.offset + i / LANES * COLUMNS + i % LANES] = ACCEL_TO(OUTPUT)(sum);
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
    SPREAD_FOUR(window + i, four);
  }
  ACCEL_UNROLL
  for (Int32 tap = 0; tap < TAPS_X; ++tap)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < 4; ++i)
    {
      sums[i] = MultiplyAdd(weights->values[tap], window[tap * CHANNELS + i], tap == 0 ? (SUM)0 : sums[i]);
    }
  }
}

#if MARCHES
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

ACCEL_FUNCTION ACCEL_GLOBAL OUTPUT *
PlaceOf(ACCEL_GLOBAL OUTPUT * tile, Int32 column, Int32 row, UInt32 rowBytes)
{
  return ACCEL_STEP(OUTPUT, ACCEL_STEP(OUTPUT, tile, row, rowBytes), column, sizeof(OUTPUT));
}

ACCEL_KERNEL
ConvolveFused(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
              ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      output,
              ACCEL_GLOBAL const SUM * ACCEL_RESTRICT   constantsX,
              ACCEL_GLOBAL const SUM * ACCEL_RESTRICT   constantsY,
              const ConvolutionGeometry                 geometry,
              const Weights                             weights,
              const Int32                               tileWidth,
              const Int32                               depth)
{
  // A march alternates between two tiles, so that one barrier a plane is enough.
  ACCEL_SHARED OUTPUT tiles[(MARCHES ? 2 : 1) * TILE_Y * COLUMNS];

  const ConvolutionAxis z = geometry.axis[2];
  Int32                 place[AXES];
  LocateGroup(place, &geometry);
  place[0] *= tileWidth;
  place[1] *= TILE_Y;
  place[2] *= depth;

  output += geometry.outputOffset;
  ACCEL_UNROLL
  for (Int32 a = 0; a < AXES; ++a)
  {
    const ConvolutionAxis axis = geometry.axis[a];
    input = a < (MARCHES ? 3 : 2)
              ? input
              : ACCEL_STEP(const INPUT, input, axis.start + place[a], axis.inputStride * sizeof(INPUT));
    output = ACCEL_STEP(OUTPUT, output, place[a], axis.outputStride * sizeof(OUTPUT));
  }
  const Int32  columns = min(tileWidth, geometry.axis[0].outputSize - place[0]);
  const Int32  rows = min(TILE_Y, geometry.axis[1].outputSize - place[1]);
  const UInt32 rowBytes = geometry.axis[1].outputStride * sizeof(OUTPUT);
  INPUT        pixels[LINES * LANES];
  SUM          sums[4];

#if MARCHES
  const Int32 planes = min(depth, z.outputSize - place[2]) + TAPS_Z - 1;
  const Strip strip = LocateStrip(ThreadIndex(), &geometry, place, columns, rows);
  SUM         partial[MARCHING_TURNS][4 * (TAPS_Z - 1)] = { { 0 } };
  if (strip.isNeeded)
  {
    LoadStrip(pixels, input + MapCoordinate(z.start + place[2], z.inputSize, BOUNDARY_Z) * z.inputStride, strip);
  }
  ACCEL_ROLLED
  for (Int32 plane = 0; plane < planes; ++plane)
  {
    ACCEL_LOCAL OUTPUT * const tile = tiles + plane % 2 * TILE_Y * COLUMNS;
    if (strip.isNeeded)
    {
      const Int32 next = z.start + place[2] + min(plane + 1, planes - 1);
      FilterStrip(tile, pixels, strip, &weights, constantsX, constantsY);
      LoadStrip(pixels, input + MapCoordinate(next, z.inputSize, BOUNDARY_Z) * z.inputStride, strip);
    }
    Barrier();

    ACCEL_UNROLL
    for (Int32 turn = 0; turn < MARCHING_TURNS; ++turn)
    {
      const UInt32 number = turn * THREADS + ThreadIndex();
      const Int32  column = number % (TILE_X / 4) * 4;
      const Int32  row = number / (TILE_X / 4);
      FilterRow(sums, tile + min(row, TILE_Y - 1) * COLUMNS + column, &weights);
      AdvanceDepth(sums, partial[turn], &weights);
      if (plane >= TAPS_Z - 1 && row < rows)
      {
        StoreFour(PlaceOf(output, column, row, rowBytes), sums, columns - column, geometry.outputIsAligned);
      }
    }
    output += plane >= TAPS_Z - 1 ? z.outputStride : 0;
  }
#else
  ACCEL_ROLLED
  for (Int32 first = 0; first < STRIPS; first += THREADS)
  {
    const Strip strip = LocateStrip(first + ThreadIndex(), &geometry, place, columns, rows);
    if (strip.isNeeded)
    {
      LoadStrip(pixels, input, strip);
      FilterStrip(tiles, pixels, strip, &weights, constantsX, constantsY);
    }
  }
  Barrier();

  // A product and a shift divide these small numbers exactly.
  const UInt32 fours = (columns + 3) / 4;
  const UInt32 reciprocal = (1 << 24) / fours + 1;
  ACCEL_ROLLED
  for (UInt32 number = ThreadIndex(); number < fours * rows; number += THREADS)
  {
    const Int32 row = number * reciprocal >> 24;
    const Int32 column = (number - row * fours) * 4;
    FilterRow(sums, tiles + row * COLUMNS + column, &weights);
    StoreFour(PlaceOf(output, column, row, rowBytes), sums, columns - column, geometry.outputIsAligned);
  }
#endif
}
