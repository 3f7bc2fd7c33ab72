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
// Looks at a scan: what was sampled, and whether the numbers are finite. One thread a pixel.

#include "ScanGrid.cl"
#include "Window.cl"

// A point was sampled if any coil has a value there.
ACCEL_KERNEL
FindSamples(ACCEL_GLOBAL const Complex * kspace, FrameLayout layout, Int32 coils, ACCEL_GLOBAL UInt8 * mask, Grid grid)
{
  const Int32 pixel = OwnPixel(grid);
  if (pixel < grid.volume)
  {
    kspace += FRAME_START(layout, OwnFrame(grid)) + pixel;
    bool isSampled = false;
    for (Int32 coil = 0; coil < coils && !isSampled; ++coil)
    {
      const Complex value = kspace[(Int64)coil * grid.volume];
      isSampled = value.x != 0 || value.y != 0;
    }
    mask[(Int64)OwnFrame(grid) * grid.volume + pixel] = isSampled;
  }
}

// Repeats a user's mask along the axes on which its size is 1.
ACCEL_KERNEL
ExpandMask(ACCEL_GLOBAL const UInt8 * given, FrameLayout layout, Grid givenGrid, ACCEL_GLOBAL UInt8 * mask, Grid grid)
{
  const Int32 pixel = OwnPixel(grid);
  if (pixel < grid.volume)
  {
    const Place place = PlaceOf(pixel, &grid);
    Int32       givenPixel = 0;
    ACCEL_UNROLL
    for (Int32 axis = 0; axis < 3; ++axis)
    {
      givenPixel += givenGrid.size[axis] > 1 ? place.at[axis] * StrideOf(axis, &givenGrid) : 0;
    }
    mask[(Int64)OwnFrame(grid) * grid.volume + pixel] = given[FRAME_START(layout, OwnFrame(grid)) + givenPixel] != 0;
  }
}

ACCEL_KERNEL
FindVariation(ACCEL_GLOBAL const UInt8 * mask, Grid grid, ACCEL_GLOBAL Findings * findings)
{
  const Int32 pixel = OwnPixel(grid);
  if (pixel < grid.volume)
  {
    const Place place = PlaceOf(pixel, &grid);
    mask += (Int64)OwnFrame(grid) * grid.volume + pixel;
    ACCEL_UNROLL
    for (Int32 axis = 0; axis < 3; ++axis)
    {
      if (place.at[axis] > 0 && mask[0] != mask[-StrideOf(axis, &grid)])
      {
        findings->maskVaries[axis] = 1;
      }
    }
  }
}

ACCEL_KERNEL
CheckFinite(ACCEL_GLOBAL const Complex * values,
            FrameLayout                  layout,
            Int32                        coils,
            Grid                         grid,
            ACCEL_GLOBAL Findings *      findings)
{
  const Int32 pixel = OwnPixel(grid);
  for (Int32 coil = 0; coil < coils && pixel < grid.volume; ++coil)
  {
    if (!IsFinite(values[FRAME_START(layout, OwnFrame(grid)) + (Int64)coil * grid.volume + pixel]))
    {
      findings->isNotFinite = 1;
    }
  }
}

// Copies a box of complex pixels. The grid has its first three axes, and its frames the fourth.
ACCEL_KERNEL
GatherBox(ACCEL_GLOBAL const Complex * source, Window window, ACCEL_GLOBAL Complex * target, Grid grid)
{
  const Int32 pixel = OwnPixel(grid);
  if (pixel < grid.volume)
  {
    const Place place = PlaceOf(pixel, &grid);
    const Int64 scalar = window.offset + place.at[0] * window.stride[0] + place.at[1] * window.stride[1] +
                         place.at[2] * window.stride[2] + OwnFrame(grid) * window.stride[3];
    target[(Int64)OwnFrame(grid) * grid.volume + pixel] = source[scalar / 2];
  }
}
