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
// One pass of the encoding operator along one axis. A work-group takes a tile of lines through some coils, one after
// another, and does every step that needs no other axis while the points are in its registers:
//
//   EXPANDS     multiplies the image by the coil's map, instead of loading the coil's points
//   TRANSFORMS  goes to k-space
//   MASKS       drops what was not sampled
//   CENTRES     applies the centring's phase. Without it the spectrum is uncentred, so the mask is shifted instead
//   INVERTS     comes back from k-space
//   COMBINES    sums the coils, weighted by their conjugate maps, instead of storing them
//   SQUARES     sums their squares instead
//
// With FETCHES_AHEAD, a coil's map and the next coil's points arrive while the coil is transformed.
// With a LENGTH of 1 only the pointwise steps remain, and a library's transform runs between two passes.

#include "LineFourier.cl"
#include "ScanGrid.cl"

#define SUMS (COMBINES || SQUARES)
#define SOURCE_ITEMS (TRANSFORMS ? SPACE_ITEMS : FREQUENCY_ITEMS)
#define TARGET_ITEMS (INVERTS ? SPACE_ITEMS : FREQUENCY_ITEMS)
#define OFFSET(item, items) ((item) * (LENGTH / (items)) * stride)

// Bit i says whether the thread's item i was sampled.
ACCEL_FUNCTION UInt32
ReadMask(ACCEL_GLOBAL const UInt8 * mask, Place lineStart, const Grid * grid)
{
  UInt32 bits = 0;
  FOR_EACH_ITEM(i, FREQUENCY_ITEMS)
  {
    Int32 pixel = 0;
    ACCEL_UNROLL
    for (Int32 axis = 2; axis >= 0; --axis)
    {
      const Int32 length = grid->size[axis];
      const Int32 at =
        lineStart.at[axis] + (axis == AXIS ? LinePoint(i, FREQUENCY_ITEMS) : 0) + (CENTRES ? 0 : length / 2);
      pixel = pixel * length + (at < length ? at : at - length);
    }
    bits |= (UInt32)mask[pixel] << i;
  }
  return bits;
}

ACCEL_FUNCTION void
LoadPoints(Complex * v, ACCEL_GLOBAL const Complex * points, Int32 items, UInt32 stride, bool isWanted)
{
  FOR_EACH_ITEM(i, MOST_ITEMS)
  {
    v[i] = ComplexZero();
  }
  if (isWanted && HoldsPoints(items))
  {
    FOR_EACH_ITEM(i, items)
    {
      v[i] = points[OFFSET(i, items)];
    }
  }
}

ACCEL_KERNEL
PassOverCoils(ACCEL_GLOBAL const Complex * source,
              ACCEL_GLOBAL const Complex * maps,
              ACCEL_GLOBAL const UInt8 *   mask,
              ACCEL_GLOBAL Complex *       target,
              PassGeometry                 geometry)
{
  ACCEL_SHARED Complex slots[LINE_SLOTS];
  PrepareLines(slots);

  const UInt32 frame = GroupIndex() / geometry.tiles / geometry.parts;
  const Int32  part = GroupIndex() / geometry.tiles % geometry.parts;
  const Int32  firstCoil = part * geometry.coilsPerPart;
  const Int32  coils = min(geometry.coilsPerPart, geometry.coils - firstCoil);
  const Int64  volume = geometry.grid.volume;

  const UInt32 line = GroupIndex() % geometry.tiles * LINES + LineIndex();
  const UInt32 stride = StrideOf(AXIS, &geometry.grid);
  const bool   isInside = line < (UInt32)geometry.grid.volume / LENGTH;
  const Int32  lineStart = isInside ? line / stride * stride * LENGTH + line % stride : 0;
  const Int32  start = lineStart + LaneIndex() * stride;

  source += FRAME_START(geometry.source, frame) + (EXPANDS ? 0 : firstCoil * volume) + start;
  target += FRAME_START(geometry.target, frame) + (SUMS ? part : firstCoil) * volume + start;
#if EXPANDS || COMBINES
  maps += FRAME_START(geometry.maps, frame) + firstCoil * volume + start;
#endif

  Place place = PlaceOf(lineStart, &geometry.grid);
#if MASKS
  const UInt32 sampled =
    HoldsPoints(FREQUENCY_ITEMS) ? ReadMask(mask + FRAME_START(geometry.mask, frame), place, &geometry.grid) : 0;
#endif
#if CENTRES
  place.at[AXIS] += LaneIndex();
  const Complex firstPhase = CentringPhase(place, &geometry.grid, false);
#endif

  Complex sums[MOST_ITEMS];
  FOR_EACH_ITEM(i, SPACE_ITEMS)
  {
    sums[i] = ComplexZero();
  }

  Complex next[MOST_ITEMS];
  LoadPoints(next, source, SOURCE_ITEMS, stride, FETCHES_AHEAD && isInside && coils > 0);

  ACCEL_ROLLED
  for (Int32 coil = 0; coil < coils; ++coil)
  {
    Complex v[MOST_ITEMS];
    Complex map[MOST_ITEMS];
    LoadPoints(map, maps, SPACE_ITEMS, stride, (EXPANDS || (COMBINES && FETCHES_AHEAD)) && isInside);
#if FETCHES_AHEAD
    FOR_EACH_ITEM(i, MOST_ITEMS)
    {
      v[i] = next[i];
    }
    LoadPoints(next, source + volume, SOURCE_ITEMS, stride, isInside && coil + 1 < coils);
#else
    LoadPoints(v, source, SOURCE_ITEMS, stride, isInside);
#endif
#if EXPANDS
    FOR_EACH_ITEM(i, SPACE_ITEMS)
    {
      v[i] = Multiply(v[i], map[i]);
    }
#endif
#if TRANSFORMS
    TransformLines(v, slots);
#endif
    FOR_EACH_ITEM(i, FREQUENCY_ITEMS)
    {
#if MASKS
      v[i] = (sampled >> i & 1) != 0 ? v[i] : ComplexZero();
#endif
#if CENTRES
      const Complex phase = LENGTH % 2 == 0 ? Scale(i * (LENGTH / FREQUENCY_ITEMS) % 2 == 0 ? 1.0F : -1.0F, firstPhase)
                                            : Multiply(firstPhase, Turn(i * (LENGTH / 2), FREQUENCY_ITEMS));
      v[i] = Multiply(v[i], INVERTS ? Conjugate(phase) : phase);
#endif
    }
#if INVERTS
    TransformLinesBack(v, slots);
#endif
    if (isInside && HoldsPoints(TARGET_ITEMS))
    {
      FOR_EACH_ITEM(i, TARGET_ITEMS)
      {
#if COMBINES
        sums[i] = MultiplyAdd(Conjugate(FETCHES_AHEAD ? map[i] : maps[OFFSET(i, SPACE_ITEMS)]), v[i], sums[i]);
#elif SQUARES
        sums[i] = AddWideSquare(v[i], sums[i]);
#else
        target[OFFSET(i, TARGET_ITEMS)] = v[i];
#endif
      }
    }
    source += EXPANDS ? 0 : volume;
    maps += EXPANDS || COMBINES ? volume : 0;
    target += SUMS ? 0 : volume;
  }

  if (SUMS && isInside)
  {
    FOR_EACH_ITEM(i, SPACE_ITEMS)
    {
      ACCEL_GLOBAL Complex * const sum = target + OFFSET(i, SPACE_ITEMS);
      *sum = ScaleAdd(geometry.scale, sums[i], geometry.accumulates ? *sum : ComplexZero());
    }
  }
}
