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
#ifndef AccelMomentOperation_h
#define AccelMomentOperation_h

#include "Operations/Moments/MomentCache.h"
#include "Runtime/Error.h"

#include <numeric>

namespace itk::accel
{

/** The way to moments or back. It can plan only once it has a device. */
class MomentOperation : public Operation
{
public:
  MomentOperation(const MomentTask & task, MomentCachePointer & cache)
    : m_Task(task)
    , m_Cache(*(cache = cache ? cache : std::make_shared<MomentCache>()))
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    // This is the last moment before the output is allocated.
    constexpr double  mostValues = std::int64_t{ 1 } << 34;
    const ImageView & output = images.outputs.front();
    const Extent &    size = output.buffered.size;
    if (std::accumulate(size.begin(), size.end(), 1.0 * output.components, std::multiplies()) > mostValues)
    {
      accelThrow("The output would have over 2^34 values. Lower the Order, or request or stream smaller regions.");
    }
    Demands demands;
    demands.needsDouble = images.inputs.front().type == ScalarType::Float64 || output.type == ScalarType::Float64;
    return demands;
  }

protected:
  MomentTask    m_Task;
  MomentCache & m_Cache;
};

} // namespace itk::accel

#endif
