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
// Times workloads for scripts/benchmark. Each line of standard input is
//
//   WORKLOAD SIZE DEVICE MODE [NAME=VALUE...]       such as       convolution7 8192x8192 cuda resident ItemsY=8
//
// where the settings override tile shapes. The answer repeats the line, then a tab, then milliseconds or an error.
// With --once each is run a single time, which fills the program cache ahead of a sweep.

#include "Benchmark.h"

#include "Runtime/Device.h"
#include "Runtime/Tuning.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>

namespace itk::accel::benchmark
{
namespace
{
bool runsOnce = false;

std::map<std::string, WorkloadFactory> &
Factories()
{
  static std::map<std::string, WorkloadFactory> factories;
  return factories;
}

/** Samples at least five times and for a sixth of a second, unless that would take very long. */
double
Median(const std::function<double()> & sample, int mostRuns)
{
  std::vector<double> samples;
  const auto          start = std::chrono::steady_clock::now();
  for (double elapsed = 0; samples.empty() || (elapsed < (samples.size() < 5 ? 2.0 : 0.16) && --mostRuns > 0);)
  {
    samples.push_back(sample());
    elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(samples);
  return samples[(samples.size() - 1) / 2];
}

Sizes
ParseSizes(std::string text)
{
  std::replace(text.begin(), text.end(), 'x', ' ');
  std::istringstream words(text);
  Sizes              sizes;
  for (std::size_t size = 0; words >> size;)
  {
    sizes.push_back(size);
  }
  return sizes;
}

double
Answer(const std::string & line)
{
  static std::string               currentKey;
  static std::unique_ptr<Workload> workload;

  std::istringstream words(line);
  std::string        name;
  std::string        size;
  Request            request;
  words >> name >> size >> request.device >> request.mode;

  std::map<std::string, int> tuning;
  for (std::string setting; words >> setting;)
  {
    tuning[setting.substr(0, setting.find('='))] = std::stoi(setting.substr(setting.find('=') + 1));
  }
  if (request.mode == "forced")
  {
    tuning["LearnsCrews"] = 0;
  }
  OverrideTuning(tuning);

  if (!Factories().contains(name))
  {
    throw std::runtime_error("There is no workload of that name.");
  }
  if (currentKey != name + size)
  {
    currentKey.clear();
    workload = nullptr;
    workload = Factories()[name](ParseSizes(size));
    currentKey = name + size;
  }

  const bool isLimited = request.mode.starts_with("limit");
  AccelConfiguration::SetMemoryLimit(isLimited ? std::stoull(request.mode.substr(5)) << 20 : 0);
  if (request.mode == "settled")
  {
    workload->Measure({ request.device, "host" });
  }
  const bool isOnHost = isLimited || request.mode == "settled" || request.mode == "forced";
  return workload->Measure({ request.device, isOnHost ? "host" : request.mode });
}
} // namespace

Registration::Registration(const std::string & name, WorkloadFactory factory)
{
  Factories()[name] = std::move(factory);
}

double
TimeOnce(const std::function<void()> & action)
{
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double
TimeOnHost(const std::function<void()> & action, int mostRuns)
{
  // The first run compiles, and the second pins the output. Neither takes ten seconds.
  const double first = TimeOnce(action);
  if (runsOnce || first > 10.0)
  {
    return first;
  }
  const double second = TimeOnce(action);
  return second > 1.0 ? std::min(first, second) : Median([&] { return TimeOnce(action); }, mostRuns);
}

double
TimeOnDevice(Queue & queue, const std::function<void()> & action)
{
  const auto sample = [&](int repeats) {
    // This run keeps the device busy while the host prepares the first timed one, as in a pipeline.
    action();
    const EventPointer start = queue.Record();
    for (int i = 0; i < repeats; ++i)
    {
      action();
    }
    const EventPointer end = queue.Record();
    end->Wait();
    return end->GetSecondsSince(*start) / repeats;
  };
  const double first = sample(1);
  return runsOnce ? first : Median([&] { return sample(first < 5e-3 ? 8 : 1); }, 9);
}

} // namespace itk::accel::benchmark

int
main(int argc, char * argv[])
{
  using namespace itk::accel::benchmark;
  const std::string option = argc > 1 ? argv[1] : "";
  if (option == "--devices")
  {
    for (const itk::AccelDeviceInfo & device : itk::AccelConfiguration::GetDevices())
    {
      std::cout << device.name << '\t' << (device.isCPU ? "cpu" : "gpu") << '\t' << device.description << '\n';
    }
    return EXIT_SUCCESS;
  }
  runsOnce = option == "--once";

  int status = EXIT_SUCCESS;
  for (std::string line; std::getline(std::cin, line);)
  {
    std::string answer;
    try
    {
      answer = std::to_string(1e3 * Answer(line));
    }
    catch (const std::exception & error)
    {
      answer = std::string("error: ") + error.what();
      std::replace(answer.begin(), answer.end(), '\n', ' ');
      status = EXIT_FAILURE;
    }
    std::cout << line << '\t' << answer << '\n' << std::flush;
  }
  return status;
}
