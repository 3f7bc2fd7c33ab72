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
// One pass of overlap-save in float, with its transforms inside the kernel. A work-group takes LINES lines along AXIS.
// The passes go up the axes and down again, so a plane crosses memory three times where a library's needs seven.
//
// FORWARD, BACK: which transforms to run. Between the two, the lines are multiplied by the spectrum.
// A pass along x reads the image if it goes forward, and writes it if it goes back.

#include "BlockInput.cl"
#include "BlockOutput.cl"
#include "LineFourier.cl"

#define LOADED_ITEMS (FORWARD ? SPACE_ITEMS : FREQUENCY_ITEMS)
#define STORED_ITEMS (BACK ? SPACE_ITEMS : FREQUENCY_ITEMS)

ACCEL_KERNEL
FilterLines(ACCEL_GLOBAL const InputType * ACCEL_RESTRICT input,
            Window                                        inputWindow,
            ACCEL_GLOBAL OutputType * ACCEL_RESTRICT      output,
            Window                                        outputWindow,
            ACCEL_GLOBAL Complex * ACCEL_RESTRICT         blocks,
            ACCEL_GLOBAL const Complex * ACCEL_RESTRICT   spectrum,
            BlockGrid                                     grid,
            Float32                                       outside,
            Float32                                       scale)
{
  ACCEL_SHARED Complex slots[LINE_SLOTS];

  // On the way back, the overlap of the axes above has been dropped.
  UInt32 rest = GroupIndex() * LINES + LineIndex();
  Int32  place[4] = { 0 };
  UInt32 blockNumbers = 1;
  UInt32 offset = 0;
  UInt32 stride = 1;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < DIMENSION; ++axis)
  {
    const Int32 dropped = BACK && axis > AXIS ? grid.overlap[axis] : 0;
    place[axis] = axis == AXIS ? 0 : dropped + TakeDigit(&rest, grid.size[axis] - dropped);
    stride = axis == AXIS ? blockNumbers : stride;
    offset += place[axis] * blockNumbers;
    blockNumbers *= grid.size[axis];
  }
  const Int32 pair = rest;
  const bool  exists = grid.first + 2 * pair < grid.end;
  offset += LaneIndex() * stride;
  blocks += (UInt64)pair * blockNumbers + offset;

  Complex v[MOST_ITEMS];
  FOR_EACH_ITEM(i, MOST_ITEMS)
  {
    v[i] = ComplexZero();
  }
#if AXIS == 0 && FORWARD
  const InputRow re = FindInputRow(input, &inputWindow, &grid, pair, 0, place);
  const InputRow im = FindInputRow(input, &inputWindow, &grid, pair, 1, place);
  const Int32    rowLength = BufferLength(&inputWindow, 0);
  if (IsPlain(&re, LENGTH, rowLength) && IsPlain(&im, LENGTH, rowLength))
  {
    ACCEL_GLOBAL const InputType * const first = re.pixels + re.x + LaneIndex();
    ACCEL_GLOBAL const InputType * const second = im.pixels + im.x + LaneIndex();
    FOR_EACH_ITEM(i, SPACE_ITEMS)
    {
      v[i] = MakeComplex(first[i * LINE_THREADS], second[i * LINE_THREADS]);
    }
  }
  else
  {
    FOR_EACH_ITEM(i, SPACE_ITEMS)
    {
      const Int32 x = LinePoint(i, SPACE_ITEMS);
      v[i] = MakeComplex(ReadInput(&re, x, rowLength, outside), ReadInput(&im, x, rowLength, outside));
    }
  }
#else
  if (exists && HoldsPoints(LOADED_ITEMS))
  {
    FOR_EACH_ITEM(i, LOADED_ITEMS)
    {
      v[i] = blocks[i * (LENGTH / LOADED_ITEMS) * stride];
    }
  }
#endif
  PrepareLines(slots);

#if FORWARD
  TransformLines(v, slots);
#endif
#if FORWARD && BACK
  if (HoldsPoints(FREQUENCY_ITEMS))
  {
    FOR_EACH_ITEM(i, FREQUENCY_ITEMS)
    {
      v[i] = Multiply(v[i], Scale(scale, spectrum[offset + i * (LENGTH / FREQUENCY_ITEMS) * stride]));
    }
  }
#endif
#if BACK
  TransformLinesBack(v, slots);
#endif

#if AXIS == 0 && BACK
  const OutputRow first = FindOutputRow(&outputWindow, &grid, pair, 0, place);
  const OutputRow second = FindOutputRow(&outputWindow, &grid, pair, 1, place);
  FOR_EACH_ITEM(i, SPACE_ITEMS)
  {
    WriteOutput(output, &first, &grid, LinePoint(i, SPACE_ITEMS), v[i].x);
    WriteOutput(output, &second, &grid, LinePoint(i, SPACE_ITEMS), v[i].y);
  }
#else
  if (exists && HoldsPoints(STORED_ITEMS))
  {
    FOR_EACH_ITEM(i, STORED_ITEMS)
    {
      if (!BACK || LinePoint(i, STORED_ITEMS) >= grid.overlap[AXIS])
      {
        blocks[i * (LENGTH / STORED_ITEMS) * stride] = v[i];
      }
    }
  }
#endif
}
