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
#include "itkAccelFFTImageFilterFactory.h"
#include "itkAccelImageFilterFactory.h"
#include "itkVnlComplexToComplexFFTImageFilter.h"

namespace itk::accel::test
{
namespace
{
template <typename TStockFilter>
bool
IsOverridden()
{
  return std::string(TStockFilter::New()->GetNameOfClass()).starts_with("Accel");
}

struct Unregistration
{
  ~Unregistration()
  {
    AccelImageFilterFactory::UnRegisterOneFactory();
    AccelFFTImageFilterFactory::UnRegisterOneFactory();
  }
};
} // namespace

ACCEL_DEVICE_SUITE(Factory, WithFallback(DevicesOnce()));

TEST_P(Factory, GivesStockNewTheSameBytes)
{
  using Plane = Image<float, 2>;
  Random     random(1);
  const auto image = DrawImage<Plane>({ 90, 70 }, random);
  const auto kernel = RandomImage<Plane>(Size<2>{ 5, 5 }, random, -1, 1);
  const auto makePipeline = [&] {
    const auto convolution = ConvolutionImageFilter<Plane>::New();
    const auto gaussian = DiscreteGaussianImageFilter<Plane>::New();
    convolution->SetInput(image);
    convolution->SetKernelImage(kernel);
    gaussian->SetInput(convolution->GetOutput());
    gaussian->SetVariance(3.0);
    gaussian->Update();
    return std::pair(convolution, gaussian);
  };
  const auto stock = makePipeline();

  const Unregistration atEnd;
  AccelImageFilterFactory::RegisterOneFactory();
  const auto [convolution, gaussian] = makePipeline();
  EXPECT_EQ(dynamic_cast<AccelConvolutionImageFilter<Plane> &>(*convolution).GetLastDevice(), GetParam().device);
  EXPECT_EQ(dynamic_cast<AccelDiscreteGaussianImageFilter<Plane> &>(*gaussian).GetLastDevice(), GetParam().device);
  EXPECT_TRUE(AreIdentical(gaussian->GetOutput(), stock.second->GetOutput()));
  EXPECT_EQ(gaussian->GetReferenceCount(), stock.second->GetReferenceCount());
}

TEST_P(Factory, OverridesTheFFTOnlyWhenAskedSeparately)
{
  using Plane = Image<std::complex<float>, 2>;
  using StockFFT = ComplexToComplexFFTImageFilter<Plane>;
  Random     random(2);
  const auto image = RandomImage<Plane>(Size<2>{ 60, 48 }, random, -1, 1);
  const auto stock = VnlComplexToComplexFFTImageFilter<Plane>::New();
  stock->SetInput(image);
  {
    const Unregistration atEnd;
    AccelImageFilterFactory::RegisterOneFactory();
    EXPECT_FALSE(IsOverridden<StockFFT>());
    AccelFFTImageFilterFactory::RegisterOneFactory();

    const auto filter = StockFFT::New();
    filter->SetInput(image);
    EXPECT_TRUE(AreWithin(ResultOf(filter).GetPointer(), ResultOf(stock).GetPointer(), 1e-4));
    EXPECT_EQ(dynamic_cast<AccelComplexToComplexFFTImageFilter<Plane> &>(*filter).GetLastDevice(), GetParam().device);
    EXPECT_EQ(filter->GetReferenceCount(), stock->GetReferenceCount());

    const auto convolution =
      ObjectFactoryBase::CreateInstance(typeid(FFTConvolutionImageFilter<Image<float, 3>>).name());
    ASSERT_TRUE(convolution);
    convolution->UnRegister();
    EXPECT_STREQ(convolution->GetNameOfClass(), "AccelFFTConvolutionImageFilter");
  }
  EXPECT_FALSE(IsOverridden<StockFFT>());
}

TEST(FactoryRegistration, CoversCommonAndAddedTypesUntilRemoved)
{
  using Common = DiscreteGaussianImageFilter<Image<std::int16_t, 4>, Image<float, 4>>;
  using RareImage = Image<std::int32_t, 1>;
  const std::size_t factories = ObjectFactoryBase::GetRegisteredFactories().size();
  {
    const Unregistration atEnd;
    AccelImageFilterFactory::RegisterOneFactory();
    AccelImageFilterFactory::RegisterOneFactory();
    EXPECT_EQ(ObjectFactoryBase::GetRegisteredFactories().size(), factories + 1);
    EXPECT_TRUE(IsOverridden<Common>());
    EXPECT_FALSE(IsOverridden<ConvolutionImageFilter<RareImage>>());

    AccelImageFilterFactory::OverrideConvolution<RareImage>();
    AccelImageFilterFactory::OverrideDiscreteGaussian<RareImage>();
    EXPECT_TRUE(IsOverridden<ConvolutionImageFilter<RareImage>>());
    EXPECT_TRUE(IsOverridden<DiscreteGaussianImageFilter<RareImage>>());
  }
  EXPECT_FALSE(IsOverridden<Common>());
  EXPECT_EQ(ObjectFactoryBase::GetRegisteredFactories().size(), factories);
}

} // namespace itk::accel::test
