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
#ifndef Program_h
#define Program_h

#include <string>
#include <vector>

namespace example
{
using Arguments = std::vector<std::string>;

/** Calls `run` and returns the exit status. An exception is printed, and std::invalid_argument with the usage line. */
int
RunProgram(const std::string & name,
           const std::string & usage,
           void (*run)(const Arguments &),
           const Arguments & arguments);

/** Throws std::invalid_argument unless all of the text is a finite number. */
double
ParseNumber(const std::string & name, const std::string & text);

/** ITK_ACCEL_DEVICE or the best device. Never "auto", under which stock code would take over a small image. */
std::string
ChooseDevice();
} // namespace example

#endif
