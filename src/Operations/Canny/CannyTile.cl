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
// How a work-group finds its tile of TILE_X x TILE_Y x TILE_Z x TILE_T pixels, and a pixel its neighbours.

#include "CannyGeometry.cl"

#define FOR_EACH_AXIS(a) ACCEL_UNROLL for (Int32 a = 0; a < DIMENSION; ++a)

// The length of a tile with a margin on both sides, and the pixels in the axes below one.
#define TILE_LENGTH(a, margin) \
  ((a) >= DIMENSION ? 1 : 2 * (margin) + ((a) == 0 ? TILE_X : (a) == 1 ? TILE_Y : (a) == 2 ? TILE_Z : TILE_T))
#define TILE_STRIDE(a, margin)                                                       \
  (((a) > 0 ? TILE_LENGTH(0, margin) : 1) * ((a) > 1 ? TILE_LENGTH(1, margin) : 1) * \
   ((a) > 2 ? TILE_LENGTH(2, margin) : 1) * ((a) > 3 ? TILE_LENGTH(3, margin) : 1))
#define TILE_PIXELS(margin) TILE_STRIDE(CANNY_AXES, margin)

// Tiles start on a word of the bit planes, so the first may start before the region.
ACCEL_FUNCTION void
LocateTile(Int32 * corner, const CannyGeometry * geometry)
{
  UInt32 rest = GroupIndex();
  FOR_EACH_AXIS(a)
  {
    const CannyAxis axis = geometry->axis[a];
    corner[a] = (a == 0 ? axis.regionBegin & ~31 : axis.regionBegin) + rest % axis.tiles * TILE_LENGTH(a, 0);
    rest /= axis.tiles;
  }
}

// Finds the pixel of that number in a tile with a margin. Returns whether it is within the margin of the region.
ACCEL_FUNCTION bool
LocatePixel(Int32 * place, UInt32 number, Int32 margin, const Int32 * corner, const CannyGeometry * geometry)
{
  bool isNeeded = true;
  FOR_EACH_AXIS(a)
  {
    place[a] = corner[a] - margin + number / TILE_STRIDE(a, margin) % TILE_LENGTH(a, margin);
    isNeeded &= place[a] >= geometry->axis[a].regionBegin - margin && place[a] < geometry->axis[a].regionEnd + margin;
  }
  return isNeeded;
}

// A pixel of the source, and the steps to the pixels beside it. At the border a step is 0, which replicates.
typedef struct
{
  ACCEL_GLOBAL const SOURCE * center;
  Int64                       before[DIMENSION];
  Int64                       after[DIMENSION];

  // If not, `center` is the nearest pixel that is.
  bool isInImage;
} Neighborhood;

ACCEL_FUNCTION Neighborhood
NeighborhoodAt(ACCEL_GLOBAL const SOURCE * source, const Int32 * place, const CannyGeometry * geometry)
{
  Neighborhood around;
  Int64        offset = geometry->sourceOffset;
  around.isInImage = true;
  FOR_EACH_AXIS(a)
  {
    const CannyAxis axis = geometry->axis[a];
    const Int64     stride = a == 0 ? 1 : axis.sourceStride;
    const Int32     nearest = min(max(place[a], axis.sourceFirst), axis.sourceLast);
    offset += nearest * stride;
    around.before[a] = nearest > axis.sourceFirst ? -stride : 0;
    around.after[a] = nearest < axis.sourceLast ? stride : 0;
    around.isInImage &= nearest == place[a];
  }
  around.center = source + offset;
  return around;
}
