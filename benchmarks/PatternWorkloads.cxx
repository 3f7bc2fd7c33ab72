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
// "lbp3x3" is the square form with plain codes, and "lbpN" has uniform codes of N points at a radius of N / 8.
// A suffix names another pixel type or setting.

#include "FilterWorkload.h"
#include "PixelwiseSource.h"
#include "itkAccelLocalBinaryPatternImageFilter.h"

#include <bitset>

namespace itk::accel::benchmark
{
namespace
{
using Codes = Image<std::uint8_t, 2>;

struct Variant
{
  bool         isSquare;
  bool         isUniform;
  unsigned int points{ 8 };

  /** Also makes histograms of tiles this wide. */
  SizeValueType tile{ 0 };
};

template <typename TImage>
std::uint8_t
CodeAt(const TImage & image, const Index<2> & centre, const Variant & variant)
{
  const auto snap = [&](double direction) {
    return variant.isSquare ? std::round(direction) : std::round(direction * variant.points / 8 * 1e5) / 1e5;
  };
  std::bitset<32> bits;
  for (unsigned int point = 0; point < variant.points; ++point)
  {
    const double x = snap(std::cos(2 * Math::pi * point / variant.points));
    const double y = snap(-std::sin(2 * Math::pi * point / variant.points));
    double       difference = 0;
    for (const auto & corner : ImageRegionIndexRange<2>({ { Math::Floor<long>(x), Math::Floor<long>(y) }, { 2, 2 } }))
    {
      const Index<2> place{ centre[0] + corner[0], centre[1] + corner[1] };
      const double   pixel = image.GetBufferedRegion().IsInside(place) ? image.GetPixel(place) : 0.0;
      difference += (1 - std::abs(x - corner[0])) * (1 - std::abs(y - corner[1])) * (pixel - image.GetPixel(centre));
    }
    // The pixels are whole numbers and the weights have ten decimals, so anything nearer to zero is a tie.
    bits[point] = difference > -5e-11;
  }
  const std::bitset<32> changes = (bits ^ (bits >> 1)).reset(variant.points - 1);
  return variant.isUniform ? (changes.count() <= 2 ? bits.count() : variant.points + 1) : bits.to_ulong();
}

template <typename TPixel>
void
Register(const std::string & name, const Variant & variant)
{
  using ImageType = Image<TPixel, 2>;
  using FilterType = AccelLocalBinaryPatternImageFilter<ImageType>;
  Registration(name, [variant](const Sizes & sizes) {
    const auto input = NoiseImage<ImageType>(ToSize<2>(sizes), 256);
    std::for_each_n(
      input->GetBufferPointer(), sizes[0] * sizes[1], [](TPixel & pixel) { pixel = static_cast<int>(pixel); });
    const auto configure = [variant](FilterType * filter) {
      filter->SetNeighborhood(variant.isSquare ? PatternSettings::Neighborhood::Square
                                               : PatternSettings::Neighborhood::Circle);
      filter->SetMethod(variant.isUniform ? PatternSettings::Method::Uniform : PatternSettings::Method::Default);
      filter->SetNumberOfPoints(variant.points);
      filter->SetRadius(variant.points / 8.0);
      filter->SetComputeHistograms(variant.tile > 0);
      filter->SetTileSize({ variant.tile, variant.tile });
    };
    const auto reference = PixelwiseSource<Codes>::New(
      input->GetBufferedRegion(), [=](const Index<2> & index) { return CodeAt(*input, index, variant); });
    return std::make_unique<FilterWorkload<FilterType>>(input, configure, reference, 0.0);
  });
}

const bool registered = [] {
  Register<std::uint8_t>("lbp3x3", { true, false });
  Register<std::uint8_t>("lbp3x3-uniform", { true, true });
  Register<std::uint8_t>("lbp3x3-histograms", { true, true, 8, 256 });
  Register<std::int16_t>("lbp3x3-int16", { true, false });
  Register<float>("lbp3x3-float", { true, false });
  Register<std::int16_t>("lbp8-int16", { false, true });
  Register<float>("lbp8-float", { false, true });
  for (const unsigned int points : { 8, 16, 24, 32 })
  {
    Register<std::uint8_t>("lbp" + std::to_string(points), { false, true, points });
  }
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
