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
// Coordinates, centring and sums of squares, for all of the reconstruction's kernels.

#include "Complex.cl"
#include "ScanGeometry.cl"

#define FRAME_START(layout, frame) ((layout).offset + (layout).stride * (Int64)(frame))

// For kernels with one thread a pixel, where each frame begins a new work-group.
#define GroupsPerFrame(grid) (((UInt32)(grid).volume + THREADS - 1) / THREADS)
#define OwnFrame(grid) (GroupIndex() / GroupsPerFrame(grid))
#define OwnPixel(grid) ((Int32)(GroupIndex() % GroupsPerFrame(grid)) * THREADS + ThreadIndex())

typedef struct
{
  Int32 at[3];
} Place;

ACCEL_FUNCTION Place
PlaceOf(UInt32 pixel, const Grid * grid)
{
  const UInt32 row = pixel / (UInt32)grid->size[0];
  Place        place;
  place.at[0] = pixel - row * grid->size[0];
  place.at[2] = row / (UInt32)grid->size[1];
  place.at[1] = row - place.at[2] * grid->size[1];
  return place;
}

ACCEL_FUNCTION Int32
StrideOf(Int32 axis, const Grid * grid)
{
  return axis == 0 ? 1 : axis == 1 ? grid->size[0] : grid->size[0] * grid->size[1];
}

// A centred transform is a plain one between these phases: one on the image's side, and one in k-space.
ACCEL_FUNCTION Complex
CentringPhase(Place place, const Grid * grid, bool isImage)
{
  Complex phase = MakeComplex(1.0F, 0.0F);
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < 3; ++axis)
  {
    const Int32 length = grid->size[axis];
    const Int32 turns = place.at[axis] - (isImage ? length / 2 : 0);
    if (length % 2 == 0)
    {
      phase = Scale(turns % 2 == 0 ? 1.0F : -1.0F, phase);
    }
    else if (length > 1)
    {
      phase = Multiply(phase, Turn(length / 2 * turns, length));
    }
  }
  return phase;
}

// Scanners' units put squares outside a float's range. So a sum of squares is kept at two scales, in x and y.
ACCEL_FUNCTION Complex
AddWideSquare(Complex z, Complex sum)
{
  const Complex low = Scale(0x1p-48F, z);
  const Complex high = Scale(0x1p48F, z);
  return MakeComplex(fma(low.x, low.x, fma(low.y, low.y, sum.x)), fma(high.x, high.x, fma(high.y, high.y, sum.y)));
}

ACCEL_FUNCTION Float32
WideRoot(Complex sum)
{
  return isfinite(sum.y) ? 0x1p-48F * sqrt(sum.y) : 0x1p48F * sqrt(sum.x);
}

ACCEL_FUNCTION Float32
Magnitude(Complex z)
{
  return WideRoot(AddWideSquare(z, ComplexZero()));
}
