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
// Finds the features of each window, from its sums over cells and its sums over pairs. The latter need no matrix.
//
// A work-group takes THREADS places in a row of the buffer of bins, running on into the next row. Each thread sums the
// pairs whose left pixel is in its own layer, which is one pixel wide and as high and deep as a window. A window then
// adds the layers that it covers. Offsets that are equally wide share this step, so they come sorted by that.

#include "Grid.cl"
#include "PairPlaces.cl"
#include "PairSums.cl"

ACCEL_FUNCTION void
AddLayer(PairSums *                                 sums,
         ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT corner,
         const PairPlan *                           plan,
         PairOffset                                 offset,
         ACCEL_LOCAL const UInt32 *                 closeness)
{
  const Int32  rows = plan->extent[1] - (Int32)abs(offset.along[1]);
  const Int32  slices = plan->extent[2] - (Int32)abs(offset.along[2]);
  const UInt32 rowBytes = plan->stride[1] * sizeof(UInt16);
  ACCEL_ROLLED
  for (Int32 z = 0; z < slices; ++z)
  {
    ACCEL_GLOBAL const UInt16 * const first = corner + (PlaceOfFirst(plan, offset) + z * plan->stride[2]);
    ACCEL_GLOBAL const UInt16 * const second = corner + (PlaceOfSecond(plan, offset) + z * plan->stride[2]);
    _Pragma("unroll 4") for (Int32 y = 0; y < rows; ++y)
    {
      const UInt32 i = *ACCEL_STEP(const UInt16, first, y, rowBytes);
      const UInt32 j = *ACCEL_STEP(const UInt16, second, y, rowBytes);
      if ((i | j) < OUT_OF_RANGE)
      {
        AddPairs(sums, closeness, i, j, 1);
      }
    }
  }
}

ACCEL_KERNEL
DescribeWindows(ACCEL_GLOBAL const UInt16 * ACCEL_RESTRICT     bins,
                ACCEL_GLOBAL const PairOffset * ACCEL_RESTRICT offsets,
                ACCEL_GLOBAL const CellSums * ACCEL_RESTRICT   cellSums,
                ACCEL_GLOBAL OUTPUT * ACCEL_RESTRICT           output,
                const Window                                   target,
                const PairPlan                                 plan,
                const FeatureList                              list,
                const Int32                                    binCount,
                const Int32                                    hasCellSums,
                const Int32                                    groupsPerSlice)
{
  ACCEL_SHARED UInt32 closeness[256];
  ACCEL_SHARED Int64  places[THREADS];
  ACCEL_SHARED UInt8  areInMask[THREADS];
  ACCEL_SHARED union
  {
    PairSums layers[THREADS];
    Float32  features[THREADS * FEATURES];
  } shared;

  const Int32  thread = ThreadIndex();
  const Int32  windows = THREADS + 1 - plan.extent[0];
  const Int32  end = plan.size[1] * plan.stride[1];
  UInt32       z = GroupIndex();
  const UInt32 place = TakeDigit(&z, groupsPerSlice) * windows + thread;
  const Int32  x = place % plan.stride[1];
  const Int32  y = place / plan.stride[1];
  const Int32  center = plan.margin[0] + plan.margin[1] * plan.stride[1] + plan.margin[2] * plan.stride[2];
  bins += z * plan.stride[2] + place;

  const bool hasWindow = thread < windows && x < plan.size[0] && y < plan.size[1];
  const bool isInMask = hasWindow && bins[center] != OUT_OF_MASK;
  places[thread] = hasWindow ? target.offset + x * target.stride[0] + y * target.stride[1] + z * target.stride[2] : -1;
  areInMask[thread] = isInMask;
  TabulateCloseness(closeness, binCount);
  Barrier();

  // Only windows in the mask need their layers.
  bool isCovered = false;
  for (Int32 window = thread; !isCovered && window > max(thread - plan.extent[0], -1); --window)
  {
    isCovered = areInMask[window];
  }

  Features features = { { 0 } };
  PairSums sums = { 0 };
  Int32    matrix = 0;
  Int32    next = 0;
  do
  {
    const Int32 matrixEnd = (matrix + 1) * plan.offsetsEach;
    const Int32 width = abs(offsets[next].along[0]);
    PairSums    layer = { 0 };
    for (; next < matrixEnd && abs(offsets[next].along[0]) == width; ++next)
    {
      if (isCovered && place + width < end)
      {
        AddLayer(&layer, bins, &plan, offsets[next], closeness);
      }
    }
    shared.layers[thread] = layer;
    Barrier();

    _Pragma("unroll 2") for (Int32 i = 0; i < (isInMask ? plan.extent[0] - width : 0); ++i)
    {
      AddPairSums(&sums, shared.layers[thread + i]);
    }
    if (next == matrixEnd)
    {
      CellSums cells = { 0, 0 };
      if (hasCellSums && isInMask)
      {
        cells = cellSums[x + plan.size[0] * (y + plan.size[1] * (z + plan.size[2] * matrix))];
      }
      AddFeatures(&features, &sums, cells);
      const PairSums none = { 0 };
      sums = none;
      ++matrix;
    }
    Barrier();
  } while (matrix < plan.matrices);

  StoreFeatures(&features, shared.features + thread * FEATURES);
  Barrier();
  WriteFeatures(output, shared.features, places, windows, list);
}
