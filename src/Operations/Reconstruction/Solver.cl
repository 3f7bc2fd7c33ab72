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
// Conjugate gradients on |Ax - y|^2 / 2 + tikhonov |x|^2 / 2 + smoothed total variation, for a batch of problems.
//
// A work-group takes a run of one problem's pixels. It leaves its share of each sum in `shares`, and every group of the
// next kernel adds all of them up again, so no number visits the host. The step minimises a parabola that lies above
// the objective, and is exact without total variation. Pixels that no coil sees stay 0.

#include "GroupSum.cl"
#include "ScanGrid.cl"

#define ProblemIndex() (GroupIndex() / problem.groups)
#define IsFirstThread() (GroupIndex() % problem.groups == 0 && ThreadIndex() == 0)

// `pixel` counts within the problem, and `at` within the batch.
#define FOR_EACH_PIXEL                                                             \
  const Int32 begin = GroupIndex() % problem.groups * problem.pixelsPerGroup;      \
  const Int32 end = min(begin + problem.pixelsPerGroup, problem.pixels);           \
  Int64       at = (Int64)ProblemIndex() * problem.pixels + begin + ThreadIndex(); \
  for (Int32 pixel = begin + ThreadIndex(); pixel < end; pixel += THREADS, at += THREADS)

// `shares` has a row for each of these sums.
#define MAGNITUDE_SUM 0
#define SQUARE_SUM 1
#define COIL_SUM 2
#define GRADIENT_SUM 3
#define LINE_SUM 4

ACCEL_FUNCTION void
Share(Complex value, ACCEL_GLOBAL Complex * shares, Int32 row, ACCEL_LOCAL Complex * slots)
{
  const Complex sum = SumOverGroup(value, slots);
  if (ThreadIndex() == 0)
  {
    shares[row * GroupCount() + GroupIndex()] = sum;
  }
}

ACCEL_FUNCTION Complex
Total(ACCEL_GLOBAL const Complex * shares, Int32 row, Problem problem, ACCEL_LOCAL Complex * slots)
{
  Complex sum = ComplexZero();
  for (UInt32 group = ThreadIndex(); group < problem.groups; group += THREADS)
  {
    sum = Add(sum, shares[row * GroupCount() + ProblemIndex() * problem.groups + group]);
  }
  return SumOverGroup(sum, slots);
}

ACCEL_FUNCTION Float32
DivideOrZero(Float32 dividend, Float32 divisor)
{
  return divisor > 0 ? dividend / divisor : 0.0F;
}

// Differences point forwards, and are 0 at an axis's last pixel.
ACCEL_FUNCTION Complex
Difference(ACCEL_GLOBAL const Complex * x, Place place, Int32 axis, const Grid * grid)
{
  return Subtract(x[place.at[axis] + 1 < grid->size[axis] ? StrideOf(axis, grid) : 0], x[0]);
}

ACCEL_FUNCTION Float32
SpatialVariation(ACCEL_GLOBAL const Complex * x, Place place, const Grid * grid)
{
  Float32 sum = 0;
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < SPATIAL_AXES; ++axis)
  {
    sum += Norm(Difference(x, place, axis, grid));
  }
  return sum;
}

ACCEL_FUNCTION Complex
TemporalDifference(ACCEL_GLOBAL const Complex * x, Int32 pixel, Problem problem)
{
  return Subtract(x[pixel < problem.pixels - problem.grid.volume ? problem.grid.volume : 0], x[0]);
}

// The parabola's weight on a squared difference.
#define Stiffness(weight, variation) ((weight) * rsqrt((variation) + problem.squaredSmoothing))

ACCEL_FUNCTION Complex
AddVariationGradient(ACCEL_GLOBAL const Complex * x, Int32 pixel, Problem problem, Complex gradient)
{
  const Place   place = PlaceOf(IS_SERIES ? pixel % problem.grid.volume : pixel, &problem.grid);
  const Float32 own = Stiffness(problem.spatialWeight, SpatialVariation(x, place, &problem.grid));
  ACCEL_UNROLL
  for (Int32 axis = 0; axis < SPATIAL_AXES; ++axis)
  {
    gradient = ScaleAdd(-own, Difference(x, place, axis, &problem.grid), gradient);
    if (place.at[axis] > 0)
    {
      Place before = place;
      --before.at[axis];
      ACCEL_GLOBAL const Complex * const neighbour = x - StrideOf(axis, &problem.grid);
      const Float32 stiffness = Stiffness(problem.spatialWeight, SpatialVariation(neighbour, before, &problem.grid));
      gradient = ScaleAdd(stiffness, Subtract(x[0], neighbour[0]), gradient);
    }
  }
#if IS_SERIES
  const Complex ahead = TemporalDifference(x, pixel, problem);
  const Complex behind = Subtract(x[0], x[pixel >= problem.grid.volume ? -problem.grid.volume : 0]);
  gradient = ScaleAdd(-Stiffness(problem.temporalWeight, Norm(ahead)), ahead, gradient);
  gradient = ScaleAdd(Stiffness(problem.temporalWeight, Norm(behind)), behind, gradient);
#endif
  return gradient;
}

ACCEL_FUNCTION Float32
VariationCurvature(ACCEL_GLOBAL const Complex * x, ACCEL_GLOBAL const Complex * direction, Int32 pixel, Problem problem)
{
  const Place place = PlaceOf(IS_SERIES ? pixel % problem.grid.volume : pixel, &problem.grid);
  Float32     curvature = 0;
#if SPATIAL_AXES > 0
  curvature += Stiffness(problem.spatialWeight, SpatialVariation(x, place, &problem.grid)) *
               SpatialVariation(direction, place, &problem.grid);
#endif
#if IS_SERIES
  curvature += Stiffness(problem.temporalWeight, Norm(TemporalDifference(x, pixel, problem))) *
               Norm(TemporalDifference(direction, pixel, problem));
#endif
  return curvature;
}

// Finds the scales of the combined image and of the maps, and the pixels that some coil sees.
ACCEL_KERNEL
Measure(ACCEL_GLOBAL const Complex * combined,
        ACCEL_GLOBAL const Complex * maps,
        FrameLayout                  mapsLayout,
        Int32                        coils,
        ACCEL_GLOBAL UInt8 *         isSeen,
        ACCEL_GLOBAL Complex *       shares,
        Problem                      problem)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  const Int32          volume = problem.grid.volume;
  Float32              magnitudes = 0;
  Complex              squares = ComplexZero();
  Complex              gainAndCount = ComplexZero();
  FOR_EACH_PIXEL
  {
    const Int64 first = FRAME_START(mapsLayout, IS_SERIES ? pixel / volume : ProblemIndex()) + pixel % volume;
    Float32     gain = 0;
    for (Int32 coil = 0; coil < coils; ++coil)
    {
      gain += Norm(maps[first + (Int64)coil * volume]);
    }
    isSeen[at] = gain > 0;
    gainAndCount = Add(gainAndCount, MakeComplex(gain, gain > 0 ? 1.0F : 0.0F));
    magnitudes += Magnitude(combined[at]);
    squares = AddWideSquare(combined[at], squares);
  }
  Share(MakeComplex(magnitudes, 0.0F), shares, MAGNITUDE_SUM, slots);
  Share(squares, shares, SQUARE_SUM, slots);
  Share(gainAndCount, shares, COIL_SUM, slots);
}

// Scales the problem so that the maps' mean gain and the combined image's typical magnitude are 1, and starts from 0.
// `residual` comes in as the combined image.
ACCEL_KERNEL
Start(ACCEL_GLOBAL Complex *       residual,
      ACCEL_GLOBAL Complex *       x,
      ACCEL_GLOBAL Complex *       gradient,
      ACCEL_GLOBAL Complex *       direction,
      ACCEL_GLOBAL const Complex * shares,
      ACCEL_GLOBAL ProblemState *  states,
      Problem                      problem)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  const Float32        norm = WideRoot(Total(shares, SQUARE_SUM, problem, slots));
  const Float32        typical = norm * DivideOrZero(norm, Total(shares, MAGNITUDE_SUM, problem, slots).x);
  const Complex        gainAndCount = Total(shares, COIL_SUM, problem, slots);
  const Float32        operatorScale = DivideOrZero(gainAndCount.y, gainAndCount.x);
  if (IsFirstThread())
  {
    const ProblemState state = { typical * operatorScale, operatorScale, 0.0F, { 0.0F, 0.0F }, { 0, 0 } };
    states[ProblemIndex()] = state;
  }
  FOR_EACH_PIXEL
  {
    residual[at] = Scale(-DivideOrZero(1.0F, typical), residual[at]);
    x[at] = gradient[at] = direction[at] = ComplexZero();
  }
}

ACCEL_KERNEL
FindGradient(ACCEL_GLOBAL const Complex * ACCEL_RESTRICT residual,
             ACCEL_GLOBAL const Complex * ACCEL_RESTRICT x,
             ACCEL_GLOBAL const UInt8 * ACCEL_RESTRICT   isSeen,
             ACCEL_GLOBAL Complex * ACCEL_RESTRICT       gradient,
             ACCEL_GLOBAL Complex * ACCEL_RESTRICT       shares,
             Problem                                     problem)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  Complex              sums = ComplexZero();
  FOR_EACH_PIXEL
  {
    const Complex unbound = AddVariationGradient(x + at, pixel, problem, residual[at]);
    const Complex next = isSeen[at] ? unbound : ComplexZero();
    sums = Add(sums, MakeComplex(Norm(next), Dot(next, gradient[at])));
    gradient[at] = next;
  }
  Share(sums, shares, GRADIENT_SUM, slots);
}

// Polak and Ribiere's rule. A problem that has converged gets no direction, and so stays as it is while others go on.
ACCEL_KERNEL
ChooseDirection(ACCEL_GLOBAL const Complex * ACCEL_RESTRICT gradient,
                ACCEL_GLOBAL Complex * ACCEL_RESTRICT       direction,
                ACCEL_GLOBAL const Complex * ACCEL_RESTRICT shares,
                ACCEL_GLOBAL ProblemState *                 states,
                Int32                                       iteration,
                Problem                                     problem)
{
  ACCEL_SHARED Complex              slots[SUM_SLOTS];
  ACCEL_GLOBAL ProblemState * const state = states + ProblemIndex();
  const Int32                       now = iteration % 2;
  const Complex                     sums = Total(shares, GRADIENT_SUM, problem, slots);
  const bool    goesOn = sums.x > (iteration == 0 ? 0.0F : problem.squaredTolerance * state->firstGradientNorm);
  const Float32 memory = fmax(DivideOrZero(sums.x - sums.y, state->gradientNorm[1 - now]), 0.0F);
  if (IsFirstThread())
  {
    state->gradientNorm[now] = sums.x;
    state->steps[now] = state->steps[1 - now] + goesOn;
    if (iteration == 0)
    {
      state->firstGradientNorm = sums.x;
    }
  }
  FOR_EACH_PIXEL
  {
    direction[at] = goesOn ? Subtract(Scale(memory, direction[at]), gradient[at]) : ComplexZero();
  }
}

// `response` is the normal operator's answer to the direction.
#define ScaledResponse() \
  ScaleAdd(problem.tikhonovWeight, direction[at], Scale(states[ProblemIndex()].operatorScale, response[at]))

ACCEL_KERNEL
SurveyLine(ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      direction,
           ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      response,
           ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      x,
           ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      gradient,
           ACCEL_GLOBAL Complex * ACCEL_RESTRICT            shares,
           ACCEL_GLOBAL const ProblemState * ACCEL_RESTRICT states,
           Problem                                          problem)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  Complex              slopeAndCurvature = ComplexZero();
  FOR_EACH_PIXEL
  {
    slopeAndCurvature.x += Dot(gradient[at], direction[at]);
    slopeAndCurvature.y +=
      Dot(direction[at], ScaledResponse()) + VariationCurvature(x + at, direction + at, pixel, problem);
  }
  Share(slopeAndCurvature, shares, LINE_SUM, slots);
}

ACCEL_KERNEL
Step(ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      direction,
     ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      response,
     ACCEL_GLOBAL Complex * ACCEL_RESTRICT            x,
     ACCEL_GLOBAL Complex * ACCEL_RESTRICT            residual,
     ACCEL_GLOBAL const Complex * ACCEL_RESTRICT      shares,
     ACCEL_GLOBAL const ProblemState * ACCEL_RESTRICT states,
     Problem                                          problem)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  const Complex        slopeAndCurvature = Total(shares, LINE_SUM, problem, slots);
  const Float32        length = DivideOrZero(-slopeAndCurvature.x, slopeAndCurvature.y);
  FOR_EACH_PIXEL
  {
    x[at] = ScaleAdd(length, direction[at], x[at]);
    residual[at] = ScaleAdd(length, ScaledResponse(), residual[at]);
  }
}

ACCEL_KERNEL
Unscale(ACCEL_GLOBAL Complex * x, ACCEL_GLOBAL const ProblemState * states, Problem problem)
{
  FOR_EACH_PIXEL
  {
    x[at] = Scale(states[ProblemIndex()].outputScale, x[at]);
  }
}
