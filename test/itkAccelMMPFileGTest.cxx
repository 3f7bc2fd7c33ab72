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
// What needs no device: lossless files, the samples of version 1, and damaged files.

#include "Support/DeviceTest.h"
#include "Support/MMPFiles.h"
#include "itksys/SystemTools.hxx"

#include <fstream>

namespace itk::accel::test
{
namespace
{
using Grey = Image<std::uint8_t, 2>;
using Volume = Image<std::int16_t, 3>;
using Colour = Image<RGBPixel<std::uint8_t>, 2>;

void
Put(std::string & file, std::size_t place, std::uint32_t value)
{
  for (std::size_t i = 0; i < 4; ++i)
  {
    file[place + i] = static_cast<char>(value >> 8 * i);
  }
}

/** A 2-D file with another word in its header, and the checksum to match. */
std::string
WithField(std::string file, std::size_t place, std::uint32_t value)
{
  constexpr std::size_t checkedBytes = 104;
  Put(file, place, value);
  Put(file, checkedBytes, Crc32(file.substr(0, checkedBytes)));
  return file;
}

/** The files in test/Data/MMP, and the checksums of their samples as little-endian 32-bit numbers. */
const std::map<std::string, std::uint32_t> Samples{
  { "lossless-int16-volume.mmp", 0xC244392F },    { "lossless-uint16-noise.mmp", 0xFFCCEC15 },
  { "lossless-uint8-palette.mmp", 0x33074354 },   { "lossless-uint8-rgb.mmp", 0x88836001 },
  { "lossy-int16-volume.mmp", 0xFFCDD78F },       { "lossy-uint16-noise.mmp", 0xE34D94AD },
  { "lossy-uint8-drawing.mmp", 0xE9D5735E },      { "lossy-uint8-full-dictionary.mmp", 0x3A8D62E0 },
  { "lossy-uint8-rgb-volume.mmp", 0xA00C3758 },   { "lossy-int8-line.mmp", 0xFBBFA813 },
  { "lossy-uint16-rgb-4d.mmp", 0x79367529 },      { "lossless-int16-rgb-4d.mmp", 0xFDB3D0B0 },
  { "lossy-uint8-wide-wave.mmp", 0x33AB136F },    { "lossy-uint8-merits.mmp", 0x1436F985 },
  { "lossless-uint16-eviction.mmp", 0xB0162DEA },
};

std::string
PathOfSample(const std::string & name)
{
  std::string source = ".";
  itksys::SystemTools::GetEnv("ACCEL_SOURCE_DIR", source);
  return source + "/test/Data/MMP/" + name;
}

std::vector<std::int32_t>
ReadSamples(const std::string & path)
{
  using ImageType = VectorImage<std::int32_t, 4>;
  const auto image = ReadImage<ImageType>(path);
  return { image->GetBufferPointer(), image->GetBufferPointer() + CountScalars(image.GetPointer()) };
}
} // namespace

class MMPFile
  : public testing::Test
  , protected MMPFiles
{
protected:
  template <typename TImage>
  void
  ExpectExact(const SmartPointer<TImage> & image)
  {
    EXPECT_TRUE(AreIdentical(this->RoundTrip(image).GetPointer(), image.GetPointer()));
  }

  void
  ExpectRefused(const std::string & bytes, const std::string & cause)
  {
    folder.Write("damaged.mmp", bytes);
    ExpectError([&] { ReadImage<Grey>(folder / "damaged.mmp"); }, { "damaged.mmp", cause });
  }

  Random random{ 8 };
};

TEST_F(MMPFile, IsLosslessByDefaultAndKeepsGeometry)
{
  const auto image = Scene<Volume>({ 45, 53, 4 }, -1024, 3071);
  image->SetOrigin(MakePoint(-12.5, 1e-3, 1 / 3.0));
  image->SetSpacing(MakeVector(0.3, 0.7, 2.1));
  const double turned[3][3]{ { 0, 0.6, -0.8 }, { 1, 0, 0 }, { 0, -0.8, -0.6 } };
  image->SetDirection(Volume::DirectionType(turned));

  WriteImage(image, path, true);
  EXPECT_TRUE(AreIdentical(ReadImage<Volume>(path).GetPointer(), image.GetPointer()));
  EXPECT_EQ(folder.Read("image.mmp"), this->Write(image));
  EXPECT_EQ(io->GetLastDevice(), "host");
  EXPECT_TRUE(io->GetFileIsLossless());
}

TEST_F(MMPFile, HoldsEveryPixelTypeAndDimension)
{
  this->ExpectExact(Scene<Colour>({ 50, 49 }, 0, 255));
  this->ExpectExact(RandomImage<VectorImage<std::uint8_t, 2>>(Size<2>{ 5, 4 }, random, 0, 255, 3));
  this->ExpectExact(Scene<Image<std::int8_t, 1>>({ 333 }, -128, 127));
  this->ExpectExact(Scene<Image<RGBPixel<std::uint16_t>, 4>>({ 19, 35, 2, 3 }, 0, 65535));
  this->ExpectExact(RandomImage<Volume>(Volume::SizeType{ 20, 20, 3 }, random, -32768, 32767));
  this->ExpectExact(
    GenerateImage<Volume>(Volume::SizeType{ 9, 9, 2 }, [&] { return Draw(random, 0, 1) * 65535 - 32768; }));
}

TEST_F(MMPFile, HoldsAnySizeAndContent)
{
  for (int trial = 0; trial < 150; ++trial)
  {
    const auto             length = [&](int most) { return static_cast<SizeValueType>(Draw(random, 1, most)); };
    const Volume::SizeType size{ length(trial % 5 == 0 ? 3 : 70), length(trial % 7 == 0 ? 3 : 70), length(3) };
    const double           high = (1 << Draw(random, 0, 15)) - 1;
    SCOPED_TRACE(trial);
    this->ExpectExact(Scene<Volume>(size, trial % 2 * -high, high, trial % 3 * 0.1));
  }
}

TEST_F(MMPFile, HoldsADrawingThatOverflowsTheDictionary)
{
  this->ExpectExact(GenerateImage<Grey>(Grey::SizeType{ 512, 400 }, [&] { return std::max(Draw(random, -3, 3), {}); }));
}

TEST_F(MMPFile, LearnsWhatRecursAcrossSlices)
{
  // The slices hold the same noise, but a block apart, so that only the dictionary helps.
  const auto  noise = RandomImage<Volume>(Volume::SizeType{ 64, 64, 1 }, random, 0, 4095);
  std::size_t next = 0;
  const auto  stack = GenerateImage<Volume>(Volume::SizeType{ 64, 64, 8 }, [&] {
    const std::size_t pixel = next++;
    return noise->GetBufferPointer()[(pixel + pixel / 4096 * 1024) % 4096];
  });
  EXPECT_LT(this->Write(stack).size(), 1.3 * this->Write(noise).size());
  this->ExpectExact(stack);
}

TEST_F(MMPFile, IsSmallerThanPngAndJpeg2000)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const char * name : { "camera", "page" })
  {
    const auto image = Photograph<Grey>(name);
    const auto sizes = Reference<Image<std::int32_t, 1>>("peers.lossless_sizes", {}, image);
    EXPECT_LT(this->Write(image).size(), std::min(sizes->GetPixel({ 0 }), sizes->GetPixel({ 1 }))) << name;
    this->ExpectExact(image);
  }
}

TEST_F(MMPFile, OpensTheSamplesOfVersion1)
{
  for (const auto & [name, checksum] : Samples)
  {
    const std::vector<std::int32_t> samples = ReadSamples(PathOfSample(name));
    std::string                     bytes(4 * samples.size(), '\0');
    for (std::size_t i = 0; i < samples.size(); ++i)
    {
      Put(bytes, 4 * i, samples[i]);
    }
    EXPECT_EQ(Crc32(bytes), checksum) << name;
  }
  const auto volume = ReadImage<Volume>(PathOfSample("lossless-int16-volume.mmp"));
  EXPECT_EQ(volume->GetLargestPossibleRegion().GetSize(), Volume::SizeType({ 37, 50, 3 }));
  EXPECT_EQ(volume->GetOrigin(), MakePoint(1.5, -2.0, 0.1));
  EXPECT_EQ(volume->GetSpacing(), MakeVector(0.5, 0.75, 3.0));
  EXPECT_EQ(volume->GetDirection()(1, 0), -1.0);
}

TEST_F(MMPFile, AgreesWithTheDecoderOfTheDocument)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const auto & sample : Samples)
  {
    const std::string path = PathOfSample(sample.first);
    std::ifstream     file(path, std::ios::binary);
    const auto        bytes =
      GenerateImage<Image<std::uint8_t, 1>>(Size<1>{ std::filesystem::file_size(path) }, [&] { return file.get(); });
    const auto           decoded = Reference<Image<std::int32_t, 1>>("mmp.decode", {}, bytes);
    const std::int32_t * first = decoded->GetBufferPointer();
    EXPECT_TRUE(ReadSamples(path) == std::vector(first, first + CountScalars(decoded.GetPointer()))) << path;
  }
}

TEST_F(MMPFile, RefusesEveryTruncationAndAlteration)
{
  const std::string file = this->Write(Scene<Grey>({ 18, 17 }, 0, 255));
  for (std::size_t place = 0; place < file.size(); ++place)
  {
    this->ExpectRefused(file.substr(0, place), place < 8 ? "signature" : "truncated");
    std::string altered = file;
    altered[place] = static_cast<char>(altered[place] ^ 1 << place % 8);
    this->ExpectRefused(altered, place < 11 ? "" : "checksum");
  }
  this->ExpectRefused(file + '\n', "longer");
}

TEST_F(MMPFile, RefusesAHeaderPastTheLimits)
{
  constexpr std::size_t width = 32;
  constexpr std::size_t height = 36;
  const std::string     file = this->Write(Scene<Grey>({ 18, 17 }, 0, 255));
  this->ExpectRefused(WithField(file, 8, 0x00020002), "version 2");
  this->ExpectRefused(WithField(file, 8, 0x00090001), "9 axes");
  this->ExpectRefused(WithField(file, 8, 0x10020001), "invalid");
  this->ExpectRefused(WithField(file, 12, 0x01000000), "invalid");
  this->ExpectRefused(WithField(file, 44, 0x7FF80000), "finite");
  this->ExpectRefused(WithField(file, width, 0), "limit");
  this->ExpectRefused(WithField(file, width, (1 << 24) + 1), "limit");
  this->ExpectRefused(WithField(WithField(file, width, 1 << 24), height, 1 << 24), "limit");

  // Within the limits, but more than the payload can hold, or other than it does.
  this->ExpectRefused(WithField(WithField(file, width, 1 << 17), height, 1 << 17), "fields");
  this->ExpectRefused(WithField(file, height, 400), "coded pixels");
}

TEST_F(MMPFile, RefusesAFileThatChangedAfterItsHeaderWasRead)
{
  this->Write(Scene<Grey>({ 8, 8 }, 0, 255));
  const auto reader = ImageFileReader<Grey>::New();
  reader->SetFileName(path);
  reader->UpdateOutputInformation();
  this->Write(Scene<Grey>({ 80, 80 }, 0, 255));
  ExpectError([&] { reader->Update(); }, { "changed" });
}

TEST_F(MMPFile, AFailedWriteLeavesTheOldFile)
{
  const auto        image = Scene<Grey>({ 20, 20 }, 0, 255);
  const std::string file = this->Write(image);
  ExpectError([&] { this->Write(FilledImage<Image<float, 2>>(Size<2>{ 4, 4 }, 0)); }, { "8 or 16 bits", "float" });
  const auto vectors = GenerateImage<VectorImage<std::uint8_t, 2>>(Size<2>{ 4, 4 }, [] { return 0; }, 4);
  ExpectError([&] { this->Write(vectors); }, { "grey or RGB", "4 x unsigned_char" });
  ExpectError([&] { this->Write(FilledImage<Grey>(Size<2>{ (1 << 24) + 1, 1 }, 0)); }, { "limit" });
  io->SetLambda(10);
  io->SetDevice("cuda:99");
  ExpectError([&] { this->Write(image); }, { "image.mmp", "cuda:99" });
  EXPECT_EQ(folder.Read("image.mmp"), file);
  EXPECT_EQ(folder.List(), std::vector<std::string>{ "image.mmp" });
}

TEST_F(MMPFile, RefusesAPathBeforeItEncodes)
{
  io->SetLambda(10);
  io->SetDevice("cuda:99");
  std::filesystem::create_directory(path);
  ExpectError([&] { this->Write(Scene<Grey>({ 20, 20 }, 0, 255)); }, { "image.mmp", "not a regular file" });
}

#ifndef _WIN32
TEST_F(MMPFile, FollowsLinksToAFileYetToBeMade)
{
  namespace fs = std::filesystem;
  const auto image = Scene<Grey>({ 20, 20 }, 0, 255);
  fs::create_directory(folder / "inner");
  fs::create_symlink("inner/link", path);
  fs::create_symlink("../target", folder / "inner/link");
  this->ExpectExact(image);
  EXPECT_TRUE(fs::is_symlink(path) && fs::is_symlink(folder / "inner/link"));
  EXPECT_EQ(folder.List(), (std::vector<std::string>{ "image.mmp", "inner", "target" }));

  fs::remove(folder / "target");
  fs::create_symlink("image.mmp", folder / "target");
  ExpectError([&] { this->Write(image); }, { "image.mmp", "symbolic links" });
  EXPECT_TRUE(fs::is_symlink(path));
}
#endif

TEST_F(MMPFile, KeepsOneSettingOfLoss)
{
  io->SetLambda(10);
  io->SetTargetPSNR(40);
  ExpectError([&] { io->SetTargetBitsPerPixel(-1); }, { "TargetBitsPerPixel", "negative" });
  ExpectError([&] { io->SetLambda(std::nan("")); }, { "Lambda", "finite" });
  EXPECT_EQ(io->GetLambda(), 0);
  EXPECT_EQ(io->GetTargetPSNR(), 40);
  io->SetLambda(0);
  this->ExpectExact(Scene<Grey>({ 20, 20 }, 0, 255));
}

} // namespace itk::accel::test
