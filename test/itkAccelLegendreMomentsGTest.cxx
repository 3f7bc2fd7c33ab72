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
#include "Support/MomentTest.h"
#include "itkAccelLegendreMomentsImageFilter.h"
#include "itkAccelLegendreReconstructionImageFilter.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
template <typename TImage, unsigned int VDimension = TImage::ImageDimension>
auto
MakeFilter(const SmartPointer<TImage> &      input,
           unsigned int                      order,
           Scope                             scope = Scope::WholeImage,
           const typename TImage::SizeType & size = {})
{
  auto filter = AccelLegendreMomentsImageFilter<TImage>::New();
  filter->SetInput(input);
  filter->SetOrder(order);
  filter->SetScope(scope);
  filter->SetTileSize(size);
  filter->SetRadius(size);
  return filter;
}

template <typename TFilter>
auto
MakeRebuilder(const SmartPointer<TFilter> & filter)
{
  auto rebuilder =
    AccelLegendreReconstructionImageFilter<typename TFilter::OutputImageType, typename TFilter::InputImageType>::New();
  rebuilder->SetInput(filter->GetOutput());
  rebuilder->SetOrder(filter->GetOrder());
  rebuilder->SetTileSize(filter->GetTileSize());
  rebuilder->SetSize(filter->GetInput()->GetLargestPossibleRegion().GetSize());
  return rebuilder;
}

template <typename TFilter>
void
ExpectDefinition(const SmartPointer<TFilter> & filter, Random & random)
{
  SCOPED_TRACE(KeywordsOf(filter));
  const SmartPointer<const typename TFilter::InputImageType> input = filter->GetInput();
  const auto                                                 expected =
    Reference<VectorImage<double, TFilter::ImageDimension>>("moments.legendre", KeywordsOf(filter), input);
  const auto actual = TakeOutput(filter);
  EXPECT_TRUE(HaveValuesWithin(actual, expected, FloatTolerance));
  ExpectSameInPieces(filter, actual, 200 << 10, random);
}
} // namespace

ACCEL_DEVICE_SUITE(LegendreMoments, DevicesOnce());

TEST_P(LegendreMoments, FollowTheDefinitionInPlanes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(1);
  const auto image = DrawChannels<2>({ 121, 100 }, 3, random);
  ExpectDefinition(MakeFilter(image, 0), random);
  ExpectDefinition(MakeFilter(image, 35), random);
  ExpectDefinition(MakeFilter(image, 6, Scope::Tiles, { 6, 21 }), random);
  ExpectDefinition(MakeFilter(image, 3, Scope::Windows, { 2, 10 }), random);

  const auto gray = MakeFilter(image, 4, Scope::Tiles, { 5, 6 });
  gray->ConvertToGrayOn();
  ExpectDefinition(gray, random);
}

TEST_P(LegendreMoments, FollowTheDefinitionInVolumes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(2);
  const auto volume = DrawChannels<3>({ 31, 22, 27 }, 2, random);
  ExpectDefinition(MakeFilter(volume, 7), random);
  ExpectDefinition(MakeFilter(volume, 4, Scope::Tiles, { 5, 6, 20 }), random);
  ExpectDefinition(MakeFilter(volume, 2, Scope::Windows, { 2, 2, 0 }), random);
}

TEST_P(LegendreMoments, KeepTheirBoundAtOrder100)
{
  // The signs of P(50, 50) make that moment a hundred times as large as any pixel.
  constexpr int side = 300;
  const auto    signOf = [](int place) { return std::legendre(50, (2.0 * place + 1) / side - 1) > 0 ? 1 : -1; };
  for (const int contrast : { 0, 1 })
  {
    const auto image = GenerateImage<VectorImage<double, 2>>(Size<2>{ side, side }, [&, i = -1]() mutable {
      ++i;
      return contrast != 0 ? signOf(i % side) * signOf(i / side) : 1;
    });
    const auto exact = AccelLegendreMomentsImageFilter<VectorImage<double, 2>, VectorImage<double, 2>>::New();
    exact->SetInput(image);
    exact->SetOrder(100);
    const auto           expected = TakeOutput(exact);
    const double * const moments = expected->GetBufferPointer();
    const double         largest = *std::max_element(moments, moments + expected->GetVectorLength());
    EXPECT_TRUE(HaveValuesWithin(TakeOutput(MakeFilter(image, 100)), expected, 3e-5 * largest));
  }
}

TEST_P(LegendreMoments, DoNotDependOnResolutionOrMemory)
{
  Random     random(3);
  const auto image = DrawChannels<2>({ 31, 22 }, 1, random);
  const auto filter = MakeFilter(Enlarge(image, 40), 12);
  const auto actual = TakeOutput(filter);
  EXPECT_TRUE(HaveValuesWithin(actual, TakeOutput(MakeFilter(image, 12)), FloatTolerance));
  ExpectSameInPieces(filter, actual, 200 << 10, random);
}

TEST_P(LegendreMoments, AreListedAsTheyAreIndexed)
{
  // Steps of a ramp along z have the slope 1 - 1 / length^2.
  int        number = 0;
  const auto ramp = GenerateImage<Channels<3>>(Size<3>{ 5, 5, 5 }, [&] { return 0.4 * std::div(number++, 25).quot; });
  const auto filter = MakeFilter(ramp, 2);
  const auto moments = TakeOutput(filter);
  for (unsigned int i = 0; i < 10; ++i)
  {
    const double expected =
      i == filter->GetComponentIndex(0, 0, 1) ? 0.96 : (i == filter->GetComponentIndex(0, 0) ? 0.8 : 0);
    EXPECT_NEAR(moments->GetBufferPointer()[i], expected, 1e-6);
  }
  EXPECT_EQ(filter->GetComponentIndex(1, 0, 1), 6U);
  EXPECT_EQ(MakeFilter(Channels<2>::New(), 3)->GetComponentIndex(1, 2), 8U);
  ExpectError([&] { filter->GetComponentIndex(1, 1, 1); }, { "L(1,1,1)" });
}

TEST_P(LegendreMoments, RebuildTheirSeriesInPlace)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(4);
  const auto volume = DrawChannels<3>({ 40, 36, 40 }, 2, random);
  const auto filter = MakeFilter(volume, 4, Scope::Tiles, { 5, 6, 20 });
  const auto rebuilder = MakeRebuilder(filter);
  const auto whole = TakeOutput(rebuilder);
  const auto expected = Reference<VectorImage<double, 3>>(
    "moments.rebuild", "size=(5,6,20), order=4", Channels<3>::Pointer(filter->GetOutput()));
  EXPECT_TRUE(HaveValuesWithin(whole, expected, FloatTolerance));
  ExpectSameInPieces(rebuilder, whole, 200 << 10, random);

  const auto corner = volume->TransformIndexToPhysicalPoint<double>(volume->GetBufferedRegion().GetUpperIndex());
  EXPECT_LT(whole->TransformIndexToPhysicalPoint<double>({ 39, 35, 39 }).EuclideanDistanceTo(corner), 1e-9);
}

TEST_P(LegendreMoments, StreamThroughTilesAndBack)
{
  // The last tiles are cut short, and an order this high leaves an error that rounding removes.
  using Bytes = Image<std::uint8_t, 2>;
  Random     random(5);
  const auto image = RandomImage<Bytes>(Size<2>{ 53, 41 }, random, 0, 3);
  const auto filter = MakeFilter(image, 60, Scope::Tiles, { 5, 6 });
  const auto rebuilder = MakeRebuilder(filter);
  const auto streamer = StreamingImageFilter<Bytes, Bytes>::New();
  filter->ReleaseDataFlagOn();
  streamer->SetInput(rebuilder->GetOutput());
  streamer->SetNumberOfStreamDivisions(5);
  streamer->Update();
  EXPECT_TRUE(AreWithin(streamer->GetOutput(), image.GetPointer(), 0));
  EXPECT_LE(image->GetRequestedRegion().GetSize(1), 12U);
}

TEST_P(LegendreMoments, RebuildBetterWithTheOrder)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto camera = Reference<Channels<2>>("moments.small_camera");
  double     quality = 0;
  for (const unsigned int order : { 10, 40, 80, 120, 200, 1000 })
  {
    const auto   filter = MakeFilter(camera, order);
    const double before = std::exchange(quality, MeasureQuality(TakeOutput(MakeRebuilder(filter)), camera, 128));
    EXPECT_GT(quality, order == 120 ? std::max(before + 1, 24.4) : before + 1) << "at order " << order;
  }
}

TEST(LegendreSettings, AreChecked)
{
  const auto image = FilledImage<Channels<2>>(Size<2>{ 20, 20 }, 1);
  ExpectError([&] { MakeFilter(image, 1001)->UpdateOutputInformation(); }, { "Order", "1000" });
  ExpectError([&] { MakeFilter(FilledImage<Channels<3>>(Size<3>{ 2, 2, 2 }, 1), 201)->Update(); }, { "Order", "200" });

  const auto filter = MakeFilter(image, 3, Scope::Tiles, { 8, 8 });
  const auto expectError = [&](const auto & change, const std::vector<std::string> & words) {
    const auto rebuilder = MakeRebuilder(filter);
    change(*rebuilder);
    ExpectError([&] { rebuilder->UpdateOutputInformation(); }, words);
  };
  expectError([](auto & rebuilder) { rebuilder.SetOrder(4); }, { "10 values", "Order 4" });
  expectError([](auto & rebuilder) { rebuilder.SetTileSize(4); }, { "[5, 5] tiles", "[3, 3]" });
  expectError([](auto & rebuilder) { rebuilder.SetSize({ 20, 1ULL << 40 }); }, { "longer than" });
  expectError(
    [](auto & rebuilder) {
      rebuilder.SetSize({});
      rebuilder.SetTileSize(0);
    },
    { "Set the Size" });
}

} // namespace itk::accel::test
