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
// The reverse of SumLines.cl: each thread adds up the series of one sample. Along a line that is its mean over a pixel,
// taken on all chords that cross the pixel.

#define FOLDED 0
#define POINT_SAMPLES 0
#include "Polynomials.cl"

typedef struct
{
  ACCEL_GLOBAL const Int32 * places;
  ACCEL_GLOBAL const REAL *  terms;
  Int32                      polynomials;
} Series;

ACCEL_FUNCTION REAL
SumSeries(Series series, ACCEL_GLOBAL const REAL * coefficients, Polynomials state)
{
  REAL sum = ACROSS ? 0 : coefficients[series.places[0]];
  for (Int32 k = 0; k < series.polynomials; k += 2)
  {
    ACCEL_GLOBAL const REAL * const terms = series.terms + 2 * k;
    sum = fma(coefficients[series.places[k]] * terms[1], EvenOf(state), sum);
    if (k + 1 < series.polynomials)
    {
      sum = fma(coefficients[series.places[k + 1]] * terms[3], OddOf(state), sum);
    }
    state = Advance(state, terms[2], terms[4]);
  }
  return sum;
}

ACCEL_KERNEL
ExpandLines(ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  source,
            ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      target,
            ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
            ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  reals,
            const LinePass                            pass)
{
  const UInt32 number = GroupIndex() * THREADS + ThreadIndex();
  if (number >= pass.count)
  {
    return;
  }
  const LinePlace place = LocateLine(&pass, number);
  UInt32          patch = place.along;
  const Int32     sample = TakeDigit(&patch, pass.length);
  source += place.sourceOffset + patch * pass.alongStride + place.channel * pass.tables.farValues;

  const Int32  first = integers[pass.tables.firsts + place.component];
  const Series series = { integers + pass.tables.places + first,
                          reals + pass.tables.terms + (ACROSS ? 2 * first : 0),
                          integers[pass.tables.firsts + place.component + 1] - first };
#if ACROSS
  const REAL value =
    SumSeries(series, source, StartOnChord(reals + pass.tables.shapes + 2 * sample, place.component, series.terms[0]));
#else
  UInt32                           patchRow = pass.firstRow + place.y;
  ACCEL_GLOBAL const Int32 * const rowChords = integers + pass.tables.rowChords + TakeDigit(&patchRow, pass.patchRows);
  REAL                             sum = 0;
  REAL                             weights = 0;
  for (Int32 i = rowChords[0]; i < rowChords[1]; ++i)
  {
    const Chord chord = ReadChord(integers + pass.tables.spans + 4 * i, reals + pass.tables.shapes + 4 * i);
    if (sample >= chord.first && sample < chord.first + chord.count)
    {
      REAL              weight;
      const Polynomials state = StartOnPixel(chord, sample, &weight);
      const Int32       y = pass.firstChord + (Int32)patchRow * pass.tables.chords + i;
      sum = fma(weight, SumSeries(series, source + y * pass.sourceStride[1], state), sum);
      weights += weight;
    }
  }
  const REAL value = weights > 0 ? sum / weights : 0;
#endif
  target[place.targetOffset + place.channel * pass.tables.nearValues + place.component] =
    ACCEL_TO(OUTPUT)(ROUNDS ? rint(value) : value);
}
