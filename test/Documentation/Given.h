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
#ifndef AccelTestGiven_h
#define AccelTestGiven_h

// The names and files that the manual's C++ takes for granted. A page's own are in the namespace named after it.

#include "itkAccelConfiguration.h"
#include "itkAccelCooccurrenceFeaturesImageFilter.h"
#include "itkAccelDeviceImageExport.h"
#include "itkAccelDiscreteGaussianImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkRGBPixel.h"

#include <gtest/gtest.h>

/** Becomes a small image of whichever type it is passed as. */
class AnyImage
{
public:
  explicit AnyImage(itk::SizeValueType width = 16)
    : m_Width(width)
  {}

  template <typename TImage>
  operator const TImage *()
  {
    using Scalar = typename itk::NumericTraits<typename TImage::InternalPixelType>::ValueType;
    const auto image = TImage::New();
    image->SetRegions(TImage::SizeType::Filled(m_Width));
    image->Allocate();
    std::generate_n(reinterpret_cast<Scalar *>(image->GetBufferPointer()),
                    image->GetBufferedRegion().GetNumberOfPixels() * image->GetNumberOfComponentsPerPixel(),
                    [i = 0]() mutable { return static_cast<Scalar>(++i % 97); });
    m_Images.emplace_back(image);
    return image;
  }

private:
  itk::SizeValueType                    m_Width;
  std::vector<itk::DataObject::Pointer> m_Images;
};

struct Given : testing::Test
{
  using ImageType = itk::Image<float, 2>;

  AnyImage image, photograph, scan, tumour, mask;
  AnyImage kernel{ 3 }, pointSpreadFunction{ 5 };

  Given()
  {
    // Under "auto", ITK's code would take these small images.
    itk::AccelConfiguration::SetDevice(itk::AccelConfiguration::GetDevices().at(0).name);

    using KSpace = itk::Image<std::complex<float>, 3>;
    const auto kspace = KSpace::New();
    kspace->SetRegions(itk::Size<3>{ 16, 16, 2 });
    kspace->Allocate();
    kspace->FillBuffer(1);
    itk::EncapsulateMetaData<std::string>(kspace->GetMetaDataDictionary(), "CFL_Axes", "0 1 3");
    itk::WriteImage(kspace, "kspace.cfl");
  }
};

namespace LocalBinaryPatterns
{
struct Given : ::Given
{
  AnyImage image{ 256 };
};
} // namespace LocalBinaryPatterns

namespace MMP
{
struct Given : ::Given
{
  using ImageType = itk::Image<unsigned char, 2>;

  AnyImage          anyImage{ 128 };
  const ImageType * image = anyImage;
};
} // namespace MMP

namespace Pipelines
{
struct Given : ::Given
{
  using Filter = itk::AccelDiscreteGaussianImageFilter<ImageType>;

  Filter::Pointer                    smooth = Filter::New(), sharpen = Filter::New(), filter = Filter::New();
  ImageType::RegionType              region = static_cast<const ImageType *>(image)->GetBufferedRegion();
  std::vector<std::shared_ptr<void>> deviceMemory;
  void *                             source = Upload();
  void *                             target = Upload();
  void *                             stream = nullptr;

  Given() { smooth->SetInput(image); }

  void *
  Upload()
  {
    const auto exporter = itk::AccelDeviceImageExport<ImageType>::New();
    exporter->SetInput(image);
    exporter->Update();
    return deviceMemory.emplace_back(exporter->GetDeviceMemory()).get();
  }
};
} // namespace Pipelines

namespace Texture
{
struct Given : ::Given
{
  using Filter = itk::AccelCooccurrenceFeaturesImageFilter<itk::Image<short, 3>>;

  Filter::Pointer filter = Filter::New();
};
} // namespace Texture

#endif
