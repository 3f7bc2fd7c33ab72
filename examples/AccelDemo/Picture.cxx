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
#include "Picture.h"

#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace demo
{
namespace
{
struct Window
{
  double black{};
  double white{};
};

/** Leaves out half a percent at each end, so that a few outliers do not flatten the rest. */
Window
FindWindow(const std::vector<float> & values)
{
  std::vector<float> sorted;
  std::copy_if(values.begin(), values.end(), std::back_inserter(sorted), [](float v) { return std::isfinite(v); });
  if (sorted.empty())
  {
    return {};
  }
  std::ranges::sort(sorted);
  const size_t outliers = sorted.size() / 200;
  const Window trimmed{ sorted[outliers], sorted[sorted.size() - 1 - outliers] };
  return trimmed.black < trimmed.white ? trimmed : Window{ sorted.front(), sorted.back() };
}

unsigned char
ToByte(float value, const Window & window)
{
  const double level = (value - window.black) / (window.white - window.black);
  return std::isnan(level) ? 0 : static_cast<unsigned char>(std::lround(255 * std::clamp(level, 0.0, 1.0)));
}
} // namespace

void
WritePicture(const std::vector<Panel> & panels, const std::string & fileName)
{
  const size_t width = panels.front().width;
  const size_t height = panels.front().height;
  const size_t stride = width * panels.size();

  const auto picture = itk::Image<itk::RGBPixel<unsigned char>, 2>::New();
  picture->SetRegions(itk::Size<2>{ stride, height });
  picture->Allocate();
  for (size_t p = 0; p < panels.size(); ++p)
  {
    const Window window = FindWindow(panels[p].rgb);
    for (size_t i = 0; i < width * height; ++i)
    {
      auto & pixel = picture->GetBufferPointer()[i / width * stride + p * width + i % width];
      for (unsigned int c = 0; c < 3; ++c)
      {
        pixel[c] = ToByte(panels[p].rgb[3 * i + c], window);
      }
    }
  }
  itk::WriteImage(picture, fileName);
}
} // namespace demo
