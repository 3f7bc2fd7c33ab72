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
// What may happen to a process around an update. itkAccelResilienceGTest.cxx has the faults of the back end.

#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Support/BoxSum.h"
#include "Support/Processes.h"
#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelKernelImageFilter.h"

#include <future>

namespace itk::accel::test
{

ACCEL_DEVICE_SUITE(Faults, DevicesOnce());

TEST_P(Faults, AnotherThreadAborts)
{
  const auto         filter = MakeBoxSum(WholeNumbers({ 64, 64, 128 }));
  std::promise<void> isUnderWay;
  std::promise<void> isAborted;
  bool               waits = true;
  filter->AddObserver(ProgressEvent(), [&](const EventObject &) {
    if (filter->GetProgress() > 0.0F && std::exchange(waits, false))
    {
      isUnderWay.set_value();
      isAborted.get_future().wait();
    }
  });
  ForceTiles(1 << 19);
  auto update = std::async(std::launch::async, [&] { filter->Update(); });
  isUnderWay.get_future().wait();
  filter->AbortGenerateDataOn();
  isAborted.set_value();
  EXPECT_THROW(update.get(), ProcessAborted);

  Update(filter);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
}

TEST_P(Faults, TheProcessExitsWhileImagesAreAlive)
{
  InNewProcesses(1, {}, [] {
    // These die after main: one with a pinned output, and one that hands off on the device.
    static const auto source = MakeBoxSum(WholeNumbers({ 64, 64, 16 }));
    static const auto filter = MakeBoxSum(source->GetOutput());
    source->ReleaseDataFlagOn();
    Rerun(filter);
    Rerun(filter);
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), source->GetInput(), 2));
  });
}

TEST_P(Faults, ThreadsRunCannyUnderOneLimit)
{
  using Plane = Image<float, 2>;
  using Canny = AccelCannyEdgeDetectionImageFilter<Plane>;
  std::vector<Canny::Pointer> filters;
  std::vector<Plane::Pointer> expected;
  Random                      random(1);
  for (SizeValueType i = 0; i < 8; ++i)
  {
    const auto & filter = filters.emplace_back(Canny::New());
    filter->SetInput(RandomImage<Plane>(Size<2>{ 256, 200 + i }, random, 0, 255));
    filter->SetLowerThreshold(70);
    filter->SetUpperThreshold(130);
    expected.push_back(ResultOf(filter));
    expected.back()->DisconnectPipeline();
  }
  for (const std::uint64_t limit : { 0, 300 << 10 })
  {
    AccelConfiguration::SetMemoryLimit(limit);
    std::vector<std::future<void>> threads(filters.size());
    for (std::size_t i = 0; i < filters.size(); ++i)
    {
      threads[i] = std::async(std::launch::async, [&, i] {
        for (int round = 0; round < 10; ++round)
        {
          filters[i]->Modified();
          Update(filters[i]);
          EXPECT_TRUE(AreIdentical(filters[i]->GetOutput(), expected[i].GetPointer()));
        }
      });
    }
    std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::future<void>::get));
  }
}

namespace
{
std::vector<Target>
CudaDevices()
{
  std::vector<Target> targets = DevicesOnce();
  const auto          isOther = [](const Target & target) { return target.device.rfind("cuda", 0) != 0; };
  std::erase_if(targets, isOther);
  return targets;
}
} // namespace

ACCEL_DEVICE_SUITE(CudaFaults, CudaDevices());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CudaFaults);

TEST_P(CudaFaults, AnotherLibraryHoldsNearlyAllMemory)
{
  const auto filter = MakeBoxSum(FilledImage<Volume>(Size<3>{ 512, 512, 512 }, 1.0));
  Update(filter);
  AccelConfiguration::ReleaseMemory();

  constexpr std::size_t                piece = std::size_t{ 256 } << 20;
  std::vector<std::unique_ptr<Buffer>> taken;
  EXPECT_THROW(
    for (;;) { taken.push_back(FindDevice(GetParam().device).GetDevice().Allocate(piece)); }, DeviceMemoryError);
  taken.pop_back();

  AccelConfiguration::ResetStatistics();
  filter->GetOutput()->FillBuffer(0.0F);
  Rerun(filter);
  const float * const pixels = filter->GetOutput()->GetBufferPointer();
  EXPECT_EQ(std::count(pixels, pixels + 512 * 512 * 512, 27.0F), 512 * 512 * 512);
  EXPECT_LT(AccelConfiguration::GetStatistics().peakDeviceBytes, 2 * piece);
}

TEST_P(CudaFaults, AKernelStopsTheContext)
{
  InNewProcesses(1, {}, [] {
    // The work is large and its kernel compiled, so that "auto" would take the device.
    const auto image = WholeNumbers({ 256, 256, 128 });
    ResultOf(MakeBoxSum(image));
    const auto next = MakeBoxSum(image);
    next->SetDevice("auto");
    next->Update();
    EXPECT_NE(next->GetLastDevice(), "itk");

    const auto filter = AccelKernelImageFilter<Volume>::New();
    filter->SetInput(image);
    filter->SetBody("asm volatile(\"trap;\"); return in0;");
    ExpectError([&] { filter->Update(); }, { "cannot recover", "restart the process", GetParam().device });

    ExpectError([&] { MakeBoxSum(image)->Update(); }, { "cannot recover" });
    next->Modified();
    EXPECT_TRUE(IsBoxSumOf(ResultOf(next), image));
    EXPECT_EQ(next->GetLastDevice(), "itk");
  });
}

} // namespace itk::accel::test
