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
// The memory limit, the pools, and what an owner may do with an output.

#include "Support/BoxSum.h"

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

namespace itk::accel::test
{

ACCEL_DEVICE_SUITE(Memory, DevicesOnce());

TEST_P(Memory, StaysWithinTheLimit)
{
  const auto image = WholeNumbers({ 128, 128, 128 });
  const auto filter = MakeBoxSum(image);
  for (const std::uint64_t limit : { 4000000, 100000 })
  {
    AccelConfiguration::ReleaseMemory();
    AccelConfiguration::ResetStatistics();
    AccelConfiguration::SetMemoryLimit(limit);
    filter->GetOutput()->Initialize();
    Rerun(filter);
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
    EXPECT_GT(AccelConfiguration::GetStatistics().peakDeviceBytes, limit / 4);
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
  }
}

TEST_P(Memory, NamesALimitThatIsTooSmallAndRecovers)
{
  const auto image = WholeNumbers({ 32, 32, 32 });
  const auto filter = MakeBoxSum(image);
  AccelConfiguration::SetMemoryLimit(1000);
  ExpectError([&] { filter->Update(); }, { "too small for one tile", "ITK_ACCEL_MEMORY_LIMIT", GetParam().device });
  AccelConfiguration::SetMemoryLimit(0);
  Update(filter);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
}

TEST_P(Memory, SendsEachHaloOnce)
{
  // A CPU device copies only what is larger than half its limit, so it gets a part of a larger image.
  const auto image = WholeNumbers({ 64, 64, 256 });
  const auto filter = MakeBoxSum(image);
  ForceTiles(3 << 20);
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegion(Size<3>{ 64, 64, 63 });
  Update(filter);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
  EXPECT_GT(AccelConfiguration::GetStatistics().kernelLaunches, 8U);
  EXPECT_EQ(AccelConfiguration::GetStatistics().bytesUploaded, 64U * 64 * 64 * sizeof(float));
}

TEST_P(Memory, CompilesAndAllocatesNothingTheSecondTime)
{
  const auto image = WholeNumbers({ 64, 64, 64 });
  for (const std::uint64_t limit : { 0, 1 << 20 })
  {
    AccelConfiguration::SetMemoryLimit(limit);
    auto filter = MakeBoxSum(image);
    Update(filter);
    AccelConfiguration::ResetStatistics();
    const std::uint64_t deviceBytes = AccelConfiguration::GetStatistics().deviceBytes;
    Rerun(filter);
    for (int cycle = 0; cycle < (limit == 0 ? 1000 : 3); ++cycle)
    {
      filter = MakeBoxSum(image);
      Update(filter);
    }
    const AccelStatistics statistics = AccelConfiguration::GetStatistics();
    EXPECT_EQ(statistics.programsCompiled + statistics.programsLoadedFromDisk, 0U);
    EXPECT_EQ(statistics.deviceAllocations + statistics.hostAllocations, 0U);
    EXPECT_EQ(statistics.deviceBytes, deviceBytes);
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
  }
}

TEST_P(Memory, CapsTheHostPool)
{
  const std::uint64_t usualLimit = AccelConfiguration::GetHostPoolLimit();
  AccelConfiguration::SetHostPoolLimit(5 << 19);
  {
    const auto                   image = WholeNumbers({ 64, 64, 64 });
    std::vector<BoxSum::Pointer> filters;
    for (int i = 0; i < 4; ++i)
    {
      Update(filters.emplace_back(MakeBoxSum(image)));
      Rerun(filters.back());
      EXPECT_TRUE(IsBoxSumOf(filters.back()->GetOutput(), image));
    }
  }
  EXPECT_EQ(AccelConfiguration::GetStatistics().pooledHostBytes, 2U << 20);
  AccelConfiguration::SetHostPoolLimit(usualLimit);
  AccelConfiguration::ReleaseMemory();
  EXPECT_EQ(AccelConfiguration::GetStatistics().pooledHostBytes + AccelConfiguration::GetStatistics().deviceBytes, 0U);
}

TEST_P(Memory, ReadsWhatTheInputHoldsNow)
{
  // By the third update, a GPU reads this input in place.
  const auto source = MakeBoxSum(WholeNumbers({ 64, 64, 16 }));
  const auto image = ResultOf(source);
  image->DisconnectPipeline();
  const auto filter = MakeBoxSum(image);
  for (int round = 0; round < 3; ++round)
  {
    image->GetPixel({ 5, round, 7 }) += 100;
    Rerun(filter);
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
  }
  image->SetPixelContainer(WholeNumbers({ 64, 64, 16 }, 2)->GetPixelContainer());
  Update(filter);
  EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), image));
}

TEST_P(Memory, ReadsAndWritesUnalignedBuffersInPlace)
{
  const auto         numbers = WholeNumbers({ 32, 16, 8 });
  const std::size_t  count = CountScalars(numbers.GetPointer());
  std::vector<float> memory(2 * count + 4, -7.0F);
  const auto         viewAt = [&](std::size_t offset) {
    auto view = Volume::New();
    view->SetRegions(numbers->GetBufferedRegion());
    view->GetPixelContainer()->SetImportPointer(&memory[offset], count);
    return view;
  };
  std::copy_n(numbers->GetBufferPointer(), count, &memory[1]);

  const auto filter = MakeBoxSum(viewAt(1));
  filter->GraftOutput(viewAt(count + 3));
  Update(filter);
  EXPECT_TRUE(IsBoxSumOf(viewAt(count + 3), numbers));
  EXPECT_EQ(memory[count + 2] + memory.back(), -14.0F);
}

TEST_P(Memory, FillsAGraftedImageThatHasNoRoomYet)
{
  const auto filter = MakeBoxSum(WholeNumbers({ 32, 32, 32 }));
  const auto grafted = Volume::New();
  grafted->SetRegions(filter->GetInput()->GetBufferedRegion());
  filter->GraftOutput(grafted);
  Update(filter);
  ASSERT_NE(grafted->GetBufferPointer(), nullptr);
  EXPECT_TRUE(IsBoxSumOf(grafted, filter->GetInput()));
}

TEST_P(Memory, LetsAnOwnerTakeTheOutputOver)
{
  const auto image = WholeNumbers({ 64, 64, 16 });
  auto       filter = MakeBoxSum(image);
  Update(filter);
  Rerun(filter);
  filter->GetOutput()->GetPixelContainer()->ContainerManageMemoryOff();
  float * const pixels = filter->GetOutput()->GetBufferPointer();

  filter = MakeBoxSum(WholeNumbers({ 64, 64, 16 }, 2));
  Update(filter);
  const auto owner = Volume::New();
  owner->SetRegions(image->GetBufferedRegion());
  owner->GetPixelContainer()->SetImportPointer(pixels, CountScalars(image.GetPointer()), true);
  EXPECT_TRUE(IsBoxSumOf(owner, image));
}

TEST_P(Memory, KeepsAnOutputPastTheEndOfMain)
{
  static std::vector<Volume::Pointer> kept;
  const auto                          image = WholeNumbers({ 64, 64, 16 });
  {
    const auto filter = MakeBoxSum(image);
    Update(filter);
    Rerun(filter);
    kept.emplace_back(filter->GetOutput());
  }
  AccelConfiguration::ReleaseMemory();
  EXPECT_TRUE(IsBoxSumOf(kept.back(), image));
}

TEST_P(Memory, ServesAForkedChild)
{
  const auto image = WholeNumbers({ 64, 64, 16 });
  auto       filter = MakeBoxSum(image);
  Update(filter);
  Rerun(filter);
  const auto expected = MapImage<Volume>(filter->GetOutput(), [](float value) { return value; });

  const pid_t child = fork();
  if (child == 0)
  {
    EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer()));
    ExpectError([&] { Rerun(filter); }, { "spawn" });
    filter = MakeBoxSum(FilledImage<Volume>(Size<3>{ 4, 4, 4 }, 1.0));
    filter->SetDevice("auto");
    EXPECT_EQ(ResultOf(filter)->GetPixel({ 1, 1, 1 }), 27.0F);
    _exit(HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);

  filter->GetOutput()->FillBuffer(0.0F);
  Rerun(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer()));
}

TEST_P(Memory, SharesTheLimitBetweenThreads)
{
  constexpr std::uint64_t limit = 600000;
  AccelConfiguration::ReleaseMemory();
  AccelConfiguration::ResetStatistics();
  ForceTiles(limit);

  std::vector<BoxSum::Pointer> filters;
  std::vector<std::thread>     threads;
  threads.reserve(4);
  for (SizeValueType i = 0; i < 4; ++i)
  {
    threads.emplace_back([filter = filters.emplace_back(MakeBoxSum(WholeNumbers({ 64, 48, 40 + 8 * i }, i)))] {
      for (int round = 0; round < 5; ++round)
      {
        Rerun(filter);
      }
    });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  for (const BoxSum::Pointer & filter : filters)
  {
    EXPECT_TRUE(IsBoxSumOf(filter->GetOutput(), filter->GetInput()));
  }
  EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
}

} // namespace itk::accel::test
