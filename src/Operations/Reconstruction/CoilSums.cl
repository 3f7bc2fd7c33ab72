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
// Adds the parts into which the coils were split, in a fixed order, and finishes each pixel. One thread a pixel.
// PHASE is 1 to apply the centring's phase, -1 to undo it, or 0.

#include "ScanGrid.cl"

ACCEL_KERNEL
SumParts(ACCEL_GLOBAL const Complex * source,
         FrameLayout                  sourceLayout,
         Int32                        parts,
         ACCEL_GLOBAL Float32 *       target,
         FrameLayout                  targetLayout,
         Grid                         grid,
         Float32                      scale,
         ACCEL_GLOBAL Findings *      findings)
{
  const Int32 pixel = OwnPixel(grid);
  if (pixel >= grid.volume)
  {
    return;
  }
  source += FRAME_START(sourceLayout, OwnFrame(grid)) + pixel;
  Complex sum = ComplexZero();
  for (Int32 part = 0; part < parts; ++part)
  {
    sum = Add(sum, source[(Int64)part * grid.volume]);
  }
  sum = Scale(scale, SQUARES ? MakeComplex(WideRoot(sum), 0.0F) : IS_REAL ? MakeComplex(Magnitude(sum), 0.0F) : sum);
  if (!IsFinite(sum))
  {
    findings->isNotFinite = 1;
  }

  const Int64 at = FRAME_START(targetLayout, OwnFrame(grid)) + pixel;
#if IS_REAL
  target[at] = sum.x;
#else
  const Complex phase = CentringPhase(PlaceOf(pixel, &grid), &grid, true);
  ((ACCEL_GLOBAL Complex *)target)[at] = PHASE == 0 ? sum : Multiply(sum, PHASE > 0 ? phase : Conjugate(phase));
#endif
}
