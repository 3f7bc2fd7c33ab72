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
#ifndef itkAccelComplexToComplexFFTImageFilter_h
#define itkAccelComplexToComplexFFTImageFilter_h

#include "itkAccelFFTOperation.h"
#include "itkComplexToComplexFFTImageFilter.h"

namespace itk
{

/** \class AccelComplexToComplexFFTImageFilter
 * \brief ComplexToComplexFFTImageFilter on a CUDA or OpenCL device, at any size.
 *
 * It computes in the precision of its pixels. The forward transform has the negative exponent, like
 * ForwardFFTImageFilter, and the inverse divides by the number of pixels.
 * The error's root mean square is within 2e-6 of the output's for float, and within 1e-14 for double.
 *
 * \sa AccelConfiguration, AccelFFTImageFilterFactory
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT AccelComplexToComplexFFTImageFilter
  : public ComplexToComplexFFTImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelComplexToComplexFFTImageFilter);

  using Self = AccelComplexToComplexFFTImageFilter;
  using Superclass = ComplexToComplexFFTImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelComplexToComplexFFTImageFilter);
  itkAccelDeviceMacro();

  static_assert(std::is_same_v<typename TInputImage::PixelType, typename TOutputImage::PixelType> &&
                  (std::is_same_v<typename TInputImage::PixelType, std::complex<float>> ||
                   std::is_same_v<typename TInputImage::PixelType, std::complex<double>>),
                "Both images need the same pixel type: std::complex of float or of double.");

protected:
  AccelComplexToComplexFFTImageFilter() = default;
  ~AccelComplexToComplexFFTImageFilter() override = default;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  /** The first implementation from another factory that takes the input's size, or null. */
  typename Superclass::Pointer
  FindStockFilter() const;

  /** Whether a stock filter's forward transform has the positive exponent, as that of ITK 5.4's FFTW filter has. */
  static bool
  HasOppositeSign(const Superclass * stock);

  void
  RunStockFilter(Superclass * stock);

  accel::Executor m_Executor{ this };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelComplexToComplexFFTImageFilter.hxx"
#endif

#endif
