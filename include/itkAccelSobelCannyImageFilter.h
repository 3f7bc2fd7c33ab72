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
#ifndef itkAccelSobelCannyImageFilter_h
#define itkAccelSobelCannyImageFilter_h

#include "itkAccelCannyOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelSobelCannyImageFilter
 * \brief The textbook Canny detector on a CUDA or OpenCL device: blur, Sobel, non-maximum suppression and hysteresis.
 *
 * On a 2-D image of unsigned char it equals OpenCV's Canny, after OpenCV's GaussianBlur with a replicated border if
 * Sigma is not 0. It also takes the other scalar types and up to four dimensions. It works in pixels, and ignores the
 * spacing. An edge can reach anywhere, so any requested region makes the whole image.
 *
 * \sa AccelCannyEdgeDetectionImageFilter, AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned char, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelSobelCannyImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelSobelCannyImageFilter);

  using Self = AccelSobelCannyImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelSobelCannyImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(accel::IsCannyImage<TInputImage> && accel::IsCannyImage<TOutputImage> &&
                  ImageDimension == TOutputImage::ImageDimension,
                "The images must have scalar pixels and the same dimension, of at most four.");

  using OutputImagePixelType = typename TOutputImage::PixelType;
  using ArrayType = FixedArray<double, ImageDimension>;

  /** The blur's standard deviation in pixels. 0, the default, leaves an axis unblurred. */
  itkSetMacro(Sigma, ArrayType);
  itkGetConstMacro(Sigma, ArrayType);
  void
  SetSigma(double sigma)
  {
    this->SetSigma(ArrayType::Filled(sigma));
  }

  /** An edge starts where the magnitude exceeds the larger threshold, and continues where it exceeds the smaller.
   * Sobel's weights are not normalised: in 2-D, a step of height 1 has the magnitude 4. */
  itkSetMacro(LowerThreshold, double);
  itkGetConstMacro(LowerThreshold, double);
  itkSetMacro(UpperThreshold, double);
  itkGetConstMacro(UpperThreshold, double);

  /** Whether the thresholds are quantiles, from 0 to 1, of all pixels' magnitudes. Off by default. */
  itkSetMacro(UseQuantiles, bool);
  itkGetConstMacro(UseQuantiles, bool);
  itkBooleanMacro(UseQuantiles);

  /** Whether the magnitude is the gradient's length, and not the sum of its absolute components. Off by default. */
  itkSetMacro(UseL2Norm, bool);
  itkGetConstMacro(UseL2Norm, bool);
  itkBooleanMacro(UseL2Norm);

  /** The output on an edge, where the rest is 0. By default an integer type's largest value, and otherwise 1. */
  itkSetMacro(EdgeValue, OutputImagePixelType);
  itkGetConstMacro(EdgeValue, OutputImagePixelType);

protected:
  AccelSobelCannyImageFilter() = default;
  ~AccelSobelCannyImageFilter() override = default;

  void
  VerifyPreconditions() const override;

  void
  GenerateOutputInformation() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::Executor      m_Executor{ this };
  ArrayType            m_Sigma{ ArrayType::Filled(0.0) };
  double               m_LowerThreshold{ 0.0 };
  double               m_UpperThreshold{ 0.0 };
  bool                 m_UseQuantiles{ false };
  bool                 m_UseL2Norm{ false };
  OutputImagePixelType m_EdgeValue{ std::is_integral_v<OutputImagePixelType>
                                      ? NumericTraits<OutputImagePixelType>::max()
                                      : OutputImagePixelType{ 1 } };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelSobelCannyImageFilter.hxx"
#endif

#endif
