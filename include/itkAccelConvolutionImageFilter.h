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
#ifndef itkAccelConvolutionImageFilter_h
#define itkAccelConvolutionImageFilter_h

#include "itkAccelConvolutionOperation.h"
#include "itkAccelExecutor.h"
#include "itkConvolutionImageFilter.h"

namespace itk
{
namespace accel
{
template <typename TImage>
constexpr bool HasChannels = IsDeviceImage<TImage> && !std::is_arithmetic_v<typename TImage::PixelType>;

template <typename TImage>
using DefaultKernelImage = std::conditional_t<HasChannels<TImage>, Image<float, TImage::ImageDimension>, TImage>;

/** ConvolutionImageFilter compiles only for scalar pixels. Its base has the whole interface. */
template <typename TInputImage, typename TKernelImage, typename TOutputImage>
using ConvolutionSuperclass = std::conditional_t<HasChannels<TInputImage>,
                                                 ConvolutionImageFilterBase<TInputImage, TKernelImage, TOutputImage>,
                                                 ConvolutionImageFilter<TInputImage, TKernelImage, TOutputImage>>;
} // namespace accel

/** \class AccelConvolutionImageFilter
 * \brief ConvolutionImageFilter on a CUDA or OpenCL device.
 *
 * Integer and double outputs equal ITK's bit for bit, except that integers saturate where ITK's overflow. Float outputs
 * are within 1e-5 times the sum of |weight * pixel|, and are bit-identical too with ExactOn().
 *
 * RGB, RGBA, vector and complex pixels and VectorImage are filtered channel by channel with a scalar kernel, by
 * default of float.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage,
          typename TKernelImage = accel::DefaultKernelImage<TInputImage>,
          typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT AccelConvolutionImageFilter
  : public accel::ConvolutionSuperclass<TInputImage, TKernelImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelConvolutionImageFilter);

  using Self = AccelConvolutionImageFilter;
  using Superclass = accel::ConvolutionSuperclass<TInputImage, TKernelImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelConvolutionImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;

  /** Whether a float output is summed in double, in ITK's order. Off by default. */
  itkSetMacro(Exact, bool);
  itkGetConstMacro(Exact, bool);
  itkBooleanMacro(Exact);

protected:
  AccelConvolutionImageFilter() = default;
  ~AccelConvolutionImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  static constexpr bool RunsOnDevice = accel::IsDeviceImage<TInputImage> && accel::IsDeviceImage<TOutputImage>;

  /** The kernel's pixels, divided by their sum if Normalize is on. */
  std::vector<double>
  ReadKernel();

  accel::Executor m_Executor{ this };
  bool            m_Exact{ false };

  /** The last kernel that was normalised, and the result. That takes ITK longer than a small image takes a device. */
  std::vector<double> m_RawKernel;
  std::vector<double> m_NormalizedKernel;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelConvolutionImageFilter.hxx"
#endif

#endif
