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
// The sums over pairs of bins i and j, and the features that follow from them, for up to 2^22 pairs.
//
// The sums are exact integers, and so are the differences between them that cancel. A feature therefore depends on the
// pairs alone, and not on the device or on how the work was cut up.

#include "CellSums.cl"

#if WIDE_SUMS
typedef UInt64 SquareSum;
#else
typedef UInt32 SquareSum;
#endif

typedef struct
{
  // Of 2^31 / (1 + (i - j)^2), and of the powers of i + j.
  UInt64    closeness;
  UInt64    fourthPowers;
  UInt64    cubes;
  SquareSum squares;

  // Of (i - j)^2 and of |i - j|.
  SquareSum contrast;
#if !SYMMETRIC
  SquareSum firstSquares;
  UInt32    firsts;
#endif
  UInt32 distance;
  UInt32 totals;
  UInt32 pairs;
} PairSums;

// A barrier has to follow.
ACCEL_FUNCTION void
TabulateCloseness(ACCEL_LOCAL UInt32 * closeness, Int32 bins)
{
  for (UInt32 distance = ThreadIndex(); distance < bins; distance += THREADS)
  {
    closeness[distance] = 0x80000000U / (1 + distance * distance);
  }
}

ACCEL_FUNCTION void
AddPairs(PairSums * sums, ACCEL_LOCAL const UInt32 * closeness, UInt32 i, UInt32 j, UInt32 count)
{
  const UInt32 total = i + j;
  const UInt32 square = total * total;
  const UInt32 distance = abs((Int32)(i - j));
  sums->closeness += (UInt64)count * closeness[distance];
  sums->fourthPowers += (UInt64)square * square * count;
  sums->cubes += (UInt64)square * (total * count);
  sums->squares += (SquareSum)square * count;
  sums->contrast += (SquareSum)distance * (distance * count);
#if !SYMMETRIC
  sums->firstSquares += (SquareSum)i * (i * count);
  sums->firsts += i * count;
#endif
  sums->distance += distance * count;
  sums->totals += total * count;
  sums->pairs += count;
}

ACCEL_FUNCTION void
AddPairSums(PairSums * sums, PairSums more)
{
  sums->closeness += more.closeness;
  sums->fourthPowers += more.fourthPowers;
  sums->cubes += more.cubes;
  sums->squares += more.squares;
  sums->contrast += more.contrast;
#if !SYMMETRIC
  sums->firstSquares += more.firstSquares;
  sums->firsts += more.firsts;
#endif
  sums->distance += more.distance;
  sums->totals += more.totals;
  sums->pairs += more.pairs;
}

// The sums of each feature over the matrices that have pairs, in the order of AccelCooccurrenceEnums::Feature.
typedef struct
{
  Float32 values[FEATURES];
  Int32   matrices;
} Features;

// The third and fourth central moments of i + j. The sums move to the whole number nearest the mean first.
ACCEL_FUNCTION void
AddClusterFeatures(Features * features, const PairSums * sums, Float32 share)
{
  const UInt64 pivot = (sums->totals + sums->pairs / 2) / sums->pairs;
  UInt64       powers[5] = { sums->pairs, sums->totals, sums->squares, sums->cubes, sums->fourthPowers };
  ACCEL_UNROLL
  for (Int32 lowest = 1; lowest <= 4; ++lowest)
  {
    ACCEL_UNROLL
    for (Int32 power = 4; power >= lowest; --power)
    {
      powers[power] -= pivot * powers[power - 1];
    }
  }
  const Float32 mean = share * (Int64)powers[1];
  const Float32 second = share * (Int64)powers[2];
  const Float32 third = share * (Int64)powers[3];
  const Float32 fourth = share * (Int64)powers[4];
  features->values[9] += third - mean * (3 * second - 2 * mean * mean);
  features->values[10] += fourth - mean * (4 * third - mean * (6 * second - 3 * mean * mean));
}

// A quotient that should be whole in a flat area is a true division.
ACCEL_FUNCTION void
AddFeatures(Features * features, const PairSums * sums, CellSums cells)
{
  if (sums->pairs == 0)
  {
    return;
  }
  const UInt64  pairs = sums->pairs;
  const Float32 count = sums->pairs;
  const Float32 share = 1 / count;
  const Float32 uniformity = (Float32)cells.squares / (Float32)((SYMMETRIC ? 2 : 1) * pairs * pairs);
  ++features->matrices;
  features->values[0] += share * sums->contrast;
  features->values[1] += share * sums->distance;
  features->values[2] += (Float32)sums->closeness * 0x1p-31F / count;
  features->values[3] += sqrt(uniformity);
  features->values[4] += uniformity;
  features->values[5] += share / (1 << LOG_SUM_BITS) * (SumsOfCell(sums->pairs, true).logs - cells.logs);

  // Each spread is a variance times pairs^2.
  const Int64 spread = pairs * sums->squares - (UInt64)sums->totals * sums->totals;
#if SYMMETRIC
  const Int64   contrast = pairs * sums->contrast;
  const Float32 firstSpread = 0.25F * (spread + contrast);
  const Float32 spreads = firstSpread;
  const Float32 jointSpread = 0.25F * (spread - contrast);
  features->values[7] += 0.5F * sums->totals / count;
#else
  const UInt64  seconds = sums->totals - sums->firsts;
  const UInt64  secondSquares = ((UInt64)sums->squares + sums->contrast) / 2 - sums->firstSquares;
  const Int64   first = pairs * sums->firstSquares - (UInt64)sums->firsts * sums->firsts;
  const Int64   second = pairs * secondSquares - seconds * seconds;
  const Float32 firstSpread = first;
  const Float32 spreads = sqrt(firstSpread * second);
  const Float32 jointSpread = 0.5F * (spread - first - second);
  features->values[7] += sums->firsts / count;
#endif
  features->values[6] += spreads == 0 ? 1 : fmin(fmax(jointSpread / spreads, -1.0F), 1.0F);
  features->values[8] += share * share * firstSpread;
  AddClusterFeatures(features, sums, share);
}

// Turns the sums into means, and stores all of them.
ACCEL_FUNCTION void
StoreFeatures(Features * features, ACCEL_LOCAL Float32 * to)
{
  if (features->matrices > 1)
  {
    ACCEL_UNROLL
    for (Int32 i = 0; i < FEATURES; ++i)
    {
      features->values[i] /= features->matrices;
    }
  }
  ACCEL_UNROLL
  for (Int32 i = 0; i < FEATURES; ++i)
  {
    to[i] = features->values[i];
  }
}

// The work-group writes the listed features of some pixels together, so that neighbouring threads write neighbouring
// scalars. A pixel whose place in the output is negative is left out.
ACCEL_FUNCTION void
WriteFeatures(ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT output,
              ACCEL_LOCAL const Float32 *          stored,
              ACCEL_LOCAL const Int64 *            places,
              Int32                                pixels,
              FeatureList                          list)
{
  // Dividing by this product is exact below 2^16 / FEATURES.
  const UInt32 reciprocal = 0x10000 / list.count + 1;
  for (UInt32 scalar = ThreadIndex(); scalar < pixels * list.count; scalar += THREADS)
  {
    const UInt32 pixel = scalar * reciprocal >> 16;
    const UInt32 item = scalar - pixel * list.count;
    if (places[pixel] >= 0)
    {
      output[places[pixel] + item] = stored[pixel * FEATURES + (UInt32)(list.digits >> 4 * item & 15)];
    }
  }
}
