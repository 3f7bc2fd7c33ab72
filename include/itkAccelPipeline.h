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
#ifndef itkAccelPipeline_h
#define itkAccelPipeline_h

// What the filters share in the pipeline's passes before GenerateData().

#include "itkAccelHalo.h"
#include "itkImageRegion.h"
#include "itkProcessObject.h"

namespace itk::accel
{

/** Grows a region of the output along one axis into the part of the input that it depends on. */
template <typename TImage>
void
PadAxis(typename TImage::RegionType & region, unsigned int axis, SizeValueType radius, bool wraps, const TImage * input)
{
  const auto line = [axis](const typename TImage::RegionType & from) {
    Box box;
    box.index[0] = from.GetIndex(axis);
    box.size[0] = from.GetSize(axis);
    return box;
  };
  const Halo halo{ { static_cast<std::int64_t>(radius) }, { wraps } };
  const Box  padded = Footprint(line(region), halo, line(input->GetLargestPossibleRegion()));
  region.SetIndex(axis, padded.index[0]);
  region.SetSize(axis, padded.size[0]);
}

template <typename TImage>
void
VerifyNotEmpty(const ProcessObject * filter, const TImage * input)
{
  if (input->GetLargestPossibleRegion().GetNumberOfPixels() == 0)
  {
    itkGenericExceptionMacro(<< filter->GetNameOfClass()
                             << ": The input image is empty. Give it a region with at least one pixel.");
  }
}

/** For a filter that works channel by channel: gives the output the input's channels, or throws. */
template <typename TInputImage, typename TOutputImage>
void
MatchChannels(const ProcessObject * filter, const TInputImage * input, TOutputImage * output)
{
  const unsigned int channels = input->GetNumberOfComponentsPerPixel();
  output->SetNumberOfComponentsPerPixel(channels);
  if (output->GetNumberOfComponentsPerPixel() != channels)
  {
    itkGenericExceptionMacro(<< filter->GetNameOfClass() << ": The input has " << channels
                             << " channels, and the output pixel type has " << output->GetNumberOfComponentsPerPixel()
                             << '.');
  }
}

} // namespace itk::accel

#endif
