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
// "cooccurrenceB-rR" has B bins and windows of radius R, "cooccurrenceB-tT" tiles of T pixels a side, and
// "cooccurrenceB" takes the whole image. The input is uint8 noise, in 2-D or 3-D. A suffix names another setting.

#include "../test/Support/CooccurrenceDefinition.h"
#include "FilterWorkload.h"
#include "PixelwiseSource.h"
#include "itkAccelCooccurrenceFeaturesImageFilter.h"

namespace itk::accel::benchmark
{
namespace
{
using Scope = AccelTextureEnums::Scope;

struct Variant
{
  Scope         scope;
  SizeValueType length;
  unsigned int  bins;
  std::string   suffix;
};

/** Turns noise into slopes with a little of it left, so that many pairs share a cell as they do in real images. */
template <typename TImage>
void
Smooth(TImage & image)
{
  for (const auto & index : ImageRegionIndexRange<TImage::ImageDimension>(image.GetBufferedRegion()))
  {
    const IndexValueType slope = std::abs(std::accumulate(index.begin(), index.end(), 0L) / 2 % 480 - 240);
    image.SetPixel(index, slope + image.GetPixel(index) / 16);
  }
}

template <unsigned int VDimension>
std::unique_ptr<Workload>
MakeWorkload(const Sizes & sizes, const Variant & variant)
{
  using InputType = Image<std::uint8_t, VDimension>;
  using OutputType = Image<Vector<float, 11>, VDimension>;
  using FilterType = AccelCooccurrenceFeaturesImageFilter<InputType, OutputType>;
  const auto input = NoiseImage<InputType>(ToSize<VDimension>(sizes), 256);
  if (variant.suffix == "-smooth")
  {
    Smooth(*input);
  }
  const bool isPooled = variant.suffix != "-averaged";
  const auto configure = [variant, isPooled](FilterType * filter) {
    filter->SetScope(variant.scope);
    filter->SetRadius(variant.length);
    filter->SetTileSize(variant.length);
    filter->SetNumberOfBins(variant.bins);
    filter->SetSymmetric(variant.suffix != "-asymmetric");
    filter->SetAggregation(isPooled ? FilterType::AggregationEnum::Pooled : FilterType::AggregationEnum::Averaged);
    if (variant.suffix != "-own-range")
    {
      filter->SetHistogramMinimum(0);
      filter->SetHistogramMaximum(255);
    }
  };

  const auto settings = FilterType::New();
  configure(settings);
  settings->SetInput(input);
  settings->UpdateOutputInformation();
  const auto reference = PixelwiseSource<OutputType>::New(
    settings->GetOutput()->GetLargestPossibleRegion(), [=](const Index<VDimension> & index) {
      const auto binAt = [&](const Index<VDimension> & place) { return input->GetPixel(place) * variant.bins / 256; };
      const auto region = test::DescribedRegion(*settings, index);
      return Vector<float, 11>(
        test::FeaturesOf(test::CountPairs(binAt, region, settings->GetOffsets(), settings->GetSymmetric(), isPooled))
          .data());
    });

  // Only the cluster shade, a difference of large terms, needs the absolute part.
  return std::make_unique<FilterWorkload<FilterType>>(
    input, configure, reference, 1e-7 * variant.bins * variant.bins, 1e-5);
}

void
Register(const std::string & name, const Variant & variant)
{
  Registration("cooccurrence" + std::to_string(variant.bins) + name + variant.suffix, [variant](const Sizes & sizes) {
    return sizes.size() == 3 ? MakeWorkload<3>(sizes, variant) : MakeWorkload<2>(sizes, variant);
  });
}

const bool registered = [] {
  for (const char * const suffix : { "", "-smooth", "-averaged", "-asymmetric", "-own-range" })
  {
    for (const unsigned int bins : { 32, 64, 128, 256 })
    {
      Register("", { Scope::WholeImage, 0, bins, suffix });
      for (const SizeValueType radius : { 1, 2, 3, 5, 7, 15, 32 })
      {
        Register("-r" + std::to_string(radius), { Scope::Windows, radius, bins, suffix });
      }
      for (SizeValueType tile = 4; tile <= 256; tile *= 2)
      {
        Register("-t" + std::to_string(tile), { Scope::Tiles, tile, bins, suffix });
      }
    }
  }
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
