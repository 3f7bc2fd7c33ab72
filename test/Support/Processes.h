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
#ifndef AccelTestProcesses_h
#define AccelTestProcesses_h

#include <functional>
#include <string>
#include <vector>

namespace itk::accel::test
{

/** Runs a function in new processes, all at once, and expects each to pass and to exit cleanly.
 *
 * They run the current test up to this call, with nothing loaded, and skip its earlier calls.
 * \param environment Changes to it, as NAME=VALUE, or as NAME to remove one. */
void
InNewProcesses(int count, const std::vector<std::string> & environment, const std::function<void()> & body);

/** Whether this is one of those processes. */
bool
IsNewProcess();

} // namespace itk::accel::test

#endif
