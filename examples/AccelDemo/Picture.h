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
#ifndef Picture_h
#define Picture_h

#include "Channels.h"

namespace demo
{
/** One slice, top row first, as red, green and blue values. */
struct Panel
{
  size_t             width{};
  size_t             height{};
  std::vector<float> rgb;
};

/** The middle slice, in colour if there are at least three channels. */
template <unsigned int VDimension>
Panel
MiddleSlice(const Channels<VDimension> & channels)
{
  const auto & image = *channels.front();
  const auto   size = image.GetBufferedRegion().GetSize();
  const bool   bottomRowFirst = image.GetDirection()[1][1] < 0;

  itk::Index<VDimension> index{};
  for (unsigned int axis = 2; axis < VDimension; ++axis)
  {
    index[axis] = size[axis] / 2;
  }
  Panel panel{ size[0], size[1], {} };
  for (size_t y = 0; y < panel.height; ++y)
  {
    index[1] = bottomRowFirst ? panel.height - 1 - y : y;
    for (size_t x = 0; x < panel.width; ++x)
    {
      index[0] = x;
      for (size_t c = 0; c < 3; ++c)
      {
        panel.rgb.push_back(channels[channels.size() < 3 ? 0 : c]->GetPixel(index));
      }
    }
  }
  return panel;
}

/** Writes panels of equal size side by side, each stretched to full contrast. */
void
WritePicture(const std::vector<Panel> & panels, const std::string & fileName);
} // namespace demo

#endif
