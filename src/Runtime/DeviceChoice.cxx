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
#include "Runtime/DeviceChoice.h"

#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Runtime/System.h"
#include "itksys/SystemTools.hxx"

#include <set>
#include <thread>

namespace itk::accel
{
namespace
{
// The estimates lean against the device, since `auto` must never be slower than ITK.
constexpr double ColdStartSeconds = 1.0;

double
CompileSeconds(const DeviceProperties & device)
{
  return device.isCPU ? 1.5 : 0.3;
}

/** Counts the time that a device would have saved, and spends it on starting one and on compiling. */
struct Ledger
{
  std::mutex                                              mutex;
  double                                                  forgoneSeconds{ 0.0 };
  std::set<std::pair<const DeviceContext *, std::string>> compiled;
};

Ledger &
GetLedger()
{
  // Never destroyed: filters may run after main.
  static auto * const ledger = new Ledger;
  return *ledger;
}

std::string
Resolve(const std::string & setting)
{
  return itksys::SystemTools::LowerCase(setting.empty() ? AccelConfiguration::GetDevice() : setting);
}

DeviceChoice
ChooseByCost(const Demands & demands, const ImageView & output, unsigned int stockThreads)
{
  if (IsForkOfDriverProcess())
  {
    return { nullptr, "the process was forked after its parent had used a device" };
  }
  static const unsigned int cores = std::max(std::thread::hardware_concurrency(), 1U);
  const double              stockSeconds =
    demands.stockSecondsPerPixel * static_cast<double>(output.buffered.Pixels()) / std::min(stockThreads, cores);

  Ledger &              ledger = GetLedger();
  const std::lock_guard lock(ledger.mutex);
  const bool            canStart = ledger.forgoneSeconds + stockSeconds >= ColdStartSeconds;
  const auto            open = ListOpenDevices();
  DeviceContext * const device = canStart ? FindBestDevice() : (open.empty() ? nullptr : open.front());
  if (device == nullptr)
  {
    ledger.forgoneSeconds += stockSeconds;
    return { nullptr, canStart ? "no device is present" : "the work so far would not repay starting a device" };
  }

  const double gain = stockSeconds - EstimateSeconds(device->GetProperties(), demands, output);
  if (gain <= 0.0)
  {
    return { nullptr, "the work is too small to repay the trip to a device" };
  }
  const bool   isCompiled = ledger.compiled.contains({ device, demands.variant });
  const double startSeconds =
    (device->IsOpen() ? 0.0 : ColdStartSeconds) + (isCompiled ? 0.0 : CompileSeconds(device->GetProperties()));
  if (ledger.forgoneSeconds + gain < startSeconds)
  {
    ledger.forgoneSeconds += gain;
    return { nullptr, "the work so far would not repay preparing a device" };
  }
  ledger.forgoneSeconds -= std::max(startSeconds - gain, 0.0);
  try
  {
    device->GetDevice();
  }
  catch (const Error & error)
  {
    ledger.forgoneSeconds = 0.0;
    return { nullptr, Text(device->GetProperties().name, " did not open: ", error.GetDescription()) };
  }
  return { device, {} };
}

/** Leads with the device that holds an image, or else with a GPU, since some work cannot be shared. */
DeviceChoice
ChooseFromList(std::vector<DeviceContext *> devices, const Demands & demands, const DeviceContext * holder)
{
  const auto isUnable = [&](const DeviceContext * device) {
    return demands.needsDouble && !device->GetProperties().hasDouble;
  };
  const auto rankOf = [&](const DeviceContext * device) {
    return std::tuple(isUnable(device), device != holder, device->GetProperties().isCPU);
  };
  std::ranges::stable_sort(devices, {}, rankOf);
  devices.erase(std::find_if(devices.begin() + 1, devices.end(), isUnable), devices.end());
  return { devices.front(), {}, devices };
}
} // namespace

double
EstimateSeconds(const DeviceProperties & device, const Demands & demands, const ImageView & output)
{
  constexpr double callSeconds = 80e-6;
  constexpr double bytesPerSecond = 8e9;
  const double     operationsPerSecond = device.computeUnits * (device.isCPU ? 4e9 : 1e10);
  const auto       pixels = static_cast<double>(output.buffered.Pixels());
  return callSeconds + static_cast<double>(output.Bytes()) / bytesPerSecond +
         pixels * demands.operationsPerPixel / operationsPerSecond;
}

DeviceContext &
FindAbleDevice(const Demands & demands)
{
  DeviceContext * const best = FindBestDevice();
  if (best == nullptr)
  {
    accelThrow("This filter needs a CUDA or OpenCL device. ", DescribeDevices());
  }
  if (demands.needsDouble && !best->GetProperties().hasDouble)
  {
    for (DeviceContext * device : ListDevices())
    {
      if (device->GetProperties().hasDouble)
      {
        return *device;
      }
    }
  }
  return *best;
}

DeviceContext *
FindNamedDevice(const std::string & setting)
{
  const std::string name = Resolve(setting);
  return name == "auto" || name == "itk" ? nullptr : &FindDevice(name);
}

DeviceChoice
ChooseDevice(const std::string & setting,
             const Demands &     demands,
             const ImageView &   output,
             DeviceContext *     holder,
             unsigned int        stockThreads)
{
  const bool hasFallback = stockThreads > 0;
  if (Resolve(setting) == "itk" && hasFallback)
  {
    return { nullptr, "the device is set to itk" };
  }

  DeviceChoice choice{ holder, {} };
  if (FindNamedDevice(setting) != nullptr)
  {
    choice = ChooseFromList(FindDevices(Resolve(setting)), demands, holder);
  }
  if (choice.device == nullptr)
  {
    choice = hasFallback ? ChooseByCost(demands, output, stockThreads) : DeviceChoice{ &FindAbleDevice(demands), {} };
  }
  if (choice.device == nullptr)
  {
    return choice;
  }

  if (demands.needsDouble && !choice.device->GetProperties().hasDouble)
  {
    const std::string reason = choice.device->GetProperties().name + " has no double precision";
    if (!hasFallback)
    {
      accelThrow("The device ", reason, ", which this work needs. Choose another. ", DescribeDevices());
    }
    return { nullptr, reason };
  }
  Ledger &              ledger = GetLedger();
  const std::lock_guard lock(ledger.mutex);
  ledger.compiled.emplace(choice.device, demands.variant);
  return choice;
}

} // namespace itk::accel
