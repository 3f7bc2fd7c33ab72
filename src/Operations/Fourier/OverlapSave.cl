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
// The steps of overlap-save around a library's transforms. Since the inverse transform is the conjugate of the
// conjugate's transform, one plan serves both ways.
//
// ITEMS: the numbers that a thread loads before it stores any.

#include "BlockInput.cl"
#include "BlockOutput.cl"
#include "BlockRows.cl"
#include "ComplexNumber.cl"

ACCEL_KERNEL
GatherBlocks(ACCEL_GLOBAL const InputType * ACCEL_RESTRICT input,
             Window                                        window,
             ACCEL_GLOBAL Number * ACCEL_RESTRICT          blocks,
             BlockGrid                                     grid,
             Int32                                         pairs,
             Real                                          outside)
{
  const BlockRow row = LocateRow(&grid, pairs);
  const InputRow re = FindInputRow(input, &window, &grid, row.pair, 0, row.place);
  const InputRow im = FindInputRow(input, &window, &grid, row.pair, 1, row.place);
  const Int32    length = BufferLength(&window, 0);
  for (Int32 x = row.place[0]; row.exists && x < row.end; x += ITEMS * LANES)
  {
    Number numbers[ITEMS];
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      numbers[i].re = ReadInput(&re, x + i * LANES, length, outside);
      numbers[i].im = ReadInput(&im, x + i * LANES, length, outside);
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      if (x + i * LANES < row.end)
      {
        blocks[row.offset + x + i * LANES] = numbers[i];
      }
    }
  }
}

// Multiplies each block by the spectrum and conjugates it. Groups that share a part of the spectrum run together.
ACCEL_KERNEL
MultiplyBlocks(ACCEL_GLOBAL Number * ACCEL_RESTRICT       blocks,
               ACCEL_GLOBAL const Number * ACCEL_RESTRICT spectrum,
               Int64                                      blockNumbers,
               Int32                                      pairs,
               Real                                       scale)
{
  UInt32 chunk = GroupIndex();
  blocks += TakeDigit(&chunk, pairs) * blockNumbers;
  const Int64 begin = (Int64)chunk * CHUNK;
  const Int32 count = (Int32)min(blockNumbers - begin, (Int64)CHUNK);
  for (Int32 first = ThreadIndex(); first < count; first += ITEMS * THREADS)
  {
    Number products[ITEMS];
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      if (first + i * THREADS < count)
      {
        const Number number = blocks[begin + first + i * THREADS];
        const Number weight = spectrum[begin + first + i * THREADS];
        const Real   re = weight.re * scale;
        const Real   im = weight.im * scale;
        products[i].re = fma(number.re, re, -number.im * im);
        products[i].im = -fma(number.re, im, number.im * re);
      }
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      if (first + i * THREADS < count)
      {
        blocks[begin + first + i * THREADS] = products[i];
      }
    }
  }
}

ACCEL_KERNEL
ScatterBlocks(ACCEL_GLOBAL OutputType * ACCEL_RESTRICT   output,
              Window                                     window,
              ACCEL_GLOBAL const Number * ACCEL_RESTRICT blocks,
              BlockGrid                                  grid,
              Int32                                      pairs)
{
  const BlockRow  row = LocateRow(&grid, pairs);
  const OutputRow re = FindOutputRow(&window, &grid, row.pair, 0, row.place);
  const OutputRow im = FindOutputRow(&window, &grid, row.pair, 1, row.place);
  const Int32     end = row.exists ? min(row.end, max(re.end, im.end)) : 0;
  for (Int32 x = row.place[0]; x < end; x += ITEMS * LANES)
  {
    Number numbers[ITEMS];
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      numbers[i] = blocks[row.offset + min(x + i * LANES, end - 1)];
    }
    ACCEL_UNROLL
    for (Int32 i = 0; i < ITEMS; ++i)
    {
      if (x + i * LANES < end)
      {
        WriteOutput(output, &re, &grid, x + i * LANES, numbers[i].re);
        WriteOutput(output, &im, &grid, x + i * LANES, -numbers[i].im);
      }
    }
  }
}
