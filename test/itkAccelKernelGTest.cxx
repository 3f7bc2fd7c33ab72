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
#include "Support/BoxSum.h"
#include "itkAccelKernelImageFilter.h"
#include "itkIndexRange.h"
#include "itkRGBPixel.h"

namespace itk::accel::test
{
namespace
{
using Plane = Image<float, 2>;
using Bytes = Image<std::uint8_t, 2>;

template <typename TOutputImage, typename TInputImage>
auto
MakeKernel(const SmartPointer<TInputImage> & input, const std::string & body)
{
  auto filter = AccelKernelImageFilter<TInputImage, TOutputImage>::New();
  filter->SetInput(input);
  filter->SetBody(body);
  return filter;
}

template <typename TImage, typename TFunction>
typename TImage::Pointer
Tabulate(const ImageBase<TImage::ImageDimension> * like, TFunction function)
{
  const ImageRegionIndexRange<TImage::ImageDimension> indices(like->GetLargestPossibleRegion());
  auto image = GenerateImage<TImage>(like->GetLargestPossibleRegion(),
                                     [&, next = indices.begin()]() mutable { return function(*next++); });
  image->CopyInformation(like);
  return image;
}
} // namespace

ACCEL_DEVICE_SUITE(UserKernel, Devices());

TEST_P(UserKernel, CombinesFourInputsAndCompilesNothingForANewValue)
{
  for (const SizeValueType width : { 200, 203 })
  {
    Random     random(width);
    const auto draw = [&] { return RandomImage<Plane>(Size<2>{ width, 150 }, random, -1, 1); };
    const auto a = draw();
    const auto b = draw();
    const auto c = draw();
    const auto mask = RandomImage<Bytes>(a->GetBufferedRegion(), random, 0, 2);
    const auto filter = MakeKernel<Plane>(a, "return in3 != 0 ? gain * in0 + in1 : in2 - bias;");
    filter->SetInput(1, b);
    filter->SetInput(2, c);
    filter->SetInputOfType(3, mask.GetPointer());
    filter->SetParameter("bias", 0.25);
    for (const float gain : { 1.5F, -3.1F })
    {
      filter->SetParameter("gain", gain);
      AccelConfiguration::ResetStatistics();
      Update(filter);
      const AccelStatistics statistics = AccelConfiguration::GetStatistics();
      EXPECT_TRUE(gain > 0 || statistics.programsCompiled + statistics.programsLoadedFromDisk == 0);

      const auto expected = Tabulate<Plane>(a.GetPointer(), [&](const Index<2> & i) {
        return mask->GetPixel(i) != 0 ? gain * a->GetPixel(i) + b->GetPixel(i) : c->GetPixel(i) - 0.25F;
      });
      ExpectResultEverywhere<AccelKernelImageFilter<Plane>, Plane>(filter, expected, nullptr, random);
    }
  }
}

TEST_P(UserKernel, ReadsANeighbourhoodAsStockConvolutionDoes)
{
  Random     random(1);
  const auto image = WholeNumbers({ 37, 30, 29 });
  const auto filter = MakeKernel<Volume>(image, R"(
    Real sum = 0;
    for (int z = -Radius(2); z <= Radius(2); ++z)
      for (int y = -Radius(1); y <= Radius(1); ++y)
        for (int x = -Radius(0); x <= Radius(0); ++x)
          sum += Input0(-x, -y, -z) * (1 + (x + 2) + 5 * (y + 1) + 15 * (z + 1));
    return sum;)");
  filter->SetRadius({ 2, 1, 1 });

  Boundaries<Volume> boundaries;
  const auto         stock = MakeBoxSum<ConvolutionImageFilter<Volume>>(image);
  stock->SetKernelImage(GenerateImage<Volume>(Size<3>{ 5, 3, 3 }, [n = 0]() mutable { return ++n; }));
  for (const BoundaryKind kind : { BoundaryKind::Replicate, BoundaryKind::Constant, BoundaryKind::Periodic })
  {
    stock->SetBoundaryCondition(boundaries.Get(kind, 9));
    filter->SetBoundaryCondition(boundaries.Get(kind, 9));
    ExpectResultEverywhere<AccelKernelImageFilter<Volume>, Volume>(filter, ResultOf(stock), nullptr, random);
  }
}

TEST_P(UserKernel, KnowsItsIndexAndClampsOffsetsToTheRadius)
{
  using Series = Image<std::int32_t, 4>;
  Random     random(2);
  const auto image = DrawImage<Series>({ 6, 5, 4, 3 }, random);
  const auto filter = MakeKernel<Series>(image, "return Input0(99, 0, -99, 0) - in0 + Index(0) + 100 * Index(3);");
  Update(filter);
  const auto expected = Tabulate<Series>(image.GetPointer(), [](const Index<4> & i) { return i[0] + 100 * i[3]; });
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected.GetPointer()));
}

TEST_P(UserKernel, MixesChannelsAndSaturates)
{
  using Colour = Image<RGBPixel<std::uint8_t>, 2>;
  Random     random(3);
  const auto image = RandomImage<Colour>(Size<2>{ 20, 9 }, random, 0, 256);
  const auto difference = MakeKernel<Bytes>(image, "return 2 * Channel0(0, 0, 0) - Channel0(2, 0, 0);");
  Update(difference);
  const auto expected = Tabulate<Bytes>(image.GetPointer(), [&](const Index<2> & i) {
    return std::clamp(2 * image->GetPixel(i)[0] - image->GetPixel(i)[2], 0, 255);
  });
  EXPECT_TRUE(AreIdentical(difference->GetOutput(), expected.GetPointer()));

  const auto tint = MakeKernel<Colour>(image, "return channel == 1 ? NAN : in0;");
  Update(tint);
  const auto withoutGreen =
    MapImage<Colour>(image.GetPointer(), [n = 0](int value) mutable { return n++ % 3 == 1 ? 0 : value; });
  EXPECT_TRUE(AreIdentical(tint->GetOutput(), withoutGreen.GetPointer()));
}

TEST_P(UserKernel, TakesMixedArgumentsInMathFunctions)
{
  using Line = Image<double, 1>;
  Random     random(4);
  const auto image = RandomImage<Line>(Size<1>{ 1001 }, random, 0, 2);
  const auto filter = MakeKernel<Line>(
    image, "return pow(in0, 2) + fmax(in0, 0.5f) + sqrt(2) + clamp(abs(in0 - 1), 0, 0.5) + sin(M_PI * in0);");
  Update(filter);
  const auto expected = MapImage<Line>(image.GetPointer(), [](double x) {
    return x * x + std::max(x, 0.5) + std::sqrt(2.0) + std::min(std::abs(x - 1), 0.5) + std::sin(Math::pi * x);
  });
  EXPECT_TRUE(AreWithin(filter->GetOutput(), expected.GetPointer(), 1e-13));
}

TEST_P(UserKernel, NamesTheCauseOfBadInputAndRecovers)
{
  const auto image = FilledImage<Plane>(Size<2>{ 8, 8 }, 2.0);
  const auto filter = MakeKernel<Plane>(image, "");
  const auto update = [&] { filter->Update(); };
  ExpectError(update, { "SetBody" });

  filter->SetParameter("gain", 3);
  filter->SetBody("Real a = in0;\n\nreturn a * gian;");
  ExpectError(update, { "gian", GetParam().device.starts_with("cuda") ? "body(3)" : "body:3:" });
  filter->SetBody("return in1;");
  ExpectError(update, { "in1" });
  for (const char * name : { "", "2x", "a b", "a = 1; Real b", "in0" })
  {
    ExpectError([&] { filter->SetParameter(name, 1); }, { "parameter name" });
  }
  ExpectError([&] { filter->GetParameter("gian"); }, { "gian" });

  filter->SetBody("return gain * in0;");
  filter->SetInput(2, image);
  ExpectError(update, { "input 1" });
  filter->SetInput(1, FilledImage<Plane>(Size<2>{ 8, 9 }, 2.0));
  ExpectError(update, { "Input 1", "size" });
  filter->SetInput(1, image);
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), FilledImage<Plane>(Size<2>{ 8, 8 }, 6.0).GetPointer()));
}

} // namespace itk::accel::test
