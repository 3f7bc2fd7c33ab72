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
#ifndef AccelOpenCLProgram_h
#define AccelOpenCLProgram_h

#include "Backends/OpenCL/OpenCLApi.h"
#include "Runtime/Device.h"

namespace itk::accel::opencl
{

/** Throws with the compiler's log, whose line numbers refer to the source. A binary has an empty one. */
std::unique_ptr<Program>
BuildProgram(Owned<ProgramHandle> program,
             DeviceId             device,
             const std::string &  options,
             const std::string &  source,
             bool                 takesTurns);

} // namespace itk::accel::opencl

#endif
