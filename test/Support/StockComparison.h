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
#ifndef AccelStockComparison_h
#define AccelStockComparison_h

// Compares the convolution and the Gaussian with stock ITK, over boundaries, regions and memory limits.

#include "Support/DeviceTest.h"
#include "Support/Images.h"
#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"

namespace itk::accel::test
{

/** One of each of ITK's boundary conditions. */
template <typename TImage>
class Boundaries
{
public:
  ImageBoundaryCondition<TImage> *
  Get(BoundaryKind kind, double constant)
  {
    m_Constant.SetConstant(static_cast<typename TImage::PixelType>(constant));
    const std::array<ImageBoundaryCondition<TImage> *, 3> all{ &m_Replicate, &m_Constant, &m_Periodic };
    return all.at(static_cast<std::size_t>(kind));
  }

private:
  ZeroFluxNeumannBoundaryCondition<TImage> m_Replicate;
  ConstantBoundaryCondition<TImage>        m_Constant;
  PeriodicBoundaryCondition<TImage>        m_Periodic;
};

template <typename TImage>
typename TImage::Pointer
Absolute(const SmartPointer<TImage> & image)
{
  return MapImage<TImage>(image.GetPointer(), [](double value) { return std::abs(value); });
}

template <typename TFilter>
typename TFilter::OutputImageType::Pointer
ResultOf(const SmartPointer<TFilter> & filter)
{
  filter->UpdateLargestPossibleRegion();
  return filter->GetOutput();
}

/** Pixels over most of the range that both types hold, at a start index and with a geometry that are not the default.
 */
template <typename TImage, typename TOutputImage = TImage>
typename TImage::Pointer
DrawImage(const Size<TImage::ImageDimension> & size, Random & random)
{
  using InputLimits = std::numeric_limits<typename TImage::PixelType>;
  using OutputLimits = std::numeric_limits<typename TOutputImage::PixelType>;
  const double high =
    0.99 *
    std::min<double>({ 1.0 * InputLimits::max(), 1.0 * OutputLimits::max(), InputLimits::is_integer ? 1e19 : 1e3 });
  const double low = InputLimits::is_signed && OutputLimits::is_signed ? -high : 0.0;

  typename TImage::IndexType   index{};
  typename TImage::SpacingType spacing;
  typename TImage::PointType   origin;
  for (unsigned int axis = 0; axis < TImage::ImageDimension; ++axis)
  {
    index[axis] = Draw(random, -50, 50);
    spacing[axis] = DrawReal(random, 0.9, 1.2);
    origin[axis] = DrawReal(random, -9, 9);
  }
  auto image = RandomImage<TImage>({ index, size }, random, low, high);
  auto direction = image->GetDirection();
  direction(0, 0) = -1;
  image->SetSpacing(spacing);
  image->SetOrigin(origin);
  image->SetDirection(direction);
  return image;
}

/** Checks a filter on the whole image, on a part of it, and in tiles under a limit of about half its bytes. */
template <typename TFilter, typename TImage>
void
ExpectResultEverywhere(const SmartPointer<TFilter> & filter,
                       const TImage *                expected,
                       const TImage *                magnitude,
                       Random &                      random)
{
  const auto check = [&](const char * how, const Box & region) {
    SCOPED_TRACE(how);
    filter->GetOutput()->Initialize();
    filter->Modified();
    filter->UpdateOutputInformation();
    filter->GetOutput()->SetRequestedRegion(ToRegion<TImage::ImageDimension>(region));
    DeviceTest::Update(filter);
    EXPECT_TRUE(magnitude != nullptr ? AreWithinFloatBound(filter->GetOutput(), expected, magnitude)
                                     : AreIdentical(filter->GetOutput(), expected));
  };
  const ImageView view = PortOf(expected).view;
  check("whole", view.whole);
  if (Draw(random, 0, 2) == 0)
  {
    check("part", DrawPart(random, view.whole, view.dimension));
  }
  if (constexpr std::size_t smallestLimit = 192 << 10; view.Bytes() >= smallestLimit / 2)
  {
    DeviceTest::ForceTiles(std::max(view.Bytes(), smallestLimit));
    check("tiles", view.whole);
    AccelConfiguration::SetMemoryLimit(0);
  }
}

struct ConvolutionOptions
{
  BoundaryKind boundary{ BoundaryKind::Replicate };
  bool         exact{ false };
  bool         valid{ false };
  bool         normalize{ false };
};

inline ConvolutionOptions
DrawOptions(Random & random)
{
  return { static_cast<BoundaryKind>(Draw(random, 0, 2)),
           Draw(random, 0, 2) == 0,
           Draw(random, 0, 3) == 0,
           Draw(random, 0, 3) == 0 };
}

template <typename TOutputImage, typename TInputImage, typename TKernelImage>
void
ExpectStockConvolution(const SmartPointer<TInputImage> &  input,
                       const SmartPointer<TKernelImage> & kernel,
                       const ConvolutionOptions &         options,
                       Random &                           random)
{
  SCOPED_TRACE(testing::Message() << "image " << input->GetBufferedRegion().GetSize() << ", kernel "
                                  << kernel->GetBufferedRegion().GetSize() << ", boundary "
                                  << static_cast<int>(options.boundary) << ", exact " << options.exact << ", valid "
                                  << options.valid << ", normalize " << options.normalize);
  using StockType = ConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>;
  Boundaries<TInputImage> boundaries;
  const auto configure = [&](const auto & filter, const TInputImage * image, const TKernelImage * weights) {
    filter->SetInput(image);
    filter->SetKernelImage(weights);
    filter->SetBoundaryCondition(boundaries.Get(options.boundary, 7.0));
    filter->SetNormalize(options.normalize);
    options.valid ? filter->SetOutputRegionModeToValid() : filter->SetOutputRegionModeToSame();
    return filter;
  };
  const auto expected = ResultOf(configure(StockType::New(), input, kernel));

  typename TOutputImage::Pointer magnitude;
  if (std::is_same_v<typename TOutputImage::PixelType, float> && !options.exact)
  {
    // Normalising the absolute weights makes them no larger, so this bound is no looser than the promise.
    magnitude = ResultOf(configure(StockType::New(), Absolute(input), Absolute(kernel)));
  }
  const auto filter =
    configure(AccelConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>::New(), input, kernel);
  filter->SetExact(options.exact);
  ExpectResultEverywhere(filter, expected.GetPointer(), magnitude.GetPointer(), random);
}

/** Draws an image and a kernel that cannot overflow the output. */
template <typename TInputImage, typename TOutputImage = TInputImage, typename TKernelPixel = float>
void
ExpectStockConvolution(const Size<TInputImage::ImageDimension> & imageSize,
                       const Size<TInputImage::ImageDimension> & kernelSize,
                       const ConvolutionOptions &                options,
                       Random &                                  random)
{
  using OutputLimits = std::numeric_limits<typename TOutputImage::PixelType>;
  const double largest = 1.0 / static_cast<double>(kernelSize.CalculateProductOfElements());
  const bool   isSigned = OutputLimits::is_signed && !(OutputLimits::is_integer && options.normalize);
  const auto   kernel = RandomImage<Image<TKernelPixel, TInputImage::ImageDimension>>(
    { TInputImage::IndexType::Filled(-2), kernelSize }, random, isSigned ? -largest / 2 : 0.0, largest);
  ExpectStockConvolution<TOutputImage>(
    DrawImage<TInputImage, TOutputImage>(imageSize, random), kernel, options, random);
}

struct GaussianOptions
{
  /** The last value holds for the remaining axes. */
  std::vector<double> variance;
  bool                exact{ false };
  BoundaryKind        inputBoundary{ BoundaryKind::Replicate };
  BoundaryKind        realBoundary{ BoundaryKind::Replicate };
  unsigned int        dimensionality{ MaximumDimension };
  unsigned int        maximumKernelWidth{ 32 };
  double              maximumError{ 0.01 };
  bool                useSpacing{ true };
};

template <typename TOutputImage, typename TInputImage>
void
ExpectStockGaussian(const SmartPointer<TInputImage> & input, const GaussianOptions & options, Random & random)
{
  SCOPED_TRACE(testing::Message() << "image " << input->GetBufferedRegion().GetSize() << ", variance "
                                  << testing::PrintToString(options.variance) << ", exact " << options.exact
                                  << ", boundaries " << static_cast<int>(options.inputBoundary)
                                  << static_cast<int>(options.realBoundary));
  using StockType = DiscreteGaussianImageFilter<TInputImage, TOutputImage>;
  Boundaries<TInputImage>  inputBoundaries;
  Boundaries<TOutputImage> realBoundaries;
  const auto               configure = [&](const auto & filter, const TInputImage * image) {
    std::vector<double> variance = options.variance;
    variance.resize(TInputImage::ImageDimension, options.variance.back());
    filter->SetInput(image);
    filter->SetVariance(variance.data());
    filter->SetInputBoundaryCondition(inputBoundaries.Get(options.inputBoundary, 11.0));
    filter->SetRealBoundaryCondition(realBoundaries.Get(options.realBoundary, 90.0));
    filter->SetFilterDimensionality(options.dimensionality);
    filter->SetMaximumKernelWidth(options.maximumKernelWidth);
    filter->SetMaximumError(options.maximumError);
    filter->SetUseImageSpacing(options.useSpacing);
    return filter;
  };
  const auto stock = configure(StockType::New(), input);
  const auto expected = ResultOf(stock);

  typename TOutputImage::Pointer magnitude;
  if (std::is_same_v<typename TOutputImage::PixelType, float> && !options.exact)
  {
    magnitude = ResultOf(configure(StockType::New(), Absolute(input)));
  }
  const auto filter = configure(AccelDiscreteGaussianImageFilter<TInputImage, TOutputImage>::New(), input);
  filter->SetExact(options.exact);
  EXPECT_EQ(filter->GetKernelSize(), stock->GetKernelSize());
  ExpectResultEverywhere(filter, expected.GetPointer(), magnitude.GetPointer(), random);
}

} // namespace itk::accel::test

#endif
