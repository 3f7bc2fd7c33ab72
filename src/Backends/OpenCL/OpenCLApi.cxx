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
#include "Backends/OpenCL/OpenCLApi.h"

#include "Runtime/Error.h"

namespace itk::accel::opencl
{

const Api &
GetApi()
{
  static const Api api;
  return api;
}

void
Check(Status status, const char * action)
{
  if (status == Success)
  {
    return;
  }
  const std::string failure = Text("OpenCL could not ", action, " (error ", status, "). ");
  if (status == AllocationFailure || status == OutOfResources || status == OutOfHostMemory)
  {
    accelThrowAs(DeviceMemoryError, failure, "It is out of resources. Free memory, or lower ITK_ACCEL_MEMORY_LIMIT.");
  }
  accelThrow(failure, "Check the driver with clinfo, or choose another device with ITK_ACCEL_DEVICE.");
}

} // namespace itk::accel::opencl
