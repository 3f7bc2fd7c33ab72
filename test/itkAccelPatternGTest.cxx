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
#include "itkAccelLocalBinaryPatternImageFilter.h"
#include "itkImageRegionConstIteratorWithIndex.h"
#include "itkRGBPixel.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Neighborhood = PatternSettings::Neighborhood;
using Method = PatternSettings::Method;
using Planes = PatternSettings::Planes;
using Bytes = Image<std::uint8_t, 2>;
using Floats = Image<float, 2>;
using Words = Image<std::uint32_t, 2>;
using ByteVolume = Image<std::uint8_t, 3>;

constexpr PatternSettings
Circle(unsigned int points, double radius, Method method = Method::Default, Planes planes = Planes::Slices)
{
  return { Neighborhood::Circle, points, radius, method, planes };
}

constexpr PatternSettings
Square(Method method = Method::Default, Planes planes = Planes::Slices)
{
  return { Neighborhood::Square, 8, 1.0, method, planes };
}

template <typename TOutputImage = Bytes, typename TInputImage>
auto
MakeFilter(const SmartPointer<TInputImage> & input, const PatternSettings & settings)
{
  auto filter = AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::New();
  filter->SetInput(input);
  filter->SetNeighborhood(settings.neighborhood);
  filter->SetNumberOfPoints(settings.points);
  filter->SetRadius(settings.radius);
  filter->SetMethod(settings.method);
  filter->SetPlanes(settings.planes);
  return filter;
}

template <typename TOutputImage = Bytes, typename TInputImage>
typename TOutputImage::Pointer
CodesOf(const SmartPointer<TInputImage> & input, const PatternSettings & settings)
{
  const auto filter = MakeFilter<TOutputImage>(input, settings);
  DeviceTest::Update(filter);
  return filter->GetOutput();
}

/** Compares with scikit-image except near ties, and then expects the same codes from parts and tiles. */
template <typename TOutputImage = Bytes, typename TInputImage>
void
ExpectScikitImage(const SmartPointer<TInputImage> & input, const PatternSettings & settings, Random & random)
{
  constexpr std::array methods{ "default", "ror", "uniform", "nri_uniform", "var" };
  std::ostringstream   keywords;
  keywords << "points=" << settings.points << ", radius=" << settings.radius << ", method='"
           << methods.at(static_cast<std::size_t>(settings.method)) << "', planes=" << settings.CountPlanes()
           << ", is_square=" << (settings.neighborhood == Neighborhood::Square);
  SCOPED_TRACE(testing::Message() << keywords.str() << ", image " << input->GetBufferedRegion().GetSize());

  const auto expected =
    Reference<VectorImage<double, TInputImage::ImageDimension>>("pattern.codes", keywords.str(), input);
  const auto actual = CodesOf<TOutputImage>(input, settings);
  ASSERT_TRUE(HaveSameGeometry(actual.GetPointer(), input));
  ASSERT_EQ(CountScalars(actual.GetPointer()), CountScalars(expected.GetPointer()));

  const double tolerance = settings.method == Method::Variance ? 1e-5 : 0.0;
  std::size_t  compared = 0;
  for (std::size_t i = 0; i < CountScalars(actual.GetPointer()); ++i)
  {
    if (const double value = ScalarsOf(expected.GetPointer())[i]; !std::isnan(value))
    {
      ASSERT_NEAR(ScalarsOf(actual.GetPointer())[i], value, tolerance * (value + 1)) << "at scalar " << i;
      ++compared;
    }
  }
  EXPECT_GE(compared, CountScalars(actual.GetPointer()) * 2 / 3);
  ExpectResultEverywhere(
    MakeFilter<TOutputImage>(input, settings), actual.GetPointer(), decltype(actual.GetPointer()){}, random);
}

/** Counts the filter's own output on the host. */
template <typename TFilter>
void
ExpectHistograms(const SmartPointer<TFilter> & filter, const typename TFilter::SizeType & tileSize, SizeValueType bins)
{
  SCOPED_TRACE(testing::Message() << "tiles of " << tileSize);
  filter->SetTileSize(tileSize);
  filter->ComputeHistogramsOn();
  filter->Modified();
  DeviceTest::Update(filter);

  const auto * const codes = filter->GetOutput();
  const auto         region = codes->GetLargestPossibleRegion();
  const unsigned int planes = codes->GetNumberOfComponentsPerPixel();
  using IndexType = typename TFilter::IndexType;
  const auto xFastest = [](const IndexType & a, const IndexType & b) {
    return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
  };
  std::map<IndexType, std::vector<SizeValueType>, decltype(xFastest)> expected(xFastest);
  for (ImageRegionConstIteratorWithIndex<typename TFilter::OutputImageType> at(codes, region); !at.IsAtEnd(); ++at)
  {
    IndexType tile{};
    for (unsigned int axis = 0; axis < TFilter::ImageDimension; ++axis)
    {
      tile[axis] = tileSize[axis] == 0 ? 0 : (at.GetIndex()[axis] - region.GetIndex(axis)) / tileSize[axis];
    }
    std::vector<SizeValueType> & counts = expected.try_emplace(tile, planes * bins).first->second;
    const bool isCounted = filter->GetMaskImage() == nullptr || filter->GetMaskImage()->GetPixel(at.GetIndex()) != 0;
    const auto pixel = at.Get();
    for (unsigned int plane = 0; plane < planes && isCounted; ++plane)
    {
      ++counts.at(plane * bins + static_cast<SizeValueType>(ChannelsOf(pixel)[plane]));
    }
  }

  ASSERT_EQ(filter->GetNumberOfTiles().CalculateProductOfElements(), expected.size());
  std::vector<SizeValueType> all;
  for (const auto & [tile, counts] : expected)
  {
    ASSERT_EQ(filter->GetHistogram(tile), counts) << "in tile " << tile;
    all.insert(all.end(), counts.begin(), counts.end());
  }
  EXPECT_EQ(filter->GetHistograms(), all);
}
} // namespace

ACCEL_DEVICE_SUITE(Pattern, DevicesOnce());
ACCEL_DEVICE_SUITE(PatternShapes, Devices());

TEST_P(Pattern, EqualsScikitImageForEachMethod)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(1);
  const auto image = Photograph<Bytes>("gravel");
  for (const Method method :
       { Method::Default, Method::RotationInvariant, Method::Uniform, Method::NonRotationInvariantUniform })
  {
    ExpectScikitImage(image, Circle(8, 1, method), random);
    ExpectScikitImage(Photograph<Bytes>("camera"), Square(method), random);
  }
  ExpectScikitImage<Floats>(image, Circle(8, 1, Method::Variance), random);
}

TEST_P(Pattern, EqualsScikitImageForOtherPointsAndRadii)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(2);
  const auto image = Photograph<Bytes>("coins");
  ExpectScikitImage(image, Circle(24, 3, Method::Uniform), random);
  ExpectScikitImage<Floats>(image, Circle(13, 1.7, Method::RotationInvariant), random);
  ExpectScikitImage<Words>(image, Circle(32, 9.25), random);
  ExpectScikitImage<Words>(image, Circle(32, 4, Method::NonRotationInvariantUniform), random);
  ExpectScikitImage(image, Circle(1, 0.4, Method::Uniform), random);
  ExpectScikitImage(DrawImage<Bytes>({ 40, 30 }, random), Circle(5, 37.5), random);
}

TEST_P(Pattern, EqualsScikitImageForOtherPixelTypes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(3);
  const auto image = Photograph<Bytes>("grass");
  const auto real = MapImage<Floats>(image.GetPointer(), [](double value) { return value / 255; });
  ExpectScikitImage(real, Circle(8, 1), random);
  ExpectScikitImage(real, Square(), random);
  ExpectScikitImage(DrawImage<Image<std::int16_t, 2>>({ 131, 70 }, random), Circle(7, 2.3), random);
  ExpectScikitImage(DrawImage<Image<std::int16_t, 2>>({ 404, 37 }, random), Square(), random);
  ExpectScikitImage(DrawImage<Image<double, 2>>({ 70, 67 }, random), Circle(6, 1.5), random);
}

TEST_P(PatternShapes, EqualScikitImageForAnyWidth)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random random(4);
  for (const Size<2> size : { Size<2>{ 1, 1 },
                              { 1, 70 },
                              { 70, 1 },
                              { 2, 2 },
                              { 16, 3 },
                              { 17, 33 },
                              { 31, 9 },
                              { 255, 37 },
                              { 272, 65 },
                              { 1031, 131 } })
  {
    const auto image = DrawImage<Bytes>(size, random);
    ExpectScikitImage(image, Square(), random);
    ExpectScikitImage(image, Circle(8, 1), random);
  }
}

TEST_P(Pattern, EqualsScikitImageOnVolumes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  using Series = Image<std::uint8_t, 5>;
  Random     random(5);
  const auto volume = DrawImage<ByteVolume>({ 67, 41, 38 }, random);
  const auto series = DrawImage<Series>({ 19, 11, 4, 3, 2 }, random);
  ExpectScikitImage<ByteVolume>(volume, Circle(8, 1, Method::Uniform), random);
  ExpectScikitImage<VectorImage<std::uint8_t, 3>>(
    volume, Circle(8, 1.5, Method::Default, Planes::ThreeOrthogonal), random);
  ExpectScikitImage<Series>(series, Square(), random);
  ExpectScikitImage<Image<Vector<std::uint8_t, 3>, 5>>(
    series, Square(Method::Uniform, Planes::ThreeOrthogonal), random);
}

TEST_P(Pattern, TiesSetTheBit)
{
  for (int level = 0; level < 256; ++level)
  {
    const auto flat = FilledImage<Bytes>(MakeSize(3, 3), level);
    ASSERT_EQ(CodesOf(flat, Square())->GetPixel({ 1, 1 }), 255);
    ASSERT_EQ(CodesOf(flat, Circle(8, 1))->GetPixel({ 1, 1 }), 255);
    ASSERT_EQ(CodesOf<Floats>(flat, Circle(8, 1, Method::Variance))->GetPixel({ 1, 1 }), 0.0F);
    ASSERT_EQ(CodesOf(FilledImage<Floats>(MakeSize(3, 3), level / 255.0), Circle(8, 1))->GetPixel({ 1, 1 }), 255);
  }

  // Samples 1 and 5 lie on the centre's level line of a ramp that rises with x + y.
  for (int slope = 1; slope < 64; ++slope)
  {
    int        pixel = -1;
    const auto ramp = GenerateImage<Bytes>(MakeSize(3, 3), [&] { return ++pixel, slope * (pixel % 3 + pixel / 3); });
    ASSERT_EQ(CodesOf(ramp, Circle(8, 1))->GetPixel({ 1, 1 }), 0b11100011);
    const auto real = MapImage<Floats>(ramp.GetPointer(), [](int value) { return value; });
    ASSERT_EQ(CodesOf(real, Circle(8, 1))->GetPixel({ 1, 1 }), 0b11100011);
  }
}

TEST_P(Pattern, NanClearsTheBitsThatItTouches)
{
  const auto codesAround = [](float value) {
    const auto image = FilledImage<Floats>(MakeSize(7, 5), 1.0);
    image->SetPixel({ 3, 2 }, value);
    const auto codes = CodesOf(image, Circle(8, 1));
    return std::vector<int>(&codes->GetPixel({ 1, 2 }), &codes->GetPixel({ 6, 2 }));
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(codesAround(std::nanf("")), (std::vector{ 255, 0b01111100, 0, 0b11000111, 255 }));
  EXPECT_EQ(codesAround(-infinity), (std::vector{ 255, 0b01111100, 255, 0b11000111, 255 }));
  EXPECT_EQ(codesAround(infinity), (std::vector{ 255, 255, 0, 255, 255 }));
}

TEST_P(Pattern, StreamsFromAFilterOnTheDevice)
{
  using Colors = Image<RGBPixel<std::uint8_t>, 2>;
  Random     random(6);
  const auto grey = AccelColorConversionImageFilter<Colors, Bytes>::New();
  grey->SetOutputColorSpace(ColorSpace::Gray);
  for (const SizeValueType width : { 320, 333 })
  {
    grey->SetInput(RandomImage<Colors>(MakeSize(width, 101), random, 0, 255.99));
    for (const PatternSettings & settings : { Square(), Circle(24, 3, Method::Uniform) })
    {
      grey->ReleaseDataFlagOff();
      const auto expected = CodesOf(ResultOf(grey), settings);
      grey->ReleaseDataFlagOn();
      grey->Modified();
      const auto filter = MakeFilter(Bytes::Pointer(grey->GetOutput()), settings);
      const auto streamer = StreamingImageFilter<Bytes, Bytes>::New();
      streamer->SetInput(filter->GetOutput());
      EXPECT_TRUE(AreIdentical(ResultOf(streamer).GetPointer(), expected.GetPointer()));
      for (int repeat = 0; repeat < 20; ++repeat)
      {
        ExpectResultEverywhere(filter, expected.GetPointer(), decltype(expected.GetPointer()){}, random);
      }
    }
  }
}

TEST_P(Pattern, CountsTheWholeImageMasksAndTiles)
{
  Random     random(7);
  const auto image = DrawImage<Bytes>({ 601, 403 }, random);
  const auto mask = MapImage<Bytes>(image.GetPointer(), [&](int) { return 100 * Draw(random, 0, 2); });
  const auto uniform = MakeFilter(image, Circle(8, 1, Method::Uniform));
  for (const Size<2> tileSize : { Size<2>{ 0, 0 }, { 64, 64 }, { 300, 150 }, { 7, 9 }, { 0, 1 }, { 1, 900 } })
  {
    ExpectHistograms(uniform, tileSize, 10);
  }
  uniform->SetMaskImage(mask);
  ExpectHistograms(uniform, { 0, 0 }, 10);
  ExpectHistograms(MakeFilter<Floats>(image, Circle(13, 1.7, Method::RotationInvariant)), { 0, 0 }, 8192);

  ForceTiles(192 << 10);
  ExpectHistograms(uniform, { 0, 0 }, 10);
  ExpectHistograms(uniform, { 50, 135 }, 10);
  mask->FillBuffer(0);
  ExpectHistograms(uniform, { 0, 0 }, 10);
}

TEST_P(Pattern, CountsEachPlaneOfVolumes)
{
  using Series = Image<std::uint8_t, 5>;
  Random     random(8);
  const auto filter = MakeFilter<Image<Vector<std::uint8_t, 3>, 5>>(DrawImage<Series>({ 37, 21, 9, 5, 3 }, random),
                                                                    Square(Method::Uniform, Planes::ThreeOrthogonal));
  filter->ComputeHistogramsOn();
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegion({ filter->GetInput()->GetBufferedRegion().GetIndex(), Size<5>::Filled(1) });
  ExpectHistograms(filter, {}, 10);
  ExpectHistograms(filter, { 0, 0, 1, 1, 1 }, 10);
  ForceTiles(128 << 10);
  ExpectHistograms(filter, { 20, 8, 4, 2, 2 }, 10);
}

TEST_P(Pattern, RefusesHistogramsThatItCannotGive)
{
  const auto image = FilledImage<Bytes>(MakeSize(4, 4), 1);
  const auto filter = MakeFilter<Words>(image, Circle(32, 9.25));
  filter->ComputeHistogramsOn();
  ExpectError([&] { filter->Update(); }, { "histograms would have", "TileSize" });
  filter->ComputeHistogramsOff();
  Update(filter);
  ExpectError([&] { filter->GetHistograms(); }, { "ComputeHistogramsOn" });

  const auto counted = MakeFilter(image, Circle(8, 1, Method::Uniform));
  ExpectHistograms(counted, { 0, 0 }, 10);
  ExpectError([&] { counted->GetHistogram({ 1, 0 }); }, { "no tile [1, 0]" });
}

TEST(PatternSettings, DefaultToEightPointsAtRadiusOne)
{
  std::ostringstream text;
  AccelLocalBinaryPatternImageFilter<Bytes>::New()->Print(text);
  for (const char * line : { "::Circle\n", "NumberOfPoints: 8\n", "Radius: 1\n", "::Default\n", "::Slices\n" })
  {
    EXPECT_NE(text.str().find(line), std::string::npos) << line;
  }
}

TEST(PatternSettings, ErrorsNameTheirCause)
{
  const auto image = FilledImage<Bytes>(MakeSize(4, 4), 1);
  const auto expectError = [](const auto & filter, const char * words) {
    ExpectError([&] { filter->Update(); }, { words });
  };
  expectError(MakeFilter<Words>(image, Circle(33, 1)), "NumberOfPoints is 33");
  expectError(MakeFilter(image, Circle(0, 1)), "NumberOfPoints is 0");
  expectError(MakeFilter(image, Circle(8, 0)), "Radius is 0");
  expectError(MakeFilter(image, Circle(8, std::nan(""))), "Radius is");
  expectError(MakeFilter(image, Circle(9, 1)), "UInt8 is too narrow for codes up to 511");
  expectError(MakeFilter(image, Circle(17, 1, Method::NonRotationInvariantUniform)), "too narrow");
  expectError(MakeFilter<Floats>(image, Circle(25, 1)), "Float32 is too narrow");
  expectError(MakeFilter(image, Circle(8, 1, Method::Variance)), "cannot hold the Variance");
  expectError(MakeFilter(image, Circle(8, 1, Method{ 7 })), "INVALID VALUE");
  expectError(MakeFilter(image, { Neighborhood::Square, 8, 2.0, Method::Default, Planes::Slices }), "Square");
  expectError(MakeFilter(image, Square(Method::Default, Planes::ThreeOrthogonal)), "three dimensions");
  expectError(MakeFilter<ByteVolume>(FilledImage<ByteVolume>(MakeSize(2, 2, 2), 1),
                                     Square(Method::Default, Planes::ThreeOrthogonal)),
              "output has 1 channels");
  expectError(MakeFilter(GenerateImage<VectorImage<float, 2>>(
                           MakeSize(2, 2), [] { return 0; }, 3),
                         Square()),
              "input has 3 channels");
  expectError(MakeFilter(Bytes::New(), Square()), "empty");

  const auto filter = MakeFilter<Floats>(image, Circle(8, 1, Method::Variance));
  filter->SetMaskImage(FilledImage<Bytes>(MakeSize(4, 5), 1));
  expectError(filter, "MaskImage");
  filter->ComputeHistogramsOn();
  expectError(filter, "no codes to count");
}

} // namespace itk::accel::test
