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
// Local binary patterns of any points within REACH, in one plane or three. A work-group covers a tile of one slice, in
// which each thread takes ROWS rows of COLUMNS pixels. That is 1, or 4 where all rows are aligned for moving fours.
//
// Every place that is read is a constant offset from the thread's own, and no read is under a branch. So the compiler
// reads each pixel once for all the samples, rows and planes that share it, and keeps it in a register. Threads near
// the border check their reads, and go row by row.
//
// Samples are interpolated from their differences to the centre, so that a flat area ties exactly.

#include "Grid.cl"
#include "PatternCodes.cl"

// SAMPLES has for each point the column and row of the pixel before it, and then the weights of that pixel, the next
// one and the two below them. The weights are whole numbers of 34 bits that add up to this.
#define WEIGHT_TOTAL 10000000000

// As a function's own array it would be copied for each pixel, and take NVRTC twenty times as long to compile.
ACCEL_TABLE Int64 samples[POINTS][6] = { SAMPLES };

// Integers are summed in 32 bits as in long multiplication, which gives a sample's exact sign.
#if SUM_IS_REAL
#  define DIGITS 1
#  define DigitOf(weight, digit) ((SUM)(weight) / (SUM)WEIGHT_TOTAL)
#  define Carry(sum) (sum)
#  define SignOf(sum) BitsOfFloat((Float32)fmax(sum, (SUM) - 1))
#else
#  define DIGITS (sizeof(INPUT) == 1 ? 2 : 3)
#  define DIGIT_BITS ((34 + DIGITS - 1) / DIGITS)
#  define DigitOf(weight, digit) \
    ((weight) == WEIGHT_TOTAL ? (digit) == DIGITS - 1 : (SUM)(((weight) >> (digit) * DIGIT_BITS) % (1 << DIGIT_BITS)))
#  define Carry(sum) ((sum) >> DIGIT_BITS)
#  define SignOf(sum) ((UInt32)(sum))
#endif

typedef struct
{
  ACCEL_GLOBAL const INPUT * origin;
  Int32                      rowStride;
  Int64                      sliceStride;

  // The offsets from the origin that the buffer holds, and whether a read can leave them.
  Int32 lowest[3];
  Int32 highest[3];
  bool  isNearBorder;
} Surroundings;

ACCEL_FUNCTION Int32
ClampOffset(const Surroundings * around, Int32 axis, Int32 offset)
{
  if (!around->isNearBorder || offset == 0)
  {
    return offset;
  }
  return offset < 0 ? max(offset, around->lowest[axis]) : min(offset, around->highest[axis]);
}

// Pixels outside the image are zero.
ACCEL_FUNCTION SUM
ReadPixel(const Surroundings * around, Int32 x, Int32 y, Int32 z)
{
  const Int32 column = ClampOffset(around, 0, x);
  const Int32 row = ClampOffset(around, 1, y);
  const Int32 slice = ClampOffset(around, 2, z);

  ACCEL_GLOBAL const INPUT * const line = around->origin + slice * around->sliceStride + (Int64)row * around->rowStride;
  if (COLUMNS == 4 && !around->isNearBorder && x >= 0 && x < 4)
  {
    const ACCEL_X4(INPUT) four = *(ACCEL_GLOBAL const ACCEL_X4(INPUT) *)line;
    return x == 0 ? four.x : (x == 1 ? four.y : (x == 2 ? four.z : four.w));
  }
  const SUM pixel = line[column];
  return (column == x) & (row == y) & (slice == z) ? pixel : 0;
}

// The planes are xy, xz and yz. The first axis named runs along a plane's rows.
ACCEL_FUNCTION SUM
ReadInPlane(const Surroundings * around, Int32 x, Int32 y, Int32 plane, Int32 column, Int32 row)
{
  const Int32 alongY = plane == 0 ? row : (plane == 2 ? column : 0);
  return ReadPixel(around, x + (plane < 2 ? column : 0), y + alongY, plane > 0 ? row : 0);
}

// A sample less the centre, or for integers a number of the same sign.
ACCEL_FUNCTION SUM
Interpolate(const Surroundings * around, Int32 x, Int32 y, Int32 plane, SUM centre, Int32 point)
{
  SUM sums[DIGITS] = { 0 };
  ACCEL_UNROLL
  for (Int32 corner = 0; corner < 4; ++corner)
  {
    const Int32 column = (Int32)samples[point][0] + corner % 2;
    const Int32 row = (Int32)samples[point][1] + corner / 2;
    const Int64 weight = samples[point][2 + corner];
    if (weight != 0 && (column != 0 || row != 0))
    {
      const SUM difference = ReadInPlane(around, x, y, plane, column, row) - centre;
      ACCEL_UNROLL
      for (Int32 digit = 0; digit < DIGITS; ++digit)
      {
        // A fused product would not cancel its mirror image, and would break the ties along a ramp.
        sums[digit] += DigitOf(weight, digit) * difference;
      }
    }
  }
  ACCEL_UNROLL
  for (Int32 digit = 1; digit < DIGITS; ++digit)
  {
    sums[digit] += Carry(sums[digit - 1]);
  }
  return sums[DIGITS - 1];
}

ACCEL_FUNCTION OUTPUT
DescribePixel(const Surroundings * around, Int32 x, Int32 y, Int32 plane)
{
  const SUM centre = ReadPixel(around, x, y, 0);
  SUM       differences[POINTS];
  SUM       total = 0;
  UInt32    negatives = ~0U;
  ACCEL_UNROLL
  for (Int32 point = POINTS - 1; point >= 0; --point)
  {
    differences[point] = Interpolate(around, x, y, plane, centre, point);
    total += SUM_IS_REAL ? differences[point] : 0;

    // NaN counts as negative.
    negatives = FunnelShift(SignOf(differences[point]), negatives, 31);
  }
#if METHOD == METHOD_VARIANCE
  const SUM mean = total * ((SUM)1 / POINTS);
  SUM       squares = 0;
  ACCEL_UNROLL
  for (Int32 point = 0; point < POINTS; ++point)
  {
    squares = fma(differences[point] - mean, differences[point] - mean, squares);
  }
  return (OUTPUT)(squares * ((SUM)1 / POINTS));
#else
  return (OUTPUT)CodeOf(~negatives);
#endif
}

ACCEL_KERNEL
FindPatterns(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT input,
             ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      output,
             const Window                              source,
             const Window                              target,
             const UInt32                              columns,
             const UInt32                              rows)
{
  const GroupPlace place = LocateGroup(columns, rows, &target);
  const Int32      x = (place.column * LANES + (UInt32)ThreadIndex() % LANES) * COLUMNS;
  const Int32      y = (place.row * (THREADS / LANES) + (UInt32)ThreadIndex() / LANES) * ROWS;
  const Int32      rowsLeft = min(target.size[1] - y, ROWS);
  const Int32      outputStride = (Int32)target.stride[1];
  if (x >= target.size[0])
  {
    return;
  }
  output += RowOffset(&target, place, y) + x * PLANES;

  Surroundings around;
  around.origin = input + RowOffset(&source, place, y) + x;
  around.rowStride = (Int32)source.stride[1];
  around.sliceStride = source.stride[2];

  // The threads of a warp decide alike, so that it runs only one of the two paths.
  const Int32 at[3] = { x, y, place.z };
  const Int32 first[3] = { x & ~(32 * COLUMNS - 1), y, place.z };
  const Int32 last[3] = { x | (32 * COLUMNS - 1), y + ROWS - 1, place.z };
  bool        isNearBorder = rowsLeft < ROWS;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < (PLANES > 1 ? 3 : 2); ++axis)
  {
    const Int32 end = source.size[axis] + source.after[axis];
    around.lowest[axis] = -source.before[axis] - at[axis];
    around.highest[axis] = end - 1 - at[axis];
    isNearBorder |= (first[axis] + source.before[axis] < REACH) | (last[axis] + REACH >= end);
  }

  if (isNearBorder)
  {
    around.isNearBorder = true;
    ACCEL_ROLLED
    for (Int32 row = 0; row < rowsLeft; ++row)
    {
      ACCEL_ROLLED
      for (Int32 column = 0; column < COLUMNS; ++column)
      {
        ACCEL_UNROLL
        for (Int32 plane = 0; plane < PLANES; ++plane)
        {
          output[column * PLANES + plane] = DescribePixel(&around, column, 0, plane);
        }
      }
      output += outputStride;
      around.origin += around.rowStride;
      --around.lowest[1];
      --around.highest[1];
    }
    return;
  }

  around.isNearBorder = false;
  OUTPUT codes[ROWS * COLUMNS * PLANES];
  ACCEL_UNROLL
  for (Int32 i = 0; i < ROWS * COLUMNS * PLANES; ++i)
  {
    codes[i] = DescribePixel(&around, i / PLANES % COLUMNS, i / PLANES / COLUMNS, i % PLANES);
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < ROWS * COLUMNS * PLANES; i += COLUMNS)
  {
    ACCEL_GLOBAL OUTPUT * const to = output + (Int64)(i / PLANES / COLUMNS) * outputStride + i % (PLANES * COLUMNS);
#if COLUMNS == 4
    const ACCEL_X4(OUTPUT) four = { codes[i], codes[i + 1], codes[i + 2], codes[i + 3] };
    *(ACCEL_GLOBAL ACCEL_X4(OUTPUT) *)to = four;
#else
    *to = codes[i];
#endif
  }
}
