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
#ifndef AccelTuning_h
#define AccelTuning_h

#include "AccelExport.h"

#include <map>
#include <string>

namespace itk::accel
{

/** A tile shape or similar choice that changes speed and not results: the given value, unless it is overridden. */
Accel_EXPORT int
Tuned(const char * name, int value);

/** Replaces all overrides, for the benchmark's sweeps and for tests. No filter may be running. */
Accel_EXPORT void
OverrideTuning(const std::map<std::string, int> & values);

} // namespace itk::accel

#endif
