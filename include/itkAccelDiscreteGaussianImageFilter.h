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
#ifndef itkAccelDiscreteGaussianImageFilter_h
#define itkAccelDiscreteGaussianImageFilter_h

#include "itkAccelConvolutionOperation.h"
#include "itkAccelExecutor.h"
#include "itkDiscreteGaussianImageFilter.h"

namespace itk
{

/** \class AccelDiscreteGaussianImageFilter
 * \brief DiscreteGaussianImageFilter on a CUDA or OpenCL device.
 *
 * Integer and double outputs equal ITK's bit for bit, except that integers saturate where ITK's overflow. Float outputs
 * are within 1e-5 times the sum of |weight * pixel|, and are bit-identical too with ExactOn(). The taps stay correct
 * from a variance of 710 pixels squared, where ITK's become NaN.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT AccelDiscreteGaussianImageFilter
  : public DiscreteGaussianImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelDiscreteGaussianImageFilter);

  using Self = AccelDiscreteGaussianImageFilter;
  using Superclass = DiscreteGaussianImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelDiscreteGaussianImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TOutputImage::ImageDimension;
  using typename Superclass::ArrayType;

  /** Whether a float output is summed in double, in ITK's order. Off by default. */
  itkSetMacro(Exact, bool);
  itkGetConstMacro(Exact, bool);
  itkBooleanMacro(Exact);

  /** The radius and size of the taps that this filter uses. */
  unsigned int
  GetKernelRadius(unsigned int dimension) const;
  ArrayType
  GetKernelRadius() const;
  ArrayType
  GetKernelSize() const;

protected:
  AccelDiscreteGaussianImageFilter() = default;
  ~AccelDiscreteGaussianImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  using typename Superclass::RealOutputImageType;

  static constexpr bool RunsOnDevice = accel::IsDeviceImage<TInputImage> && accel::IsDeviceImage<TOutputImage> &&
                                       accel::IsDeviceImage<RealOutputImageType>;

  unsigned int
  GetNumberOfPasses() const;

  std::vector<double>
  GetWeights(unsigned int axis) const;

  /** The first pass, along the highest axis, has a boundary condition of its own. */
  accel::Boundary
  GetBoundary(unsigned int axis) const;

  void
  SmoothOnHost(const std::vector<accel::Stencil> & stencils);

  accel::Executor m_Executor{ this };
  bool            m_Exact{ false };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelDiscreteGaussianImageFilter.hxx"
#endif

#endif
