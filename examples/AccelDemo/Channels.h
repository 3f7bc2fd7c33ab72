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
#ifndef Channels_h
#define Channels_h

#include "Common/ImageFile.h"

#include "itkImage.h"

#include <vector>

namespace demo
{
/** An image as one float image a channel: one for grey, three for RGB, and so on. */
template <unsigned int VDimension>
using Channels = std::vector<typename itk::Image<float, VDimension>::Pointer>;

template <unsigned int VDimension>
Channels<VDimension>
SplitChannels(const example::ImageFile::ImageType & image)
{
  const size_t        pixelCount = image.GetBufferedRegion().GetNumberOfPixels();
  const float * const interleaved = image.GetBufferPointer();

  Channels<VDimension> channels(image.GetNumberOfComponentsPerPixel());
  for (size_t c = 0; c < channels.size(); ++c)
  {
    channels[c] = itk::Image<float, VDimension>::New();
    example::CopyGeometry(image, *channels[c]);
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
example::ImageFile::ImageType::Pointer
MergeChannels(const Channels<VDimension> & channels)
{
  auto image = example::ImageFile::ImageType::New();
  example::CopyGeometry(*channels.front(), *image);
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
  return image;
}
} // namespace demo

#endif
