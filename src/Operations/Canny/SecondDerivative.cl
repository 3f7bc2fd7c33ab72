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
// ITK's detector: zero crossings of the second derivative along the gradient, where the third is not positive.
//
// Rounding decides which side of a step is marked, so every operation has ITK's type and place.

#include "CannyTile.cl"

// ITK compares with the upper threshold in float, whatever the image's type.
#define UPPER_TYPE Float32
#define REGULARIZER ((REAL)0.0001)

// OpenCL allows an inexact float division and root. The double ones are exact, and round to the right float.
#ifdef ACCEL_PTX
typedef REAL Rounded;
#else
typedef Float64 Rounded;
#endif

// ITK sums in double, and its zero tap spreads NaN. For floats, halving the difference has the same one rounding.
ACCEL_FUNCTION REAL
FirstDerivative(REAL before, REAL center, REAL after)
{
  const REAL difference = before - after;
  const bool halvesLast = sizeof(REAL) == 4 && !isinf(difference);
  return (halvesLast ? (REAL)0.5 * difference : (REAL)0.5 * before - (REAL)0.5 * after) + (REAL)0 * center;
}

ACCEL_FUNCTION REAL
GradientAlong(const Neighborhood * around, Int32 a)
{
  return FirstDerivative(around->center[around->before[a]], *around->center, around->center[around->after[a]]);
}

// The second derivative along the gradient.
ACCEL_FUNCTION REAL
Response(const Neighborhood * around)
{
  ACCEL_GLOBAL const SOURCE * const center = around->center;
  const Int64 * const               before = around->before;
  const Int64 * const               after = around->after;

  REAL gradient[DIMENSION];
  FOR_EACH_AXIS(a)
  {
    gradient[a] = GradientAlong(around, a);
  }

  REAL sum = 0;
  FOR_EACH_AXIS(a)
  {
    FOR_EACH_AXIS(b)
    {
      if (b > a)
      {
        const REAL mixed = (REAL)(0.25 * center[before[a] + before[b]] - 0.25 * center[before[a] + after[b]] -
                                  0.25 * center[after[a] + before[b]] + 0.25 * center[after[a] + after[b]]);
        sum = (REAL)(sum + 2.0 * gradient[a] * gradient[b] * mixed);
      }
    }
  }
  REAL squaredLength = REGULARIZER;
  FOR_EACH_AXIS(a)
  {
    const REAL second = (REAL)(center[before[a]] - 2.0 * *center + center[after[a]]);
    sum += gradient[a] * gradient[a] * second;
    squaredLength += gradient[a] * gradient[a];
  }
  return (REAL)((Rounded)sum / (Rounded)squaredLength);
}

ACCEL_FUNCTION bool
DifferInSign(REAL a, REAL b)
{
  return ((a > 0) != (b > 0)) | ((a < 0) != (b < 0));
}

// The gradient's length on an edge, and 0 elsewhere. As in ITK, a length that is not finite gives NaN there.
ACCEL_FUNCTION REAL
Strength(const Neighborhood * around, ACCEL_LOCAL const REAL * response, REAL lower)
{
  REAL gradient[DIMENSION];
  REAL squaredLength = REGULARIZER;
  FOR_EACH_AXIS(a)
  {
    gradient[a] = GradientAlong(around, a);
    squaredLength += gradient[a] * gradient[a];
  }
  const REAL length = (REAL)sqrt((Rounded)squaredLength);

  const REAL here = *response;
  REAL       third = 0;
  bool       crosses = false;
  FOR_EACH_AXIS(a)
  {
    const REAL before = response[-TILE_STRIDE(a, 1)];
    const REAL after = response[TILE_STRIDE(a, 1)];
    third += FirstDerivative(before, here, after) * (REAL)((Rounded)gradient[a] / (Rounded)length);
    crosses |= DifferInSign(here, before) & (fabs(here) < fabs(before));
    crosses |= DifferInSign(here, after) & (fabs(here) <= fabs(after));
  }
  return (crosses & (third <= 0) ? (REAL)1 : (REAL)0) * length;
}
