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
// Transforms LINES lines of LENGTH points inside a work-group, so that a kernel can fuse its pointwise steps with them.
//
// Each of up to three stages is one butterfly a thread, in registers. Between stages the points cross local memory in
// Stockham's order. In space a thread holds SPACE_ITEMS points and in frequency FREQUENCY_ITEMS: item i of n is point
// LinePoint(i, n), in the threads where HoldsPoints(n). The inverse runs the same stages backwards, so a spectrum can
// be weighted and sent back without leaving the registers. All threads must call the transforms together.

#include "Complex.cl"

#define LINE_THREADS (THREADS / LINES)
#define SPACE_ITEMS RADIX_0
#define FREQUENCY_ITEMS (RADIX_2 > 1 ? RADIX_2 : RADIX_1 > 1 ? RADIX_1 : RADIX_0)
#define MOST_ITEMS FREQUENCY_ITEMS

// The size of the local array that the transforms take: twiddle factors, then the points in transit.
#define LINE_SLOTS (LENGTH + LINES * LINE_PITCH)

// Neighbouring threads take neighbouring addresses: along a line if it is contiguous, and otherwise across the lines.
#define LineIndex() ((Int32)(IS_CONTIGUOUS ? (UInt32)ThreadIndex() / LINE_THREADS : (UInt32)ThreadIndex() % LINES))
#define LaneIndex() ((Int32)(IS_CONTIGUOUS ? (UInt32)ThreadIndex() % LINE_THREADS : (UInt32)ThreadIndex() / LINES))
#define LinePoint(item, items) (LaneIndex() + (item) * (LENGTH / (items)))
#define HoldsPoints(items) (LENGTH / (items) == LINE_THREADS || LaneIndex() < LENGTH / (items))

// Unrolls a loop over a count that is constant once its function is inlined.
#define FOR_EACH_ITEM(item, items)                \
  ACCEL_UNROLL                                    \
  for (Int32 item = 0; item < MOST_ITEMS; ++item) \
    if (item < (items))

// Call this once, before the first transform.
ACCEL_FUNCTION void
PrepareLines(ACCEL_LOCAL Complex * slots)
{
  for (Int32 slot = RADIX_0 + ThreadIndex(); slot < LENGTH; slot += THREADS)
  {
    const Int32 second = RADIX_0 * RADIX_1;
    const Int32 turns = slot < second ? slot / RADIX_0 * (slot % RADIX_0) * RADIX_2 : slot / second * (slot % second);
    slots[slot] = Turn(-turns, LENGTH);
  }
#if RADIX_1 > 1
  Barrier();
#endif
}

// `done` is the product of the radices before this stage.
ACCEL_FUNCTION void
Twiddle(Complex * v, ACCEL_LOCAL const Complex * slots, Int32 done, Int32 radix)
{
  FOR_EACH_ITEM(i, radix)
  {
    v[i] = i == 0 ? v[i] : Multiply(v[i], slots[i * done + (UInt32)LaneIndex() % done]);
  }
}

// Moves a stage's items to or from local memory, where each block of points is followed by a gap against bank
// conflicts. The thread's points start at `first`, and are `step` apart with the gaps counted.
ACCEL_FUNCTION void
MoveItems(Complex * v, ACCEL_LOCAL Complex * slots, Int32 items, Int32 first, Int32 step, bool isStore)
{
  const Int32           spread = IS_CONTIGUOUS ? 1 : LINES;
  ACCEL_LOCAL Complex * own = slots + LENGTH + first * spread + LineIndex() * (IS_CONTIGUOUS ? LINE_PITCH : 1);
  if (HoldsPoints(items))
  {
    FOR_EACH_ITEM(i, items)
    {
      if (isStore)
      {
        own[i * step * spread] = v[i];
      }
      else
      {
        v[i] = own[i * step * spread];
      }
    }
  }
}

// Hands the points from a stage to the next one, or back.
ACCEL_FUNCTION void
Exchange(Complex * v, ACCEL_LOCAL Complex * slots, Int32 done, Int32 radix, Int32 nextRadix, bool isBackwards)
{
  const UInt32 lane = LaneIndex();
  const Int32  block = done * radix;
  const Int32  padded = done * (radix | 1);
  const Int32  first = lane / done * padded + lane % done;
  const Int32  nextFirst = lane / block * padded + lane % block;
  const Int32  nextStep = LENGTH / nextRadix / block * padded;

  Barrier();
  MoveItems(
    v, slots, isBackwards ? nextRadix : radix, isBackwards ? nextFirst : first, isBackwards ? nextStep : done, true);
  Barrier();
  MoveItems(
    v, slots, isBackwards ? radix : nextRadix, isBackwards ? first : nextFirst, isBackwards ? done : nextStep, false);
}

// From space to frequency with the negative exponent, unnormalised and uncentred.
ACCEL_FUNCTION void
TransformLines(Complex * v, ACCEL_LOCAL Complex * slots)
{
  BUTTERFLY_0(v);
#if RADIX_1 > 1
  Exchange(v, slots, 1, RADIX_0, RADIX_1, false);
  Twiddle(v, slots, RADIX_0, RADIX_1);
  BUTTERFLY_1(v);
#endif
#if RADIX_2 > 1
  Exchange(v, slots, RADIX_0, RADIX_1, RADIX_2, false);
  Twiddle(v, slots, RADIX_0 * RADIX_1, RADIX_2);
  BUTTERFLY_2(v);
#endif
}

ACCEL_FUNCTION void
SwapParts(Complex * v)
{
  FOR_EACH_ITEM(i, MOST_ITEMS)
  {
    v[i] = MakeComplex(v[i].y, v[i].x);
  }
}

// The adjoint of TransformLines().
ACCEL_FUNCTION void
TransformLinesBack(Complex * v, ACCEL_LOCAL Complex * slots)
{
  SwapParts(v);
#if RADIX_2 > 1
  BUTTERFLY_2(v);
  Twiddle(v, slots, RADIX_0 * RADIX_1, RADIX_2);
  Exchange(v, slots, RADIX_0, RADIX_1, RADIX_2, true);
#endif
#if RADIX_1 > 1
  BUTTERFLY_1(v);
  Twiddle(v, slots, RADIX_0, RADIX_1);
  Exchange(v, slots, 1, RADIX_0, RADIX_1, true);
#endif
  BUTTERFLY_0(v);
  SwapParts(v);
}
