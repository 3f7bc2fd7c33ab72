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
#include "Support/Reference.h"
#include "Support/StockComparison.h"
#include "itkAccelColorConversionImageFilter.h"
#include "itkRGBAPixel.h"
#include "itkRGBPixel.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Space = ColorSpace;
using Rgb8 = Image<RGBPixel<std::uint8_t>, 2>;
using Rgba8 = Image<RGBAPixel<std::uint8_t>, 2>;
using Rgb16 = Image<RGBPixel<std::uint16_t>, 2>;
using Bytes = VectorImage<std::uint8_t, 2>;
using Floats = VectorImage<float, 2>;
using Doubles = VectorImage<double, 2>;

constexpr std::array ReferenceSpaces{ Space::LinearRGB, Space::XYZ, Space::Lab, Space::Luv, Space::HSV, Space::Gray };

std::string
NameOf(Space space)
{
  const std::string name = testing::PrintToString(space);
  return name.substr(name.rfind(':') + 1);
}

template <typename TOutputImage, typename TInputImage>
auto
MakeFilter(const SmartPointer<TInputImage> & input, Space from, Space to)
{
  auto filter = AccelColorConversionImageFilter<TInputImage, TOutputImage>::New();
  filter->SetInput(input);
  filter->SetInputColorSpace(from);
  filter->SetOutputColorSpace(to);
  return filter;
}

template <typename TOutputImage, typename TInputImage>
typename TOutputImage::Pointer
Convert(const SmartPointer<TInputImage> & input, Space from, Space to)
{
  const auto filter = MakeFilter<TOutputImage>(input, from, to);
  DeviceTest::Update(filter);
  return filter->GetOutput();
}

template <typename TOutputImage, typename TInputImage>
typename TOutputImage::Pointer
ConvertByReference(const SmartPointer<TInputImage> & input, Space from, Space to)
{
  return Reference<TOutputImage>("color.convert", "source='" + NameOf(from) + "', target='" + NameOf(to) + "'", input);
}

template <typename TOutputImage = Floats, typename TInputImage>
void
ExpectScikitImage(const SmartPointer<TInputImage> & input, Space from, Space to, double unitTolerance = 1e-5)
{
  const double tolerance = unitTolerance * (to == Space::Lab || to == Space::Luv ? 100 : 1);
  EXPECT_TRUE(AreWithin(Convert<TOutputImage>(input, from, to).GetPointer(),
                        ConvertByReference<Doubles>(input, from, to).GetPointer(),
                        tolerance))
    << NameOf(from) << " to " << NameOf(to);
}

/** Every colour whose channels are multiples of a divisor of 255. */
Rgb8::Pointer
ColorCube(SizeValueType step)
{
  const SizeValueType levels = 255 / step + 1;
  SizeValueType       scalar = 0;
  return GenerateImage<Rgb8>(MakeSize(levels * levels, levels), [&] {
    const std::array<SizeValueType, 3> digits{ scalar / 3, scalar / 3 / levels, scalar / 3 / levels / levels };
    return digits[scalar++ % 3] % levels * step;
  });
}

template <typename TImage>
typename TImage::Pointer
RowOf(const std::vector<double> & scalars, unsigned int channels)
{
  auto next = scalars.begin();
  return GenerateImage<TImage>(MakeSize(scalars.size() / channels, 1), [&] { return *next++; }, channels);
}

template <typename TImage>
std::vector<double>
ChannelOf(const SmartPointer<TImage> & image, unsigned int channel)
{
  std::vector<double> values;
  for (std::size_t i = channel; i < CountScalars(image.GetPointer()); i += image->GetNumberOfComponentsPerPixel())
  {
    values.push_back(ScalarsOf(image.GetPointer())[i]);
  }
  return values;
}
} // namespace

ACCEL_DEVICE_SUITE(Color, DevicesOnce());
ACCEL_DEVICE_SUITE(ColorShapes, Devices());

TEST_P(Color, EqualsScikitImageFromAndToSrgb)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const Rgb8::Pointer & image : { Photograph<Rgb8>("astronaut"), ColorCube(3) })
  {
    for (const Space space : ReferenceSpaces)
    {
      ExpectScikitImage(image, Space::SRGB, space);
      ExpectScikitImage(ConvertByReference<Floats>(image, Space::SRGB, space), space, Space::SRGB);
    }
  }
}

TEST_P(Color, EqualsScikitImageBetweenOtherSpaces)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto image = Photograph<Rgb8>("chelsea");
  for (const auto & [from, to] : { std::pair{ Space::Lab, Space::Luv },
                                   { Space::HSV, Space::Lab },
                                   { Space::Luv, Space::Gray },
                                   { Space::XYZ, Space::LinearRGB },
                                   { Space::Gray, Space::XYZ } })
  {
    ExpectScikitImage(ConvertByReference<Floats>(image, Space::SRGB, from), from, to);
  }
}

TEST_P(Color, ClipsLikeScikitImageOutsideTheGamut)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto image = RowOf<Floats>({ 50, 120, -120, 5, -100, 120, 120, 0, 0, -3, 2, 1, 90, -128, 0 }, 3);
  ExpectScikitImage(image, Space::Lab, Space::SRGB);
  ExpectScikitImage(RowOf<Floats>({ -0.1, 0.5, 1.2, 0, 0, 0, 2, 2, 2 }, 3), Space::SRGB, Space::Lab);
}

TEST_P(Color, EqualsScikitImageForOtherPixelTypes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(1);
  const auto photograph = Photograph<Rgb8>("immunohistochemistry");
  const auto deep =
    MapImage<Rgb16>(photograph.GetPointer(), [&](int value) { return 256 * value + Draw(random, 0, 255); });
  ExpectScikitImage<Image<Vector<float, 3>, 2>>(deep, Space::SRGB, Space::Luv);
  ExpectScikitImage(RandomImage<Rgb16>(MakeSize(99, 9), random, 65000, 65004), Space::SRGB, Space::HSV);

  const auto real = ConvertByReference<Floats>(deep, Space::SRGB, Space::SRGB);
  ExpectScikitImage(real, Space::SRGB, Space::Lab);
  ExpectScikitImage<Doubles>(real, Space::SRGB, Space::Lab, 1e-13);

  const auto grey = ConvertByReference<Doubles>(photograph, Space::SRGB, Space::Gray);
  EXPECT_TRUE(AreWithin(Convert<Image<std::uint16_t, 2>>(photograph, Space::SRGB, Space::Gray).GetPointer(),
                        MapImage<Doubles>(grey.GetPointer(), [](double value) { return 65535 * value; }).GetPointer(),
                        0.51));
}

TEST_P(Color, PacksIntegerLabAndLuvLikeOpenCV)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto image = Photograph<Rgb8>("coffee");
  for (const Space space : { Space::Lab, Space::Luv })
  {
    // OpenCV's own tables are off by up to two levels.
    const auto expected = Reference<Bytes>("color.opencv_from_srgb", "target='" + NameOf(space) + "'", image);
    EXPECT_TRUE(AreWithin(Convert<Bytes>(image, Space::SRGB, space).GetPointer(), expected.GetPointer(), 2.0));
  }
  EXPECT_TRUE(
    AreWithin(Convert<Floats>(RowOf<Bytes>({ 255, 128, 0, 51, 255, 129 }, 3), Space::Lab, Space::Lab).GetPointer(),
              RowOf<Floats>({ 100, 0, -128, 20, 127, 1 }, 3).GetPointer(),
              1e-5));
}

TEST_P(Color, ReadsCmykLikePillowAndWritesItWithFullBlack)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(2);
  const auto inks = RandomImage<Bytes>(MakeSize(301, 200), random, 0, 255.99, 4);
  EXPECT_TRUE(AreIdentical(Convert<Rgb8>(inks, Space::CMYK, Space::SRGB).GetPointer(),
                           Reference<Rgb8>("color.pillow_cmyk_to_srgb", "", inks).GetPointer()));
  EXPECT_TRUE(AreWithin(
    Convert<Floats>(RowOf<Rgb8>({ 0, 0, 0, 255, 255, 255, 204, 51, 0 }, 3), Space::SRGB, Space::CMYK).GetPointer(),
    RowOf<Floats>({ 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.75, 1, 0.2 }, 4).GetPointer(),
    1e-6));
}

TEST_P(Color, EveryByteColorSurvivesEachRoundTrip)
{
  const auto all = ColorCube(1);
  for (const Space space : { Space::LinearRGB, Space::XYZ, Space::Lab, Space::Luv, Space::HSV, Space::CMYK })
  {
    const auto there = MakeFilter<Floats>(all, Space::SRGB, space);
    there->ReleaseDataFlagOn();
    const auto back = Convert<Rgb8>(Floats::Pointer(there->GetOutput()), space, Space::SRGB);
    EXPECT_EQ(std::memcmp(back->GetBufferPointer(), all->GetBufferPointer(), CountScalars(all.GetPointer())), 0)
      << NameOf(space);
  }
}

TEST_P(Color, KeepsAlphaWhereThereIsAChannelForIt)
{
  Random     random(3);
  const auto image = RandomImage<Rgba8>(MakeSize(77, 31), random, 0, 255.99);
  const auto opaque = Convert<Rgb8>(image, Space::SRGB, Space::SRGB);
  const auto inks = Convert<Floats>(image, Space::SRGB, Space::CMYK);
  ASSERT_EQ(inks->GetNumberOfComponentsPerPixel(), 5U);
  for (unsigned int channel = 0; channel < 3; ++channel)
  {
    EXPECT_EQ(ChannelOf(opaque, channel), ChannelOf(image, channel));
    EXPECT_EQ(ChannelOf(inks, channel), ChannelOf(Convert<Floats>(opaque, Space::SRGB, Space::CMYK), channel));
  }
  EXPECT_NEAR(ChannelOf(inks, 4).back(), ChannelOf(image, 3).back() / 255, 1e-6);
  EXPECT_TRUE(AreIdentical(Convert<Rgba8>(inks, Space::CMYK, Space::SRGB).GetPointer(), image.GetPointer()));
}

TEST_P(Color, NanAndInfinitySpoilOnlyTheirOwnPixel)
{
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const double infinity = std::numeric_limits<double>::infinity();
  const auto   image = RowOf<Floats>({ 0, 0, 0, 0.5, nan, 0.5, infinity, 0, 0, 0, 0, -infinity, 0, 0, 0 }, 3);
  const auto   expected = RowOf<Floats>({ 0, 0, 0, nan, nan, nan, nan, nan, nan, nan, nan, nan, 0, 0, 0 }, 3);
  EXPECT_TRUE(AreIdentical(Convert<Floats>(image, Space::SRGB, Space::Lab).GetPointer(), expected.GetPointer()));
  EXPECT_TRUE(AreIdentical(Convert<Floats>(image, Space::HSV, Space::SRGB).GetPointer(), expected.GetPointer()));
  EXPECT_EQ(ChannelOf(Convert<Rgb8>(image, Space::Lab, Space::SRGB), 0), std::vector<double>(5, 0.0));
}

TEST_P(ColorShapes, GiveTheSameForAnyShapeRegionAndTiling)
{
  using Input = Image<RGBPixel<std::uint8_t>, 5>;
  using Output = Image<Vector<float, 3>, 5>;
  Random random(4);
  for (const Size<5> size :
       { Size<5>{ 37, 29, 5, 3, 2 }, { 1, 9001, 1, 1, 1 }, { 2503, 7, 1, 1, 2 }, { 1, 1, 1, 1, 1 } })
  {
    const auto   image = RandomImage<Input>({ { -3, 4, 0, 7, -1 }, size }, random, 0, 255.99);
    const auto * next = ScalarsOf(image.GetPointer());
    const auto   row = GenerateImage<Rgb8>(MakeSize(size.CalculateProductOfElements(), 1), [&] { return *next++; });
    const auto   converted = Convert<Floats>(row, Space::SRGB, Space::Lab);
    const auto * result = ScalarsOf(converted.GetPointer());
    const auto   expected = MapImage<Output>(image.GetPointer(), [&](int) { return *result++; });

    const auto filter = MakeFilter<Output>(image, Space::SRGB, Space::Lab);
    for (int repeat = 0; repeat < 9; ++repeat)
    {
      ExpectResultEverywhere<std::remove_reference_t<decltype(*filter)>, Output>(filter, expected, nullptr, random);
    }
    const auto streamer = StreamingImageFilter<Output, Output>::New();
    filter->Modified();
    streamer->SetInput(filter->GetOutput());
    EXPECT_TRUE(AreIdentical(ResultOf(streamer).GetPointer(), expected.GetPointer()));
  }
}

TEST(ColorSettings, DefaultToSrgbAndLab)
{
  std::ostringstream text;
  AccelColorConversionImageFilter<Rgb8>::New()->Print(text);
  EXPECT_NE(text.str().find("InputColorSpace: itk::AccelColorConversionEnums::ColorSpace::SRGB"), std::string::npos);
  EXPECT_NE(text.str().find("OutputColorSpace: itk::AccelColorConversionEnums::ColorSpace::Lab"), std::string::npos);
}

TEST(ColorSettings, ErrorsNameTheirCause)
{
  const auto image = RowOf<Rgb8>({ 1, 2, 3 }, 3);
  ExpectError([&] { MakeFilter<Floats>(image, Space::CMYK, Space::Lab)->Update(); },
              { "input has 3 channels", "CMYK" });
  ExpectError([&] { MakeFilter<Floats>(image, Space::Gray, Space::Lab)->Update(); },
              { "input has 3 channels", "Gray" });
  ExpectError([&] { MakeFilter<Rgb8>(image, Space::SRGB, Space::CMYK)->Update(); },
              { "output has 3 channels", "CMYK" });
  ExpectError([&] { MakeFilter<Floats>(image, Space::SRGB, Space{ 9 })->Update(); }, { "OutputColorSpace" });
  ExpectError([&] { MakeFilter<Floats>(Rgb8::New(), Space::SRGB, Space::Lab)->Update(); }, { "empty" });
  ExpectError([&] { MakeFilter<Rgba8>(RowOf<Floats>({ 1, 2, 3 }, 3), Space::Lab, Space::SRGB)->Update(); },
              { "alpha" });
}

} // namespace itk::accel::test
