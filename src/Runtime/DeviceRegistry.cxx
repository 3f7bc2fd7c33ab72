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
#include "Runtime/DeviceRegistry.h"

#include "Runtime/Error.h"
#include "Runtime/System.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <array>

namespace itk::accel
{
namespace
{
class Backend
{
public:
  Backend(const char * name, Discovery (*discover)())
    : m_Name(name)
    , m_Discover(discover)
  {}

  const std::string &
  GetName() const
  {
    return m_Name;
  }

  bool
  IsLoaded() const
  {
    return m_IsLoaded;
  }

  const std::string &
  GetProblem() const
  {
    return m_Problem;
  }

  const std::vector<DeviceContext *> &
  GetDevices()
  {
    if (IsForkOfDriverProcess())
    {
      accelThrow("Devices cannot be used in a process that was forked after its parent had used them. "
                 "Start workers with spawn instead of fork.");
    }
    std::call_once(m_Once, [this] {
      NoteDriverLoaded();
      Discovery discovery = m_Discover();
      for (auto & device : discovery.devices)
      {
        device->SetName(Text(m_Name, ':', m_Devices.size()));
        m_Devices.push_back(new DeviceContext(std::move(device)));
      }
      m_Problem = discovery.problem;
      m_IsLoaded = true;
    });
    return m_Devices;
  }

private:
  std::string m_Name;
  Discovery (*m_Discover)();
  std::once_flag               m_Once;
  std::atomic<bool>            m_IsLoaded{ false };
  std::vector<DeviceContext *> m_Devices;
  std::string                  m_Problem;
};

std::array<Backend, 2> &
GetBackends()
{
  // Never destroyed: images may outlive main, and by then drivers may be gone.
  static auto * const backends =
    new std::array<Backend, 2>{ { { "cuda", DiscoverCudaDevices }, { "opencl", DiscoverOpenCLDevices } } };
  return *backends;
}

struct Unlisted
{
  std::mutex                   mutex;
  std::vector<DeviceContext *> devices;

  std::vector<DeviceContext *>
  Get()
  {
    if (IsForkOfDriverProcess())
    {
      return {};
    }
    const std::lock_guard lock(mutex);
    return devices;
  }
};

Unlisted &
GetUnlisted()
{
  static auto * const unlisted = new Unlisted;
  return *unlisted;
}

DeviceContext &
FindOneDevice(const std::string & name)
{
  for (DeviceContext * device : GetUnlisted().Get())
  {
    if (device->GetProperties().name == name)
    {
      return *device;
    }
  }
  const std::size_t colon = name.find(':');
  const std::string kind = colon == std::string::npos ? "0" : name.substr(colon + 1);
  const bool        isNumber = !kind.empty() && kind.find_first_not_of("0123456789") == std::string::npos;
  for (Backend & backend : GetBackends())
  {
    if (name.substr(0, colon) != backend.GetName() || !(isNumber || kind == "cpu" || kind == "gpu"))
    {
      continue;
    }
    for (DeviceContext * device : backend.GetDevices())
    {
      const DeviceProperties & properties = device->GetProperties();
      if (properties.name == backend.GetName() + ':' + kind || kind == (properties.isCPU ? "cpu" : "gpu"))
      {
        return *device;
      }
    }
    accelThrow("The device \"", name, "\" is not present. ", DescribeDevices());
  }
  accelThrow("Unknown device name \"",
             name,
             "\". Use auto, itk, cuda, opencl, cuda:N, opencl:N, opencl:cpu, opencl:gpu, or a comma-separated list "
             "of devices.");
}
} // namespace

std::vector<DeviceContext *>
ListDevices()
{
  std::vector<DeviceContext *> devices;
  for (Backend & backend : GetBackends())
  {
    devices.insert(devices.end(), backend.GetDevices().begin(), backend.GetDevices().end());
  }
  return devices;
}

std::vector<DeviceContext *>
ListOpenDevices()
{
  std::vector<DeviceContext *> devices;
  const auto                   addOpen = [&](const std::vector<DeviceContext *> & present) {
    std::ranges::copy_if(present, std::back_inserter(devices), &DeviceContext::IsOpen);
  };
  for (Backend & backend : GetBackends())
  {
    if (backend.IsLoaded() && !IsForkOfDriverProcess())
    {
      addOpen(backend.GetDevices());
    }
  }
  addOpen(GetUnlisted().Get());
  return devices;
}

DeviceContext *
FindBestDevice()
{
  for (Backend & backend : GetBackends())
  {
    if (!backend.GetDevices().empty())
    {
      return backend.GetDevices().front();
    }
  }
  return nullptr;
}

std::vector<DeviceContext *>
FindDevices(const std::string & names)
{
  std::vector<DeviceContext *> devices;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1)
  {
    end = names.find(',', begin);
    std::string name = itksys::SystemTools::LowerCase(names.substr(begin, end - begin));
    std::erase(name, ' ');
    DeviceContext * const device = &FindOneDevice(name);
    if (std::ranges::find(devices, device) == devices.end())
    {
      devices.push_back(device);
    }
  }
  return devices;
}

DeviceContext &
FindDevice(const std::string & names)
{
  return *FindDevices(names).front();
}

std::string
JoinNames(const std::vector<DeviceContext *> & devices)
{
  std::string names;
  for (const DeviceContext * device : devices)
  {
    names += (names.empty() ? "" : ",") + device->GetProperties().name;
  }
  return names;
}

void
AddUnlistedDevice(std::unique_ptr<Device> device)
{
  const std::lock_guard lock(GetUnlisted().mutex);
  GetUnlisted().devices.push_back(new DeviceContext(std::move(device)));
}

std::string
DescribeDevices()
{
  std::string present;
  for (const DeviceContext * device : ListDevices())
  {
    present +=
      Text(present.empty() ? "" : ", ", device->GetProperties().name, " (", device->GetProperties().description, ')');
  }
  std::string text = "Devices present: " + (present.empty() ? "none" : present) + '.';
  for (const Backend & backend : GetBackends())
  {
    text += backend.GetProblem().empty() ? "" : ' ' + backend.GetProblem();
  }
  return text;
}

} // namespace itk::accel
