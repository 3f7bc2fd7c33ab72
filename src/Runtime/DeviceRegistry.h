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
#ifndef AccelDeviceRegistry_h
#define AccelDeviceRegistry_h

// Finds devices. Each back end is loaded only when a name needs it.

#include "Runtime/DeviceContext.h"

namespace itk::accel
{

/** All devices, best first: CUDA, then OpenCL GPUs, then OpenCL CPUs. */
Accel_EXPORT std::vector<DeviceContext *>
ListDevices();

/** The devices that have been used. This loads nothing. */
Accel_EXPORT std::vector<DeviceContext *>
ListOpenDevices();

/** Null if there is none. */
DeviceContext *
FindBestDevice();

/** The devices of a comma-separated list, each once. Throws if any name is unknown or its device missing. */
std::vector<DeviceContext *>
FindDevices(const std::string & names);

/** The first of them. */
Accel_EXPORT DeviceContext &
FindDevice(const std::string & names);

/** The inverse of FindDevices(). */
std::string
JoinNames(const std::vector<DeviceContext *> & devices);

/** Adds a device that is used only by its exact name, and not listed. Tests put faults into a back end this way. */
Accel_EXPORT void
AddUnlistedDevice(std::unique_ptr<Device> device);

/** Says what is present, and what keeps each back end from having devices. */
std::string
DescribeDevices();

} // namespace itk::accel

#endif
