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
#ifndef itkAccelColorConversionImageFilter_h
#define itkAccelColorConversionImageFilter_h

#include "itkAccelColorConversionOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelColorConversionImageFilter
 * \brief Converts between sRGB, linear RGB, XYZ, Lab, Luv, HSV, CMYK and grey on a CUDA or OpenCL device.
 *
 * The default is sRGB to Lab. The conventions are scikit-image's: D65 and the 2 degree observer, real channels from 0
 * to 1 except in Lab and Luv, and integers scaled by their type's largest value. Integer Lab and Luv have the ranges of
 * OpenCV's 8-bit images. Integer outputs are rounded, and saturate.
 *
 * Pixels may be scalars, RGBPixel, RGBAPixel, Vector, or those of a VectorImage. One channel more than the input's
 * space has is alpha. It is kept in a VectorImage and in any other output with a channel for it.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = VectorImage<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelColorConversionImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelColorConversionImageFilter);

  using Self = AccelColorConversionImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelColorConversionImageFilter);
  itkAccelDeviceMacro();

  using ColorSpaceEnum = AccelColorConversionEnums::ColorSpace;

  static_assert(TInputImage::ImageDimension == TOutputImage::ImageDimension, "The images differ in dimension.");

  /** SRGB by default. */
  itkSetEnumMacro(InputColorSpace, ColorSpaceEnum);
  itkGetEnumMacro(InputColorSpace, ColorSpaceEnum);

  /** Lab by default. */
  itkSetEnumMacro(OutputColorSpace, ColorSpaceEnum);
  itkGetEnumMacro(OutputColorSpace, ColorSpaceEnum);

protected:
  AccelColorConversionImageFilter() = default;
  ~AccelColorConversionImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::Executor m_Executor{ this };
  ColorSpaceEnum  m_InputColorSpace{ ColorSpaceEnum::SRGB };
  ColorSpaceEnum  m_OutputColorSpace{ ColorSpaceEnum::Lab };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelColorConversionImageFilter.hxx"
#endif

#endif
