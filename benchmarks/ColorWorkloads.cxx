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
// "lab", "hsv" and "gray" convert from uint8 sRGB, the first two to float. A suffix names another input type.

#include "FilterWorkload.h"
#include "PixelwiseSource.h"
#include "itkAccelColorConversionImageFilter.h"
#include "itkRGBPixel.h"

namespace itk::accel::benchmark
{
namespace
{
using Color = Vector<double, 3>;
using FloatColor = Vector<float, 3>;

FloatColor
ToLab(Color color)
{
  for (double & value : color)
  {
    value = value > 0.04045 ? std::pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
  }
  const auto   compress = [](double value) { return value > 0.008856 ? std::cbrt(value) : 7.787 * value + 16.0 / 116; };
  const double x = compress(color * MakeVector(0.412453, 0.357580, 0.180423) / 0.95047);
  const double y = compress(color * MakeVector(0.212671, 0.715160, 0.072169));
  const double z = compress(color * MakeVector(0.019334, 0.119193, 0.950227) / 1.08883);
  return MakeVector(116 * y - 16, 500 * (x - y), 200 * (y - z));
}

FloatColor
ToHsv(Color color)
{
  const auto   top = std::ranges::max_element(color) - color.begin();
  const double range = color[top] - *std::ranges::min_element(color);
  const double hue = (2.0 * top + (color[(top + 1) % 3] - color[(top + 2) % 3]) / range) / 6;
  return range > 0 ? MakeVector(hue - std::floor(hue), range / color[top], color[top])
                   : MakeVector(0.0, 0.0, color[top]);
}

std::uint8_t
ToGray(Color color)
{
  return std::lround(255 * (color * MakeVector(0.2125, 0.7154, 0.0721)));
}

template <typename TChannel, typename TOutputPixel>
void
Register(const std::string & name, ColorSpace space, TOutputPixel (*convert)(Color), double tolerance)
{
  using InputType = Image<RGBPixel<TChannel>, 2>;
  using OutputType = Image<TOutputPixel, 2>;
  using FilterType = AccelColorConversionImageFilter<InputType, OutputType>;
  Registration(name, [=](const Sizes & sizes) {
    const double white = std::is_integral_v<TChannel> ? std::numeric_limits<TChannel>::max() : 1.0;
    const auto   input = NoiseImage<InputType>(ToSize<2>(sizes), white);
    const auto   reference = PixelwiseSource<OutputType>::New(input->GetBufferedRegion(), [=](const Index<2> & index) {
      return convert(Color(input->GetPixel(index).data()) / white);
    });
    const auto   configure = [space](FilterType * filter) { filter->SetOutputColorSpace(space); };
    return std::make_unique<FilterWorkload<FilterType>>(input, configure, reference, tolerance);
  });
}

const bool registered = [] {
  Register<std::uint8_t>("lab", ColorSpace::Lab, ToLab, 1e-3);
  Register<float>("lab-float", ColorSpace::Lab, ToLab, 1e-3);
  Register<std::uint8_t>("hsv", ColorSpace::HSV, ToHsv, 1e-5);

  // A grey half way between two levels may round to either.
  Register<std::uint8_t>("gray", ColorSpace::Gray, ToGray, 1.0);
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
