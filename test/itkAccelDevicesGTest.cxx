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
// Device names, the choice under `auto`, progress and abort.

#include "Support/BoxSum.h"
#include "Support/Processes.h"

namespace itk::accel::test
{

ACCEL_DEVICE_SUITE(Device, DevicesOnce());

TEST_P(Device, IsListedWithGPUsFirst)
{
  const std::vector<AccelDeviceInfo> devices = AccelConfiguration::GetDevices();
  EXPECT_TRUE(std::is_partitioned(devices.begin(), devices.end(), [](const auto & device) { return !device.isCPU; }));
  for (const AccelDeviceInfo & device : devices)
  {
    EXPECT_FALSE(device.description.empty());
    EXPECT_GT(device.memoryBytes, 0U);
  }
}

TEST_P(Device, NamedByAFilterOverridesTheConfiguration)
{
  const auto filter = MakeBoxSum(WholeNumbers({ 8, 8, 8 }));
  AccelConfiguration::SetDevice("itk");
  EXPECT_EQ((ResultOf(filter), filter->GetLastDevice()), "itk");
  filter->SetDevice(GetParam().device + ", opencl");
  Update(filter);

  std::ostringstream printed;
  filter->Print(printed);
  EXPECT_NE(printed.str().find("LastDevice: " + GetParam().device), std::string::npos);
}

TEST_P(Device, ThatIsUnknownOrMissingIsAnError)
{
  const auto filter = MakeBoxSum(WholeNumbers({ 8, 8, 8 }));
  for (const std::string name : { "gpu", "cuda:x", "opencl:", "opencl,,", "opencl:-1" })
  {
    filter->SetDevice(name);
    ExpectError([&] { filter->Update(); }, { "Unknown device name", "opencl:cpu", "AccelConvolutionImageFilter" });
  }
  for (const std::string name : { "cuda:99", "opencl:99999999999999999999", "opencl,opencl:99" })
  {
    filter->SetDevice(name);
    ExpectError([&] { filter->Update(); }, { "is not present", GetParam().device });
  }
  filter->SetDevice("");
  Update(filter);
}

TEST_P(Device, UnderAutoGetsWorkOnlyIfThatRepaysTheTrip)
{
  const auto tiny = MakeBoxSum(WholeNumbers({ 4, 4, 4 }));
  const auto large = MakeBoxSum(WholeNumbers({ 64, 64, 64 }));
  Update(large);
  large->SetNumberOfWorkUnits(1);
  AccelConfiguration::SetDevice("auto");
  tiny->Update();
  EXPECT_EQ(tiny->GetLastDevice(), "itk");

  // If a better device is still cold, the time forgone has to add up first.
  int rounds = 0;
  do
  {
    large->Modified();
    large->Update();
  } while (large->GetLastDevice() == "itk" && ++rounds < 1000);
  EXPECT_NE(large->GetLastDevice(), "itk");
  EXPECT_TRUE(IsBoxSumOf(large->GetOutput(), large->GetInput()));

  // A device that has no room must not fail a program that never asked for it.
  AccelConfiguration::SetMemoryLimit(1);
  large->GetOutput()->Initialize();
  large->Modified();
  large->Update();
  EXPECT_EQ(large->GetLastDevice(), "itk");
  EXPECT_TRUE(IsBoxSumOf(large->GetOutput(), large->GetInput()));
}

TEST_P(Device, ReportsProgressAndStopsWhenAsked)
{
  const auto         image = WholeNumbers({ 64, 64, 128 });
  const auto         filter = MakeBoxSum(image);
  std::vector<float> progress;
  bool               aborts = true;
  filter->AddObserver(ProgressEvent(), [&](const EventObject &) {
    progress.push_back(filter->GetProgress());
    filter->SetAbortGenerateData(aborts && progress.back() > 0.3F);
  });
  ForceTiles(1 << 20);
  EXPECT_THROW(filter->Update(), ProcessAborted);
  EXPECT_LT(progress.back(), 0.6F);
  EXPECT_EQ(filter->GetOutput()->GetBufferedRegion().GetNumberOfPixels(), 0U);

  aborts = false;
  progress.clear();
  Update(filter);
  EXPECT_GT(progress.size(), 5U);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
  EXPECT_EQ(progress.back(), 1.0F);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
}

TEST(Environment, SetsTheConfiguration)
{
  for (const auto & [text, bytes] : { std::pair{ "4000000", 4000000LL }, { "2 GiB", 2LL << 30 } })
  {
    InNewProcesses(
      1, { std::string("ITK_ACCEL_MEMORY_LIMIT=") + text, "ITK_ACCEL_DEVICE=opencl:cpu" }, [expected = bytes] {
        EXPECT_EQ(AccelConfiguration::GetMemoryLimit(), static_cast<std::uint64_t>(expected));
        EXPECT_EQ(AccelConfiguration::GetDevice(), "opencl:cpu");
      });
  }
  InNewProcesses(1, {}, [] {
    for (const char * text : { "-1", "1.5G", "much", "99999999999999999999" })
    {
      setenv("ITK_ACCEL_MEMORY_LIMIT", text, 1);
      ExpectError([] { AccelConfiguration::GetMemoryLimit(); }, { "ITK_ACCEL_MEMORY_LIMIT", text });
    }
  });
}

} // namespace itk::accel::test
