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
// The textbook detector: maxima of the Sobel gradient's magnitude along its direction, with OpenCV's rules for ties.
// An L2 magnitude stays squared. Floats hold every step exactly for 8-bit images.

#include "Atomics.cl"
#include "CannyTile.cl"

#define UPPER_TYPE REAL
#define TANGENT_OF_22_5_DEGREES ((REAL)0.41421356237309505)

ACCEL_FUNCTION REAL
PixelAt(const Neighborhood * around, Int64 step)
{
  const REAL value = (REAL)around->center[step];
  return ROUNDS_SOURCE ? floor(value + (REAL)0.5f) : value;
}

// Sums differences, so that a flat area gives exactly 0.
ACCEL_FUNCTION REAL
GradientAlong(const Neighborhood * around, Int32 a)
{
  REAL sum = 0;
  ACCEL_UNROLL
  for (Int32 line = 0; line < CANNY_POWER_OF_3(DIMENSION - 1); ++line)
  {
    Int64 step = 0;
    Int32 weight = 1;
    FOR_EACH_AXIS(b)
    {
      if (b != a)
      {
        const Int32 side = line / CANNY_POWER_OF_3(b < a ? b : b - 1) % 3;
        step += side == 0 ? around->before[b] : side == 2 ? around->after[b] : 0;
        weight *= side == 1 ? 2 : 1;
      }
    }
    sum += weight * (PixelAt(around, step + around->after[a]) - PixelAt(around, step + around->before[a]));
  }
  return sum;
}

// The magnitude, which is 0 outside the image.
ACCEL_FUNCTION REAL
Response(const Neighborhood * around)
{
  REAL magnitude = 0;
  FOR_EACH_AXIS(a)
  {
    const REAL gradient = GradientAlong(around, a);
    magnitude += IS_L2 ? gradient * gradient : fabs(gradient);
  }
  return around->isInImage ? magnitude : 0;
}

// The magnitude at a maximum, and 0 elsewhere.
ACCEL_FUNCTION REAL
Strength(const Neighborhood * around, ACCEL_LOCAL const REAL * response, REAL lower)
{
  const REAL magnitude = *response;
  if (!(magnitude > lower))
  {
    return 0;
  }
  REAL gradient[DIMENSION];
  REAL largest = 0;
  FOR_EACH_AXIS(a)
  {
    gradient[a] = GradientAlong(around, a);
    largest = fmax(largest, fabs(gradient[a]));
  }
  Int32 step = 0;
  Int32 axes = 0;
  FOR_EACH_AXIS(a)
  {
    if (fabs(gradient[a]) >= TANGENT_OF_22_5_DEGREES * largest)
    {
      step += gradient[a] < 0 ? -TILE_STRIDE(a, 1) : TILE_STRIDE(a, 1);
      ++axes;
    }
  }
  step = max(step, -step);
  const bool winsTie = axes == 1 && magnitude == response[step];
  return magnitude > response[-step] && (magnitude > response[step] || winsTie) ? magnitude : 0;
}
