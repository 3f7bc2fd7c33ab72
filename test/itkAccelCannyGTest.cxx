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
#include "itkAccelCannyEdgeDetectionImageFilter.h"

#include "Runtime/Tuning.h"
#include "Support/EdgeImages.h"
#include "Support/Reference.h"
#include "Support/StockComparison.h"

namespace itk::accel::test
{
namespace
{
using Plane = Image<float, 2>;
using Volume = Image<float, 3>;
using Bytes = Image<std::uint8_t, 2>;

ACCEL_DEVICE_SUITE(Canny, WithFallback(Devices()));
ACCEL_DEVICE_SUITE(CannyOnDevice, Devices());
ACCEL_DEVICE_SUITE(CannyPipeline, WithFallback(DevicesOnce()));

struct Settings
{
  double variance;
  double lower;
  double upper;
};

template <typename TFilter, typename TImage>
SmartPointer<TFilter>
Make(const TImage & input, const Settings & settings)
{
  const auto filter = TFilter::New();
  filter->SetInput(input);
  filter->SetVariance(settings.variance);
  filter->SetLowerThreshold(settings.lower);
  filter->SetUpperThreshold(settings.upper);
  return filter;
}

template <typename TOutputImage, typename TImage>
auto
MakeAccel(const SmartPointer<TImage> & input, const Settings & settings)
{
  return Make<AccelCannyEdgeDetectionImageFilter<TImage, TOutputImage>>(input, settings);
}

template <typename TOutputImage, typename TImage>
auto
Cast(const TImage * image)
{
  return MapImage<TOutputImage>(image, [](auto pixel) { return pixel; });
}

template <typename TImage>
auto
RunStock(const SmartPointer<TImage> & input, const Settings & settings)
{
  auto stock = Make<CannyEdgeDetectionImageFilter<TImage, TImage>>(input, settings);
  stock->Update();
  return stock;
}

/** Compares the edge map, and then both outputs. Returns the number of edge pixels. */
template <typename TOutputPixel = void, typename TImage>
std::size_t
ExpectStock(const SmartPointer<TImage> & input, const Settings & settings)
{
  SCOPED_TRACE(testing::Message() << input->GetBufferedRegion().GetSize() << ", variance " << settings.variance
                                  << ", thresholds " << settings.lower << ' ' << settings.upper);
  using OutputImageType =
    std::conditional_t<std::is_void_v<TOutputPixel>, TImage, Image<TOutputPixel, TImage::ImageDimension>>;
  using RealImageType = typename AccelCannyEdgeDetectionImageFilter<TImage, OutputImageType>::RealImageType;
  const auto stock = RunStock(Cast<RealImageType>(input.GetPointer()), settings);
  const auto expected = Cast<OutputImageType>(stock->GetOutput());

  const auto filter = MakeAccel<OutputImageType>(input, settings);
  DeviceTest::Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer()));
  EXPECT_TRUE(AreIdentical(filter->GetNonMaximumSuppressionImage(), stock->GetNonMaximumSuppressionImage()));
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer()));
  return CountEdges(expected.GetPointer());
}

/** Noise whose weak candidates the hysteresis partly keeps and partly drops. */
template <typename TImage>
void
ExpectStockOnNoise(const typename TImage::SizeType & size, double variance)
{
  Random     random(size[0]);
  const auto input = DrawImage<TImage>(size, random);
  const auto probe = RunStock(input, { variance, 0, 0 });

  // Just too few candidates to all connect.
  const std::size_t pixels = size.CalculateProductOfElements();
  const std::size_t candidates = 2 * pixels / Math::UnsignedPower(3, TImage::ImageDimension);
  auto * const      strengths = probe->GetNonMaximumSuppressionImage()->GetBufferPointer();
  std::sort(strengths, strengths + pixels, std::greater<>());
  const Settings settings{ variance, strengths[candidates], strengths[candidates / 30] };

  const auto edges = ExpectStock(input, settings);
  EXPECT_GT(edges, CountEdges(RunStock(input, { settings.variance, settings.upper, settings.upper })->GetOutput()));
  EXPECT_LT(edges, CountEdges(RunStock(input, { settings.variance, settings.lower, settings.lower })->GetOutput()));
}

TEST_P(Canny, EqualsStockOnPhotographs)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  EXPECT_GT(ExpectStock(Photograph<Plane>("camera"), { 1.0, 2.0, 10.0 }), 5000U);
  EXPECT_GT(ExpectStock(Photograph<Plane>("brick"), { 0.0, 3.0, 20.0 }), 5000U);
  EXPECT_GT(ExpectStock<std::uint8_t>(Photograph<Bytes>("coins"), { 1.0, 2.5, 12.5 }), 5000U);
}

TEST_P(Canny, EqualsStockInTwoToFourDimensions)
{
  ExpectStockOnNoise<Plane>({ 203, 157 }, 1.0);
  ExpectStockOnNoise<Volume>({ 70, 37, 21 }, 1.0);
  ExpectStockOnNoise<Image<float, 4>>({ 37, 11, 9, 7 }, 0.0);
}

TEST_P(Canny, EqualsStockInDouble)
{
  ExpectStockOnNoise<Image<double, 2>>({ 131, 97 }, 1.0);
  ExpectStockOnNoise<Image<double, 3>>({ 41, 23, 19 }, 0.0);
}

TEST_P(CannyPipeline, TestsTheUpperThresholdInFloat)
{
  using ImageType = Image<double, 2>;
  Random               random(1);
  const auto           input = DrawImage<ImageType>({ 131, 97 }, random);
  const auto           stock = RunStock(input, { 1.0, 0, 0 });
  const double *       strengths = stock->GetNonMaximumSuppressionImage()->GetBufferPointer();
  const double * const roundedUp =
    std::find_if(strengths, strengths + 131 * 97, [](double value) { return static_cast<float>(value) > value; });
  EXPECT_GT(ExpectStock(input, { 1.0, 1e9, *roundedUp }), 0U);
}

TEST_P(CannyPipeline, RoundsWideIntegersAsACastDoes)
{
  Random random(2);
  EXPECT_GT(
    ExpectStock<float>(RandomImage<Image<std::int32_t, 2>>(Size<2>{ 64, 40 }, random, 1e9, 1e9 + 900), { 1.0, 10, 60 }),
    0U);
}

TEST_P(Canny, BreaksTiesAsStockDoes)
{
  Random random(3);
  EXPECT_EQ(ExpectStock(FilledImage<Plane>(Size<2>{ 67, 45 }, 23.0), { 1.0, 0, 0 }), 0U);
  int        pixel = 0;
  const auto blocks = GenerateImage<Plane>(Size<2>{ 67, 45 }, [&] {
    ++pixel;
    return (pixel % 67 / 8 + pixel / 67 / 6) % 2 * 100;
  });
  const auto levels = GenerateImage<Plane>(Size<2>{ 67, 45 }, [&] { return Draw(random, 0, 2); });
  for (const double variance : { 0.0, 1.0 })
  {
    EXPECT_GT(ExpectStock(blocks, { variance, 5, 20 }), 0U);
    EXPECT_GT(ExpectStock(levels, { variance, 0.1, 0.2 }), 0U);
  }
}

TEST_P(Canny, TreatsExtremeValuesAndThresholdsAsStockDoes)
{
  using Limits = std::numeric_limits<float>;
  Random     random(4);
  const auto input = RandomImage<Plane>(Size<2>{ 99, 81 }, random, 0, 100);
  for (const float value :
       { Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), Limits::max(), -Limits::max(), 1e20F })
  {
    for (int i = 0; i < 4; ++i)
    {
      input->GetBufferPointer()[Draw(random, 0, 99 * 81 - 1)] = value;
    }
  }
  for (const Settings & settings :
       { Settings{ 0, 10, 40 }, { 1, 2, 8 }, { 0, -1, 40 }, { 0, 40, 10 }, { 0, -2, -1 }, { 0, NAN, 30 } })
  {
    EXPECT_GT(ExpectStock(input, settings), 0U);
  }
  ExpectStock(RandomImage<Plane>(Size<2>{ 99, 81 }, random, -1e-38, 1e-38), { 0, 0, 0 });
  ExpectStock(RandomImage<Plane>(Size<2>{ 99, 81 }, random, -1e-14, 1e-14), { 0, 0, 0 });
}

TEST_P(Canny, EqualsStockOnThinImages)
{
  Random random(5);
  for (const Size<2> size : { Size<2>{ 1, 1 }, { 1, 70 }, { 71, 1 }, { 2, 3 }, { 33, 2 } })
  {
    ExpectStock(DrawImage<Plane>(size, random), { 0.0, 40, 400 });
  }
  for (const Size<3> size : { Size<3>{ 1, 9, 30 }, { 35, 1, 9 }, { 35, 9, 1 } })
  {
    EXPECT_GT(ExpectStock(DrawImage<Volume>(size, random), { 0.0, 200, 700 }), 0U);
  }
}

/** One weak edge that winds outwards from a strong start. */
Plane::Pointer
Spiral()
{
  constexpr int side = 700;
  int           pixel = 0;
  return GenerateImage<Plane>(Size<2>{ side, side }, [&] {
    const auto [y, x] = std::div(pixel++, side);
    const std::complex<double> place(x - side / 2.0, y - side / 2.0);
    const double               radius = std::abs(place);
    return radius > side / 2.0 - 4 ? 0.0 : (1 + 4 * std::exp(-radius / 10)) * std::sin(0.5 * radius - std::arg(place));
  });
}

TEST_P(Canny, FollowsOneWeakEdgeThroughTheWholeImage)
{
  const auto spiral = Spiral();
  EXPECT_LT(CountEdges(RunStock(spiral, { 0.0, 0.8, 0.8 })->GetOutput()), 300U);
  EXPECT_GT(ExpectStock(spiral, { 0.0, 0.4, 0.8 }), 50000U);
}

TEST_P(CannyOnDevice, NeedsNoBlockToSettle)
{
  for (const int sweeps : { 0, 1 })
  {
    std::map<std::string, int> tuning{ { "SettleSweeps", sweeps } };
    if (GetParam().emulatesGpu)
    {
      tuning["GpuShapes"] = 1;
    }
    OverrideTuning(tuning);
    ExpectStockOnNoise<Plane>({ 203, 157 }, 1.0);
    ExpectStockOnNoise<Volume>({ 70, 37, 21 }, 1.0);
    ExpectStockOnNoise<Image<float, 4>>({ 37, 11, 9, 7 }, 0.0);
  }
}

TEST_P(CannyOnDevice, StaysWithinAMemoryLimit)
{
  Random     random(6);
  const auto expectWithin = [](const auto & input, const Settings & settings, std::uint64_t limit) {
    ForceTiles(limit);
    AccelConfiguration::ResetStatistics();
    EXPECT_GT(ExpectStock(input, settings), 0U);
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
  };
  expectWithin(DrawImage<Plane>({ 403, 257 }, random), { 1.0, 40, 170 }, 160 << 10);
  expectWithin(DrawImage<Volume>({ 70, 57, 41 }, random), { 1.0, 85, 130 }, 400 << 10);
}

TEST_P(CannyOnDevice, FollowsEdgesAcrossBlocks)
{
  // Each image takes at least two blocks.
  ForceTiles(100 << 10);
  ExpectStockOnNoise<Plane>({ 603, 357 }, 1.0);
  ExpectStockOnNoise<Volume>({ 270, 37, 21 }, 0.0);
  EXPECT_GT(ExpectStock(Spiral(), { 0.0, 0.4, 0.8 }), 50000U);
  ForceTiles(200 << 10);
  ExpectStockOnNoise<Image<float, 4>>({ 5, 21, 22, 23 }, 0.0);
}

TEST_P(CannyOnDevice, CutsABlockWhoseWeakRunsDoNotFit)
{
  Random         random(7);
  const Settings nearlyAllWeak{ 0.0, 0, 1500 };
  const auto     input = DrawImage<Volume>({ 96, 57, 41 }, random);
  AccelConfiguration::SetMemoryLimit(220 << 10);
  EXPECT_GT(ExpectStock(input, nearlyAllWeak), 10000U);
  EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, 220U << 10);
}

TEST_P(CannyOnDevice, SaysHowMuchMemoryTheSmallestTileNeeds)
{
  Random         random(7);
  const Settings settings{ 1.0, 85, 130 };
  const auto     input = DrawImage<Volume>({ 70, 57, 41 }, random);
  const auto     filter = MakeAccel<Volume>(input, settings);
  AccelConfiguration::SetMemoryLimit(4 << 10);
  ExpectError([&] { filter->Update(); }, { "needs", "ITK_ACCEL_MEMORY_LIMIT" });
  AccelConfiguration::SetMemoryLimit(0);
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), RunStock(input, settings)->GetOutput()));
}

TEST_P(CannyPipeline, WritesEachPixelSizeOnTheHost)
{
  OverrideTuning({ { "HostEdges", 1 }, { "EdgePieceKiB", 16 } });
  Random random(13);
  for (const Size<2> size : { Size<2>{ 203, 157 }, { 64, 300 }, { 3, 4000 } })
  {
    const auto input = DrawImage<Plane>(size, random);
    EXPECT_GT(ExpectStock(input, { 1.0, 40, 170 }), 0U);
    EXPECT_GT(ExpectStock<std::uint8_t>(input, { 1.0, 40, 170 }), 0U);
    EXPECT_GT(ExpectStock(Cast<Image<double, 2>>(input.GetPointer()), { 1.0, 40, 170 }), 0U);
  }
}

TEST_P(CannyPipeline, ServesRegionsAndStreams)
{
  Random         random(8);
  const Settings settings{ 1.0, 40, 170 };
  const auto     input = DrawImage<Plane>({ 203, 157 }, random);
  ExpectWholeEdgesInParts(MakeAccel<Plane>(input, settings), RunStock(input, settings)->GetOutput(), random);
}

TEST_P(CannyPipeline, FollowsChangedParameters)
{
  Random     random(9);
  const auto input = DrawImage<Plane>({ 203, 157 }, random);
  const auto filter = MakeAccel<Plane>(input, { 1.0, 40, 170 });
  Update(filter);
  EXPECT_EQ(filter->GetNumberOfOutputs(), 1U);
  const Plane * const suppression = filter->GetNonMaximumSuppressionImage();

  filter->SetLowerThreshold(90);
  Update(filter);
  const auto stock = RunStock(input, { 1.0, 90, 170 });
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), stock->GetOutput()));

  const auto makeAnisotropic = [](const auto & canny) {
    canny->SetVariance(MakeVector(0.5, 3.0));
    canny->SetMaximumError(MakeVector(0.001, 0.2));
    canny->Update();
    return canny;
  };
  makeAnisotropic(filter);
  const auto fresh = makeAnisotropic(Make<CannyEdgeDetectionImageFilter<Plane, Plane>>(input, { 1.0, 90, 170 }));
  EXPECT_TRUE(AreIdentical(suppression, fresh->GetNonMaximumSuppressionImage()));
}

TEST_P(CannyPipeline, HandsImagesOverOnTheDevice)
{
  Random     random(10);
  const auto input = DrawImage<Plane>({ 203, 157 }, random);
  const auto first = MakeAccel<Plane>(input, { 1.0, 40, 170 });
  const auto second = Make<AccelCannyEdgeDetectionImageFilter<Plane>>(first->GetOutput(), { 1.0, 0.05, 0.15 });
  first->ReleaseDataFlagOn();
  Update(second);
  const Plane::Pointer edges = RunStock(input, { 1.0, 40, 170 })->GetOutput();
  EXPECT_TRUE(AreIdentical(second->GetOutput(), RunStock(edges, { 1.0, 0.05, 0.15 })->GetOutput()));
  EXPECT_LE(AccelConfiguration::GetStatistics().bytesDownloaded, PortOf(input.GetPointer()).hostBytes);
}

TEST_P(CannyPipeline, StaysFiniteWhereStocksGaussianOverflows)
{
  int        pixel = 0;
  const auto step = GenerateImage<Plane>(Size<2>{ 128, 40 }, [&] { return pixel++ % 128 < 64 ? 0 : 1000; });
  const auto smoother = AccelDiscreteGaussianImageFilter<Plane>::New();
  smoother->SetInput(step);
  smoother->SetVariance(800);
  smoother->ExactOn();
  const auto filter = MakeAccel<Plane>(step, { 800, 1, 5 });
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), RunStock(ResultOf(smoother), { 0, 1, 5 })->GetOutput()));
  EXPECT_GE(CountEdges(filter->GetOutput()), 40U);
}

TEST_P(CannyPipeline, ReportsProgressAndAborts)
{
  Random             random(11);
  const auto         input = DrawImage<Plane>({ 203, 157 }, random);
  const auto         filter = MakeAccel<Plane>(input, { 1.0, 40, 170 });
  std::vector<float> progress;
  bool               aborts = true;
  filter->AddObserver(ProgressEvent(), [&](const EventObject &) {
    progress.push_back(filter->GetProgress());
    filter->SetAbortGenerateData(aborts && progress.back() > 0.0F);
  });
  EXPECT_THROW(filter->Update(), ProcessAborted);

  aborts = false;
  progress.clear();
  Update(filter);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
  EXPECT_EQ(progress.back(), 1.0F);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), RunStock(input, { 1.0, 40, 170 })->GetOutput()));
}

TEST_P(CannyPipeline, NamesBadParameters)
{
  const auto filter = MakeAccel<Plane>(FilledImage<Plane>(Size<2>{ 9, 9 }, 1.0), { -1.0, 0, 0 });
  ExpectError([&] { filter->Update(); }, { "variance", "-1" });
  filter->SetVariance(1.0);
  filter->SetMaximumError(0.0);
  ExpectError([&] { filter->Update(); }, { "MaximumError" });
  filter->SetInput(Plane::New());
  ExpectError([&] { filter->Update(); }, { "empty" });
}

TEST(CannyWithoutDevice, RunsStockCodeInFiveDimensions)
{
  using ImageType = Image<float, 5>;
  Random     random(12);
  const auto input = DrawImage<ImageType>({ 6, 5, 4, 4, 3 }, random);
  const auto filter = MakeAccel<ImageType>(input, { 0.0, 1000, 1200 });
  filter->Update();
  EXPECT_EQ(filter->GetLastDevice(), "itk");
  EXPECT_GT(CountEdges(filter->GetOutput()), 0U);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), RunStock(input, { 0.0, 1000, 1200 })->GetOutput()));
}
} // namespace
} // namespace itk::accel::test
