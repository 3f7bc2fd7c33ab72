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
#include "ImageFile.h"

#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkImageIOFactory.h"
#include "itkVectorImage.h"

#include <filesystem>
#include <stdexcept>

namespace demo
{
unsigned int
ReadDimension(const std::string & fileName)
{
  if (!std::filesystem::exists(fileName))
  {
    throw std::runtime_error(fileName + " does not exist.");
  }
  if (std::filesystem::is_directory(fileName))
  {
    throw std::runtime_error(fileName + " is a folder. Name one image file.");
  }
  const auto io = itk::ImageIOFactory::CreateImageIO(fileName.c_str(), itk::IOFileModeEnum::ReadMode);
  if (!io)
  {
    throw std::runtime_error(fileName + " is not an image that ITK can read, such as NIfTI, NRRD, DICOM, TIFF or PNG.");
  }
  io->SetFileName(fileName);
  io->ReadImageInformation();

  // NIfTI files often declare trailing axes of a single pixel.
  unsigned int dimension = io->GetNumberOfDimensions();
  while (dimension > 4 && io->GetDimensions(dimension - 1) == 1)
  {
    --dimension;
  }
  if (dimension < 2 || dimension > 4)
  {
    throw std::runtime_error(fileName + " is " + std::to_string(dimension) + "-D. The demo takes 2-D to 4-D images.");
  }
  if (io->GetImageSizeInPixels() == 0)
  {
    throw std::runtime_error(fileName + " has no pixels.");
  }
  return dimension;
}

template <unsigned int VDimension>
Channels<VDimension>
ReadChannels(const std::string & fileName)
{
  const auto          image = itk::ReadImage<itk::VectorImage<float, VDimension>>(fileName);
  const size_t        pixelCount = image->GetBufferedRegion().GetNumberOfPixels();
  const float * const interleaved = image->GetBufferPointer();

  Channels<VDimension> channels(image->GetNumberOfComponentsPerPixel());
  for (size_t c = 0; c < channels.size(); ++c)
  {
    channels[c] = itk::Image<float, VDimension>::New();
    channels[c]->CopyInformation(image);
    channels[c]->SetRegions(image->GetBufferedRegion());
    channels[c]->Allocate();
    float * const pixels = channels[c]->GetBufferPointer();
    for (size_t i = 0; i < pixelCount; ++i)
    {
      pixels[i] = interleaved[i * channels.size() + c];
    }
  }
  return channels;
}

template <unsigned int VDimension>
void
WriteChannels(const Channels<VDimension> & channels, const std::string & fileName)
{
  const auto image = itk::VectorImage<float, VDimension>::New();
  image->CopyInformation(channels.front());
  image->SetRegions(channels.front()->GetBufferedRegion());
  image->SetNumberOfComponentsPerPixel(channels.size());
  image->Allocate();

  const size_t  pixelCount = image->GetBufferedRegion().GetNumberOfPixels();
  float * const interleaved = image->GetBufferPointer();
  for (size_t c = 0; c < channels.size(); ++c)
  {
    const float * const pixels = channels[c]->GetBufferPointer();
    for (size_t i = 0; i < pixelCount; ++i)
    {
      interleaved[i * channels.size() + c] = pixels[i];
    }
  }
  itk::WriteImage(image, fileName);
}

template Channels<2>
ReadChannels<2>(const std::string &);
template Channels<3>
ReadChannels<3>(const std::string &);
template Channels<4>
ReadChannels<4>(const std::string &);

template void
WriteChannels<2>(const Channels<2> &, const std::string &);
template void
WriteChannels<3>(const Channels<3> &, const std::string &);
template void
WriteChannels<4>(const Channels<4> &, const std::string &);
} // namespace demo
