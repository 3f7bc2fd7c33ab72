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
#ifndef itkAccelCannyEdgeDetectionImageFilter_h
#define itkAccelCannyEdgeDetectionImageFilter_h

#include "itkAccelCannyOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelCannyEdgeDetectionImageFilter
 * \brief CannyEdgeDetectionImageFilter on a CUDA or OpenCL device.
 *
 * It has that filter's interface, and its edge map of 0 and 1 pixel for pixel. It cannot derive from it, because that
 * class has a private destructor.
 *
 * The input and the output may also have integer pixels. The result is then that of ITK's filter on RealType, between
 * two casts. An edge can reach anywhere, so any requested region makes the whole image.
 *
 * \sa AccelSobelCannyImageFilter, AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT AccelCannyEdgeDetectionImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelCannyEdgeDetectionImageFilter);

  using Self = AccelCannyEdgeDetectionImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelCannyEdgeDetectionImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static constexpr unsigned int OutputImageDimension = TOutputImage::ImageDimension;
  static_assert(ImageDimension == OutputImageDimension, "The input and the output must have the same dimension.");

  using InputImageType = TInputImage;
  using OutputImageType = TOutputImage;
  using InputImagePixelType = typename TInputImage::PixelType;
  using OutputImagePixelType = typename TOutputImage::PixelType;
  using IndexType = typename TInputImage::IndexType;
  using SizeValueType = typename TInputImage::SizeValueType;
  using ArrayType = FixedArray<double, ImageDimension>;

  /** Float, unless the input or the output has a wider floating-point type. */
  using RealType = std::common_type_t<float, InputImagePixelType, OutputImagePixelType>;
  using RealImageType = Image<RealType, ImageDimension>;

  /** The Gaussian's variance, in physical units squared. 0 by default. */
  itkSetMacro(Variance, ArrayType);
  itkGetConstMacro(Variance, const ArrayType);
  void
  SetVariance(double variance)
  {
    this->SetVariance(ArrayType::Filled(variance));
  }

  /** The part of the Gaussian that its kernel may leave out. 0.01 by default. */
  itkSetMacro(MaximumError, ArrayType);
  itkGetConstMacro(MaximumError, const ArrayType);
  void
  SetMaximumError(double maximumError)
  {
    this->SetMaximumError(ArrayType::Filled(maximumError));
  }

  /** An edge starts where the gradient exceeds this. */
  itkSetMacro(UpperThreshold, RealType);
  itkGetConstMacro(UpperThreshold, RealType);

  /** An edge continues where the gradient exceeds this. */
  itkSetMacro(LowerThreshold, RealType);
  itkGetConstMacro(LowerThreshold, RealType);

  /** The gradient's length on the candidates for an edge, and 0 elsewhere.
   *
   * It is made only from the first call on, as a second output. If the filter has run by then, that call updates it. */
  RealImageType *
  GetNonMaximumSuppressionImage();

protected:
  AccelCannyEdgeDetectionImageFilter() = default;
  ~AccelCannyEdgeDetectionImageFilter() override = default;

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(ProcessObject::DataObjectPointerArraySizeType index) override;

  void
  GenerateOutputInformation() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  /** Null until it is asked for. */
  RealImageType *
  FindSuppressionImage();

  ArrayType
  GetVarianceInPixels() const;

  void
  DetectOnHost();

  accel::Executor m_Executor{ this };
  ArrayType       m_Variance{ ArrayType::Filled(0.0) };
  ArrayType       m_MaximumError{ ArrayType::Filled(0.01) };
  RealType        m_UpperThreshold{};
  RealType        m_LowerThreshold{};
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelCannyEdgeDetectionImageFilter.hxx"
#endif

#endif
