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
#ifndef itkAccelFFTConvolutionImageFilter_h
#define itkAccelFFTConvolutionImageFilter_h

#include "itkAccelFFTOperation.h"
#include "itkFFTConvolutionImageFilter.h"

namespace itk
{

/** \class AccelFFTConvolutionImageFilter
 * \brief FFTConvolutionImageFilter on a CUDA or OpenCL device.
 *
 * It computes in TInternalPrecision. Before a pixel is converted to the output type, its error is within the largest
 * |pixel| times the sum of |weight|, times 1e-5 for float or 1e-13 for double. Integer outputs are rounded to nearest
 * and saturate, where ITK's are truncated.
 *
 * The image is transformed in overlapping blocks, so it need not fit the device. The filter keeps the kernel's
 * spectrum on the device for as long as the kernel's pixels stay the same.
 *
 * \sa AccelConfiguration, AccelFFTImageFilterFactory
 * \ingroup Accel
 */
template <typename TInputImage,
          typename TKernelImage = TInputImage,
          typename TOutputImage = TInputImage,
          typename TInternalPrecision = double>
class ITK_TEMPLATE_EXPORT AccelFFTConvolutionImageFilter
  : public FFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelFFTConvolutionImageFilter);

  using Self = AccelFFTConvolutionImageFilter;
  using Superclass = FFTConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage, TInternalPrecision>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelFFTConvolutionImageFilter);
  itkAccelDeviceMacro();

protected:
  AccelFFTConvolutionImageFilter() = default;
  ~AccelFFTConvolutionImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  static constexpr bool RunsOnDevice = accel::IsDeviceImage<TInputImage> && accel::IsDeviceImage<TKernelImage> &&
                                       accel::IsDeviceImage<TOutputImage> && accel::IsDeviceScalar<TInternalPrecision>;

  /** The factor by which Normalize multiplies the kernel. */
  double
  ComputeKernelScale() const;

  /** ITK's steps up to the inverse transform, and then the rounding that a device does. */
  void
  ConvolveAndRoundOnHost();

  accel::Executor                       m_Executor{ this };
  std::shared_ptr<accel::KernelSpectra> m_Spectra;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelFFTConvolutionImageFilter.hxx"
#endif

#endif
