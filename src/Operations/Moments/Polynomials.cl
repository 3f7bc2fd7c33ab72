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
// The recurrences of a line pass, two polynomials at a step. Their terms are scaled so that p[k+1] = a[k] u p[k] -
// p[k-1].
//
// Along a line, p[k] is the integral of Legendre's P[k], and its divided difference between the ends of a pixel is the
// mean of P[k] there. That has a recurrence of its own, which spares a subtraction that would cancel most digits.
// ACROSS the chords, p[j] is a Gegenbauer polynomial times a power of the chord's length.

#include "Grid.cl"
#include "LinePass.cl"

typedef struct
{
  REAL low;
  REAL high;
  REAL even;
  REAL odd;
  REAL evenMean;
  REAL oddMean;
} Polynomials;

#if ACROSS
#  define EvenOf(polynomials) (polynomials).even
#  define OddOf(polynomials) (polynomials).odd
#else
#  define EvenOf(polynomials) (polynomials).evenMean
#  define OddOf(polynomials) (polynomials).oddMean
#endif

// The mean of P[0] is 1, but the recurrence needs a 0 in its place. The caller makes up for that.
ACCEL_FUNCTION Polynomials
StartOnInterval(REAL low, REAL high)
{
  const Polynomials start = { low, high, 0, (low - 1) * (low + 1) / 2, 0, (low + high) / 2 };
  return start;
}

ACCEL_FUNCTION Polynomials
StartOnChord(ACCEL_GLOBAL const REAL * shape, Int32 power, REAL factor)
{
  REAL even = 1;
  for (REAL square = shape[1]; power > 0; power >>= 1, square *= square)
  {
    even *= (power & 1) != 0 ? square : 1;
  }
  const Polynomials start = { shape[0], 0, even, factor * shape[0] * even, 0, 0 };
  return start;
}

// Goes from polynomials k and k + 1 to the next two, with the factors of terms k + 1 and k + 2.
ACCEL_FUNCTION Polynomials
Advance(Polynomials p, REAL oddFactor, REAL evenFactor)
{
  p.evenMean = fma(oddFactor, fma(p.high, p.oddMean, p.odd), -p.evenMean);
  p.even = fma(oddFactor, p.low * p.odd, -p.even);
  p.oddMean = fma(evenFactor, fma(p.high, p.evenMean, p.even), -p.oddMean);
  p.odd = fma(evenFactor, p.low * p.even, -p.odd);
  return p;
}

typedef struct
{
  Int32 first;
  Int32 count;
  Int32 twiceCenter;
  REAL  halfLength;
  REAL  inverse;
  REAL  restOfCenter;
  REAL  weight;
} Chord;

ACCEL_FUNCTION Chord
ReadChord(ACCEL_GLOBAL const Int32 * span, ACCEL_GLOBAL const REAL * shape)
{
  const Chord chord = { span[1], span[2], span[3], shape[0], shape[1], shape[2], shape[3] };
  return chord;
}

// Starts on the part of a pixel that a chord covers, and gives that part's weight. A FOLDED chord begins at its centre.
ACCEL_FUNCTION Polynomials
StartOnPixel(Chord chord, Int32 pixel, REAL * weight)
{
  const REAL halfPixel = 0.5F;
  const REAL x = (2 * pixel - chord.twiceCenter) * halfPixel - chord.restOfCenter;
#if POINT_SAMPLES
  *weight = chord.weight * (FOLDED && x == 0 ? halfPixel : 1);
  return StartOnInterval(x * chord.inverse, x * chord.inverse);
#else
  const REAL before = fmin(halfPixel, FOLDED ? x : chord.halfLength + x);
  const REAL after = fmin(halfPixel, chord.halfLength - x);

  // Rounding must not take a sliver's weight away, since a rebuilt pixel is divided by it.
  *weight = chord.weight * fmax(before + after, (REAL)1e-14F);
  return StartOnInterval((x - before) * chord.inverse, (x + after) * chord.inverse);
#endif
}

// A component of the near array, at a pixel of the target.
typedef struct
{
  Int32 channel;
  Int32 component;
  Int32 y;
  Int32 along;
  Int64 sourceOffset;
  Int64 targetOffset;
} LinePlace;

// The offsets leave out the components, and the source's also y and the pass's axis.
ACCEL_FUNCTION LinePlace
LocateLine(const LinePass * pass, UInt32 number)
{
  UInt32      rest = TakeDigit(&number, pass->components);
  const Int32 x = TakeDigit(&number, pass->size[0]);
  const Int32 y = TakeDigit(&number, pass->size[1]);
  const Int32 z = number;

  LinePlace place;
  place.component = TakeDigit(&rest, pass->tables.nearValues);
  place.channel = rest;
  place.y = y;
  place.along = pass->start + x * pass->step[0] + y * pass->step[1] + z * pass->step[2];
  place.sourceOffset = pass->sourceOffset + x * pass->sourceStride[0] + z * pass->sourceStride[2];
  place.targetOffset =
    pass->targetOffset + x * pass->targetStride[0] + y * pass->targetStride[1] + z * pass->targetStride[2];
  return place;
}
