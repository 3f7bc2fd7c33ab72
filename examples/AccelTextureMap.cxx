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
// Red is the dissimilarity of neighbouring pixels, green their entropy, and blue their correlation.
#include "itkAccelCooccurrenceFeaturesImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"

using Picture = itk::Image<itk::RGBPixel<unsigned char>, 2>;
using Filter = itk::AccelCooccurrenceFeaturesImageFilter<Picture>;
using Map = Filter::OutputImageType;

namespace
{
/** Gives each of the map's three features a colour, which is brightest where that feature is greatest. */
Picture::Pointer
DrawSideBySide(const Picture & slide, const Map & map)
{
  const auto [width, height] = slide.GetBufferedRegion().GetSize().m_InternalArray;
  const float * const  values = map.GetBufferPointer();
  std::array<float, 3> greatest{};
  for (std::size_t i = 0; i < 3 * width * height; ++i)
  {
    greatest[i % 3] = std::max(greatest[i % 3], values[i]);
  }

  auto picture = Picture::New();
  picture->SetRegions(itk::Size<2>{ 2 * width, height });
  picture->Allocate();
  for (std::size_t i = 0; i < width * height; ++i)
  {
    Picture::PixelType * const left = picture->GetBufferPointer() + i / width * 2 * width + i % width;
    *left = slide.GetBufferPointer()[i];
    for (unsigned int color = 0; color < 3; ++color)
    {
      const float value = values[3 * i + color];
      left[width][color] = value > 0 ? static_cast<unsigned char>(std::lround(255 * value / greatest[color])) : 0;
    }
  }
  return picture;
}
} // namespace

int
main(int argc, char * argv[])
try
{
  if (argc != 3)
  {
    throw std::invalid_argument("Name the slide and the picture.");
  }
  const auto slide = itk::ReadImage<Picture>(argv[1]);

  const auto filter = Filter::New();
  filter->SetInput(slide);
  filter->ConvertToGrayOn();
  filter->SetNumberOfBins(32);
  filter->SetRadius(7);
  filter->SetFeatures(
    { Filter::FeatureEnum::Dissimilarity, Filter::FeatureEnum::Entropy, Filter::FeatureEnum::Correlation });
  filter->Update();

  itk::WriteImage(DrawSideBySide(*slide, *filter->GetOutput()), argv[2]);
  std::cout << "Mapped " << slide->GetBufferedRegion().GetSize() << " pixels on " << filter->GetLastDevice() << ".\n";
}
catch (const std::exception & error)
{
  std::cerr << error.what() << "\nUsage: AccelTextureMap SLIDE PICTURE\n";
  return EXIT_FAILURE;
}
