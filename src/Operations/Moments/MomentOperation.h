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

#include "Operations/Common/OutputSize.h"
#include "Operations/Moments/MomentCache.h"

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
    const ImageView & output = images.outputs.front();
    VerifyOutputSize(output, "Lower the Order");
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
