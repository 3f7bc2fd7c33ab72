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
#include "Runtime/MemoryShortage.h"

#include "Runtime/Crowding.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Runtime/KeptMemory.h"

#include <algorithm>
#include <utility>

namespace itk::accel
{
namespace
{
/** Notes the devices that have worked, or the one that has failed. */
struct NoteDevicesAtEnd
{
  ~NoteDevicesAtEnd()
  {
    used = job.GetDevices().used;
    names = JoinNames(used);
  }

  Job &                          job;
  std::vector<DeviceContext *> & used;
  std::string &                  names;
};

/** Repeats an attempt with less memory for as long as the device has less than it planned for. */
bool
WithinFreeMemory(DevicePool & pool, const std::function<bool()> & attempt)
{
  DevicePool::Ceiling ceiling(pool);
  for (;;)
  {
    try
    {
      return attempt();
    }
    catch (const DeviceMemoryError & error)
    {
      if (ceiling.GetRefusedBytes() == 0)
      {
        throw;
      }
      if (!ceiling.Lower())
      {
        accelThrowAs(DeviceMemoryError,
                     "The device does not have ",
                     ceiling.GetRefusedBytes(),
                     " bytes free, and the work does not fit in less. Free the memory that other programs or libraries "
                     "hold, or choose another device. In the last attempt: ",
                     error.GetDescription());
      }
    }
  }
}
} // namespace

bool
RunOnChoice(DeviceChoice                       choice,
            bool                               canChangeDevice,
            ProcessObject *                    filter,
            std::string &                      names,
            const std::function<bool(Job &)> & attempt)
{
  for (bool isLastResort = false;;)
  {
    std::vector<DeviceContext *> used{ choice.device };
    names = JoinNames(used);
    try
    {
      const RunningUpdate running(isLastResort);
      if (isLastResort)
      {
        KeptMemory::DropAll();
      }
      Job job(*choice.device, filter);
      job.GetDevices().listed = choice.listed.empty() ? used : choice.listed;
      const NoteDevicesAtEnd noting{ job, used, names };
      return WithinFreeMemory(choice.device->GetPool(), [&] { return attempt(job); });
    }
    catch (const DeviceMemoryError &)
    {
      const auto full = std::ranges::find_first_of(choice.listed, used);
      if (canChangeDevice && choice.listed.size() > 1 && full != choice.listed.end())
      {
        choice.listed.erase(full);
        choice.device = choice.listed.front();
      }
      else if (std::exchange(isLastResort, true))
      {
        throw;
      }
    }
  }
}

} // namespace itk::accel
