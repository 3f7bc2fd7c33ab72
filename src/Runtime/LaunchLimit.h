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
#ifndef AccelLaunchLimit_h
#define AccelLaunchLimit_h

#include "Runtime/Device.h"

namespace itk::accel
{

/** A launch stays far below a display watchdog's two seconds, also where doubles are slow, and lets an abort in. */
inline double
GetMostOperationsPerLaunch(const DeviceProperties & device, bool needsDouble)
{
  return (device.isCPU ? 2e8 : (needsDouble ? 5e8 : 2e9)) * device.computeUnits;
}

} // namespace itk::accel

#endif
