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
// The reverse of SumLines.cl: each thread adds up a line's series at ITEMS neighbouring samples. Along a line that is
// the series' mean over a pixel, taken on all chords that cross the pixel.
//
// Along its axis, the pass's box and its start count such runs of samples, which begin anew in each patch.

#define FOLDED 0
#define POINT_SAMPLES 0
#include "Polynomials.cl"

typedef struct
{
  ACCEL_GLOBAL const Int32 * places;
  ACCEL_GLOBAL const REAL *  terms;
  Int32                      polynomials;
} Series;

ACCEL_FUNCTION void
SumSeries(Series series, ACCEL_GLOBAL const REAL * coefficients, Polynomials state[ITEMS], REAL sums[ITEMS])
{
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    sums[item] = ACROSS ? 0 : coefficients[series.places[0]];
  }
  ACCEL_ROLLED
  for (Int32 k = 0; k < series.polynomials; k += 2)
  {
    ACCEL_GLOBAL const REAL * const terms = series.terms + 2 * k;
    const REAL                      even = coefficients[series.places[k]] * terms[1];
    const REAL odd = k + 1 < series.polynomials ? coefficients[series.places[k + 1]] * terms[3] : 0;
    ACCEL_UNROLL
    for (Int32 item = 0; item < ITEMS; ++item)
    {
      sums[item] = fma(odd, OddOf(state[item]), fma(even, EvenOf(state[item]), sums[item]));
      state[item] = Advance(state[item], terms[2], terms[4]);
    }
  }
}

// Averages the series over the chords of a row. `source` has those of chord 0.
ACCEL_FUNCTION void
AverageChords(Series                     series,
              ACCEL_GLOBAL const REAL *  source,
              ACCEL_GLOBAL const Int32 * integers,
              ACCEL_GLOBAL const REAL *  reals,
              const LinePass *           pass,
              Int32                      row,
              Int32                      first,
              REAL                       means[ITEMS])
{
  REAL totalWeights[ITEMS] = { 0 };
  for (Int32 i = integers[pass->tables.rowChords + row]; i < integers[pass->tables.rowChords + row + 1]; ++i)
  {
    const Chord chord = ReadChord(integers + pass->tables.spans + 4 * i, reals + pass->tables.shapes + 4 * i);
    const Int32 last = chord.first + chord.count - 1;
    if (first + ITEMS <= chord.first || first > last)
    {
      continue;
    }
    Polynomials state[ITEMS];
    REAL        weights[ITEMS];
    REAL        sums[ITEMS];
    ACCEL_UNROLL
    for (Int32 item = 0; item < ITEMS; ++item)
    {
      const Int32 pixel = min(max(first + item, chord.first), last);
      state[item] = StartOnPixel(chord, pixel, weights + item);
      weights[item] = pixel == first + item ? weights[item] : 0;
    }
    SumSeries(series, source + i * pass->sourceStride[1], state, sums);
    ACCEL_UNROLL
    for (Int32 item = 0; item < ITEMS; ++item)
    {
      means[item] = fma(weights[item], sums[item], means[item]);
      totalWeights[item] += weights[item];
    }
  }
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    means[item] = totalWeights[item] > 0 ? means[item] / totalWeights[item] : 0;
  }
}

// The samples to store are `samples` from `firstSample` on, counted from the start of the box's first patch.
ACCEL_KERNEL
ExpandLines(ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  source,
            ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT      target,
            ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
            ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  reals,
            const LinePass                            pass,
            const Int64                               sampleStride,
            const Int32                               firstSample,
            const UInt32                              samples)
{
  const UInt32 number = GroupIndex() * THREADS + ThreadIndex();
  if (number >= pass.count)
  {
    return;
  }
  const LinePlace place = LocateLine(&pass, number);
  UInt32          patch = place.along;
  const Int32     first = ITEMS * TakeDigit(&patch, (pass.length + ITEMS - 1) / ITEMS);
  source += place.sourceOffset + patch * pass.alongStride + place.channel * pass.tables.farValues;
  target += place.targetOffset + place.channel * pass.tables.nearValues + place.component;

  const Int32  firstTerm = integers[pass.tables.firsts + place.component];
  const Series series = { integers + pass.tables.places + firstTerm,
                          reals + pass.tables.terms + (ACROSS ? 2 * firstTerm : 0),
                          integers[pass.tables.firsts + place.component + 1] - firstTerm };
  REAL         values[ITEMS] = { 0 };
#if ACROSS
  Polynomials state[ITEMS];
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    const Int32 chord = min(first + item, pass.length - 1);
    state[item] = StartOnChord(reals + pass.tables.shapes + 2 * chord, place.component, series.terms[0]);
  }
  SumSeries(series, source, state, values);
#else
  UInt32      patchRow = pass.firstRow + place.y;
  const Int32 row = TakeDigit(&patchRow, pass.patchRows);
  source += (pass.firstChord + (Int64)patchRow * pass.tables.chords) * pass.sourceStride[1];
  AverageChords(series, source, integers, reals, &pass, row, first, values);
#endif

  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS; ++item)
  {
    const UInt32 sample = patch * pass.length + first + item - firstSample;
    if (first + item < pass.length && sample < samples)
    {
      target[sample * sampleStride] = ACCEL_TO(OUTPUT)(ROUNDS ? rint(values[item]) : values[item]);
    }
  }
}
