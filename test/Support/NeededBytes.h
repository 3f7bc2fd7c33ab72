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
#ifndef AccelNeededBytes_h
#define AccelNeededBytes_h

#include "Support/DeviceTest.h"

namespace itk::accel::test
{

/** Expects an error that names the memory limit, and returns the bytes that it says the work needs. */
inline std::uint64_t
ExpectNeededBytes(const std::function<void()> & action)
{
  std::string description;
  ExpectError(
    [&] {
      try
      {
        action();
      }
      catch (const ExceptionObject & error)
      {
        description = error.GetDescription();
        throw;
      }
    },
    { "needs ", "ITK_ACCEL_MEMORY_LIMIT" });
  return std::stoull(description.substr(description.find("needs ") + 6));
}

} // namespace itk::accel::test

#endif
