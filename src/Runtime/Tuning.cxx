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
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
using Overrides = std::map<std::string, int, std::less<>>;

Overrides &
GetOverrides()
{
  // Never destroyed: filters may run after main.
  static auto * const overrides = new Overrides;
  return *overrides;
}
} // namespace

int
Tuned(const char * name, int value)
{
  const auto found = GetOverrides().find(name);
  return found == GetOverrides().end() ? value : found->second;
}

void
OverrideTuning(const std::map<std::string, int> & values)
{
  GetOverrides() = Overrides(values.begin(), values.end());
}

} // namespace itk::accel
