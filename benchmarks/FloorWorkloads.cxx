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
// The machine's limits. The size is in bytes, or is two numbers for the bus: bytes up and bytes down.

#include "Benchmark.h"
#include "Runtime/DeviceRegistry.h"

#include <cstring>

namespace itk::accel::benchmark
{
namespace
{
class Floor : public Workload
{
public:
  using Function = double (*)(const std::string & device, const Sizes & bytes);

  Floor(Function function, Sizes bytes)
    : m_Function(function)
    , m_Bytes(std::move(bytes))
  {}

  double
  Measure(const Request & request) override
  {
    return m_Function(request.device, m_Bytes);
  }

private:
  Function m_Function;
  Sizes    m_Bytes;
};

/** A copy within the device. */
double
TimeCopy(const std::string & name, const Sizes & bytes)
{
  Device &   device = FindDevice(name).GetDevice();
  const auto queue = device.CreateQueue(true);
  const auto from = device.Allocate(bytes.at(0));
  const auto to = device.Allocate(bytes[0]);
  return TimeOnDevice(*queue, [&] { queue->Copy(*to, *from, bytes[0]); });
}

/** Pinned memory, up and down at once. */
double
TimeBus(const std::string & name, const Sizes & bytes)
{
  Device &   device = FindDevice(name).GetDevice();
  const auto up = device.CreateQueue(false);
  const auto down = device.CreateQueue(false);
  const auto source = device.AllocatePinned(bytes.at(0));
  const auto target = device.AllocatePinned(bytes.at(1));
  const auto uploaded = device.Allocate(bytes[0]);
  const auto downloaded = device.Allocate(bytes[1]);
  std::memset(source->GetData(), 1, bytes[0]);
  return TimeOnHost([&] {
    up->Upload(*uploaded, 0, source->GetData(), bytes[0]);
    up->Record();
    down->Download(target->GetData(), *downloaded, 0, bytes[1]);
    down->Finish();
    up->Finish();
  });
}

/** Loading the driver and opening the device. It has to be the process's first request. */
double
TimeContext(const std::string & name, const Sizes &)
{
  return TimeOnce([&] { FindDevice(name).GetDevice(); });
}

WorkloadFactory
FactoryOf(Floor::Function function)
{
  return [function](const Sizes & bytes) { return std::make_unique<Floor>(function, bytes); };
}

const Registration copy("copy", FactoryOf(TimeCopy));
const Registration bus("bus", FactoryOf(TimeBus));
const Registration context("context", FactoryOf(TimeContext));
} // namespace
} // namespace itk::accel::benchmark
