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
#ifndef AccelPixelwiseSource_h
#define AccelPixelwiseSource_h

#include "itkImageSource.h"
#include "itkIndexRange.h"

namespace itk::accel::benchmark
{

/** The reference for a filter that stock ITK lacks: a plain function gives each pixel that is asked for. */
template <typename TImage>
class PixelwiseSource : public ImageSource<TImage>
{
public:
  using RegionType = typename TImage::RegionType;
  using Function = std::function<typename TImage::PixelType(const typename TImage::IndexType &)>;

  static typename ImageSource<TImage>::Pointer
  New(const RegionType & region, Function function)
  {
    typename ImageSource<TImage>::Pointer source = new PixelwiseSource(region, std::move(function));
    source->UnRegister();
    return source;
  }

private:
  PixelwiseSource(const RegionType & region, Function function)
    : m_Region(region)
    , m_Function(std::move(function))
  {}

  void
  GenerateOutputInformation() override
  {
    this->GetOutput()->SetLargestPossibleRegion(m_Region);
  }

  void
  DynamicThreadedGenerateData(const RegionType & region) override
  {
    TImage * const output = this->GetOutput();
    for (const auto & index : ImageRegionIndexRange<TImage::ImageDimension>(region))
    {
      output->SetPixel(index, m_Function(index));
    }
  }

  RegionType m_Region;
  Function   m_Function;
};

} // namespace itk::accel::benchmark

#endif
