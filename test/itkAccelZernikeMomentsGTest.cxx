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
#include "itkAccelZernikeMomentsImageFilter.h"
#include "itkAccelZernikeReconstructionImageFilter.h"

#include <iomanip>

namespace itk::accel::test
{
namespace
{
using Form = MomentSettings::Form;
using Normalization = MomentSettings::Normalization;
using Sampling = MomentSettings::Sampling;
using Floats = Channels<2>;
using Doubles = VectorImage<double, 2>;
using Rebuilder = AccelZernikeReconstructionImageFilter<Floats, Floats>;

template <typename TOutputImage = Floats>
auto
MakeFilter(const Floats::Pointer & input,
           unsigned int            order,
           Scope                   scope = Scope::WholeImage,
           const Size<2> &         size = {})
{
  auto filter = AccelZernikeMomentsImageFilter<Floats, TOutputImage>::New();
  filter->SetInput(input);
  filter->SetOrder(order);
  filter->SetForm(Form::Complex);
  filter->SetScope(scope);
  filter->SetTileSize(size);
  filter->SetRadius(size);
  return filter;
}

template <typename TFilter>
Rebuilder::Pointer
MakeRebuilder(const SmartPointer<TFilter> & filter)
{
  const auto rebuilder = Rebuilder::New();
  rebuilder->SetInput(filter->GetOutput());
  rebuilder->SetOrder(filter->GetOrder());
  rebuilder->SetTileSize(filter->GetTileSize());
  rebuilder->SetSize(filter->GetInput()->GetLargestPossibleRegion().GetSize());
  rebuilder->SetDiscRadius(filter->GetDiscRadius());
  rebuilder->SetCenterOffset(filter->GetCenterOffset());
  return rebuilder;
}

template <typename TFilter>
std::string
DiscOf(const SmartPointer<TFilter> & filter)
{
  std::ostringstream text;
  text << std::setprecision(17) << ", disc=" << filter->GetDiscRadius() << ", offset=(" << filter->GetCenterOffset()[0]
       << ',' << filter->GetCenterOffset()[1] << ')';
  return text.str();
}

template <typename TFilter>
auto
ExpectDefinition(const SmartPointer<TFilter> & filter, double tolerance = FloatTolerance)
{
  std::ostringstream keywords;
  keywords << KeywordsOf(filter) << DiscOf(filter) << ", centers=" << (filter->GetSampling() == Sampling::PixelCenters)
           << ", mass=" << (filter->GetNormalization() == Normalization::Mass)
           << ", magnitude=" << (filter->GetForm() == Form::Magnitude);
  const auto expected = Reference<Doubles>("moments.zernike", keywords.str(), Floats::ConstPointer(filter->GetInput()));
  auto       actual = TakeOutput(filter);
  EXPECT_TRUE(HaveValuesWithin(actual, expected, tolerance)) << keywords.str();
  return actual;
}
} // namespace

// Only the product with a basis has shapes of its own on a GPU.
ACCEL_DEVICE_SUITE(ZernikeMoments, DevicesOnce());
ACCEL_DEVICE_SUITE(ZernikeBasis, Devices());

TEST_P(ZernikeMoments, FollowTheDefinitionOnAnyDisc)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random random(1);
  for (int trial = 0; trial < 12; ++trial)
  {
    const Size<2> size{ static_cast<SizeValueType>(Draw(random, 19, 24)),
                        static_cast<SizeValueType>(Draw(random, 19, 24)) };
    const auto    filter = MakeFilter(DrawChannels(size, Draw(random, 1, 2), random), Draw(random, 0, 7));
    filter->SetForm(trial % 2 == 0 ? Form::Complex : Form::Magnitude);
    if (trial >= 3)
    {
      filter->SetDiscRadius(DrawReal(random, 12, 20));
      filter->SetCenterOffset(MakeVector(trial % 3 == 0 ? 0.0 : DrawReal(random, -3, 3), DrawReal(random, -9, 9)));
    }
    ExpectDefinition(filter);
  }
}

TEST_P(ZernikeMoments, AgreeWithMahotas)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto camera = Reference<Floats>("moments.small_camera");
  const auto image = MapImage<Floats>(camera.GetPointer(), [](double value) { return value - 30; });

  // The first disc has pixels right on its rim.
  for (const auto & [tile, radius, x, y] :
       { std::tuple{ 128, 50.0, -2.5, 4.5 }, { 128, 61.3, 7.21, -9.6 }, { 8, 4.0, 0.0, 0.0 } })
  {
    const auto filter = MakeFilter(image, 20, Scope::Tiles, Size<2>::Filled(tile));
    filter->SetForm(Form::Magnitude);
    filter->SetNormalization(Normalization::Mass);
    filter->SetSampling(Sampling::PixelCenters);
    filter->SetDiscRadius(radius);
    filter->SetCenterOffset(MakeVector(x, y));
    const auto expected =
      Reference<Doubles>("moments.by_mahotas", "order=20, tile=" + std::to_string(tile) + DiscOf(filter), image);
    EXPECT_TRUE(HaveValuesWithin(TakeOutput(filter), expected, 2e-6)) << "with a radius of " << radius;
  }
}

TEST_P(ZernikeMoments, AreAccurateAtOrder100)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto image = FilledImage<Floats>(Size<2>{ 65, 65 }, 0);
  for (const Index<2> & point : { Index<2>{ 40, 11 }, { 0, 36 } })
  {
    image->GetPixel(point)[0] = 1;
  }
  const auto points = MakeFilter<Doubles>(image, 100);
  points->SetSampling(Sampling::PixelCenters);
  const auto exact = Reference<Doubles>("moments.of_points", "points=((8,-21),(-32,4)), radius=32.5, order=100");
  EXPECT_TRUE(HaveValuesWithin(TakeOutput(points), exact, 1e-13));

  // This rectangle crosses the rim.
  int        number = 0;
  const auto rectangle = GenerateImage<Floats>(Size<2>{ 64, 64 }, [&] {
    const int pixel = number++;
    return pixel % 64 >= 24 && pixel / 64 < 20;
  });
  const auto precise = TakeOutput(MakeFilter<Doubles>(rectangle, 100));
  const auto highest = Reference<Doubles>("moments.of_rectangle", "edges=(-0.25,1,-1,-0.375), order=100");
  for (unsigned int i = 0; i < CountScalars(highest.GetPointer()); ++i)
  {
    ASSERT_NEAR(precise->GetBufferPointer()[points->GetComponentIndex(100, 0) + i],
                highest->GetBufferPointer()[i],
                DoubleTolerance);
  }
  EXPECT_TRUE(HaveValuesWithin(TakeOutput(MakeFilter(rectangle, 100)), precise, FloatTolerance));
}

TEST_P(ZernikeMoments, OfAFlatImageVanishUpToTheHighestOrder)
{
  const auto expected = GenerateImage<Doubles>(Size<2>{ 1, 1 }, [] { return 0; }, 2 * 101 * 101);
  expected->GetBufferPointer()[0] = 0.7F;
  const auto filter = MakeFilter(FilledImage<Floats>(Size<2>{ 64, 64 }, 0.7), 200);
  EXPECT_TRUE(HaveValuesWithin(TakeOutput(filter), expected, FloatTolerance));
}

TEST_P(ZernikeMoments, DoNotDependOnResolutionOrMemory)
{
  Random     random(2);
  const auto image = DrawChannels<2>({ 45, 23 }, 1, random);
  for (const SizeValueType tile : { 0, 20 })
  {
    const auto expected = TakeOutput(MakeFilter(image, 5, Scope::Tiles, { tile, tile }));
    const auto filter = MakeFilter(Enlarge(image, 25), 5, Scope::Tiles, { 25 * tile, 25 * tile });
    const auto actual = TakeOutput(filter);
    EXPECT_TRUE(HaveValuesWithin(actual, expected, FloatTolerance));
    ExpectSameInPieces(filter, actual, 400 << 10, random);
  }
}

TEST_P(ZernikeMoments, HaveMagnitudesThatDoNotTurn)
{
  // Any picture made of the polynomials can be turned exactly, by turning the phases of its moments.
  Random     random(3);
  const auto original = MakeFilter(DrawChannels<2>({ 64, 64 }, 1, random), 6);
  const auto rebuilder = MakeRebuilder(original);
  const auto moments = TakeOutput(original);
  const auto measure = [&] {
    rebuilder->SetInput(moments);
    rebuilder->Modified();
    const auto filter = MakeFilter(TakeOutput(rebuilder), 6);
    filter->SetForm(Form::Magnitude);
    return TakeOutput(filter);
  };
  const auto before = measure();
  for (unsigned int n = 0; n <= 6; ++n)
  {
    for (unsigned int m = n % 2; m <= n; m += 2)
    {
      auto & moment =
        *reinterpret_cast<std::complex<float> *>(moments->GetBufferPointer() + original->GetComponentIndex(n, m));
      EXPECT_NEAR(std::abs(moment), before->GetBufferPointer()[original->GetComponentIndex(n, m) / 2], 1e-3);
      moment *= std::polar(1.0F, 0.6F * m);
    }
  }
  EXPECT_TRUE(HaveValuesWithin(measure(), before, 2e-4));
}

TEST_P(ZernikeMoments, AreZeroWithoutMass)
{
  const auto filter = MakeFilter(FilledImage<Floats>(Size<2>{ 128, 128 }, -1), 3);
  filter->SetNormalization(Normalization::Mass);
  filter->SetSampling(Sampling::PixelCenters);
  filter->SetDiscRadius(50);
  const auto zeros = GenerateImage<Doubles>(Size<2>{ 1, 1 }, [] { return 0; }, 12);
  for (const double offset : { 1.0, 1000.0 })
  {
    filter->SetCenterOffset(MakeVector(offset, 1.0));
    EXPECT_TRUE(HaveValuesWithin(TakeOutput(filter), zeros, 0));
  }
}

TEST_P(ZernikeBasis, FollowsTheDefinitionOnWindows)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(4);
  const auto image = DrawChannels<2>({ 37, 21 }, 3, random);
  const auto filter = MakeFilter(image, 8, Scope::Windows, { 8, 8 });
  const auto whole = ExpectDefinition(filter);
  EXPECT_TRUE(HaveSameGeometry(whole.GetPointer(), image));
  ExpectSameInPieces(filter, whole, 400 << 10, random);

  // The first of these have more moments than a thread holds, and the last is too large for local memory.
  filter->SetForm(Form::Magnitude);
  for (const auto & [x, y, disc] : { std::tuple{ 2, 0, 0.0 }, { 2, 0, 3.0 }, { 60, 22, 70.0 } })
  {
    filter->SetRadius({ static_cast<SizeValueType>(x), static_cast<SizeValueType>(y) });
    filter->SetOrder(x < 60 ? 10 : 2);
    filter->SetDiscRadius(disc);
    filter->SetSampling(disc > 0 ? Sampling::PixelCenters : Sampling::PixelAreas);
    ExpectDefinition(filter);
  }

  filter->SetRadius({ 2, 3 });
  filter->SetOrder(10);
  filter->SetDiscRadius(0);
  filter->SetNormalization(Normalization::Mass);
  ExpectDefinition(filter);
}

TEST_P(ZernikeBasis, GivesTheSameFromBytesAndInDouble)
{
  Random     random(8);
  const auto bytes = RandomImage<Image<std::uint8_t, 2>>(Size<2>{ 96, 100 }, random, 0, 255);
  const auto floats =
    GenerateImage<Floats>(Size<2>{ 96, 100 }, [next = bytes->GetBufferPointer()]() mutable { return *next++; });
  for (const Scope scope : { Scope::Windows, Scope::Tiles })
  {
    const auto filter = AccelZernikeMomentsImageFilter<Image<std::uint8_t, 2>>::New();
    filter->SetInput(bytes);
    filter->SetForm(Form::Complex);
    filter->SetScope(scope);
    filter->SetTileSize(5);
    filter->SetRadius(5);
    const auto expected = TakeOutput(MakeFilter<Doubles>(floats, 8, scope, { 5, 5 }));
    EXPECT_TRUE(HaveValuesWithin(TakeOutput(filter), expected, 255 * FloatTolerance));
  }
}

TEST_P(ZernikeBasis, FollowsTheDefinitionOnTiles)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(5);
  const auto filter = MakeFilter(DrawChannels<2>({ 101, 130 }, 4, random), 24, Scope::Tiles, { 6, 7 });
  filter->ConvertToGrayOn();
  filter->SetNormalization(Normalization::Mass);
  ExpectSameInPieces(filter, ExpectDefinition(filter), 600 << 10, random);
}

TEST_P(ZernikeBasis, AgreesWithChordsInDouble)
{
  // One row of these tiles is too few to repay a basis.
  Random       random(6);
  const auto   image = DrawChannels<2>({ 16 * 75, 16 * 75 }, 1, random);
  const auto   all = TakeOutput(MakeFilter<Doubles>(image, 40, Scope::Tiles, { 75, 75 }));
  const auto * next = image->GetBufferPointer();
  const auto   strip = GenerateImage<Floats>(Size<2>{ 16 * 75, 75 }, [&] { return *next++; });
  const auto   row = TakeOutput(MakeFilter<Doubles>(strip, 40, Scope::Tiles, { 75, 75 }));
  EXPECT_TRUE(AreWithin(row.GetPointer(), all.GetPointer(), DoubleTolerance));
}

TEST_P(ZernikeBasis, KeepsTheDigitsOfFlatTilesOfAnyScale)
{
  for (const double value : { 0.7, 1.3e-30, 1.9e30 })
  {
    const auto filter =
      MakeFilter(FilledImage<Floats>(Size<2>{ 16 * 70, 16 * 70 }, value), 1, Scope::Tiles, { 70, 70 });
    filter->SetForm(Form::Magnitude);
    EXPECT_NEAR(TakeOutput(filter)->GetPixel({ 3, 5 })[0] / value, 1, FloatTolerance);
  }
}

TEST_P(ZernikeBasis, IgnoresWhatLiesOutsideTheDisc)
{
  const auto image = GenerateImage<Floats>(Size<2>{ 17, 17 }, [] { return 1; }, 3);
  image->GetPixel({ 1, 1 }).Fill(std::numeric_limits<float>::quiet_NaN());
  for (const Scope scope : { Scope::Windows, Scope::WholeImage })
  {
    const auto moments = TakeOutput(MakeFilter(image, 8, scope, { 8, 8 }));
    const auto middle = moments->GetPixel(Index<2>::Filled(scope == Scope::Windows ? 8 : 0));
    for (unsigned int i = 0; i < middle.Size(); ++i)
    {
      ASSERT_NEAR(middle[i], i % 50 == 0 ? 1 : 0, FloatTolerance);
    }
  }
}

TEST_P(ZernikeMoments, RebuildTheirSeries)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(7);
  const auto filter = MakeFilter(DrawChannels<2>({ 200, 168 }, 2, random), 5, Scope::Tiles, { 20, 21 });
  for (const double offset : { 0.0, 2.3 })
  {
    filter->SetCenterOffset(MakeVector(offset, -offset));
    const auto rebuilder = MakeRebuilder(filter);
    const auto whole = TakeOutput(rebuilder);
    const auto expected = Reference<Doubles>(
      "moments.rebuild", "size=(20,21), order=5" + DiscOf(filter), Floats::Pointer(filter->GetOutput()));
    EXPECT_TRUE(HaveValuesWithin(whole, expected, FloatTolerance));
    ExpectSameInPieces(rebuilder, whole, 200 << 10, random);
  }
}

TEST_P(ZernikeMoments, RebuildBetterWithTheOrder)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto camera = Reference<Floats>("moments.small_camera");
  double     quality = 0;
  for (const unsigned int order : { 10, 40, 80, 120 })
  {
    const auto filter = MakeFilter(camera, order);
    filter->ReleaseDataFlagOn();
    const double before = std::exchange(quality, MeasureQuality(TakeOutput(MakeRebuilder(filter)), camera, 64));
    EXPECT_GT(quality, before + 1) << "at order " << order;
  }
  EXPECT_GT(quality, 25);
}

TEST(ZernikeSettings, AreChecked)
{
  const auto image = FilledImage<Floats>(Size<2>{ 20, 20 }, 1);
  const auto expectError = [&](const auto & change, const std::vector<std::string> & words) {
    const auto filter = MakeFilter(image, 8, Scope::Windows, { 3, 3 });
    change(*filter);
    ExpectError([&] { filter->UpdateOutputInformation(); }, words);
  };
  expectError([](auto & filter) { filter.SetOrder(201); }, { "Order", "200" });
  expectError([](auto & filter) { filter.SetRadius(1000); }, { "Radius", "limit" });
  expectError([](auto & filter) { filter.SetRadius(1 << 20); }, { "at most 1048576 pixels" });
  expectError([](auto & filter) { filter.SetDiscRadius(-1); }, { "DiscRadius" });
  expectError([](auto & filter) { filter.SetDiscRadius(std::nan("")); }, { "DiscRadius" });
  expectError([](auto & filter) { filter.SetCenterOffset(MakeVector(0.0, std::nan(""))); }, { "CenterOffset" });
  expectError([](auto & filter) { filter.SetCenterOffset(MakeVector(0.0, 1.0)); }, { "CenterOffset", "window" });

  const auto huge = MakeFilter(FilledImage<Floats>(Size<2>{ 1024, 1024 }, 1), 200, Scope::Windows, { 1, 1 });
  ExpectError([&] { huge->Update(); }, { "2^34 values", "stream" });

  const auto filter = MakeFilter(image, 8);
  ExpectError([&] { filter->GetComponentIndex(4, 1); }, { "Z(4,1)" });
  filter->SetForm(Form::Magnitude);
  ExpectError([&] { MakeRebuilder(filter)->UpdateOutputInformation(); }, { "25 values", "50", "Complex" });
}

} // namespace itk::accel::test
