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
// AccelTextureMap SLIDE PICTURE: maps the texture of a stained slide, and writes it beside the slide.
// The maps show dissimilarity and entropy, from black through red and yellow to white.
#include "Common/Program.h"

#include "itkAccelCooccurrenceFeaturesImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"

#include <span>

using Slide = itk::Image<itk::RGBPixel<float>, 2>;
using Picture = itk::Image<itk::RGBPixel<unsigned char>, 2>;
using Filter = itk::AccelCooccurrenceFeaturesImageFilter<Slide>;
using Map = Filter::OutputImageType;

namespace
{
/** Takes a level from 0 to 1. */
Picture::PixelType
HeatColor(float level)
{
  Picture::PixelType color;
  for (int i = 0; i < 3; ++i)
  {
    color[i] = static_cast<unsigned char>(255 * std::clamp(3 * level - static_cast<float>(i), 0.0F, 1.0F));
  }
  return color;
}

/** The slide, and then a panel for each feature, which is white where that is greatest. */
Picture::Pointer
DrawSideBySide(const Slide & slide, const Map & map)
{
  const auto [width, height] = slide.GetBufferedRegion().GetSize().m_InternalArray;
  const std::size_t   features = map.GetNumberOfComponentsPerPixel();
  const float * const values = map.GetBufferPointer();
  std::vector<float>  greatest(features, std::numeric_limits<float>::min());
  for (std::size_t i = 0; i < features * width * height; ++i)
  {
    greatest[i % features] = std::max(greatest[i % features], values[i]);
  }

  const std::span channels(slide.GetBufferPointer()->data(), 3 * width * height);
  const float     white = std::max(std::ranges::max(channels), 255.0F);

  auto picture = Picture::New();
  picture->SetRegions(itk::Size<2>{ (1 + features) * width, height });
  picture->Allocate();
  for (std::size_t i = 0; i < width * height; ++i)
  {
    Picture::PixelType * const pixel = picture->GetBufferPointer() + i / width * (1 + features) * width + i % width;
    std::ranges::transform(slide.GetBufferPointer()[i], pixel->begin(), [white](float value) {
      return value > 0 ? std::lround(255 * value / white) : 0;
    });
    for (std::size_t feature = 0; feature < features; ++feature)
    {
      pixel[(1 + feature) * width] = HeatColor(values[features * i + feature] / greatest[feature]);
    }
  }
  return picture;
}

void
Run(const example::Arguments & files)
{
  if (files.size() != 2)
  {
    throw std::invalid_argument("Name the slide and the picture.");
  }
  const auto slide = itk::ReadImage<Slide>(files[0]);

  const auto filter = Filter::New();
  filter->SetInput(slide);
  filter->ConvertToGrayOn();
  filter->SetNumberOfBins(32);
  filter->SetRadius(5);
  filter->SetFeatures({ Filter::FeatureEnum::Dissimilarity, Filter::FeatureEnum::Entropy });
  filter->Update();

  itk::WriteImage(DrawSideBySide(*slide, *filter->GetOutput()), files[1]);
  std::cout << "Mapped " << slide->GetBufferedRegion().GetSize() << " pixels on " << filter->GetLastDevice() << ".\n";
}
} // namespace

int
main(int argc, char * argv[])
{
  return example::RunProgram("AccelTextureMap", "SLIDE PICTURE", Run, { argv + 1, argv + argc });
}
