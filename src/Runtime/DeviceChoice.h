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
#ifndef AccelDeviceChoice_h
#define AccelDeviceChoice_h

#include "Runtime/Operation.h"

namespace itk::accel
{

struct DeviceChoice
{
  /** Null for ITK's own code, with the reason for it. */
  DeviceContext * device{ nullptr };
  std::string     reason;

  /** If a device was named: it, and then the others of the list that can do the work. */
  std::vector<DeviceContext *> listed{};
};

/** A guess from the device's size, which leans against it. */
double
EstimateSeconds(const DeviceProperties & device, const Demands & demands, const ImageView & output);

/** The first device that a filter's setting names, or null for "auto" and "itk". Throws if any is missing. */
DeviceContext *
FindNamedDevice(const std::string & setting);

/** The best device for work that ITK cannot do. Without one, it throws and says how to get one. */
DeviceContext &
FindAbleDevice(const Demands & demands);

/** Picks where an operation runs.
 * \param setting The filter's device setting, where empty follows the configuration.
 * \param holder The device that has an input or wants the output, if any.
 * \param stockThreads The threads that ITK's own code would use, or 0 if the filter has no such code. */
DeviceChoice
ChooseDevice(const std::string & setting,
             const Demands &     demands,
             const ImageView &   output,
             DeviceContext *     holder,
             unsigned int        stockThreads);

} // namespace itk::accel

#endif
