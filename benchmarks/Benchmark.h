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
#ifndef AccelBenchmark_h
#define AccelBenchmark_h

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace itk::accel
{
class Queue;
}

namespace itk::accel::benchmark
{

/** One line of the program's input. */
struct Request
{
  std::string device;

  /** "host": Update() from an ordinary image to a readable output. "chained": the same, with the input from another
   * Accel filter. "kept": the same, with all earlier outputs kept. "first": a process's first Update().
   * "override": as "host", with a filter from the factory. "resident": from an import to an export, by device events.
   * "stock" and "stock-first": stock ITK.
   * Three more reach a workload as "host". "limitN" has N MiB of device memory, "settled" is timed after a list of
   * devices has made its trials, and "forced" makes every device of a list work, even one that slows the others. */
  std::string mode;
};

/** Some work at one size. Its inputs live as long as it does. */
class Workload
{
public:
  virtual ~Workload() = default;

  /** Returns seconds. Throws if the output is wrong. */
  virtual double
  Measure(const Request & request) = 0;
};

using Sizes = std::vector<std::size_t>;
using WorkloadFactory = std::function<std::unique_ptr<Workload>(const Sizes &)>;

/** Adds a workload when the program starts. A request names it, and gives the image's size. */
struct Registration
{
  Registration(const std::string & name, WorkloadFactory factory);
};

/** The median time of an action by the host's clock, after warming up. */
double
TimeOnHost(const std::function<void()> & action, int mostRuns = 1000);

double
TimeOnce(const std::function<void()> & action);

/** The median time of an action that orders its work with a timed queue, by events around a few in a row. */
double
TimeOnDevice(Queue & queue, const std::function<void()> & action);

/** Noise between 0 and 1 that depends only on its argument. */
inline double
Noise(std::uint64_t index)
{
  index = (index + 1) * 0x9E3779B97F4A7C15;
  index = (index ^ (index >> 31)) * 0xD1342543DE82EF95;
  return static_cast<double>((index ^ (index >> 29)) >> 11) * 0x1p-53;
}

} // namespace itk::accel::benchmark

#endif
