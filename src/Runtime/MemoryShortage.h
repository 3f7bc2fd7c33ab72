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
#ifndef AccelMemoryShortage_h
#define AccelMemoryShortage_h

#include "Runtime/DeviceChoice.h"

namespace itk::accel
{

/** Runs an attempt on the chosen device, and returns its result. It tries all that a lack of memory leaves: a smaller
 * plan, the rest of a list, and then one device with nothing else on it.
 * \param names Is set to the devices that have worked, or to the one that has failed. */
bool
RunOnChoice(DeviceChoice                       choice,
            bool                               canChangeDevice,
            ProcessObject *                    filter,
            std::string &                      names,
            const std::function<bool(Job &)> & attempt);

} // namespace itk::accel

#endif
