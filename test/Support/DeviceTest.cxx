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
#include "Support/DeviceTest.h"

#include "Runtime/Tuning.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>

namespace itk::accel::test
{
namespace
{
std::map<std::string, int>
TuningFor(const Target & target)
{
  using Tuning = std::map<std::string, int>;
  return target.emulatesGpu ? Tuning{ { "GpuShapes", 1 } } : Tuning{};
}

std::vector<Target>
ListTargets(bool withEmulation)
{
  std::string wanted;
  itksys::SystemTools::GetEnv("ACCEL_TEST_DEVICES", wanted);
  std::vector<Target> targets;
  for (const AccelDeviceInfo & device : AccelConfiguration::GetDevices())
  {
    if (wanted.empty() || wanted.find(device.name) != std::string::npos)
    {
      targets.push_back({ device.name, false });
      if (device.isCPU && withEmulation)
      {
        targets.push_back({ device.name, true });
      }
    }
  }
  return targets.empty() ? std::vector<Target>(1) : targets;
}
} // namespace

std::ostream &
operator<<(std::ostream & os, const Target & target)
{
  std::string name = target.device.empty() ? "none" : target.device;
  name.erase(std::remove(name.begin(), name.end(), ':'), name.end());
  return os << name << (target.emulatesGpu ? "AsGpu" : "");
}

std::vector<Target>
Devices()
{
  return ListTargets(true);
}

std::vector<Target>
DevicesOnce()
{
  return ListTargets(false);
}

std::vector<Target>
WithFallback(std::vector<Target> targets)
{
  targets.push_back({ "itk", false });
  return targets;
}

void
DeviceTest::SetUp()
{
  if (GetParam().device.empty())
  {
    GTEST_SKIP() << "There is no CUDA or OpenCL device.";
  }
  AccelConfiguration::SetDevice(GetParam().device);
  AccelConfiguration::ResetStatistics();
  OverrideTuning(TuningFor(GetParam()));
}

void
DeviceTest::TearDown()
{
  AccelConfiguration::SetDevice("auto");
  AccelConfiguration::SetMemoryLimit(0);
  OverrideTuning({});
}

void
DeviceTest::ForceTiles(std::uint64_t limitBytes)
{
  std::map<std::string, int> tuning = TuningFor(GetParam());
  tuning.insert({ { "SlabCostKiB", 1 }, { "RingKiB", 32 }, { "HelperKiB", 16 } });
  OverrideTuning(tuning);
  AccelConfiguration::SetMemoryLimit(limitBytes);
}

void
ExpectError(const std::function<void()> & action, const std::vector<std::string> & words)
{
  try
  {
    action();
    ADD_FAILURE() << "Nothing was thrown. Expected an error about \"" << words.front() << "\".";
  }
  catch (const ExceptionObject & error)
  {
    for (const std::string & word : words)
    {
      EXPECT_NE(std::string(error.GetDescription()).find(word), std::string::npos)
        << '"' << word << "\" is not in: " << error.GetDescription();
    }
  }
}

} // namespace itk::accel::test
