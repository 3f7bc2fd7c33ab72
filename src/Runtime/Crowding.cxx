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
#include "Runtime/Crowding.h"

#include "Runtime/Tuning.h"

#include <atomic>
#include <utility>

namespace itk::accel
{
namespace
{
std::atomic<int>  runningUpdates{ 0 };
thread_local bool isCrowded = false;
} // namespace

RunningUpdate::RunningUpdate()
  : m_OuterIsCrowded(std::exchange(isCrowded, ++runningUpdates >= Tuned("Crowd", 3)))
{}

RunningUpdate::~RunningUpdate()
{
  --runningUpdates;
  isCrowded = m_OuterIsCrowded;
}

bool
IsCrowded()
{
  return isCrowded;
}

} // namespace itk::accel
