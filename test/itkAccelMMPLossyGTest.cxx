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
// The checksums of whole files show that all machines write the same bytes. They change with the encoder's choices.

#include "Runtime/DeviceRegistry.h"
#include "Runtime/Tuning.h"
#include "Support/DeviceTest.h"
#include "Support/MMPFiles.h"
#include "Support/StandInDevice.h"

#include <future>

namespace itk::accel::test
{
namespace
{
using Grey = Image<std::uint8_t, 2>;
using Volume = Image<std::int16_t, 3>;
using Colour = Image<RGBPixel<std::uint8_t>, 2>;

/** Two tones, and glyphs that recur. */
Grey::Pointer
Drawing()
{
  return MapImage<Grey>(Scene<Grey>({ 70, 100 }, 0, 255, 0).GetPointer(), [](int value) { return value / 128 * 255; });
}

/** Reversed, since a part that ends in its own checksum would add nothing to this one. */
std::uint32_t
ChecksumOf(const std::vector<std::string> & files)
{
  std::string all;
  for (const std::string & file : files)
  {
    all.append(file.rbegin(), file.rend());
  }
  return Crc32(all);
}
} // namespace

ACCEL_DEVICE_SUITE(MMPSearch, Devices());
ACCEL_DEVICE_SUITE(MMPLossy, DevicesOnce());

TEST_P(MMPSearch, WritesTheSameBytesEverywhere)
{
  MMPFiles   files;
  const auto writeAll = [&] {
    std::vector<std::string> all;
    files.io->SetLambda(30);
    all.push_back(files.Write(Scene<Grey>({ 100, 75 }, 0, 255, 0.1)));
    all.push_back(files.Write(Scene<Colour>({ 40, 50 }, 0, 255)));
    all.push_back(files.Write(Drawing()));
    files.io->SetLambda(1e6);
    all.push_back(files.Write(Scene<Volume>({ 35, 50, 4 }, -32768, 32767)));
    return all;
  };
  const std::vector<std::string> onTarget = writeAll();
  EXPECT_EQ(files.io->GetLastDevice(), GetParam().device);
  EXPECT_EQ(ChecksumOf(onTarget), 0x22350A4DU);

  // The last device, with a CPU's shapes and two blocks at a time.
  files.io->SetDevice(AccelConfiguration::GetDevices().back().name);
  OverrideTuning({ { "GpuShapes", 0 }, { "BatchBlocks", 2 } });
  EXPECT_TRUE(writeAll() == onTarget);
}

TEST_P(MMPLossy, LambdaTradesErrorForSize)
{
  MMPFiles    files;
  const auto  image = Scene<Volume>({ 47, 52, 2 }, -32768, 32767);
  std::size_t lastBytes = 1 << 30;
  double      lastError = 0;
  for (const double lambda : { 1e-300, 1e2, 1e5, 1e7, 1e9, 1e300 })
  {
    files.io->SetLambda(lambda);
    const double      error = MeanSquaredError(files.RoundTrip(image), image);
    const std::size_t bytes = files.folder.Read("image.mmp").size();
    EXPECT_LT(bytes, lastBytes) << lambda;
    EXPECT_GE(error, lastError) << lambda;

    // A single pixel's flat leaf is within one and a half roots of lambda.
    EXPECT_LE(error, 1.5 * lambda + 0.01);
    EXPECT_FALSE(files.io->GetFileIsLossless());
    lastBytes = bytes;
    lastError = error;
  }
}

TEST_P(MMPLossy, HoldsAnySizeAndContent)
{
  MMPFiles files;
  Random   random(8);
  for (int trial = 0; trial < 24; ++trial)
  {
    const auto             length = [&](int most) { return static_cast<SizeValueType>(Draw(random, 1, most)); };
    const Volume::SizeType size{ length(trial % 5 == 0 ? 2 : 50), length(trial % 4 == 0 ? 2 : 50), length(3) };
    const double           high = (1 << trial * 5 % 16) - 1;
    const double           lambda = high * high / 1000 + 0.1;
    const auto             image = Scene<Volume>(size, trial % 2 * -high, high, trial % 3 * 0.1);
    files.io->SetLambda(lambda);
    const auto decoded = files.RoundTrip(image);
    EXPECT_TRUE(HaveSameGeometry(decoded.GetPointer(), image.GetPointer()));

    // In a tiny image, a few bits of syntax weigh on each pixel.
    EXPECT_LE(MeanSquaredError(decoded, image), lambda * (1.5 + 20.0 / CountScalars(image.GetPointer()))) << trial;
  }
}

TEST_P(MMPLossy, FindsWhatRecurs)
{
  // A column of one block of noise, over and over: the search must find it again, and nothing else would help.
  MMPFiles    files;
  Random      random(8);
  const auto  block = RandomImage<Grey>(Grey::SizeType{ 16, 16 }, random, 60, 200);
  std::size_t next = 0;
  const auto  column =
    GenerateImage<Grey>(Grey::SizeType{ 16, 640 }, [&] { return block->GetBufferPointer()[next++ % 256]; });
  files.io->SetLambda(20);
  EXPECT_LT(files.Write(column).size(), 4 * files.Write(block).size());
  EXPECT_LT(MeanSquaredError(files.RoundTrip(column), column), 20);
}

TEST_P(MMPLossy, SmoothsWithoutBlurringRareBrightPixels)
{
  // The smoother is fitted to rows 3, 10, 17 and so on, from which the stars are out of reach.
  MMPFiles   files;
  int        next = 0;
  const auto sky = GenerateImage<Image<std::uint16_t, 2>>(Size<2>{ 512, 400 }, [&] {
    const int x = next % 512;
    const int y = next++ / 512;
    return x % 100 == 50 && y % 140 == 70 ? 60000 : (x * x + y * y) / 1000;
  });
  files.io->SetLambda(100);
  const auto decoded = files.RoundTrip(sky);
  EXPECT_NEAR(decoded->GetPixel({ 50, 70 }), 60000, 30);
  EXPECT_LT(MeanSquaredError(decoded, sky), 10);
}

TEST_P(MMPLossy, SendsTheChangesOfALargeWaveInParts)
{
  MMPFiles   files;
  Random     random(8);
  const auto noise = RandomImage<Grey>(Grey::SizeType{ 32, 960 }, random, 0, 255);
  const auto write = [&] {
    AccelConfiguration::ResetStatistics();
    const std::string file = files.Write(noise);
    return std::pair(file, AccelConfiguration::GetStatistics().kernelLaunches);
  };
  files.io->SetLambda(100);
  const auto [plain, plainLaunches] = write();
  OverrideTuning({ { "ResendsDictionary", 1 } });
  const auto [inParts, launches] = write();
  EXPECT_GT(launches, plainLaunches);
  EXPECT_TRUE(inParts == plain);
}

TEST_P(MMPLossy, RecoversFromAFaultAtAnyStep)
{
  MMPFiles        files;
  StandInDevice & device = StandInDevice::Create(GetParam().device);
  const auto      image = Scene<Grey>({ 20, 16 }, 0, 255, 0.1);
  OverrideTuning({ { "GpuShapes", FindDevice(GetParam().device).GetProperties().isCPU ? 0 : 1 } });
  files.io->SetLambda(30);
  const std::string file = files.Write(image);

  files.io->SetDevice(device.name);
  EXPECT_TRUE(files.Write(image) == file);
  const std::vector<std::int64_t> calls(device.calls.begin(), device.calls.end());
  for (const Step step : { Step::Allocate, Step::Copy, Step::Launch, Step::Await })
  {
    const std::int64_t last = calls[static_cast<std::size_t>(step)] - 1;
    for (const std::int64_t number : { std::int64_t{ 0 }, last / 3, last / 2, last })
    {
      SCOPED_TRACE(testing::Message() << "step " << static_cast<int>(step) << ", call " << number);
      AccelConfiguration::ReleaseMemory();
      EXPECT_EQ(device.resources, 0);
      device.Fail(step, number);
      try
      {
        files.Write(image);
        EXPECT_TRUE(step != Step::Copy && step != Step::Launch);
      }
      catch (const ExceptionObject &)
      {
        ExpectError([] { throw; }, { "image.mmp", device.name, "injected" });
      }
      EXPECT_TRUE(files.folder.Read("image.mmp") == file);
      EXPECT_EQ(files.folder.List(), std::vector<std::string>{ "image.mmp" });
    }
    device.Heal();
    EXPECT_TRUE(files.Write(image) == file);
  }
}

TEST_P(MMPLossy, MakesNoFileWhileItSearches)
{
  MMPFiles   files;
  const auto launches = [] { return AccelConfiguration::GetStatistics().kernelLaunches; };
  AccelConfiguration::ResetStatistics();
  files.io->SetLambda(30);
  auto writing = std::async(std::launch::async, [&] { files.Write(Scene<Grey>({ 100, 16 }, 0, 255)); });

  std::uint64_t launchesAtFirstFile = UINT64_MAX;
  while (writing.wait_for(std::chrono::microseconds(200)) != std::future_status::ready)
  {
    if (launches() > 0 && !files.folder.List().empty())
    {
      launchesAtFirstFile = std::min(launchesAtFirstFile, launches());
    }
  }
  writing.get();
  EXPECT_GE(launchesAtFirstFile, launches());
}

TEST_P(MMPLossy, MeetsABitRate)
{
  MMPFiles   files;
  const auto image = Scene<Colour>({ 64, 60 }, 0, 255, 0.05);
  files.io->SetTargetBitsPerPixel(3);
  const double rate = 8.0 * files.Write(image).size() / (64 * 60);
  EXPECT_LE(rate, 3);
  EXPECT_GE(rate, 3 * 0.97);
  EXPECT_EQ(ChecksumOf({ files.folder.Read("image.mmp") }), 0xD1574CCCU);

  files.io->SetTargetBitsPerPixel(30);
  EXPECT_TRUE(AreIdentical(files.RoundTrip(image).GetPointer(), image.GetPointer()));
  EXPECT_TRUE(files.io->GetFileIsLossless());

  files.io->SetTargetBitsPerPixel(0.1);
  ExpectError([&] { files.Write(image); }, { "0.1 bits per pixel is too low", "needs about 0.2" });
  EXPECT_TRUE(AreIdentical(ReadImage<Colour>(files.path).GetPointer(), image.GetPointer()));
}

TEST_P(MMPLossy, MeetsAPSNR)
{
  MMPFiles   files;
  const auto grey = Scene<Grey>({ 64, 60 }, 20, 200, 0.05);
  const auto volume = Scene<Volume>({ 40, 48, 2 }, -1000, 3000);
  files.io->SetTargetPSNR(36);
  for (const double decibels : { PSNR(files.RoundTrip(grey), grey), PSNR(files.RoundTrip(volume), volume, 4000) })
  {
    EXPECT_GE(decibels, 36);
    EXPECT_LE(decibels, 36.2);
  }
  EXPECT_EQ(ChecksumOf({ files.Write(grey) }), 0xB349DA7CU);

  // Beyond any lossy file, and larger with loss than without.
  files.io->SetTargetPSNR(200);
  EXPECT_EQ(MeanSquaredError(files.RoundTrip(grey), grey), 0);
  files.io->SetTargetPSNR(60);
  EXPECT_EQ(MeanSquaredError(files.RoundTrip(Drawing()), Drawing()), 0);
}

TEST_P(MMPLossy, WorksWithinTheMemoryLimitOrSaysWhatItNeeds)
{
  MMPFiles   files;
  const auto image = Scene<Volume>({ 80, 80, 5 }, 0, 255);
  files.io->SetLambda(200);
  const std::string file = files.Write(image);

  AccelConfiguration::SetMemoryLimit(30'000'000);
  EXPECT_TRUE(files.Write(image) == file);
  AccelConfiguration::SetMemoryLimit(4'000'000);
  ExpectError([&] { files.Write(image); }, { GetParam().device, "needs 29", "ITK_ACCEL_MEMORY_LIMIT" });
}

TEST_P(MMPLossy, BeatsJpeg2000AtTheSameSize)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  struct Case
  {
    const char * name;
    double       lambda;
    double       bitsPerPixel;
    double       lead;
  };
  MMPFiles files;
  for (const Case & test :
       { Case{ "camera", 76, 0.4, 0 }, Case{ "camera", 17, 0.9, 0 }, Case{ "page", 165, 0.6, 2.5 } })
  {
    const auto image = Photograph<Grey>(test.name);
    files.io->SetLambda(test.lambda);
    const std::size_t bytes = files.Write(image).size();
    const auto        peer = Reference<Grey>("peers.jpeg_2000", "size=" + std::to_string(bytes), image);
    EXPECT_NEAR(8.0 * bytes / CountScalars(image.GetPointer()), test.bitsPerPixel, 0.03);
    EXPECT_GE(PSNR(ReadImage<Grey>(files.path), image), PSNR(peer, image) + test.lead) << test.name;
  }
}

} // namespace itk::accel::test
