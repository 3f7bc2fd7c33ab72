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
// Where pairs lie in a plan's buffer of bins.

#include "PairPlan.cl"

ACCEL_FUNCTION UInt32
CountPlaces(const PairPlan * plan)
{
  return plan->stride[2] * (plan->size[2] + 2 * plan->margin[2]);
}

// From the corner of a pair's bounding box to its second pixel, and to its first.
ACCEL_FUNCTION Int32
PlaceOfSecond(const PairPlan * plan, PairOffset offset)
{
  return max(offset.along[0], 0) + max(offset.along[1], 0) * plan->stride[1] +
         max(offset.along[2], 0) * plan->stride[2];
}

ACCEL_FUNCTION Int32
PlaceOfFirst(const PairPlan * plan, PairOffset offset)
{
  const PairOffset reversed = { { -offset.along[0], -offset.along[1], -offset.along[2] } };
  return PlaceOfSecond(plan, reversed);
}
