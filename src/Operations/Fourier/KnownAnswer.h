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
#ifndef AccelKnownAnswer_h
#define AccelKnownAnswer_h

#include "Backends/FourierPlan.h"
#include "Runtime/Job.h"

#include <functional>

namespace itk::accel
{

/** Fills `data` with a signal, lets `transform` work on it in place, and says whether every number is right. */
Accel_EXPORT bool
GivesKnownAnswer(Job &                         job,
                 const FourierProblem &        problem,
                 const DeviceMemoryPointer &   data,
                 const std::function<void()> & transform);

} // namespace itk::accel

#endif
