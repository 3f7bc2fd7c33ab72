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
// Images that stay on the device: between filters, and into and out of a pipeline.

#include "Runtime/DeviceRegistry.h"
#include "Support/BoxSum.h"
#include "itkAccelDeviceImageExport.h"
#include "itkAccelDeviceImageImport.h"
#include "itkAccelKernelImageFilter.h"
#include "itkCastImageFilter.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Import = AccelDeviceImageImport<Volume>;
using Export = AccelDeviceImageExport<Volume>;

constexpr Size<3>     ImageSize{ 32, 24, 40 };
constexpr std::size_t ImageBytes = sizeof(float) * 32 * 24 * 40;

/** Box sums in a row, all with the release flag, and how often each has run. */
struct Chain
{
  Chain(const Volume * input, std::size_t length)
    : runs(length)
  {
    for (int & count : runs)
    {
      filters.push_back(MakeBoxSum(filters.empty() ? input : filters.back()->GetOutput()));
      filters.back()->ReleaseDataFlagOn();
      filters.back()->AddObserver(StartEvent(), [&count](const EventObject &) { ++count; });
    }
  }

  std::vector<int>             runs;
  std::vector<BoxSum::Pointer> filters;
};

auto
MakeStockCopy(const Volume * input)
{
  auto copy = CastImageFilter<Volume, Volume>::New();
  copy->SetInput(input);
  copy->InPlaceOff();
  return copy;
}

Export::Pointer
MakeExport(const Volume * input, void * destination = nullptr, void * stream = nullptr)
{
  auto exporter = Export::New();
  exporter->SetInput(input);
  exporter->SetDestination(destination, stream);
  DeviceTest::Update(exporter);
  return exporter;
}

Import::Pointer
MakeImport(const void * memory, void * stream = nullptr, const std::shared_ptr<void> & owner = {})
{
  auto importer = Import::New();
  importer->SetRegion(ImageSize);
  importer->SetDeviceMemory(memory, stream, owner);
  return importer;
}

/** A CPU device works in host images directly, so it may move less. */
void
ExpectTransfers(std::size_t uploads, std::size_t downloads)
{
  const AccelStatistics statistics = AccelConfiguration::GetStatistics();
  const bool            isCPU = FindDevice(DeviceTest::GetParam().device).GetProperties().isCPU;
  EXPECT_EQ(statistics.bytesUploaded, isCPU ? 0 : uploads * ImageBytes);
  EXPECT_EQ(statistics.bytesDownloaded, isCPU ? 0 : downloads * ImageBytes);
}
} // namespace

ACCEL_DEVICE_SUITE(HandOff, DevicesOnce());

TEST_P(HandOff, CostsAChainOfFiveOneUploadAndOneDownload)
{
  const auto image = WholeNumbers(ImageSize);
  AccelConfiguration::ReleaseMemory();
  AccelConfiguration::ResetStatistics();
  const Chain chain(image, 5);
  Update(chain.filters.back());
  ExpectTransfers(1, 1);
  EXPECT_EQ(AccelConfiguration::GetStatistics().bytesHandedOff, 4 * ImageBytes);
  EXPECT_EQ(chain.runs, std::vector<int>(5, 1));
  EXPECT_TRUE(IsBoxSumOf(chain.filters.back()->GetOutput(), image, 5));
}

TEST_P(HandOff, NeedsTheReleaseFlag)
{
  const auto  image = WholeNumbers(ImageSize);
  const Chain chain(image, 2);
  chain.filters[0]->ReleaseDataFlagOff();
  Update(chain.filters[1]);
  ExpectTransfers(2, 2);
  EXPECT_TRUE(IsBoxSumOf(chain.filters[0]->GetOutput(), image));
}

TEST_P(HandOff, ServesASecondAndAStockConsumer)
{
  const auto  image = WholeNumbers(ImageSize);
  const Chain chain(image, 2);
  Update(chain.filters[1]);
  EXPECT_TRUE(IsBoxSumOf(ResultOf(MakeBoxSum(chain.filters[0]->GetOutput())), image, 2));
  EXPECT_TRUE(IsBoxSumOf(ResultOf(MakeStockCopy(chain.filters[0]->GetOutput())), image));
  EXPECT_TRUE(IsBoxSumOf(chain.filters[1]->GetOutput(), image, 2));
}

TEST_P(HandOff, IsNotOfferedWhereAnotherInputReadsTheSameSource)
{
  const auto  image = WholeNumbers(ImageSize);
  const Chain chain(image, 1);
  const auto  copy = MakeStockCopy(chain.filters[0]->GetOutput());
  const auto  mean = AccelKernelImageFilter<Volume>::New();
  mean->SetBody("return (in0 + in1) / 2;");
  mean->SetInput(0, copy->GetOutput());
  mean->SetInput(1, chain.filters[0]->GetOutput());
  Update(mean);
  EXPECT_TRUE(IsBoxSumOf(mean->GetOutput(), image));

  // Two sources hand off side by side.
  const Chain other(image, 1);
  mean->SetInput(0, other.filters[0]->GetOutput());
  AccelConfiguration::ResetStatistics();
  Update(mean);
  EXPECT_EQ(AccelConfiguration::GetStatistics().bytesHandedOff, 2 * ImageBytes);
  EXPECT_TRUE(IsBoxSumOf(mean->GetOutput(), image));
}

TEST_P(HandOff, ReachesAConsumerAnywhereElse)
{
  const auto image = WholeNumbers(ImageSize);
  for (const Target & downstream : WithFallback(DevicesOnce()))
  {
    const Chain chain(image, 3);
    chain.filters[1]->SetDevice(downstream.device);
    Update(chain.filters[2]);
    EXPECT_EQ(chain.filters[1]->GetLastDevice(), downstream.device);
    EXPECT_EQ(chain.runs, std::vector<int>(3, 1));
    EXPECT_TRUE(IsBoxSumOf(chain.filters[2]->GetOutput(), image, 3));
  }
}

TEST_P(HandOff, KeepsAutoOnTheDeviceThatHoldsTheInput)
{
  const Chain chain(WholeNumbers({ 4, 4, 4 }), 2);
  chain.filters[1]->SetDevice("auto");
  Update(chain.filters[1]);
}

TEST_P(HandOff, Streams)
{
  const auto  image = WholeNumbers(ImageSize);
  const Chain chain(image, 3);
  const auto  streamer = StreamingImageFilter<Volume, Volume>::New();
  streamer->SetInput(chain.filters.back()->GetOutput());
  streamer->SetNumberOfStreamDivisions(4);
  EXPECT_TRUE(IsBoxSumOf(ResultOf(streamer), image, 3));
  EXPECT_GT(AccelConfiguration::GetStatistics().bytesHandedOff, 2 * ImageBytes);
}

TEST_P(HandOff, SurvivesAnExceptionMidway)
{
  const auto  image = WholeNumbers(ImageSize);
  const Chain chain(image, 3);
  chain.filters[1]->SetDevice("nowhere");
  ExpectError([&] { chain.filters[2]->Update(); }, { "nowhere" });
  AccelConfiguration::ReleaseMemory();
  EXPECT_EQ(AccelConfiguration::GetStatistics().deviceBytes, 0U);
  EXPECT_TRUE(IsBoxSumOf(ResultOf(MakeStockCopy(chain.filters[0]->GetOutput())), image));

  chain.filters[1]->SetDevice("");
  chain.filters[0]->SetInput(Volume::New());
  ExpectError([&] { chain.filters[2]->Update(); }, { "empty" });
  chain.filters[0]->SetInput(image);
  Update(chain.filters[2]);
  EXPECT_TRUE(IsBoxSumOf(chain.filters[2]->GetOutput(), image, 3));
}

TEST_P(HandOff, YieldsToTheMemoryLimit)
{
  const auto image = WholeNumbers(ImageSize);
  for (const std::size_t limit : { ImageBytes / 2, ImageBytes * 9 / 4, ImageBytes * 13 / 4 })
  {
    AccelConfiguration::ReleaseMemory();
    AccelConfiguration::ResetStatistics();
    ForceTiles(limit);
    const Chain chain(image, 4);
    Update(chain.filters.back());
    EXPECT_TRUE(IsBoxSumOf(chain.filters.back()->GetOutput(), image, 4));
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
  }
}

ACCEL_DEVICE_SUITE(DeviceImage, DevicesOnce());

TEST_P(DeviceImage, GoesThroughAFilterWithoutACopy)
{
  const auto                  image = WholeNumbers(ImageSize);
  const std::shared_ptr<void> input = MakeExport(image)->GetDeviceMemory();
  const auto                  importer = MakeImport(input.get());
  const auto                  filter = MakeBoxSum(importer->GetOutput());
  filter->SetDevice("auto");

  AccelConfiguration::ResetStatistics();
  const std::shared_ptr<void> output = MakeExport(filter->GetOutput())->GetDeviceMemory();
  ExpectTransfers(0, 0);
  EXPECT_EQ(filter->GetLastDevice(), GetParam().device);

  // The result outlives its exporter, and the pool does not hand it out again.
  MakeExport(image);
  EXPECT_TRUE(IsBoxSumOf(ResultOf(MakeImport(output.get())), image));
  EXPECT_TRUE(IsBoxSumOf(ResultOf(filter), image));
  EXPECT_EQ(MakeExport(importer->GetOutput())->GetDeviceMemory().get(), input.get());
}

TEST_P(DeviceImage, IsOrderedWithTheUsersStream)
{
  accel::Device & device = FindDevice(GetParam().device).GetDevice();
  const auto      queue = device.CreateQueue(true);
  void * const    stream = queue->GetNativeHandle();
  const auto      source = device.Allocate(ImageBytes);
  const auto      input = device.Allocate(ImageBytes);
  const auto      output = device.Allocate(ImageBytes);
  const auto      ballast = device.Allocate(256 << 20);
  const auto      result = FilledImage<Volume>(ImageSize, 0.0);
  const auto      importer = MakeImport(input->GetNativeHandle(), stream);
  const Chain     chain(importer->GetOutput(), 3);
  for (int round = 0; round < 3; ++round)
  {
    const auto image = WholeNumbers(ImageSize, round);
    queue->Upload(*source, 0, image->GetBufferPointer(), ImageBytes);

    // The pixels arrive late, and are overwritten as soon as the stream may.
    for (int delay = 0; delay < 4; ++delay)
    {
      queue->Zero(*ballast, 256 << 20);
    }
    queue->Copy(*input, *source, ImageBytes);
    MakeExport(chain.filters.back()->GetOutput(), output->GetNativeHandle(), stream);
    queue->Zero(*input, ImageBytes);
    queue->Download(result->GetBufferPointer(), *output, 0, ImageBytes);
    queue->Finish();
    EXPECT_TRUE(IsBoxSumOf(result, image, 3));
  }
}

TEST_P(DeviceImage, FillsADestinationFromAnySource)
{
  const auto image = WholeNumbers(ImageSize);
  const auto first = FindDevice(GetParam().device).GetDevice().Allocate(ImageBytes);
  const auto second = FindDevice(GetParam().device).GetDevice().Allocate(ImageBytes);
  MakeExport(image, first->GetNativeHandle());
  const auto original = MakeImport(first->GetNativeHandle());
  MakeExport(original->GetOutput(), second->GetNativeHandle());
  EXPECT_TRUE(AreIdentical(ResultOf(MakeImport(second->GetNativeHandle())).GetPointer(), image.GetPointer()));

  // A destination that is also the input must not be written while it is read.
  const auto importer = MakeImport(first->GetNativeHandle());
  const auto filter = MakeBoxSum(importer->GetOutput());
  MakeExport(filter->GetOutput(), first->GetNativeHandle());
  EXPECT_TRUE(IsBoxSumOf(ResultOf(MakeImport(first->GetNativeHandle())), image));
}

TEST_P(DeviceImage, KeepsItsOwnerAndGeometry)
{
  std::shared_ptr<void>     memory = MakeExport(WholeNumbers(ImageSize))->GetDeviceMemory();
  const std::weak_ptr<void> watcher = memory;
  auto                      importer = MakeImport(memory.get(), nullptr, memory);
  memory = nullptr;
  importer->SetSpacing(MakeFilled<Volume::SpacingType>(0.5));
  EXPECT_EQ(ResultOf(MakeBoxSum(importer->GetOutput()))->GetSpacing()[2], 0.5);
  EXPECT_FALSE(watcher.expired());
  importer = nullptr;
  EXPECT_TRUE(watcher.expired());
}

TEST_P(DeviceImage, NamesTheCauseOfBadInput)
{
  ExpectError([] { ResultOf(MakeImport(nullptr)); }, { "device pointer" });
  ExpectError([] { Export::New()->Update(); }, { "required" });

  const auto small = FindDevice(GetParam().device).GetDevice().Allocate(1024);
  const auto importer = MakeImport(small->GetNativeHandle());
  importer->SetRegion(Size<3>{ 512, 512, 512 });
  ExpectError([&] { ResultOf(importer); }, { "needs 536870912 bytes" });

  AccelConfiguration::SetMemoryLimit(ImageBytes / 2);
  ExpectError([] { MakeExport(WholeNumbers(ImageSize)); }, { "ITK_ACCEL_MEMORY_LIMIT" });
}

} // namespace itk::accel::test
