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
// The program cache on disk: shared, damaged, full, read-only, missing, and private.

#include "Runtime/DiskCache.h"
#include "Support/BoxSum.h"
#include "Support/Processes.h"
#include "Support/ScratchFolder.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

namespace itk::accel::test
{
namespace
{
namespace fs = std::filesystem;

/** A folder that the cache has to create. */
struct CacheFolder
{
  std::vector<fs::path>
  List() const
  {
    return { fs::directory_iterator(path), {} };
  }

  ScratchFolder scratch;
  fs::path      path{ scratch / "cache" };
};

void
RunFilter()
{
  const auto filter = MakeBoxSum(WholeNumbers({ 8, 8, 8 }));
  DeviceTest::Update(filter);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
}

std::function<void()>
RunFilterCompiling(unsigned int programs)
{
  return [programs] {
    RunFilter();
    EXPECT_EQ(AccelConfiguration::GetStatistics().programsCompiled, programs);
    EXPECT_EQ(AccelConfiguration::GetStatistics().programsLoadedFromDisk, 1 - programs);
  };
}
} // namespace

ACCEL_DEVICE_SUITE(Cache, DevicesOnce());

TEST_P(Cache, ServesEightProcessesThatRaceAndSurvivesDamage)
{
  // The new processes end inside this function, and would leave an automatic one behind.
  static const CacheFolder folder;
  fs::remove_all(folder.path);
  const std::vector<std::string> environment{ "ITK_ACCEL_CACHE_DIR=" + folder.path.string() };
  InNewProcesses(8, environment, RunFilter);
  InNewProcesses(1, environment, RunFilterCompiling(0));
  if (!IsNewProcess())
  {
    ASSERT_EQ(folder.List().size(), 1U);
    fs::resize_file(folder.List().front(), 100);
  }
  InNewProcesses(1, environment, RunFilterCompiling(1));
  InNewProcesses(1, environment, RunFilterCompiling(0));
}

TEST_P(Cache, IsOffWithoutAHomeFolder)
{
  InNewProcesses(1, { "HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "ITK_ACCEL_CACHE_DIR" }, [] {
    EXPECT_EQ(AccelConfiguration::GetCacheDirectory(), "");
    RunFilterCompiling(1)();
  });
}

TEST(DiskCache, KeepsTheNewestWithinItsCap)
{
  const CacheFolder folder;
  const DiskCache   cache(folder.path, 2500);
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
  const CacheFolder folder;
  DiskCache(folder.path).Store("key", "binary");
  EXPECT_EQ(fs::status(folder.path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(DiskCache(folder.path).Load("key"), "binary");
  fs::permissions(folder.path, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(DiskCache(folder.path).Load("key"), "");

  const DiskCache underAFile(folder.List().at(0) / "cache");
  underAFile.Store("key", "binary");
  EXPECT_EQ(underAFile.Load("key"), "");
}

TEST(DiskCache, TrustsOnlyFilesThatOthersCannotWrite)
{
  const CacheFolder folder;
  const DiskCache   cache(folder.path);
  const mode_t      usualMask = umask(0);
  cache.Store("key", "binary");
  umask(usualMask);
  const fs::path file = folder.List().at(0);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);

  fs::permissions(file, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(cache.Load("key"), "");
  cache.Store("key", "binary");
  EXPECT_EQ(cache.Load("key"), "binary");
}

TEST(DiskCache, MissesWhereAnyByteIsDamaged)
{
  const CacheFolder folder;
  const DiskCache   cache(folder.path);
  for (const int place : { 0, 31, 32, 37 })
  {
    cache.Store("key", "binary");
    std::fstream(folder.List().at(0), std::ios::in | std::ios::out).seekp(place).put('?');
    EXPECT_EQ(cache.Load("key"), "");
  }
}

TEST(DiskCache, LeavesNoPartOfAFileWhenFull)
{
  InNewProcesses(1, {}, [] {
    const CacheFolder folder;
    const DiskCache   cache(folder.path);
    rlimit            usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{ 1000, usual.rlim_max };
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    cache.Store("small", "binary");
    cache.Store("large", std::string(2000, 'b'));
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(cache.Load("small"), "binary");
    EXPECT_EQ(cache.Load("large"), "");
    EXPECT_EQ(folder.List().size(), 1U);
  });
}

TEST(DiskCache, IsReadWhenReadOnly)
{
  InNewProcesses(1, {}, [] {
    // Permissions do not bind the superuser.
    constexpr uid_t nobody = 65534;
    const uid_t     user = geteuid();
    ASSERT_EQ(seteuid(user == 0 ? nobody : user), 0);
    {
      const CacheFolder folder;
      DiskCache(folder.path).Store("old", "binary");
      fs::permissions(folder.path, fs::perms::owner_write, fs::perm_options::remove);
      const DiskCache cache(folder.path);
      cache.Store("new", "binary");
      EXPECT_EQ(cache.Load("old"), "binary");
      EXPECT_EQ(cache.Load("new"), "");
      fs::permissions(folder.path, fs::perms::owner_all);
    }
    ASSERT_EQ(seteuid(user), 0);
  });
}

} // namespace itk::accel::test
