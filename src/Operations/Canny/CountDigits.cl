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
// One pass of a radix selection of two quantiles of Response(), which is never negative and so sorts as its bits do.
//
// Among the responses whose bits above the digit at `shift` equal a quantile's prefix, a work-group counts each value
// of that digit in local memory. A total has a low and a high word.

#define BINS (1 << CANNY_DIGIT_BITS)

ACCEL_KERNEL
CountDigits(ACCEL_GLOBAL const SOURCE * ACCEL_RESTRICT source,
            ACCEL_GLOBAL UInt32 * ACCEL_RESTRICT       totals,
            const CannyGeometry                        geometry,
            const UInt64                               lowerPrefix,
            const UInt64                               upperPrefix,
            const Int32                                shift)
{
  ACCEL_SHARED UInt32 counts[2 * BINS];
  for (Int32 bin = ThreadIndex(); bin < 2 * BINS; bin += THREADS)
  {
    counts[bin] = 0;
  }
  Barrier();

  Int32 corner[DIMENSION];
  LocateTile(corner, &geometry);
  ACCEL_ROLLED
  for (Int32 number = ThreadIndex(); number < TILE_PIXELS(0); number += THREADS)
  {
    Int32 place[DIMENSION];
    if (LocatePixel(place, number, 0, corner, &geometry))
    {
      const Neighborhood around = NeighborhoodAt(source, place, &geometry);
      union
      {
        REAL value;
        KEY  bits;
      } response;
      response.value = Response(&around);
      const KEY  digits = response.bits >> shift;
      const KEY  prefix = digits >> CANNY_DIGIT_BITS;
      const bool isLower = prefix == (KEY)lowerPrefix;
      if (!isnan(response.value) && (isLower || prefix == (KEY)upperPrefix))
      {
        AtomicAdd(counts + (isLower ? 0 : BINS) + digits % BINS, 1U);
      }
    }
  }
  Barrier();

  for (Int32 bin = ThreadIndex(); bin < 2 * BINS; bin += THREADS)
  {
    if (counts[bin] != 0)
    {
      AddToWideCount(totals + 2 * bin, counts[bin]);
    }
  }
}
