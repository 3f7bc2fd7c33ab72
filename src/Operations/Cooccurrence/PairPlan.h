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
#ifndef AccelPairPlan_h
#define AccelPairPlan_h

#include "Operations/Common/Window.h"
#include "itkAccelCooccurrenceOperation.h"

namespace itk::accel
{

using UInt64 = std::uint64_t;
#include "Operations/Cooccurrence/PairPlan.cl"

/** The bins in a plan's buffer. */
inline std::int64_t
CountPlaces(const PairPlan & plan)
{
  return std::int64_t{ plan.stride[2] } * (plan.size[2] + 2 * plan.margin[2]);
}

} // namespace itk::accel

#endif
