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
// Convolution in other dimensions than two and three, and of pixels with channels.

#include "Support/StockComparison.h"
#include "itkRGBAPixel.h"
#include "itkRGBPixel.h"

namespace itk::accel::test
{
namespace
{
/** Compares each channel with stock ITK's result for that channel alone. */
template <typename TImage>
void
CheckChannels(const Size<2> & size,
              unsigned int    channels,
              const Size<2> & kernelSize,
              BoundaryKind    boundary,
              Random &        random)
{
  SCOPED_TRACE(testing::Message() << channels << " channels of " << size);
  using Scalar = ComponentType<typename TImage::PixelType>;
  using Channel = Image<Scalar, 2>;
  using Kernel = Image<float, 2>;

  const auto image = RandomImage<TImage>(size, random, 0, 250, channels);
  const auto kernel =
    RandomImage<Kernel>(kernelSize, random, 0, 1.0 / static_cast<double>(kernelSize.CalculateProductOfElements()));
  const auto filter = AccelConvolutionImageFilter<TImage>::New();
  filter->SetInput(image);
  filter->SetKernelImage(kernel);
  filter->ExactOn();

  // The first pixel serves as a constant that differs between the channels.
  ConstantBoundaryCondition<TImage> constant;
  constant.SetConstant(image->GetPixel({ 0, 0 }));
  if (boundary == BoundaryKind::Constant)
  {
    filter->SetBoundaryCondition(&constant);
  }
  DeviceTest::Update(filter);

  for (unsigned int channel = 0; channel < channels; ++channel)
  {
    const auto extract = [&](TImage * from) {
      return GenerateImage<Channel>(size,
                                    [&, pixel = 0]() mutable { return ScalarsOf(from)[pixel++ * channels + channel]; });
    };
    Boundaries<Channel> boundaries;
    const auto          stock = ConvolutionImageFilter<Channel, Kernel>::New();
    stock->SetInput(extract(image));
    stock->SetKernelImage(kernel);
    stock->SetBoundaryCondition(boundaries.Get(boundary, ScalarsOf(image.GetPointer())[channel]));
    EXPECT_TRUE(AreIdentical(extract(filter->GetOutput()).GetPointer(), ResultOf(stock).GetPointer()));
  }
}
} // namespace

ACCEL_DEVICE_SUITE(ConvolutionShapes, WithFallback(Devices()));

TEST_P(ConvolutionShapes, EqualsStockInOneToSixDimensions)
{
  Random random(1);
  ExpectStockConvolution<Image<float, 1>>({ 40004 }, { 301 }, { BoundaryKind::Periodic }, random);
  ExpectStockConvolution<Image<float, 4>>({ 20, 13, 11, 12 }, { 3, 3, 3, 3 }, {}, random);
  ExpectStockConvolution<Image<float, 5>>(
    { 7, 5, 6, 4, 5 }, { 2, 1, 3, 1, 4 }, { BoundaryKind::Constant, true }, random);
  ExpectStockConvolution<Image<float, 6>>(
    { 4, 3, 4, 3, 4, 3 }, { 3, 3, 3, 3, 3, 3 }, { BoundaryKind::Periodic }, random);
}

TEST_P(ConvolutionShapes, FiltersEachChannel)
{
  Random random(2);
  CheckChannels<Image<RGBPixel<std::uint8_t>, 2>>({ 36, 21 }, 3, { 5, 3 }, BoundaryKind::Replicate, random);
  CheckChannels<Image<RGBPixel<std::uint8_t>, 2>>({ 35, 21 }, 3, { 3, 3 }, BoundaryKind::Constant, random);
  CheckChannels<Image<RGBAPixel<std::uint8_t>, 2>>({ 19, 8 }, 4, { 4, 1 }, BoundaryKind::Replicate, random);
  CheckChannels<Image<Vector<float, 2>, 2>>({ 22, 9 }, 2, { 37, 2 }, BoundaryKind::Replicate, random);
  CheckChannels<VectorImage<float, 2>>({ 15, 11 }, 7, { 3, 5 }, BoundaryKind::Constant, random);
}

TEST_P(ConvolutionShapes, SeparatesARankOneKernelOverChannels)
{
  using Field = VectorImage<float, 2>;
  Random     random(3);
  const auto filter = AccelConvolutionImageFilter<Field>::New();
  filter->SetKernelImage(FilledImage<Image<float, 2>>(Size<2>{ 7, 7 }, 1.0 / 49));
  for (const unsigned int channels : { 3, 9 })
  {
    filter->SetInput(RandomImage<Field>(Size<2>{ 41, 23 }, random, 0, 1, channels));
    filter->ExactOn();
    const auto expected = ResultOf(filter);
    expected->DisconnectPipeline();
    filter->ExactOff();
    Update(filter);
    EXPECT_TRUE(AreWithinFloatBound(filter->GetOutput(), expected.GetPointer(), expected.GetPointer()));
  }
}

} // namespace itk::accel::test
