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
#include "Support/Processes.h"

#include <gtest/gtest.h>

#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <map>

extern char ** environ; // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace itk::accel::test
{
namespace
{
constexpr const char * CallVariable = "ACCEL_TEST_CALL";

std::vector<char *>
PointersTo(std::vector<std::string> & texts)
{
  std::vector<char *> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(), [](std::string & text) { return text.data(); });
  return pointers;
}

std::vector<std::string>
ChangeEnvironment(const std::vector<std::string> & changes)
{
  const auto               nameOf = [](const std::string & entry) { return entry.substr(0, entry.find('=')); };
  std::vector<std::string> entries;
  for (char ** entry = environ; *entry != nullptr; ++entry)
  {
    const auto hasItsName = [&](const std::string & change) { return nameOf(change) == nameOf(*entry); };
    if (std::ranges::none_of(changes, hasItsName))
    {
      entries.emplace_back(*entry);
    }
  }
  std::copy_if(changes.begin(), changes.end(), std::back_inserter(entries), [&](const std::string & change) {
    return change != nameOf(change);
  });
  return entries;
}
} // namespace

bool
IsNewProcess()
{
  return std::getenv(CallVariable) != nullptr;
}

void
InNewProcesses(int count, const std::vector<std::string> & environment, const std::function<void()> & body)
{
  // A status that no process gives which has found no such test, or has skipped it.
  constexpr int passed = 42;

  static std::map<const testing::TestInfo *, int> calls;
  const testing::TestInfo * const                 test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string                               call = std::to_string(++calls[test]);
  if (const char * const wanted = std::getenv(CallVariable))
  {
    if (call == wanted)
    {
      body();
      std::exit(testing::Test::HasFailure() ? EXIT_FAILURE : passed);
    }
    return;
  }

  std::vector<std::string> changes = environment;
  changes.insert(changes.end(), { CallVariable + ('=' + call), "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX" });
  std::vector<std::string> variables = ChangeEnvironment(changes);
  std::vector<std::string> arguments{ testing::internal::GetArgvs().front(),
                                      "--gtest_brief=1",
                                      std::string("--gtest_filter=") + test->test_suite_name() + '.' + test->name() };
  std::vector<pid_t>       children(count);
  for (pid_t & child : children)
  {
    ASSERT_EQ(posix_spawnp(&child,
                           arguments.front().c_str(),
                           nullptr,
                           nullptr,
                           PointersTo(arguments).data(),
                           PointersTo(variables).data()),
              0);
  }
  for (const pid_t child : children)
  {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == passed) << "Call " << call << " gave the status " << status;
  }
}

} // namespace itk::accel::test
