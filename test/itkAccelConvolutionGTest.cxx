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
// Convolution of float images in two and three dimensions, over the kernel shapes that take different paths.

#include "Support/StockComparison.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Plane = Image<float, 2>;
using Volume = Image<float, 3>;

template <typename TImage>
auto
MakeFilter(const SmartPointer<TImage> & input, const SmartPointer<TImage> & kernel)
{
  auto filter = AccelConvolutionImageFilter<TImage>::New();
  filter->SetInput(input);
  filter->SetKernelImage(kernel);
  return filter;
}

/** The outer product of random lines. */
template <typename TImage>
typename TImage::Pointer
RankOneKernel(const typename TImage::SizeType & size, Random & random)
{
  std::vector<double> product{ 1.0 };
  for (const SizeValueType taps : size)
  {
    const std::vector<double> lower = std::exchange(product, {});
    for (SizeValueType tap = 0; tap < taps; ++tap)
    {
      const double factor = DrawReal(random, -0.5, 1.0);
      std::transform(lower.begin(), lower.end(), std::back_inserter(product), [&](double p) { return p * factor; });
    }
  }
  return GenerateImage<TImage>(size, [next = product.begin()]() mutable { return *next++; });
}
} // namespace

ACCEL_DEVICE_SUITE(Convolution, WithFallback(Devices()));

TEST_P(Convolution, EqualsStockOnRandomPlanes)
{
  Random random(1);
  for (int round = 0; round < 6; ++round)
  {
    const SizeValueType width = Draw(random, 3, 70) * 4 + round % 2;
    const Size<2>       kernel{ SizeValueType(Draw(random, 1, 9)), SizeValueType(Draw(random, 1, 9)) };
    ExpectStockConvolution<Plane>({ width, SizeValueType(Draw(random, 9, 260)) }, kernel, DrawOptions(random), random);
  }
}

TEST_P(Convolution, EqualsStockOnVolumes)
{
  Random random(2);
  ExpectStockConvolution<Volume>({ 48, 37, 29 }, { 3, 3, 3 }, {}, random);
  ExpectStockConvolution<Volume>({ 33, 30, 41 }, { 3, 2, 3 }, { BoundaryKind::Periodic, true }, random);
  ExpectStockConvolution<Volume>({ 40, 21, 18 }, { 7, 7, 7 }, { BoundaryKind::Constant }, random);
  ExpectStockConvolution<Volume>({ 31, 29, 40 }, { 1, 1, 6 }, { BoundaryKind::Periodic }, random);
  ExpectStockConvolution<Volume>({ 2, 90, 70 }, { 1, 5, 3 }, { BoundaryKind::Replicate, false, true }, random);
}

TEST_P(Convolution, EqualsStockWithLargeKernels)
{
  Random random(3);
  ExpectStockConvolution<Plane>({ 120, 50 }, { 31, 31 }, {}, random);
  ExpectStockConvolution<Plane>({ 92, 20 }, { 71, 4 }, { BoundaryKind::Constant, true }, random);
  ExpectStockConvolution<Plane>({ 23, 12 }, { 150, 131 }, {}, random);
}

TEST_P(Convolution, KeepsTheFloatBoundWhereRoundingsPileUp)
{
  // Each small term alone would round away, and together they are 60 times the bound.
  Random     random(4);
  const auto kernel = GenerateImage<Plane>(Size<2>{ 101, 101 }, [&] { return DrawReal(random, 0.9, 0.99) * 0x1p-24; });
  kernel->SetPixel({ 100, 100 }, 1.0F);
  ExpectStockConvolution<Plane>(FilledImage<Plane>(Size<2>{ 12, 6 }, 1.0), kernel, {}, random);
}

TEST_P(Convolution, RankOneKernelsKeepTheBound)
{
  Random random(5);
  for (const BoundaryKind boundary : { BoundaryKind::Replicate, BoundaryKind::Constant, BoundaryKind::Periodic })
  {
    const auto kernel = RankOneKernel<Volume>({ 5, 4, 7 }, random);
    ExpectStockConvolution<Volume>(DrawImage<Volume>({ 44, 30, 25 }, random), kernel, { boundary }, random);
  }
  const auto kernel = RankOneKernel<Plane>({ 9, 9 }, random);
  ExpectStockConvolution<Plane>(
    DrawImage<Plane>({ 61, 40 }, random), kernel, { BoundaryKind::Replicate, false, true }, random);

  // One weight off by ten times the bound is no longer rank one, which an impulse shows.
  kernel->GetPixel({ 2, 3 }) *= 1.0001F;
  const auto impulse = FilledImage<Plane>(Size<2>{ 32, 20 }, 0.0);
  impulse->SetPixel({ 15, 9 }, 1.0F);
  ExpectStockConvolution<Plane>(impulse, kernel, {}, random);
}

TEST_P(Convolution, SpreadsNaNAndInfinityAsStockDoes)
{
  Random     random(6);
  const auto image = RandomImage<Plane>(Size<2>{ 40, 30 }, random, -1, 1);
  image->SetPixel({ 9, 9 }, std::numeric_limits<float>::quiet_NaN());
  image->SetPixel({ 25, 20 }, std::numeric_limits<float>::infinity());
  image->SetPixel({ 39, 0 }, -std::numeric_limits<float>::infinity());
  ExpectStockConvolution<Plane>(image, RandomImage<Plane>(Size<2>{ 2, 3 }, random, -1, 1), {}, random);
}

TEST_P(Convolution, CentresAnEvenKernelAtHalfItsSize)
{
  const auto impulse = FilledImage<Plane>(Size<2>{ 8, 1 }, 0.0);
  impulse->SetPixel({ 4, 0 }, 1.0F);
  const auto filter = MakeFilter(impulse, GenerateImage<Plane>(Size<2>{ 4, 1 }, [n = 0]() mutable { return ++n; }));
  Update(filter);
  const float * const result = filter->GetOutput()->GetBufferPointer();
  EXPECT_EQ(std::vector<float>(result, result + 8), (std::vector<float>{ 0, 0, 1, 2, 3, 4, 0, 0 }));
}

TEST_P(Convolution, AnswersAnImpulseInATinyVolume)
{
  Random     random(7);
  const auto impulse = FilledImage<Volume>(Size<3>{ 7, 5, 3 }, 0.0);
  impulse->SetPixel({ 3, 2, 1 }, 1.0F);
  ExpectStockConvolution<Volume>(impulse, RandomImage<Volume>(Size<3>{ 3, 3, 3 }, random, -1, 1), {}, random);
  ExpectStockConvolution<Volume>({ 1, 1, 1 }, { 3, 3, 3 }, {}, random);
}

TEST_P(Convolution, StreamsAPeriodicBoundaryWithoutSeams)
{
  Random            random(8);
  Boundaries<Plane> boundaries;
  const auto        image = DrawImage<Plane>({ 36, 40 }, random);
  const auto        kernel = RandomImage<Plane>(Size<2>{ 3, 5 }, random, -1, 1);
  const auto        stock = ConvolutionImageFilter<Plane>::New();
  stock->SetInput(image);
  stock->SetKernelImage(kernel);
  stock->SetBoundaryCondition(boundaries.Get(BoundaryKind::Periodic, 0));
  const auto expected = ResultOf(stock);

  // An identity upstream buffers only what is requested of it.
  const auto source = MakeFilter(image, FilledImage<Plane>(Size<2>{ 1, 1 }, 1.0));
  const auto filter = MakeFilter(Plane::Pointer(source->GetOutput()), kernel);
  filter->SetBoundaryCondition(boundaries.Get(BoundaryKind::Periodic, 0));
  filter->ExactOn();
  const auto streamer = StreamingImageFilter<Plane, Plane>::New();
  streamer->SetInput(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(5);
  EXPECT_TRUE(AreIdentical(ResultOf(streamer).GetPointer(), expected.GetPointer()));
  EXPECT_EQ(filter->GetLastDevice(), GetParam().device);
}

TEST_P(Convolution, WrapsAKernelThatIsManyPeriodsWide)
{
  // Stock ITK reads out of bounds here. Nine taps of one cover a period of three exactly three times.
  Boundaries<Plane> boundaries;
  const auto        image = GenerateImage<Plane>(Size<2>{ 3, 1 }, [n = 0]() mutable { return ++n; });
  const auto        filter = MakeFilter(image, FilledImage<Plane>(Size<2>{ 9, 3 }, 1.0));
  filter->SetBoundaryCondition(boundaries.Get(BoundaryKind::Periodic, 0));
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), FilledImage<Plane>(Size<2>{ 3, 1 }, 3 * 3 * 6).GetPointer()));
}

TEST_P(Convolution, LeavesAUsersBoundaryConditionToITK)
{
  class Negated : public ZeroFluxNeumannBoundaryCondition<Plane>
  {
    using ZeroFluxNeumannBoundaryCondition::operator();
    float
    operator()(const OffsetType &                      point,
               const OffsetType &                      offset,
               const NeighborhoodType *                data,
               const NeighborhoodAccessorFunctorType & functor) const override
    {
      return -ZeroFluxNeumannBoundaryCondition::operator()(point, offset, data, functor);
    }
  } negated;

  Random     random(9);
  const auto filter =
    MakeFilter(DrawImage<Plane>({ 20, 17 }, random), RandomImage<Plane>(Size<2>{ 3, 4 }, random, -1, 1));
  const auto stock = ConvolutionImageFilter<Plane>::New();
  stock->SetInput(filter->GetInput());
  stock->SetKernelImage(filter->GetKernelImage());
  stock->SetBoundaryCondition(&negated);
  filter->SetBoundaryCondition(&negated);
  EXPECT_TRUE(AreIdentical(ResultOf(filter).GetPointer(), ResultOf(stock).GetPointer()));
  EXPECT_EQ(filter->GetLastDevice(), "itk");
}

TEST_P(Convolution, NamesTheCauseOfBadInputAndRecovers)
{
  const auto image = FilledImage<Plane>(Size<2>{ 8, 8 }, 2.0);
  const auto kernel = FilledImage<Plane>(Size<2>{ 3, 3 }, 1.0);
  const auto filter = AccelConvolutionImageFilter<Plane>::New();
  const auto update = [&] { filter->UpdateLargestPossibleRegion(); };

  filter->SetInput(image);
  ExpectError(update, { "KernelImage" });
  filter->SetKernelImage(Plane::New());
  ExpectError(update, { "kernel image is empty" });

  const auto unallocated = Plane::New();
  unallocated->SetRegions(Size<2>{ 8, 8 });
  filter->SetKernelImage(unallocated);
  ExpectError(update, { "kernel", "Allocate" });
  filter->SetKernelImage(kernel);
  filter->SetInput(unallocated);
  ExpectError(update, { "input", "Allocate" });
  filter->SetInput(Plane::New());
  ExpectError(update, { "input image is empty" });
  filter->SetInput(image);

  filter->SetKernelImage(GenerateImage<Plane>(Size<2>{ 3, 1 }, [n = -2]() mutable { return ++n; }));
  filter->NormalizeOn();
  ExpectError(update, { "Normalize", "sum is zero" });
  filter->NormalizeOff();

  filter->SetKernelImage(FilledImage<Plane>(Size<2>{ 9, 3 }, 1.0));
  filter->SetOutputRegionModeToValid();
  ExpectError(update, { "VALID", "larger than the image" });
  filter->SetOutputRegionModeToSame();
  filter->SetKernelImage(kernel);

  update();
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), FilledImage<Plane>(Size<2>{ 8, 8 }, 18.0).GetPointer()));
}

} // namespace itk::accel::test
