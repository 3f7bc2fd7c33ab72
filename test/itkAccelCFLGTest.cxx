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
#include "Support/DeviceTest.h"
#include "Support/Images.h"
#include "Support/ScratchFolder.h"
#include "itkAccelCFLImageIO.h"
#include "itkAccelImageIOFactory.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMetaDataObject.h"

#include <csignal>

#include <sys/resource.h>

namespace itk::accel::test
{
namespace
{
namespace fs = std::filesystem;

using Complex = std::complex<float>;
using Volume = Image<Complex, 3>;
using Series = Image<Complex, 4>;
using Names = std::vector<std::string>;

/** Writes fail past this size, as on a full disk. */
class FileSizeLimit
{
public:
  explicit FileSizeLimit(rlim_t bytes)
  {
    getrlimit(RLIMIT_FSIZE, &m_Before);
    const rlimit limit{ bytes, m_Before.rlim_max };
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  ~FileSizeLimit()
  {
    setrlimit(RLIMIT_FSIZE, &m_Before);
    std::signal(SIGXFSZ, m_Handler);
  }

private:
  rlimit m_Before{};
  void (*m_Handler)(int) = std::signal(SIGXFSZ, SIG_IGN);
};
} // namespace

class CFL : public testing::Test
{
protected:
  // In ITK's own tree, nothing registers the formats for a test.
  CFL() { AccelImageIOFactory::RegisterOneFactory(); }

  Volume::Pointer
  Noise(const Volume::SizeType & size)
  {
    const auto image = Volume::New();
    image->SetRegions(size);
    image->Allocate();
    std::generate_n(image->GetBufferPointer(), size.CalculateProductOfElements(), [this] {
      return Complex(std::complex{ DrawReal(random, -9, 9), DrawReal(random, -9, 9) });
    });
    return image;
  }

  /** The dimensions that an image of this size and these dictionary entries is written with. */
  std::string
  WrittenDimensions(const Volume::SizeType & size, const std::string & axes, const std::string & source)
  {
    const auto image = this->Noise(size);
    EncapsulateMetaData(image->GetMetaDataDictionary(), "CFL_Axes", axes);
    EncapsulateMetaData(image->GetMetaDataDictionary(), "CFL_Dimensions", source);
    WriteImage(image, folder / "out.cfl");
    const std::string header = folder.Read("out.hdr");
    return header.substr(header.find('\n') + 1, header.size() - header.find('\n') - 2);
  }

  void
  ExpectRefusal(const std::string & header, std::size_t bytes, const Names & words) const
  {
    folder.Write("bad.hdr", header);
    folder.Write("bad.cfl", std::string(bytes, 'x'));
    ExpectError([&] { ReadImage<Series>(folder / "bad.cfl"); }, words);
  }

  ScratchFolder folder;
  Random        random;
};

TEST_F(CFL, ReadsWhatBartWroteUnderEachName)
{
  ACCEL_SKIP_WITHOUT_BART();
  // The pixel at x, y, coil c and frame t is x + 10 y + 100 c + t i.
  for (const char * command :
       { "index 0 5 x", "index 1 4 y", "index 3 3 c", "index 10 2 t", "zeros 11 5 4 1 3 1 1 1 1 1 1 2 sum" })
  {
    folder.Bart(command);
  }
  for (const auto & [name, factor] :
       std::map<std::string, std::string>{ { "x", "1" }, { "y", "10" }, { "c", "100" }, { "t", "1i" } })
  {
    folder.Bart("ones 11 5 4 1 3 1 1 1 1 1 1 2 ones");
    folder.Bart("fmac ones " + name + " spread");
    folder.Bart("saxpy " + factor + " spread sum next");
    folder.Bart("copy next sum");
  }

  for (const char * name : { "sum.cfl", "sum.hdr", "sum" })
  {
    const auto image = ReadImage<Series>(folder / name);
    ASSERT_EQ(image->GetBufferedRegion().GetSize(), MakeSize(5, 4, 3, 2));
    EXPECT_EQ(AccelCFLImageIO::GetCoilAxis(image->GetMetaDataDictionary()), 2);
    for (OffsetValueType offset = 0; offset < 120; ++offset)
    {
      const auto at = image->ComputeIndex(offset);
      ASSERT_EQ(image->GetPixel(at), Complex(at[0] + 10 * at[1] + 100 * at[2], at[3]));
    }
  }
}

TEST_F(CFL, BartReadsARoundTripAsTheOriginal)
{
  ACCEL_SKIP_WITHOUT_BART();
  for (const char * command : { "phantom -x 9 -s 4 -k in",
                                "phantom -3 -x 6 -s 2 in",
                                "upat -Y 16 -Z 1 -y 3 -z 1 -c 2 in",
                                "poisson -Y 16 -Z 12 -y 2 -z 2 -s 1 in",
                                "index 10 7 in",
                                "ones 1 1 in" })
  {
    folder.Bart(command);
    WriteImage(ReadImage<Series>(folder / "in.cfl"), folder / "out.cfl");
    EXPECT_EQ(folder.Read("out.cfl"), folder.Read("in.cfl")) << command;
    EXPECT_EQ(folder.Bart("show -m out"), folder.Bart("show -m in")) << command;
    EXPECT_NO_THROW(folder.Bart("nrmse -t 0 in out")) << command;
  }
}

TEST_F(CFL, KeepsTwoAxesAndSaysWhichHoldsTheCoils)
{
  const auto io = AccelCFLImageIO::New();
  io->SetFileName(folder / "in.cfl");
  folder.Write("in.cfl", std::string(6 * sizeof(Complex), '\0'));
  for (const auto & [sizes, axes, coilAxis] : { std::tuple{ "6", "0 1", -1 },
                                                std::tuple{ "1 6 1", "0 1", -1 },
                                                std::tuple{ "1 1 1 6", "0 3", 1 },
                                                std::tuple{ "1 1 1 2 3", "3 4", 0 },
                                                std::tuple{ "2 1 1 1 1 1 1 1 1 1 3", "0 10", -1 } })
  {
    folder.Write("in.hdr", std::string("# Dimensions\n") + sizes);
    io->ReadImageInformation();
    std::string found;
    ExposeMetaData(io->GetMetaDataDictionary(), "CFL_Axes", found);
    EXPECT_EQ(found, axes);
    EXPECT_EQ(io->GetNumberOfDimensions(), 2U);
    EXPECT_EQ(io->GetImageSizeInPixels(), 6);
    EXPECT_EQ(AccelCFLImageIO::GetCoilAxis(io->GetMetaDataDictionary()), coilAxis) << sizes;
  }
}

TEST_F(CFL, PlacesTheAxesOfDerivedImages)
{
  const std::string cine = "5 4 1 3 1 1 1 1 1 1 2";
  EXPECT_EQ(WrittenDimensions({ 5, 4, 3 }, "", ""), "5 4 3");
  EXPECT_EQ(WrittenDimensions({ 5, 4, 3 }, "0 1 3", ""), "5 4 1 3");
  EXPECT_EQ(WrittenDimensions({ 5, 4, 3 }, "1 2", ""), "1 5 4 3");
  EXPECT_EQ(WrittenDimensions({ 5, 4, 2 }, "0 1 3 10", cine), "5 4 1 1 1 1 1 1 1 1 2") << "coils combined";
  EXPECT_EQ(WrittenDimensions({ 5, 4, 3 }, "0 1 3 10", cine), "5 4 1 3 1 1 1 1 1 1 1") << "one frame";
  EXPECT_EQ(WrittenDimensions({ 7, 7, 7 }, "0 1 3 10", cine), "7 7 1 1 1 1 1 1 1 1 7") << "resampled";
  EXPECT_EQ(WrittenDimensions({ 5, 4, 3 }, "0 1 2 3", "5 4 3 3"), "5 4 3 1") << "as many slices as coils";

  for (const char * axes : { "1 0 3", "0 0 1", "0 1 16", "x y coil" })
  {
    ExpectError([&] { WrittenDimensions({ 5, 4, 3 }, axes, ""); }, { "CFL_Axes" });
  }
  ExpectError([&] { WrittenDimensions({ 5, 4, 3 }, "0 15", ""); }, { "Axis 2", "16 axes" });
}

TEST_F(CFL, ConvertsRealAndDoublePixelsAndRefusesChannels)
{
  const Volume::SizeType size{ 150, 151, 3 };
  const auto             real = RandomImage<Image<short, 3>>(size, random, -999, 999);
  WriteImage(real, folder / "real.cfl");
  const auto read = ReadImage<Volume>(folder / "real.cfl");
  EXPECT_TRUE(std::equal(real->GetBufferPointer(),
                         real->GetBufferPointer() + size.CalculateProductOfElements(),
                         read->GetBufferPointer(),
                         [](short expected, Complex actual) { return actual == Complex(expected); }));

  const auto noise = Noise(size);
  WriteImage(noise, folder / "float.cfl");
  const auto precise = Image<std::complex<double>, 3>::New();
  precise->SetRegions(size);
  precise->Allocate();
  std::copy_n(noise->GetBufferPointer(), size.CalculateProductOfElements(), precise->GetBufferPointer());
  WriteImage(precise, folder / "double.cfl");
  EXPECT_TRUE(folder.Read("double.cfl") == folder.Read("float.cfl"));

  const auto pairs = RandomImage<VectorImage<float, 3>>(size, random, 0, 1, 2);
  ExpectError([&] { WriteImage(pairs, folder / "pairs.cfl"); }, { "pairs.cfl", "2 components" });
  EXPECT_EQ(folder.List().size(), 6U);
}

TEST_F(CFL, StreamsBothWays)
{
  const auto image = Noise({ 7, 6, 5 });
  WriteImage(image, folder / "in.cfl");
  const auto reader = ImageFileReader<Volume>::New();
  reader->SetFileName(folder / "in.cfl");
  const Volume::RegionType part({ 1, 2, 3 }, { 4, 3, 2 });
  reader->GetOutput()->SetRequestedRegion(part);
  reader->Update();
  EXPECT_EQ(reader->GetOutput()->GetBufferedRegion(), part);
  EXPECT_TRUE(AreIdentical(reader->GetOutput(), image.GetPointer()));

  // Onto its own source, which stays readable until the last piece.
  const std::string bytes = folder.Read("in.cfl");
  const auto        writer = ImageFileWriter<Volume>::New();
  writer->SetInput(reader->GetOutput());
  writer->SetFileName(folder / "in.cfl");
  writer->SetNumberOfStreamDivisions(5);
  writer->Update();
  EXPECT_EQ(reader->GetOutput()->GetBufferedRegion().GetSize(), MakeSize(7, 6, 1));
  EXPECT_EQ(folder.Read("in.cfl"), bytes);

  ImageIORegion pasted(3);
  pasted.SetSize({ 7, 6, 1 });
  writer->SetIORegion(pasted);
  ExpectError([&] { writer->Update(); }, { "paste" });
  EXPECT_EQ(folder.List(), Names({ "in.cfl", "in.hdr" }));
}

TEST_F(CFL, ReadsHeadersAsEditorsSaveThem)
{
  folder.Write("in.cfl", std::string(24 * sizeof(Complex), '\0'));
  for (const char * header : { "\xEF\xBB\xBF# Dimensions\r\n4 3 1 2 \r\n",
                               "# Dimensions\r4\t3\t1\t2\r# Command\rones 4\r",
                               "\n# Creator\nme\n#dimensions \n\n  4 3\n1 2\n\n",
                               "# Dimensions\n4 3 1 2 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1" })
  {
    folder.Write("in.hdr", header);
    EXPECT_EQ(ReadImage<Volume>(folder / "in.cfl")->GetBufferedRegion().GetSize(), MakeSize(4, 3, 2)) << header;
  }
}

TEST_F(CFL, NamesWhatIsWrongWithAPair)
{
  const std::string heading = "# Dimensions\n";
  ExpectRefusal(heading + "4 3", 95, { "bad.cfl", "95 bytes", "4 3", "truncated" });
  ExpectRefusal(heading + "4 3", 0, { "truncated" });
  ExpectRefusal(heading + "4 3", 97, { "more than" });
  ExpectRefusal(heading + "4 3", 192, { "more than" });
  ExpectRefusal(heading + "100000 100000 100000", 96, { "less than its header promises" });
  // The product is 1 modulo 2^64.
  ExpectRefusal(heading + "18446744073709551615 18446744073709551615", 8, { "less than" });
  ExpectRefusal(heading + "4 99999999999999999999", 96, { "bad.hdr", "99999999999999999999" });
  ExpectRefusal(heading + "4 -3", 96, { "\"-3\"" });
  ExpectRefusal(heading + "4,3", 96, { "\"4,3\"", "spaces" });
  ExpectRefusal(heading + "4 0", 0, { "zero" });
  ExpectRefusal(heading + "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 12", 96, { "17 sizes" });
  ExpectRefusal(heading + "# Command\n4 3", 96, { "0 sizes" });
  ExpectRefusal(heading + "4 3\n" + heading + "3 4", 96, { "2 lines" });
  ExpectRefusal("4 3", 96, { "# Dimensions" });
  ExpectRefusal("", 96, { "# Dimensions" });
  ExpectRefusal(std::string("#\0 \0", 4), 96, { "UTF-16" });
  ExpectRefusal(heading + std::string(1 << 20, ' '), 96, { "1 MiB" });
  ExpectRefusal(heading + "2 2 2 2 2", 256, { "5 dimensions, not 4" });

  fs::remove(folder / "bad.hdr");
  ExpectError([&] { ReadImage<Series>(folder / "bad.cfl"); }, { "bad.hdr", "No such file" });
}

TEST_F(CFL, AFailedWriteLeavesTheOldPair)
{
  WriteImage(Noise({ 4, 3, 2 }), folder / "out.cfl");
  const std::string data = folder.Read("out.cfl");
  const std::string header = folder.Read("out.hdr");
  // The disk fills in the data, when the data's buffer is flushed, and in the header.
  for (const Volume::SizeType & size : { MakeSize(64, 64, 8), MakeSize(3, 3, 3), MakeSize(1, 1, 1) })
  {
    const auto image = Noise(size);
    ExpectError(
      [&] {
        const FileSizeLimit limit(10);
        WriteImage(image, folder / "out.cfl");
      },
      { "Cannot write", "too large" });
    EXPECT_EQ(folder.Read("out.cfl"), data);
    EXPECT_EQ(folder.Read("out.hdr"), header);
    EXPECT_EQ(folder.List(), Names({ "out.cfl", "out.hdr" }));
  }
  ExpectError([&] { WriteImage(Noise({ 1, 1, 1 }), folder / "absent/out.cfl"); }, { "absent/out.cfl", "No such" });
}

TEST_F(CFL, RespectsWhatIsAlreadyThere)
{
  const auto image = Noise({ 4, 3, 2 });
  folder.Write("scan.hdr", "ENVI\nsamples = 4\n");
  ExpectError([&] { WriteImage(image, folder / "scan.cfl"); }, { "scan.hdr", "not BART's" });
  EXPECT_FALSE(AccelCFLImageIO::New()->CanReadFile((folder / "scan.hdr").c_str()));
  fs::create_directory(folder / "folder.hdr");
  ExpectError([&] { WriteImage(image, folder / "folder.cfl"); }, { "folder.hdr", "not a regular file" });
  EXPECT_EQ(folder.List(), Names({ "folder.hdr", "scan.hdr" }));

  const fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  folder.Write("target", "old");
  fs::permissions(folder / "target", ownerOnly);
  fs::create_symlink("target", folder / "link.cfl");
  WriteImage(image, folder / "link.cfl");
  EXPECT_TRUE(fs::is_symlink(folder / "link.cfl"));
  EXPECT_EQ(folder.Read("target").size(), 24 * sizeof(Complex));
  EXPECT_EQ(fs::status(folder / "target").permissions(), ownerOnly);
}

} // namespace itk::accel::test
