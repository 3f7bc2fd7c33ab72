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

#include <condition_variable>
#include <mutex>

namespace itk::accel
{
namespace
{
struct Updates
{
  std::mutex              mutex;
  std::condition_variable ended;
  int                     running{ 0 };
  bool                    isClosed{ false };
};

Updates &
GetUpdates()
{
  // Never destroyed: filters may run after main.
  static auto * const updates = new Updates;
  return *updates;
}

thread_local int  updatesOfThisThread = 0;
thread_local bool isCrowded = false;
} // namespace

RunningUpdate::RunningUpdate(bool runsAlone)
  : m_OuterIsCrowded(isCrowded)
  , m_RunsAlone(runsAlone && updatesOfThisThread == 0)
{
  Updates &        updates = GetUpdates();
  std::unique_lock lock(updates.mutex);
  updates.ended.wait(lock, [&] { return !updates.isClosed || updatesOfThisThread > 0; });
  if (m_RunsAlone)
  {
    updates.isClosed = true;
    updates.ended.wait(lock, [&] { return updates.running == 0; });
  }
  ++updatesOfThisThread;
  isCrowded = ++updates.running >= Tuned("Crowd", 3);
}

RunningUpdate::~RunningUpdate()
{
  Updates &             updates = GetUpdates();
  const std::lock_guard lock(updates.mutex);
  --updates.running;
  --updatesOfThisThread;
  updates.isClosed = updates.isClosed && !m_RunsAlone;
  isCrowded = m_OuterIsCrowded;
  updates.ended.notify_all();
}

bool
IsCrowded()
{
  return isCrowded;
}

} // namespace itk::accel
