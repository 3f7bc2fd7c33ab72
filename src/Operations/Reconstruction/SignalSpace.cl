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
// The first half of ESPIRiT: the projector onto the patches that the calibration region's signal can make.
//
// It takes matrix products alone. Squaring X and squaring 1 - X push the eigenvalues of the patches' covariance X away
// from a threshold, to 0 and to 1. Matrices have rows of `order` numbers, a multiple of TILE, and are 0 in the padding.

#include "GroupSum.cl"
#include "ScanGrid.cl"

// One row for each window, conjugated. A column is a place in the window and then a coil. One thread an element.
ACCEL_KERNEL
ListPatches(ACCEL_GLOBAL const Complex * region,
            Grid                         regionGrid,
            Grid                         window,
            Grid                         positions,
            Int32                        coils,
            ACCEL_GLOBAL Complex *       patches,
            UInt32                       order,
            Int64                        elements)
{
  const Int64 element = (Int64)GroupIndex() * THREADS + ThreadIndex();
  if (element < elements)
  {
    const Int32 row = element / order;
    const Int32 column = element % order;
    const Place position = PlaceOf(row, &positions);
    const Place within = PlaceOf(column / coils, &window);
    Int32       at = column % coils * regionGrid.volume;
    ACCEL_UNROLL
    for (Int32 axis = 0; axis < 3; ++axis)
    {
      at += (position.at[axis] + within.at[axis]) % regionGrid.size[axis] * StrideOf(axis, &regionGrid);
    }
    patches[element] = row < positions.volume && column < window.volume * coils ? Conjugate(region[at]) : ComplexZero();
  }
}

// A step of the power method, with one work-group a row. `inverseNorm` tends to 1 over the largest eigenvalue.
ACCEL_KERNEL
MultiplyVector(ACCEL_GLOBAL const Complex * matrix,
               Int32                        order,
               ACCEL_GLOBAL Complex *       vectors,
               Int32                        iteration,
               ACCEL_GLOBAL Float32 *       inverseNorm)
{
  ACCEL_SHARED Complex slots[SUM_SLOTS];
  Complex              product = ComplexZero();
  Complex              norm = ComplexZero();
  for (Int32 i = ThreadIndex(); i < order; i += THREADS)
  {
    const Complex value = iteration == 0 ? Turn(i * i % 8191 * 1237, 8191) : vectors[iteration % 2 * order + i];
    product = MultiplyAdd(matrix[(Int64)GroupIndex() * order + i], value, product);
    norm.x += Norm(value);
  }
  product = SumOverGroup(product, slots);
  const Float32 scale = rsqrt(SumOverGroup(norm, slots).x);
  if (ThreadIndex() == 0)
  {
    vectors[(1 - iteration % 2) * order + GroupIndex()] = Scale(scale, product);
    if (GroupIndex() == 0)
    {
      *inverseNorm = scale;
    }
  }
}

// target = squareWeight X'X + ownWeight X, where X is the source, times *inverseNorm if `isScaled`.
// A work-group computes a tile on or below the diagonal, with ITEMS by ITEMS elements a thread, and mirrors it.
#define SIDE (TILE / ITEMS)
#define DEPTH 16
ACCEL_KERNEL
SquareMatrix(Int32                                       firstGroup,
             ACCEL_GLOBAL const Complex * ACCEL_RESTRICT source,
             Int32                                       rows,
             Int32                                       order,
             ACCEL_GLOBAL Complex * ACCEL_RESTRICT       target,
             Float32                                     squareWeight,
             Float32                                     ownWeight,
             Int32                                       isScaled,
             ACCEL_GLOBAL const Float32 * ACCEL_RESTRICT inverseNorm)
{
  Int32 tileRow = 0;
  Int32 tileColumn = firstGroup + GroupIndex();
  while (tileColumn > tileRow)
  {
    tileColumn -= ++tileRow;
  }
  const Int32 ownRow = ThreadIndex() / SIDE;
  const Int32 ownColumn = ThreadIndex() % SIDE;

  ACCEL_SHARED Complex left[DEPTH * TILE];
  ACCEL_SHARED Complex right[DEPTH * TILE];
  Complex              sums[ITEMS * ITEMS];
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS * ITEMS; ++item)
  {
    sums[item] = ComplexZero();
  }
  for (Int32 first = 0; first < rows; first += DEPTH)
  {
    ACCEL_UNROLL
    for (Int32 round = 0; round < DEPTH * TILE / THREADS; ++round)
    {
      const Int32 slot = round * THREADS + ThreadIndex();
      const Int64 at = (Int64)(first + slot / TILE) * order + slot % TILE;
      left[slot] = Conjugate(source[at + tileRow * TILE]);
      right[slot] = source[at + tileColumn * TILE];
    }
    Barrier();
    ACCEL_UNROLL
    for (Int32 k = 0; k < DEPTH; ++k)
    {
      ACCEL_UNROLL
      for (Int32 item = 0; item < ITEMS * ITEMS; ++item)
      {
        sums[item] = MultiplyAdd(left[k * TILE + ownRow * ITEMS + item / ITEMS],
                                 right[k * TILE + item % ITEMS * SIDE + ownColumn],
                                 sums[item]);
      }
    }
    Barrier();
  }

  const Float32 scale = isScaled ? *inverseNorm : 1.0F;
  ACCEL_UNROLL
  for (Int32 item = 0; item < ITEMS * ITEMS; ++item)
  {
    const Int64 row = tileRow * TILE + ownRow * ITEMS + item / ITEMS;
    const Int64 column = tileColumn * TILE + item % ITEMS * SIDE + ownColumn;
    if (column <= row)
    {
      const Complex own = ownWeight != 0 ? Scale(ownWeight * scale, source[row * order + column]) : ComplexZero();
      Complex       value = ScaleAdd(squareWeight * scale * scale, sums[item], own);
      value.y = row == column ? 0.0F : value.y;
      target[column * order + row] = Conjugate(value);
      target[row * order + column] = value;
    }
  }
}

// Averages the projector over the pairs of places in a window that are one shift apart. The result has a matrix over
// coils, by columns, for each shift. One thread an element.
ACCEL_KERNEL
AverageOverShifts(ACCEL_GLOBAL const Complex * projector,
                  Int32                        order,
                  Grid                         window,
                  Grid                         shifts,
                  Int32                        coils,
                  ACCEL_GLOBAL Complex *       target)
{
  const Int32 element = GroupIndex() * THREADS + ThreadIndex();
  if (element < shifts.volume * coils * coils)
  {
    const Place shift = PlaceOf(element / (coils * coils), &shifts);
    Complex     sum = ComplexZero();
    for (Int32 from = 0; from < window.volume; ++from)
    {
      const Place place = PlaceOf(from, &window);
      Int32       to = 0;
      bool        isInside = true;
      ACCEL_UNROLL
      for (Int32 axis = 0; axis < 3; ++axis)
      {
        const Int32 at = place.at[axis] + shift.at[axis] - (window.size[axis] - 1);
        isInside = isInside && at >= 0 && at < window.size[axis];
        to += at * StrideOf(axis, &window);
      }
      if (isInside)
      {
        const Int64 row = from * coils + element / coils % coils;
        sum = Add(sum, Conjugate(projector[row * order + to * coils + element % coils]));
      }
    }
    target[element] = Scale(1.0F / window.volume, sum);
  }
}
