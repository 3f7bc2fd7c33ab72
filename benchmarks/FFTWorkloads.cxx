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
// "fft-convolutionN" has a random kernel of N taps along each axis and float precision, or with "-double" ITK's
// default. "fft" is a forward transform of complex float.

#include "FilterWorkload.h"
#include "itkAccelComplexToComplexFFTImageFilter.h"
#include "itkAccelFFTConvolutionImageFilter.h"

namespace itk::accel::benchmark
{
namespace
{
template <typename TPrecision, unsigned int VDimension>
std::unique_ptr<Workload>
MakeConvolution(const Sizes & sizes, SizeValueType taps)
{
  using ImageType = Image<float, VDimension>;
  using FilterType = AccelFFTConvolutionImageFilter<ImageType, ImageType, ImageType, TPrecision>;

  const auto input = NoiseImage<ImageType>(ToSize<VDimension>(sizes), 1.0);
  const auto kernel = NoiseImage<ImageType>(Size<VDimension>::Filled(taps), 1.0 / std::pow(taps, VDimension));
  const auto stock = FilterType::Superclass::New();
  stock->SetInput(input);
  stock->SetKernelImage(kernel);
  const auto configure = [=](FilterType * filter) { filter->SetKernelImage(kernel); };
  return std::make_unique<FilterWorkload<FilterType>>(input, configure, stock, 1e-6);
}

template <unsigned int VDimension>
std::unique_ptr<Workload>
MakeTransform(const Sizes & sizes)
{
  using ImageType = Image<std::complex<float>, VDimension>;
  using FilterType = AccelComplexToComplexFFTImageFilter<ImageType>;

  // Without a mean, all frequencies have about the magnitude 1.
  const auto   input = NoiseImage<ImageType>(ToSize<VDimension>(sizes), 1.0);
  const double scale = std::sqrt(6.0 / static_cast<double>(input->GetBufferedRegion().GetNumberOfPixels()));
  for (std::complex<float> & pixel : MakeImageBufferRange(input.GetPointer()))
  {
    pixel = (pixel - std::complex(0.5F, 0.5F)) * static_cast<float>(scale);
  }
  // On "itk" the filter runs the stock one, but also mends its sign and serves parts of the output.
  const auto stock = FilterType::New();
  stock->SetInput(input);
  stock->SetDevice("itk");
  return std::make_unique<FilterWorkload<FilterType>>(input, [](FilterType *) {}, stock, 1e-5);
}

template <typename TPrecision>
void
RegisterConvolutions(const std::string & suffix)
{
  constexpr SizeValueType mostTaps = 1025;
  for (SizeValueType taps = 1; taps <= mostTaps; ++taps)
  {
    const Registration registration("fft-convolution" + std::to_string(taps) + suffix, [=](const Sizes & sizes) {
      return (sizes.size() == 2 ? MakeConvolution<TPrecision, 2> : MakeConvolution<TPrecision, 3>)(sizes, taps);
    });
  }
}

const bool registered = [] {
  RegisterConvolutions<float>("");
  RegisterConvolutions<double>("-double");
  const Registration registration(
    "fft", [](const Sizes & sizes) { return (sizes.size() == 2 ? MakeTransform<2> : MakeTransform<3>)(sizes); });
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
