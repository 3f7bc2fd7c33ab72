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
// Several devices on one image. Speeds are simulated, so that no test depends on a clock.

#include "Runtime/CrewHistory.h"
#include "Runtime/Tuning.h"
#include "Runtime/WorkQueue.h"
#include "Support/BoxSum.h"
#include "Support/Processes.h"
#include "Support/StandInDevice.h"
#include "itkAccelCannyEdgeDetectionImageFilter.h"

#include <deque>
#include <numeric>
#include <thread>

namespace itk::accel::test
{
namespace
{
/** The seconds until workers that each hold two bands, as the scheduler does, have done a box. */
double
Simulate(const Box & box, const std::vector<double> & guessedRates, const std::vector<double> & rates)
{
  WorkQueue                       queue(box, guessedRates);
  std::vector<std::deque<double>> bands(rates.size());
  std::vector<double>             done(rates.size());
  const double tick = static_cast<double>(box.Pixels()) / std::accumulate(rates.begin(), rates.end(), 0.0) / 5000;
  std::int64_t nextLayer = box.index[queue.GetAxis()];
  double       time = 0.0;
  while (queue.GetFractionDone() < 1.0F)
  {
    for (std::size_t worker = 0; worker < rates.size(); ++worker)
    {
      if (const auto band = bands[worker].size() < 2 ? queue.Take(worker, Box{}.size, time) : std::nullopt)
      {
        EXPECT_EQ(band->index[queue.GetAxis()], std::exchange(nextLayer, band->End(queue.GetAxis())));
        bands[worker].push_back(static_cast<double>(band->Pixels()));
      }
      done[worker] = bands[worker].empty() ? 0.0 : done[worker] + rates[worker] * tick;
      if (!bands[worker].empty() && done[worker] >= bands[worker].front())
      {
        queue.Finish(worker, std::llround(bands[worker].front()), time + tick);
        done[worker] -= bands[worker].front();
        bands[worker].pop_front();
      }
    }
    time += tick;
  }
  EXPECT_EQ(nextLayer, box.End(queue.GetAxis()));
  return time;
}

const Box Cube{ { 5, -3, 7 }, { 512, 512, 512, 1, 1, 1, 1, 1 } };

/** Updates until all of a list have had a band. One may do all before another's thread has started. */
template <typename TFilter>
void
UpdateOnAll(const SmartPointer<TFilter> & filter, const std::string & list)
{
  OverrideTuning({ { "LearnsCrews", 0 }, { "SharedMicroseconds", 0 } });
  filter->SetDevice(list);
  for (int update = 0; update < 200 && filter->GetLastDevice() != list; ++update)
  {
    filter->GetOutput()->Initialize();
    filter->Modified();
    filter->Update();
  }
  EXPECT_EQ(filter->GetLastDevice(), list);
  OverrideTuning({});
}

void
ExpectAllDevicesTogether()
{
  std::string list;
  for (const AccelDeviceInfo & device : AccelConfiguration::GetDevices())
  {
    list += (list.empty() ? "" : ",") + device.name;
  }
  const auto image = WholeNumbers({ 32, 16, 4096 });
  const auto sum = MakeBoxSum(image);
  UpdateOnAll(sum, list);
  EXPECT_TRUE(IsBoxSumOf(sum->GetOutput(), image));

  const auto makeCanny = [&] {
    const auto canny = AccelCannyEdgeDetectionImageFilter<Volume>::New();
    canny->SetInput(image);
    canny->SetLowerThreshold(1.1);
    canny->SetUpperThreshold(1.6);
    return canny;
  };
  const auto shared = makeCanny();
  const auto alone = makeCanny();
  UpdateOnAll(shared, list);
  alone->SetDevice(list.substr(0, list.find(',')));
  EXPECT_TRUE(AreIdentical(shared->GetOutput(), ResultOf(alone).GetPointer()));
}
} // namespace

TEST(WorkQueue, IsNeverMuchSlowerThanTheFastestAlone)
{
  for (const double slow : { 1.0, 0.5, 0.2, 0.06, 0.01, 0.0001 })
  {
    // The guesses are right, too hopeful, and too gloomy.
    for (const double error : { 1.0, 8.0, 0.1 })
    {
      EXPECT_LE(Simulate(Cube, { 1e9, 1e9 * slow * error }, { 1e9, 1e9 * slow }), 1.05 * Cube.Pixels() / 1e9)
        << slow << ' ' << error;
    }
  }
}

TEST(WorkQueue, AddsTheSpeedsOfItsWorkers)
{
  const Box thin{ {}, { 4096, 4096, 3, 1, 1, 1, 1, 1 } };
  for (const std::vector<double> & rates : { std::vector{ 1e9, 1e9 }, { 1e9, 3e8 }, { 2e8, 1e9, 1e9, 5e8 } })
  {
    for (const Box & box : { Cube, thin })
    {
      const double best = static_cast<double>(box.Pixels()) / std::accumulate(rates.begin(), rates.end(), 0.0);
      EXPECT_LE(Simulate(box, std::vector(rates.size(), 1e9), rates), 1.05 * best);
    }
  }
}

TEST(CrewHistory, SettlesOnTheQuickestCrew)
{
  const auto settle = [](const std::map<Crew, double> & seconds) {
    CrewHistory history(3);
    for (int update = 0; update < 7; ++update)
    {
      const Crew crew = history.Choose();
      history.Record(crew, update == 0 ? 1000 : seconds.at(crew), { 1.0, 9.0, 10.0 });
    }
    return history.Choose();
  };
  const Crew all{ 0, 1, 2 };
  const Crew strong{ 1, 2 };
  const Crew best{ 2 };
  EXPECT_EQ(settle({ { all, 5 }, { strong, 6 }, { best, 10 } }), all);
  EXPECT_EQ(settle({ { all, 12 }, { strong, 6 }, { best, 10 } }), strong);
  EXPECT_EQ(settle({ { all, 12 }, { strong, 9.9 }, { best, 10 } }), best);
}

TEST(AllDevices, WorkTogether)
{
  if (AccelConfiguration::GetDevices().empty())
  {
    GTEST_SKIP() << "There is no CUDA or OpenCL device.";
  }
  // PoCL shows a device for each word. A GPU joins them as CUDA and as OpenCL.
  InNewProcesses(1, { "POCL_DEVICES=pthread pthread" }, [] {
    const std::vector<AccelDeviceInfo> devices = AccelConfiguration::GetDevices();
    EXPECT_GE(std::ranges::count_if(devices, std::mem_fn(&AccelDeviceInfo::isCPU)), 2);
    ExpectAllDevicesTogether();
  });
}

ACCEL_DEVICE_SUITE(DeviceList, DevicesOnce());

TEST_P(DeviceList, TriesAllAndThenTheFastestAlone)
{
  const auto filter = MakeBoxSum(WholeNumbers({ 64, 64, 128 }));
  filter->SetDevice(StandInDevice::Create(GetParam().device).name + ',' +
                    StandInDevice::Create(GetParam().device).name);
  for (int update = 0; update < 7; ++update)
  {
    filter->GetOutput()->Initialize();
    filter->Modified();
    filter->Update();
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
    if (update == 3 || update == 4)
    {
      EXPECT_EQ(filter->GetLastDevice().find(','), std::string::npos);
    }
  }
}

TEST_P(DeviceList, LeavesOutADeviceThatIsFullOrLacksDoubles)
{
  OverrideTuning({ { "LearnsCrews", 0 } });
  StandInDevice & full = StandInDevice::Create(GetParam().device);
  StandInDevice & able = StandInDevice::Create(GetParam().device);
  full.freeBytes = 0;
  const auto filter = MakeBoxSum(WholeNumbers({ 64, 64, 128 }));
  filter->ExactOn();
  filter->SetDevice(StandInDevice::Create(GetParam().device, false).name + ',' + full.name + ',' + able.name);
  filter->Update();
  EXPECT_EQ(filter->GetLastDevice(), able.name);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));

  AccelConfiguration::ReleaseMemory();
  able.freeBytes = 0;
  filter->Modified();
  ExpectError([&] { filter->Update(); }, { "needs", "bytes" });
}

TEST_P(DeviceList, ReportsProgressAndStopsOnTheCallingThread)
{
  const auto filter = MakeBoxSum(WholeNumbers({ 64, 64, 128 }));
  filter->SetDevice(GetParam().device + ',' + StandInDevice::Create(GetParam().device).name);
  std::vector<float> progress;
  bool               aborts = true;
  filter->AddObserver(ProgressEvent(), [&, caller = std::this_thread::get_id()](const EventObject &) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    progress.push_back(filter->GetProgress());
    filter->SetAbortGenerateData(aborts && progress.back() > 0.0F);
  });
  ForceTiles(1 << 17);
  EXPECT_THROW(filter->Update(), ProcessAborted);

  aborts = false;
  progress.clear();
  filter->Update();
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
  EXPECT_EQ(progress.back(), 1.0F);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
}

} // namespace itk::accel::test
