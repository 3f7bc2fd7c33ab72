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
// Device names, the choice under `auto`, progress and abort, and the program cache.

#include "Runtime/DiskCache.h"
#include "Support/BoxSum.h"

#include <fstream>

namespace itk::accel::test
{
namespace
{
namespace fs = std::filesystem;

struct TemporaryFolder
{
  const fs::path path = fs::path(testing::TempDir()) / ("accel cache é " + std::to_string(std::random_device()()));

  ~TemporaryFolder() { fs::remove_all(path); }

  std::vector<fs::path>
  List() const
  {
    return { fs::directory_iterator(path), {} };
  }
};

/** Runs a statement in a new process, where nothing is loaded and the environment is read anew. */
#define EXPECT_IN_NEW_PROCESS(statement)          \
  GTEST_FLAG_SET(death_test_style, "threadsafe"); \
  EXPECT_EXIT((statement, std::exit(testing::Test::HasFailure())), testing::ExitedWithCode(0), "")
} // namespace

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

TEST_P(Device, LoadsProgramsFromDiskUnlessTheyAreDamaged)
{
  // The new processes run this test again from its start, and have to find the same folder.
  const TemporaryFolder folder;
  setenv("ACCEL_TEST_CACHE", folder.path.c_str(), 0);
  const auto expectCompiled = [](unsigned int programs) {
    AccelConfiguration::SetCacheDirectory(std::getenv("ACCEL_TEST_CACHE"));
    const auto filter = MakeBoxSum(WholeNumbers({ 8, 8, 8 }));
    Update(filter);
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
    EXPECT_EQ(AccelConfiguration::GetStatistics().programsCompiled, programs);
    EXPECT_EQ(AccelConfiguration::GetStatistics().programsLoadedFromDisk, 1 - programs);
  };
  EXPECT_IN_NEW_PROCESS(expectCompiled(1));
  EXPECT_IN_NEW_PROCESS(expectCompiled(0));
  if (fs::exists(folder.path))
  {
    fs::resize_file(folder.List().at(0), 100);
  }
  EXPECT_IN_NEW_PROCESS(expectCompiled(1));
  unsetenv("ACCEL_TEST_CACHE");
}

TEST(Environment, SetsTheConfiguration)
{
  const auto expectLimit = [](const char * text, std::uint64_t bytes) {
    setenv("ITK_ACCEL_MEMORY_LIMIT", text, 1);
    setenv("ITK_ACCEL_DEVICE", "opencl:cpu", 1);
    EXPECT_EQ(AccelConfiguration::GetMemoryLimit(), bytes);
    EXPECT_EQ(AccelConfiguration::GetDevice(), "opencl:cpu");
  };
  EXPECT_IN_NEW_PROCESS(expectLimit("4000000", 4000000));
  EXPECT_IN_NEW_PROCESS(expectLimit("2 GiB", std::uint64_t{ 2 } << 30));

  const auto expectRefusals = [] {
    for (const char * text : { "-1", "1.5G", "much", "99999999999999999999" })
    {
      setenv("ITK_ACCEL_MEMORY_LIMIT", text, 1);
      ExpectError([] { AccelConfiguration::GetMemoryLimit(); }, { "ITK_ACCEL_MEMORY_LIMIT", text });
    }
  };
  EXPECT_IN_NEW_PROCESS(expectRefusals());
}

TEST(DiskCache, KeepsTheNewestWithinItsCap)
{
  const TemporaryFolder folder;
  const DiskCache       cache(folder.path, 2500);
  std::ofstream(folder.path / "notes.txt") << std::string(5000, 'n');
  for (const char key : { 'a', 'b', 'c' })
  {
    for (const fs::path & file : folder.List())
    {
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
    cache.Store({ key }, std::string(1000, key));
  }
  EXPECT_EQ(cache.Load("a"), "");
  EXPECT_EQ(cache.Load("b"), std::string(1000, 'b'));
  EXPECT_EQ(cache.Load("c"), std::string(1000, 'c'));
  EXPECT_TRUE(fs::exists(folder.path / "notes.txt"));
}

TEST(DiskCache, TrustsOnlyAFolderThatOthersCannotWrite)
{
  const TemporaryFolder folder;
  DiskCache(folder.path).Store("key", "binary");
  EXPECT_EQ(fs::status(folder.path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(DiskCache(folder.path).Load("key"), "binary");
  fs::permissions(folder.path, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(DiskCache(folder.path).Load("key"), "");

  const DiskCache underAFile(folder.List().at(0) / "cache");
  underAFile.Store("key", "binary");
  EXPECT_EQ(underAFile.Load("key"), "");
}

} // namespace itk::accel::test
