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
// Everything between the smoothing and the hysteresis, for a detector that has defined two functions.
//
// A work-group puts Response() of its tile and a margin of one pixel in local memory. It then compares each pixel's
// Strength(), which may read the responses around it, with the thresholds. Only two bits a pixel leave the group.

#include "Atomics.cl"

ACCEL_KERNEL
MarkCandidates(ACCEL_GLOBAL const SOURCE * ACCEL_RESTRICT source,
               ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       edges,
               ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       pending,
               ACCEL_GLOBAL REAL * ACCEL_RESTRICT         strengths,
               const CannyGeometry                        geometry,
               const REAL                                 lower,
               const REAL                                 upper,
               const Int32                                keepsStrengths)
{
  ACCEL_SHARED REAL responses[TILE_PIXELS(1)];

  Int32 corner[DIMENSION];
  LocateTile(corner, &geometry);

  ACCEL_ROLLED
  for (Int32 number = ThreadIndex(); number < TILE_PIXELS(1); number += THREADS)
  {
    Int32 place[DIMENSION];
    if (LocatePixel(place, number, 1, corner, &geometry))
    {
      const Neighborhood around = NeighborhoodAt(source, place, &geometry);
      responses[number] = Response(&around);
    }
  }
  Barrier();

  ACCEL_ROLLED
  for (Int32 number = ThreadIndex(); number < TILE_PIXELS(0); number += THREADS)
  {
    Int32      place[DIMENSION];
    const bool isInRegion = LocatePixel(place, number, 0, corner, &geometry);
    Int32      inTile = 0;
    Int64      word = geometry.wordOffset;
    Int64      inOutput = geometry.outputOffset;
    FOR_EACH_AXIS(a)
    {
      inTile += (place[a] - corner[a] + 1) * TILE_STRIDE(a, 1);
      word += a == 0 ? place[a] >> 5 : place[a] * geometry.axis[a].wordStride;
      inOutput += place[a] * geometry.axis[a].outputStride;
    }

    bool isStrong = false;
    bool isWeak = false;
    if (isInRegion)
    {
      const Neighborhood around = NeighborhoodAt(source, place, &geometry);
      const REAL         strength = Strength(&around, responses + inTile, lower);
      isStrong = (UPPER_TYPE)strength > upper;
      isWeak = strength > lower && !isStrong;
      if (keepsStrengths)
      {
        strengths[inOutput] = strength;
      }
    }
    SetBitOfWarp(edges + word, place[0] & 31, isStrong);
    SetBitOfWarp(pending + word, place[0] & 31, isWeak);
  }
}
