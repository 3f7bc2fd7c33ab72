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
#include "itkAccelSobelCannyImageFilter.h"

#include "Runtime/Error.h"
#include "Support/EdgeImages.h"
#include "Support/Reference.h"
#include "itkIndexRange.h"

namespace itk::accel::test
{
namespace
{
using Bytes = Image<std::uint8_t, 2>;

ACCEL_DEVICE_SUITE(SobelCanny, Devices());
ACCEL_DEVICE_SUITE(SobelCannyPipeline, DevicesOnce());

struct Settings
{
  double lower;
  double upper;
  bool   l2{ false };
  double sigmaX{ 0.0 };
  double sigmaY{ sigmaX };
  bool   quantiles{ false };
};

template <typename TOutputPixel = std::uint8_t, typename TImage>
auto
Make(const SmartPointer<TImage> & input, const Settings & settings)
{
  auto filter = AccelSobelCannyImageFilter<TImage, Image<TOutputPixel, TImage::ImageDimension>>::New();
  auto sigma = filter->GetSigma();
  sigma.Fill(settings.sigmaY);
  sigma[0] = settings.sigmaX;
  filter->SetInput(input);
  filter->SetSigma(sigma);
  filter->SetLowerThreshold(settings.lower);
  filter->SetUpperThreshold(settings.upper);
  filter->SetUseL2Norm(settings.l2);
  filter->SetUseQuantiles(settings.quantiles);
  return filter;
}

template <typename TImage>
auto
Detect(const SmartPointer<TImage> & input, const Settings & settings)
{
  const auto filter = Make(input, settings);
  DeviceTest::Update(filter);
  return SmartPointer(filter->GetOutput());
}

Bytes::Pointer
OpenCV(const Bytes::Pointer & input, const Settings & settings)
{
  const std::string keywords =
    Text("sigma=(", settings.sigmaX, ',', settings.sigmaY, "), lower=", settings.lower) +
    Text(", upper=", settings.upper, ", l2=", settings.l2, ", quantiles=", settings.quantiles);
  return Reference<Bytes>("canny.opencv", keywords, input);
}

/** Gives the filter the same values as pixels of another type. Returns the number of edge pixels. */
template <typename TPixel = std::uint8_t>
std::size_t
ExpectOpenCV(const Bytes::Pointer & input, const Settings & settings)
{
  SCOPED_TRACE(testing::Message() << input->GetBufferedRegion().GetSize() << ", sigma " << settings.sigmaX << ", L2 "
                                  << settings.l2 << ", thresholds " << settings.lower << ' ' << settings.upper);
  const auto expected = OpenCV(input, settings);
  const auto converted = MapImage<Image<TPixel, 2>>(input.GetPointer(), [](auto pixel) { return pixel; });
  EXPECT_TRUE(AreIdentical(Detect(converted, settings).GetPointer(), expected.GetPointer()));
  return CountEdges(expected.GetPointer());
}

Bytes::Pointer
Noise(const Size<2> & size, double high = 256)
{
  Random random(size[0]);
  return RandomImage<Bytes>({ { -7, 19 }, size }, random, 0, high);
}

TEST_P(SobelCanny, EqualsOpenCVOnPhotographs)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const char * name : { "camera", "grass", "cell" })
  {
    const auto photograph = Photograph<Bytes>(name);
    EXPECT_GT(ExpectOpenCV(photograph, { 10, 40 }), 500U);
    EXPECT_GT(ExpectOpenCV(photograph, { 40.5, 7.7, true }), 500U);
  }
}

TEST_P(SobelCanny, EqualsOpenCVAfterItsBlur)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  EXPECT_GT(ExpectOpenCV(Photograph<Bytes>("camera"), { 20, 80, true, 1.0 }), 500U);
  for (const Size<2> size : { Size<2>{ 257, 163 }, { 255, 81 }, { 3, 2 } })
  {
    ExpectOpenCV(Noise(size), { 20, 120, false, 1.4, 0.7 });
  }
  EXPECT_GT(ExpectOpenCV(Noise({ 301, 99 }), { 5, 30, true, 4.0, 2.2 }), 500U);

  // The packed kernel does not take these.
  EXPECT_GT(ExpectOpenCV(Photograph<Bytes>("coins"), { 5, 20, false, 6.0 }), 500U);
  EXPECT_GT(ExpectOpenCV(Photograph<Bytes>("coins"), { 20, 90, false, 0.0, 2.0 }), 500U);
}

TEST_P(SobelCanny, EqualsOpenCVOnTiesAndThinImages)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  EXPECT_EQ(ExpectOpenCV(FilledImage<Bytes>(Size<2>{ 45, 33 }, 255), { -1, -1 }), 0U);
  for (const bool l2 : { false, true })
  {
    EXPECT_GT(ExpectOpenCV(Noise({ 333, 177 }, 2), { 0, 3, l2 }), 0U);
    EXPECT_GT(ExpectOpenCV<float>(Noise({ 333, 177 }, 2), { 0, 3, l2 }), 0U);
    EXPECT_GT(ExpectOpenCV(Noise({ 1021, 403 }), { 200, 800, l2 }), 0U);
    EXPECT_GT(ExpectOpenCV<float>(Noise({ 1021, 403 }), { 200, 800, l2 }), 0U);
  }
  for (const Size<2> size : { Size<2>{ 1, 1 }, { 1, 170 }, { 171, 1 }, { 2, 2 }, { 129, 3 } })
  {
    ExpectOpenCV(Noise(size), { 100, 600 });
    ExpectOpenCV<float>(Noise(size), { 100, 600 });
  }
}

TEST_P(SobelCanny, TakesQuantiles)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto photograph = Photograph<Bytes>("camera");
  EXPECT_GT(ExpectOpenCV(photograph, { 0.7, 0.95, true, 1.0, 1.0, true }), 500U);
  EXPECT_GT(ExpectOpenCV<double>(photograph, { 0.0, 0.9, false, 0.0, 0.0, true }), 500U);
  EXPECT_GT(ExpectOpenCV<double>(photograph, { 0.9, 0.9, false, 0.0, 0.0, true }), 500U);
  EXPECT_EQ(ExpectOpenCV<double>(photograph, { 0.5, 1.0, false, 0.0, 0.0, true }), 0U);
}

TEST_P(SobelCanny, GivesTheSameInTiles)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const auto & [size, limit] : { std::pair{ Size<2>{ 611, 403 }, 300 << 10 }, { { 9001, 27 }, 300 << 10 } })
  {
    ForceTiles(limit);
    EXPECT_GT(ExpectOpenCV(Noise(size), { 150, 250, false, 1.4, 0.7 }), 500U);
    EXPECT_GT(ExpectOpenCV<float>(Noise(size), { 0.8, 0.95, false, 0.0, 0.0, true }), 500U);
  }
  // These tiles are so narrow that they share bytes of the bit planes.
  ForceTiles(7000);
  EXPECT_GT(ExpectOpenCV(Noise({ 53, 90 }), { 5, 30, true, 4.0, 2.2 }), 100U);
}

TEST_P(SobelCannyPipeline, BlursRealPixelsAsOpenCVDoes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  using ImageType = Image<double, 2>;
  Random     random(1);
  const auto input = RandomImage<ImageType>(Size<2>{ 150, 90 }, random, 0, 1);
  const auto expected = Detect(Reference<ImageType>("canny.blur", "sigma=1.5", input), { 0.1, 0.4 });
  EXPECT_GT(CountEdges(expected.GetPointer()), 500U);
  EXPECT_TRUE(AreIdentical(Detect(input, { 0.1, 0.4, false, 1.5 }).GetPointer(), expected.GetPointer()));
}

/** Repeats a picture along all other axes. That multiplies Sobel's gradient by 4 for each of them. */
template <unsigned int VDimension>
void
ExpectOpenCVInEachSlice(unsigned int axisX, unsigned int axisY)
{
  using ImageType = Image<std::int16_t, VDimension>;
  const auto picture = Photograph<Bytes>("text");
  const auto extrude = [&](const Bytes * slice) {
    auto size = Size<VDimension>::Filled(3);
    size[axisX] = slice->GetBufferedRegion().GetSize(0);
    size[axisY] = slice->GetBufferedRegion().GetSize(1);
    auto index = ZeroBasedIndexRange<VDimension>(size).begin();
    return GenerateImage<ImageType>(size, [&] {
      const auto place = *index++;
      return slice->GetPixel({ place[axisX], place[axisY] });
    });
  };
  const double scale = std::pow(4, VDimension - 2);
  const auto   filter = Make<std::int16_t>(extrude(picture), { 30 * scale, 120 * scale, true });
  filter->SetEdgeValue(255);
  DeviceTest::Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), extrude(OpenCV(picture, { 30, 120, true })).GetPointer()));
}

TEST_P(SobelCanny, EqualsOpenCVInEachSliceOfAnExtrudedPicture)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  ExpectOpenCVInEachSlice<3>(0, 1);
  ExpectOpenCVInEachSlice<3>(0, 2);
  ExpectOpenCVInEachSlice<3>(1, 2);
  ExpectOpenCVInEachSlice<4>(0, 3);
}

TEST_P(SobelCannyPipeline, KeepsNaNAndInfinityLocal)
{
  using ImageType = Image<float, 2>;
  int        pixel = 0;
  const auto step = GenerateImage<ImageType>(Size<2>{ 41, 30 }, [&] { return pixel++ % 41 < 30 ? 0.1 : 0.7; });
  step->SetPixel({ 5, 5 }, std::numeric_limits<float>::quiet_NaN());
  step->SetPixel({ 15, 20 }, std::numeric_limits<float>::infinity());
  for (const bool quantiles : { false, true })
  {
    const auto edges = Detect(step, { 0.5, 0.9, false, 0.0, 0.0, quantiles });
    for (const auto & index : ZeroBasedIndexRange<2>({ 41, 30 }))
    {
      if (std::abs(index[0] - 15) > 1 || std::abs(index[1] - 20) > 1)
      {
        ASSERT_EQ(edges->GetPixel(index), index[0] == 29 ? 255 : 0) << index;
      }
    }
  }
}

TEST_P(SobelCannyPipeline, ServesRegionsAndStreams)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(2);
  const auto input = Noise({ 203, 157 });
  ExpectWholeEdgesInParts(Make(input, { 200, 800 }), OpenCV(input, { 200, 800 }).GetPointer(), random);
}

TEST_P(SobelCannyPipeline, NamesBadParameters)
{
  const auto expectError = [](const Settings & settings, const std::vector<std::string> & words) {
    ExpectError([&] { Make(Noise({ 9, 9 }), settings)->Update(); }, words);
  };
  expectError({ 1, 2, false, -1.0 }, { "Sigma", "-1" });
  expectError({ 1, 2, false, 1.0, INFINITY }, { "Sigma", "inf" });
  expectError({ NAN, 2 }, { "LowerThreshold", "not a number" });
  expectError({ 0.5, 2, false, 0.0, 0.0, true }, { "UseQuantiles", "UpperThreshold" });
  ExpectError([] { Make(Bytes::New(), { 1, 2 })->Update(); }, { "empty" });
}
} // namespace
} // namespace itk::accel::test
