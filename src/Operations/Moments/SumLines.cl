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
// Sums the samples of each line, weighted by each polynomial in turn.
//
// Several threads, its lanes, may share a line. Each keeps the recurrences of ITEMS samples in registers, whose number
// thus does not grow with the order. Their sums meet in local memory, ROUND polynomials at a time. A longer line is
// taken in chunks. All sums have a fixed order. A FOLDED line pairs each sample with its mirror image.

#include "Polynomials.cl"
#include "ReadSample.cl"

#define LANE_BITS(pass) (SHARES_LINES ? (pass).laneBits : 0)
#define ROUND (128 / (Int32)sizeof(REAL))

typedef struct
{
  ACCEL_GLOBAL const INPUT * samples;
  ACCEL_GLOBAL REAL *        sums;
  ACCEL_GLOBAL const Int32 * places;
  ACCEL_GLOBAL const REAL *  terms;
  Int32                      polynomials;
  Int32                      component;
  Int32                      along;
  Chord                      chord;
} Line;

ACCEL_FUNCTION Line
FindLine(ACCEL_GLOBAL const INPUT * source,
         ACCEL_GLOBAL REAL *        target,
         ACCEL_GLOBAL const Int32 * integers,
         ACCEL_GLOBAL const REAL *  reals,
         const LinePass *           pass)
{
  const UInt32    number = GroupIndex() * (THREADS >> LANE_BITS(*pass)) + (ThreadIndex() >> LANE_BITS(*pass));
  const LinePlace place = LocateLine(pass, min(number, pass->count - 1));
  const Int32     first = integers[pass->tables.firsts + place.component];

  Line line;
  line.samples = source + place.sourceOffset + place.channel * pass->tables.nearValues + place.component;
  line.sums = target + place.targetOffset + place.channel * pass->tables.farValues;
  line.places = integers + pass->tables.places + first;
  line.terms = reals + pass->tables.terms + (ACROSS ? 2 * first : 0);
  line.polynomials = number < pass->count ? integers[pass->tables.firsts + place.component + 1] - first : 0;
  line.component = place.component;
  line.along = place.along;
#if ACROSS
  line.chord.first = 0;
  line.chord.count = pass->tables.chords;
#else
  const UInt32                     chords = pass->tables.chords;
  const UInt32                     flat = pass->firstChord + place.y;
  const Int32                      patch = chords == 1 ? flat : flat / chords;
  const Int32                      chord = flat - patch * chords;
  ACCEL_GLOBAL const Int32 * const span = integers + pass->tables.spans + 4 * chord;
  line.chord = ReadChord(span, reals + pass->tables.shapes + 4 * chord);
  line.samples +=
    min(max(pass->firstRow + patch * pass->patchRows + span[0], 0), pass->rows - 1) * pass->sourceStride[1];
#endif
  return line;
}

ACCEL_FUNCTION REAL
ReadAlong(const Line * line, const LinePass * pass, Int32 sample)
{
  return ReadSample(ACCEL_STEP(const INPUT,
                               line->samples,
                               min(max(line->along + sample, 0), pass->length - 1),
                               pass->alongStride * sizeof(INPUT)));
}

ACCEL_FUNCTION void
AddToSum(const Line * line, Int32 polynomial, REAL sum, Int32 chunk)
{
  ACCEL_GLOBAL REAL * const total = line->sums + line->places[polynomial];
  *total = fma(sum, line->terms[2 * polynomial + 1], chunk == 0 ? (REAL)0 : *total);
}

ACCEL_KERNEL
SumLines(ACCEL_GLOBAL const INPUT * ACCEL_RESTRICT source,
         ACCEL_GLOBAL REAL * ACCEL_RESTRICT        target,
         ACCEL_GLOBAL const Int32 * ACCEL_RESTRICT integers,
         ACCEL_GLOBAL const REAL * ACCEL_RESTRICT  reals,
         const LinePass                            pass)
{
#if SHARES_LINES
  ACCEL_SHARED REAL partial[ROUND][THREADS + 1];
#endif
  const Int32 lanes = 1 << LANE_BITS(pass);
  const Int32 lane = ThreadIndex() & (lanes - 1);
  const Line  line = FindLine(source, target, integers, reals, &pass);

  for (Int32 chunk = 0; chunk < pass.chunks; ++chunk)
  {
    const Int32 begin = chunk * lanes * ITEMS;
    const Int32 polynomials = chunk == 0 || begin < line.chord.count ? line.polynomials : 0;

    Polynomials state[ITEMS];
    REAL        forEven[ITEMS];
    REAL        forOdd[ITEMS];
    REAL        plainSum = 0;
    ACCEL_UNROLL
    for (Int32 item = 0; item < ITEMS; ++item)
    {
      const Int32 step = begin + item * lanes + lane;
      const Int32 sample = line.chord.first + min(step, line.chord.count - 1);
      const REAL  value = ReadAlong(&line, &pass, sample);
#if ACROSS
      state[item] = StartOnChord(reals + pass.tables.shapes + 2 * sample, line.component, line.terms[0]);
      forEven[item] = forOdd[item] = step < line.chord.count ? value : 0;
#else
      REAL       weight;
      const REAL mirrored = FOLDED ? ReadAlong(&line, &pass, line.chord.twiceCenter - sample) : 0;
      state[item] = StartOnPixel(line.chord, sample, &weight);
      forEven[item] = step < line.chord.count ? weight * (FOLDED ? value + mirrored : value) : 0;
      forOdd[item] = step < line.chord.count ? weight * (FOLDED ? value - mirrored : value) : 0;
      plainSum += forEven[item];
#endif
    }

    for (Int32 first = 0; first <= pass.order; first += ROUND)
    {
      const Int32 end = min(first + ROUND, polynomials);
      ACCEL_ROLLED
      for (Int32 k = first; k < end; k += 2)
      {
        const REAL oddFactor = line.terms[2 * k + 2];
        const REAL evenFactor = line.terms[2 * k + 4];
        REAL       even = plainSum;
        REAL       odd = 0;
        plainSum = 0;
        ACCEL_UNROLL
        for (Int32 item = 0; item < ITEMS; ++item)
        {
          even = fma(forEven[item], EvenOf(state[item]), even);
          odd = fma(forOdd[item], OddOf(state[item]), odd);
          state[item] = Advance(state[item], oddFactor, evenFactor);
        }
#if SHARES_LINES
        partial[k - first][ThreadIndex()] = even;
        partial[k - first + 1][ThreadIndex()] = odd;
#else
        AddToSum(&line, k, even, chunk);
        if (k + 1 < end)
        {
          AddToSum(&line, k + 1, odd, chunk);
        }
#endif
      }
#if SHARES_LINES
      Barrier();
      for (Int32 k = first + lane; k < end; k += lanes)
      {
        REAL sum = 0;
        for (Int32 other = 0; other < lanes; ++other)
        {
          sum += partial[k - first][ThreadIndex() - lane + other];
        }
        AddToSum(&line, k, sum, chunk);
      }
      Barrier();
#endif
    }
  }
}
