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
// "convolutionN" has a random kernel of N taps along each axis, and "gaussianN" a variance that gives N taps.
// A suffix names another pixel type or setting.

#include "FilterWorkload.h"
#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"

namespace itk::accel::benchmark
{
namespace
{
template <typename TPixel>
constexpr double PixelScale = std::is_integral_v<TPixel> ? std::numeric_limits<TPixel>::max() : 1.0;

/** Pixels are at most 1, and weights sum to at most 1. */
template <typename TPixel>
double
ToleranceFor(bool exact)
{
  return std::is_same_v<TPixel, float> && !exact ? 4e-6 : 0.0;
}

template <typename TPixel, unsigned int VDimension>
std::unique_ptr<Workload>
MakeConvolution(const Sizes & sizes, SizeValueType taps, bool exact)
{
  using ImageType = Image<TPixel, VDimension>;
  using KernelType = Image<float, VDimension>;
  using FilterType = AccelConvolutionImageFilter<ImageType, KernelType>;

  const auto input = NoiseImage<ImageType>(ToSize<VDimension>(sizes), PixelScale<TPixel>);
  const auto kernel = NoiseImage<KernelType>(Size<VDimension>::Filled(taps), 1.0 / std::pow(taps, VDimension));
  const auto stock = ConvolutionImageFilter<ImageType, KernelType>::New();
  stock->SetInput(input);
  stock->SetKernelImage(kernel);
  const auto configure = [=](FilterType * filter) {
    filter->SetKernelImage(kernel);
    filter->SetExact(exact);
  };
  return std::make_unique<FilterWorkload<FilterType>>(input, configure, stock, ToleranceFor<TPixel>(exact));
}

template <typename TPixel, unsigned int VDimension>
std::unique_ptr<Workload>
MakeGaussian(const Sizes & sizes, SizeValueType taps, bool exact)
{
  using ImageType = Image<TPixel, VDimension>;
  using FilterType = AccelDiscreteGaussianImageFilter<ImageType>;

  // A radius of three sigma, as the peers have. The width caps it before the error does.
  const auto setParameters = [radius = taps / 2](DiscreteGaussianImageFilter<ImageType> * filter) {
    filter->SetSigma(static_cast<double>(radius) / 3.0);
    filter->SetMaximumError(1e-6);
    filter->SetMaximumKernelWidth(radius);
  };
  const auto input = NoiseImage<ImageType>(ToSize<VDimension>(sizes), PixelScale<TPixel>);
  const auto stock = DiscreteGaussianImageFilter<ImageType>::New();
  stock->SetInput(input);
  setParameters(stock);
  if (stock->GetKernelSize()[0] != static_cast<double>(taps))
  {
    throw std::logic_error("The Gaussian has another number of taps than its name says.");
  }
  const auto configure = [=](FilterType * filter) {
    setParameters(filter);
    filter->SetExact(exact);
  };
  return std::make_unique<FilterWorkload<FilterType>>(input, configure, stock, ToleranceFor<TPixel>(exact));
}

using Maker = std::unique_ptr<Workload> (*)(const Sizes &, SizeValueType, bool);

/** Takes a maker for each dimension from two on. */
void
RegisterAll(const std::string & family, const std::string & suffix, bool exact, const std::vector<Maker> & makers)
{
  constexpr SizeValueType mostTaps = 129;
  for (SizeValueType taps = 1; taps <= mostTaps; ++taps)
  {
    const Registration registration(
      std::string(family).append(std::to_string(taps)).append(suffix),
      [=](const Sizes & sizes) { return makers.at(sizes.size() - 2)(sizes, taps, exact); });
  }
}

const bool registered = [] {
  for (const bool exact : { false, true })
  {
    const std::string suffix = exact ? "-exact" : "";
    RegisterAll("convolution",
                suffix,
                exact,
                { MakeConvolution<float, 2>, MakeConvolution<float, 3>, MakeConvolution<float, 4> });
    RegisterAll("gaussian", suffix, exact, { MakeGaussian<float, 2>, MakeGaussian<float, 3> });
  }
  RegisterAll("convolution", "-int16", true, { MakeConvolution<std::int16_t, 2>, MakeConvolution<std::int16_t, 3> });
  RegisterAll("convolution", "-uint8", true, { MakeConvolution<std::uint8_t, 2> });
  RegisterAll("gaussian", "-int16", true, { MakeGaussian<std::int16_t, 2>, MakeGaussian<std::int16_t, 3> });
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
