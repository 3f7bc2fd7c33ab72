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
#include "Backends/Cuda/CudaApi.h"

#include "Runtime/Error.h"

namespace itk::accel::cuda
{

const Api &
GetApi()
{
  static const Api api;
  return api;
}

std::string
Describe(Result result)
{
  const char * name = nullptr;
  const char * meaning = nullptr;
  if (GetApi().GetErrorName(result, &name) != Success || GetApi().GetErrorString(result, &meaning) != Success)
  {
    return Text("CUDA error ", result);
  }
  return Text(meaning, " (", name, ')');
}

void
Check(Result result, const char * action)
{
  if (result == Success)
  {
    return;
  }
  const std::string failure = Text("CUDA could not ", action, ": ", Describe(result), ". ");
  if (result == OutOfMemory)
  {
    accelThrowAs(DeviceMemoryError, failure, "Free memory on the device, or lower ITK_ACCEL_MEMORY_LIMIT.");
  }
  // An illegal address, a timeout, a device assertion and the other faults of a running kernel.
  const bool isSticky = result == 700 || result == 702 || result == 710 || (result >= 714 && result <= 719);
  accelThrow(failure,
             isSticky ? "The CUDA context cannot recover from this, so restart the process."
                      : "Check the driver with nvidia-smi, or choose another device with ITK_ACCEL_DEVICE.");
}

} // namespace itk::accel::cuda
