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
#include "itkAccelConfiguration.h"

#include "Runtime/Counters.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Runtime/HostPool.h"
#include "Runtime/KeptMemory.h"
#include "Runtime/System.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <optional>

namespace itk
{
namespace
{
/** Reads its variable at first use, so that a bad value fails each use until the setting is set. */
template <typename T>
class Setting
{
public:
  using Parser = T (*)(const char * variable, const std::string & text);

  Setting(const char * variable, Parser parse, T (*makeDefault)())
    : m_Variable(variable)
    , m_Parse(parse)
    , m_MakeDefault(makeDefault)
  {}

  T
  Get()
  {
    const std::lock_guard lock(m_Mutex);
    if (!m_Value)
    {
      std::string text;
      itksys::SystemTools::GetEnv(m_Variable, text);
      m_Value = text.empty() ? m_MakeDefault() : m_Parse(m_Variable, text);
    }
    return *m_Value;
  }

  void
  Set(const T & value)
  {
    const std::lock_guard lock(m_Mutex);
    m_Value = value;
  }

private:
  const char * m_Variable;
  Parser       m_Parse;
  T (*m_MakeDefault)();
  std::mutex       m_Mutex;
  std::optional<T> m_Value;
};

std::string
ParseText(const char *, const std::string & text)
{
  return text;
}

bool
ParseSwitch(const char *, const std::string & text)
{
  const std::string word = itksys::SystemTools::LowerCase(text);
  return word != "0" && word != "off" && word != "false" && word != "no";
}

std::uint64_t
ParseBytes(const char * variable, const std::string & text)
{
  std::uint64_t number = 0;
  const auto [unitStart, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = itksys::SystemTools::UpperCase(unitStart);
  std::erase(unit, ' ');

  unsigned int shift = 0;
  for (const std::string prefix : { "", "K", "M", "G", "T" })
  {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (matches && status == std::errc{} && number <= (UINT64_MAX >> shift))
    {
      return number << shift;
    }
    shift += 10;
  }
  accelThrow(variable, " is \"", text, "\". Give a whole number of bytes, or one with K, M, G or T, such as 512M.");
}

std::uint64_t
DefaultHostPoolLimit()
{
  return std::min(accel::PhysicalMemoryBytes() / 8, std::uint64_t{ 8 } << 30);
}

std::string
DefaultCacheDirectory()
{
  const std::filesystem::path folder = accel::UserCacheDirectory();
  return folder.empty() ? std::string() : (folder / "itk-accel").string();
}

struct Settings
{
  Setting<std::string>   device{ "ITK_ACCEL_DEVICE", ParseText, [] { return std::string("auto"); } };
  Setting<std::uint64_t> memoryLimit{ "ITK_ACCEL_MEMORY_LIMIT", ParseBytes, [] { return std::uint64_t{ 0 }; } };
  Setting<std::uint64_t> hostPoolLimit{ "ITK_ACCEL_HOST_POOL_LIMIT", ParseBytes, DefaultHostPoolLimit };
  Setting<std::string>   cacheDirectory{ "ITK_ACCEL_CACHE_DIR", ParseText, DefaultCacheDirectory };
  Setting<bool>          logging{ "ITK_ACCEL_LOG", ParseSwitch, [] { return false; } };
};

Settings &
GetSettings()
{
  // Never destroyed: images and filters may outlive main.
  static auto * const settings = new Settings;
  return *settings;
}
} // namespace

std::vector<AccelDeviceInfo>
AccelConfiguration::GetDevices()
{
  std::vector<AccelDeviceInfo> devices;
  for (const accel::DeviceContext * context : accel::ListDevices())
  {
    devices.push_back(context->GetProperties());
  }
  return devices;
}

void *
AccelConfiguration::GetNativeContext(const std::string & device)
{
  return accel::FindDevice(device).GetDevice().GetNativeContext();
}

void
AccelConfiguration::SetDevice(const std::string & device)
{
  GetSettings().device.Set(device.empty() ? "auto" : device);
}

std::string
AccelConfiguration::GetDevice()
{
  return GetSettings().device.Get();
}

void
AccelConfiguration::SetMemoryLimit(std::uint64_t bytes)
{
  accel::KeptMemory::DropAll();
  GetSettings().memoryLimit.Set(bytes);
  for (accel::DeviceContext * context : accel::ListOpenDevices())
  {
    context->GetPool().ShrinkToLimit();
  }
}

std::uint64_t
AccelConfiguration::GetMemoryLimit()
{
  return GetSettings().memoryLimit.Get();
}

void
AccelConfiguration::SetHostPoolLimit(std::uint64_t bytes)
{
  GetSettings().hostPoolLimit.Set(bytes);
  accel::ShrinkHostPool(bytes);
}

std::uint64_t
AccelConfiguration::GetHostPoolLimit()
{
  return GetSettings().hostPoolLimit.Get();
}

void
AccelConfiguration::SetCacheDirectory(const std::string & directory)
{
  GetSettings().cacheDirectory.Set(directory);
}

std::string
AccelConfiguration::GetCacheDirectory()
{
  return GetSettings().cacheDirectory.Get();
}

void
AccelConfiguration::SetLogging(bool logging)
{
  GetSettings().logging.Set(logging);
}

bool
AccelConfiguration::GetLogging()
{
  return GetSettings().logging.Get();
}

void
AccelConfiguration::ReleaseMemory()
{
  accel::KeptMemory::DropAll();
  for (accel::DeviceContext * context : accel::ListOpenDevices())
  {
    context->ReleaseIdleMemory();
  }
  accel::ShrinkHostPool(0);
}

AccelStatistics
AccelConfiguration::GetStatistics()
{
  using accel::counters;
  AccelStatistics statistics;
  statistics.programsCompiled = counters.programsCompiled;
  statistics.programsLoadedFromDisk = counters.programsLoadedFromDisk;
  statistics.kernelLaunches = counters.kernelLaunches;
  statistics.bytesUploaded = counters.bytesUploaded;
  statistics.bytesDownloaded = counters.bytesDownloaded;
  statistics.bytesHandedOff = counters.bytesHandedOff;
  statistics.deviceAllocations = counters.deviceAllocations;
  statistics.hostAllocations = counters.hostAllocations;
  statistics.deviceBytes = counters.deviceBytes;
  statistics.peakDeviceBytes = counters.peakDeviceBytes;
  statistics.pooledHostBytes = counters.pooledHostBytes;
  return statistics;
}

void
AccelConfiguration::ResetStatistics()
{
  using accel::counters;
  counters.programsCompiled = 0;
  counters.programsLoadedFromDisk = 0;
  counters.kernelLaunches = 0;
  counters.bytesUploaded = 0;
  counters.bytesDownloaded = 0;
  counters.bytesHandedOff = 0;
  counters.deviceAllocations = 0;
  counters.hostAllocations = 0;
  counters.peakDeviceBytes = counters.deviceBytes.load();
}

void
AccelConfiguration::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Device: " << GetDevice() << '\n';
  os << indent << "MemoryLimit: " << GetMemoryLimit() << '\n';
  os << indent << "HostPoolLimit: " << GetHostPoolLimit() << '\n';
  os << indent << "CacheDirectory: " << GetCacheDirectory() << '\n';
  os << indent << "Logging: " << (GetLogging() ? "On" : "Off") << '\n';
}

} // namespace itk
