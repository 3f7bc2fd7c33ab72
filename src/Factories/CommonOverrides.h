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
#ifndef AccelCommonOverrides_h
#define AccelCommonOverrides_h

// Each dimension is instantiated in a file of its own, so that they compile side by side.

#include "itkAccelImageFilterFactory.h"

namespace itk
{

template <unsigned int VDimension>
void
AccelImageFilterFactory::AddCommonOverridesIn()
{
  const auto addPixelType = [this](auto pixel) {
    using ImageType = Image<decltype(pixel), VDimension>;
    using FloatImageType = Image<float, VDimension>;
    this->Add<AccelConvolutionImageFilter<ImageType>>();
    this->Add<AccelDiscreteGaussianImageFilter<ImageType>>();
    if constexpr (std::is_integral_v<decltype(pixel)>)
    {
      this->Add<AccelConvolutionImageFilter<ImageType, FloatImageType>>();
      this->Add<AccelDiscreteGaussianImageFilter<ImageType, FloatImageType>>();
    }
  };
  addPixelType(std::uint8_t{});
  addPixelType(std::int16_t{});
  addPixelType(std::uint16_t{});
  addPixelType(float{});
  addPixelType(double{});
}

} // namespace itk

#endif
