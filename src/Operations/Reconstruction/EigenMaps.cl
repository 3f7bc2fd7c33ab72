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
// The second half of ESPIRiT. At each pixel, the Fourier series of the averaged projector is a matrix over coils, whose
// leading eigenvector is the sensitivities. The series is summed one axis at a time.

#include "ScanGrid.cl"

#define ITERATIONS 30
#define PIXELS (THREADS / COILS)

// The phase of the lowest of `shifts` shifts at a place along an axis, and the factor from one shift to the next.
#define FirstPhase(shifts, at, length) Turn(-((shifts) / 2) * ((at) - (length) / 2), length)
#define PhaseStep(at, length) Turn((at) - (length) / 2, length)

// Sums the slowest axis of shifts for `places` places from `firstPlace` on. One thread a result.
ACCEL_KERNEL
SumShifts(ACCEL_GLOBAL const Complex * source,
          Int32                        shifts,
          Int32                        layer,
          ACCEL_GLOBAL Complex *       target,
          Int32                        firstPlace,
          Int32                        places,
          Int32                        length)
{
  const Int64 element = (Int64)GroupIndex() * THREADS + ThreadIndex();
  const Int32 place = element / layer;
  if (place < places)
  {
    source += element - (Int64)place * layer;
    const Complex step = PhaseStep(firstPlace + place, length);
    Complex       sum = ComplexZero();
    for (Int32 shift = shifts - 1; shift >= 0; --shift)
    {
      sum = MultiplyAdd(sum, step, source[shift * layer]);
    }
    target[element] = Multiply(sum, FirstPhase(shifts, firstPlace + place, length));
  }
}

// A work-group takes PIXELS pixels of a row, and each thread keeps one row of a pixel's matrix in registers.
// The power method starts from the principal combination of the coils, which thereby sets the maps' phase.
ACCEL_KERNEL
FindMaps(ACCEL_GLOBAL const Complex * ACCEL_RESTRICT rows,
         Int32                                       shifts,
         ACCEL_GLOBAL const Complex * ACCEL_RESTRICT principal,
         ACCEL_GLOBAL Complex * ACCEL_RESTRICT       maps,
         Int64                                       offset,
         Grid                                        grid,
         Float32                                     cropThreshold)
{
  const Int32  width = grid.size[0];
  const UInt32 tiles = (width + PIXELS - 1) / PIXELS;
  const Int32  y = GroupIndex() / tiles;
  const Int32  column = ThreadIndex() % PIXELS;
  const Int32  x = GroupIndex() % tiles * PIXELS + column;
  const Int32  coil = ThreadIndex() / PIXELS;

  Complex matrixRow[COILS];
  ACCEL_UNROLL
  for (Int32 other = 0; other < COILS; ++other)
  {
    matrixRow[other] = ComplexZero();
  }
  rows += (Int64)y * shifts * COILS * COILS + coil;
  const Complex step = PhaseStep(x, width);
  Complex       phase = FirstPhase(shifts, x, width);
  for (Int32 shift = 0; shift < shifts; ++shift, phase = Multiply(phase, step))
  {
    ACCEL_UNROLL
    for (Int32 other = 0; other < COILS; ++other)
    {
      matrixRow[other] = MultiplyAdd(rows[(shift * COILS + other) * COILS], phase, matrixRow[other]);
    }
  }

  ACCEL_SHARED Complex vectors[THREADS];
  Complex              next = principal[coil];
  Complex              unit = next;
  Float32              squaredEigenvalue = 0;
  ACCEL_ROLLED
  for (Int32 iteration = 0; iteration <= ITERATIONS; ++iteration)
  {
    vectors[ThreadIndex()] = next;
    Barrier();
    Complex product = ComplexZero();
    squaredEigenvalue = 0;
    ACCEL_UNROLL
    for (Int32 other = 0; other < COILS; ++other)
    {
      const Complex value = vectors[other * PIXELS + column];
      product = MultiplyAdd(matrixRow[other], value, product);
      squaredEigenvalue = fma(value.x, value.x, fma(value.y, value.y, squaredEigenvalue));
    }
    const Float32 scale = squaredEigenvalue > 1e-30F ? rsqrt(squaredEigenvalue) : 0.0F;
    unit = Scale(scale, next);
    next = Scale(scale, product);
    Barrier();
  }
  if (x < width)
  {
    maps[offset + (Int64)coil * grid.volume + y * width + x] =
      squaredEigenvalue >= cropThreshold * cropThreshold ? unit : ComplexZero();
  }
}
