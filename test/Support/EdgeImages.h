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
#ifndef AccelEdgeImages_h
#define AccelEdgeImages_h

// What the tests of the two Canny filters share.

#include "Support/DeviceTest.h"
#include "Support/Images.h"
#include "itkStreamingImageFilter.h"

namespace itk::accel::test
{

template <typename TImage>
std::size_t
CountEdges(const TImage * image)
{
  const auto * const pixels = image->GetBufferPointer();
  return std::count_if(pixels, pixels + CountScalars(image), [](auto pixel) { return pixel != 0; });
}

/** Expects the whole edge map from a request for a part of it, and from a streamed update. */
template <typename TFilter, typename TImage>
void
ExpectWholeEdgesInParts(const SmartPointer<TFilter> & filter, const TImage * expected, Random & random)
{
  constexpr unsigned int dimension = TImage::ImageDimension;
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegion(
    ToRegion<dimension>(DrawPart(random, PortOf(expected).view.whole, dimension)));
  DeviceTest::Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), expected));

  const auto streamer = StreamingImageFilter<TImage, TImage>::New();
  streamer->SetInput(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(5);
  filter->Modified();
  streamer->Update();
  EXPECT_TRUE(AreIdentical(streamer->GetOutput(), expected));
}

} // namespace itk::accel::test

#endif
