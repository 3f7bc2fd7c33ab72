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
#include "Support/StockComparison.h"

#include <numeric>

namespace itk::accel::test
{
namespace
{
using Plane = Image<float, 2>;
using Volume = Image<float, 3>;

constexpr BoundaryKind Replicate = BoundaryKind::Replicate;
constexpr BoundaryKind Constant = BoundaryKind::Constant;
constexpr BoundaryKind Periodic = BoundaryKind::Periodic;

template <typename TInputImage, typename TOutputImage = TInputImage>
void
Check(const typename TInputImage::SizeType & size, const GaussianOptions & options, Random & random)
{
  ExpectStockGaussian<TOutputImage>(DrawImage<TInputImage, TOutputImage>(size, random), options, random);
}
} // namespace

ACCEL_DEVICE_SUITE(Gaussian, WithFallback(Devices()));

TEST_P(Gaussian, EqualsStockOnPlanes)
{
  Random random(1);
  Check<Plane>({ 300, 170 }, { { 4.0 } }, random);
  Check<Plane>({ 263, 141 }, { { 2.0, 9.0 }, true }, random);
  Check<Plane>({ 132, 60 }, { { 1.0 }, true, Constant, Periodic }, random);
  Check<Plane>({ 196, 150 }, { { 1.0 }, false, Periodic, Constant }, random);
  Check<Plane>({ 5, 90 }, { { 0.0, 3.0 } }, random);
}

TEST_P(Gaussian, EqualsStockOnVolumes)
{
  Random random(2);
  Check<Volume>({ 72, 40, 35 }, { { 4.0 } }, random);
  Check<Volume>({ 45, 38, 33 }, { { 1.0, 2.0, 0.5 }, false, Periodic, Periodic }, random);
  Check<Volume>({ 40, 33, 30 }, { { 2.0 }, true }, random);
  Check<Volume>({ 36, 20, 14 }, { { 1.0 }, false, Constant, Constant }, random);
  Check<Volume>({ 40, 33, 1 }, { { 4.0 } }, random);
  Check<Volume>({ 64, 500, 4 }, { { 4.0 } }, random);
}

TEST_P(Gaussian, FillsWholeTiles)
{
  Random random(7);
  Check<Plane>({ 256, 20 }, { { 0.5 }, true }, random);
  Check<Plane>({ 720, 17 }, { { 4.0 } }, random);
}

TEST_P(Gaussian, WrapsAtTheCornerOfAnImageOnTheDevice)
{
  Random             random(8);
  Boundaries<Volume> boundaries;
  const auto         image = RandomImage<Volume>(Size<3>{ 200, 200, 8 }, random, 0, 1);
  const auto         source = AccelConvolutionImageFilter<Volume>::New();
  source->SetInput(image);
  source->SetKernelImage(FilledImage<Volume>(Size<3>{ 1, 1, 1 }, 1.0));
  source->ReleaseDataFlagOn();
  const auto configure = [&](const auto & filter, const Volume * input) {
    filter->SetInput(input);
    filter->SetVariance(1.0);
    filter->SetInputBoundaryCondition(boundaries.Get(Periodic, 0));
    filter->SetRealBoundaryCondition(boundaries.Get(Periodic, 0));
    return filter;
  };
  const auto filter = configure(AccelDiscreteGaussianImageFilter<Volume>::New(), source->GetOutput());
  filter->ExactOn();
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegion(Size<3>{ 32, 32, 8 });
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(),
                           ResultOf(configure(DiscreteGaussianImageFilter<Volume>::New(), image)).GetPointer()));
}

TEST_P(Gaussian, SmoothsAGraftedInputInPlace)
{
  Random     random(9);
  const auto image = RandomImage<Plane>(Size<2>{ 256, 300 }, random, 0, 1);
  const auto stock = DiscreteGaussianImageFilter<Plane>::New();
  stock->SetInput(image);
  stock->SetVariance(0.5);
  const auto expected = ResultOf(stock);

  const auto filter = AccelDiscreteGaussianImageFilter<Plane>::New();
  filter->SetInput(image);
  filter->SetVariance(0.5);
  filter->ExactOn();
  filter->GraftOutput(image);
  ForceTiles(1 << 17);
  Update(filter);
  EXPECT_TRUE(AreIdentical(image.GetPointer(), expected.GetPointer()));
}

TEST_P(Gaussian, FollowsStocksOtherSettings)
{
  Random random(3);
  for (const unsigned int dimensionality : { 1, 2 })
  {
    Check<Volume>({ 28, 20, 9 }, { { 2.0 }, false, Constant, Replicate, dimensionality }, random);
  }
  Check<Plane>({ 64, 40 }, { { 30.0 }, true, Replicate, Replicate, 2, 4, 0.2, false }, random);
  Check<Volume>({ 24, 20, 22 }, { { 300.0 }, false, Replicate, Replicate, 3, 60 }, random);
}

TEST_P(Gaussian, TruncatesIntegersAfterEveryPass)
{
  Random random(4);
  Check<Image<std::int16_t, 3>>({ 52, 41, 30 }, { { 2.0 } }, random);
  Check<Image<std::uint8_t, 2>>({ 401, 330 }, { { 3.0 }, false, Constant, Constant }, random);
  Check<Image<std::uint8_t, 2>, Plane>({ 100, 33 }, { { 3.0 } }, random);
}

TEST_P(Gaussian, EqualsStockInOtherDimensionsAndInDouble)
{
  Random random(5);
  Check<Image<double, 1>>({ 20011 }, { { 5.0 } }, random);
  Check<Image<double, 4>>({ 28, 9, 8, 7 }, { { 1.0 }, false, Replicate, Periodic }, random);
  Check<Image<float, 5>>({ 24, 6, 5, 6, 7 }, { { 0.5 } }, random);
}

TEST_P(Gaussian, EqualsStockOnVectors)
{
  using Field = Image<Vector<float, 3>, 2>;
  Random random(6);
  for (const SizeValueType width : { 68, 71 })
  {
    const auto stock = DiscreteGaussianImageFilter<Field>::New();
    const auto filter = AccelDiscreteGaussianImageFilter<Field>::New();
    stock->SetInput(RandomImage<Field>(Size<2>{ width, 37 }, random, 0, 256));
    stock->SetVariance(2.0);
    filter->SetInput(stock->GetInput());
    filter->SetVariance(2.0);
    filter->ExactOn();
    Update(filter);
    EXPECT_TRUE(AreIdentical(filter->GetOutput(), ResultOf(stock).GetPointer()));
  }
}

TEST_P(Gaussian, HasCorrectTapsWhereStockOverflows)
{
  using Line = Image<double, 1>;
  constexpr double variance = 900.0;
  constexpr int    centre = 300;
  const auto       impulse = FilledImage<Line>(Size<1>{ 2 * centre + 1 }, 0.0);
  impulse->SetPixel({ centre }, 1.0);

  const auto filter = AccelDiscreteGaussianImageFilter<Line>::New();
  filter->SetInput(impulse);
  filter->SetVariance(variance);
  filter->SetMaximumError(1e-9);
  filter->SetMaximumKernelWidth(1000);
  Update(filter);

  // The discrete Gaussian is the inverse Fourier transform of exp(variance * (cos - 1)).
  const auto expected = GenerateImage<Line>(impulse->GetBufferedRegion(), [tap = -centre - 1]() mutable {
    constexpr int samples = 4096;
    double        sum = 0.0;
    ++tap;
    for (int sample = 0; sample < samples; ++sample)
    {
      const double angle = Math::twopi * sample / samples;
      sum += std::exp(variance * (std::cos(angle) - 1)) * std::cos(tap * angle);
    }
    return sum / samples;
  });
  EXPECT_TRUE(AreWithin(filter->GetOutput(), expected.GetPointer(), 2e-10));
  EXPECT_NEAR(filter->GetKernelRadius(0), 6.1 * std::sqrt(variance), 2.0);

  filter->SetMaximumKernelWidth(32);
  EXPECT_EQ(filter->GetKernelSize()[0], 65);
}

TEST_P(Gaussian, SaturatesEvenWhenItOnlyCopies)
{
  using Bytes = Image<std::uint8_t, 2>;
  const auto filter = AccelDiscreteGaussianImageFilter<Plane, Bytes>::New();
  filter->SetInput(FilledImage<Plane>(Size<2>{ 30, 4 }, 322.0));
  filter->SetFilterDimensionality(0);
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), FilledImage<Bytes>(Size<2>{ 30, 4 }, 255).GetPointer()));
}

TEST_P(Gaussian, NamesTheCauseOfBadInputAndRecovers)
{
  const auto filter = AccelDiscreteGaussianImageFilter<Plane>::New();
  const auto update = [&] { filter->UpdateLargestPossibleRegion(); };
  filter->SetInput(Plane::New());
  ExpectError(update, { "input image is empty" });
  filter->SetInput(FilledImage<Plane>(Size<2>{ 8, 8 }, 2.0));
  for (const double variance : { -1.0, std::nan(""), std::numeric_limits<double>::infinity() })
  {
    filter->SetVariance(variance);
    ExpectError(update, { "variance" });
  }
  filter->SetVariance(1.0);
  filter->SetMaximumError(1.5);
  ExpectError(update, { "MaximumError" });
  filter->SetMaximumError(0.01);
  update();
  EXPECT_TRUE(AreWithin(filter->GetOutput(), filter->GetInput(), 2e-5));
}

} // namespace itk::accel::test
