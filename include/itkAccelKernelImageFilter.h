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
#ifndef itkAccelKernelImageFilter_h
#define itkAccelKernelImageFilter_h

#include "itkAccelKernelOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelKernelImageFilter
 * \brief Runs your own function of a pixel or its neighbourhood on a CUDA or OpenCL device.
 *
 * The body is C. It runs once for each channel of each output pixel, and returns that value as a Real:
 * \code
 * filter->SetBody("return in0 + gain * (in0 - (Input0(-1, 0) + Input0(1, 0)) / 2);");
 * filter->SetRadius(1);
 * filter->SetParameter("gain", 1.5);
 * \endcode
 * in0 to in3 are the inputs at that pixel and channel. Input0() to Input3() take one offset an axis.
 * Documentation/OwnKernels.md lists all names. An integer output truncates and saturates, and NaN gives 0.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT AccelKernelImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelKernelImageFilter);

  using Self = AccelKernelImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelKernelImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == TOutputImage::ImageDimension && ImageDimension <= accel::UserKernel::MostDimensions);

  using RadiusType = Size<ImageDimension>;
  using BoundaryConditionType = ImageBoundaryCondition<TInputImage>;

  /** The function's statements. A compile error names their lines as "body". */
  itkSetMacro(Body, std::string);
  itkGetConstReferenceMacro(Body, std::string);

  /** The largest offset that the body reads along each axis. Larger offsets are clamped to it. 0 by default. */
  itkSetMacro(Radius, RadiusType);
  itkGetConstReferenceMacro(Radius, RadiusType);
  void
  SetRadius(SizeValueType radius)
  {
    this->SetRadius(RadiusType::Filled(radius));
  }

  /** A Real that the body knows by this name. A new value compiles nothing. */
  void
  SetParameter(const std::string & name, double value);
  double
  GetParameter(const std::string & name) const;
  void
  RemoveParameter(const std::string & name);

  /** Replicate, the default, constant or periodic, for all inputs. */
  itkSetMacro(BoundaryCondition, BoundaryConditionType *);
  itkGetConstMacro(BoundaryCondition, BoundaryConditionType *);

  /** Makes Real a double. It is one anyway if an image has values that a float cannot hold. */
  itkSetMacro(DoublePrecision, bool);
  itkGetConstMacro(DoublePrecision, bool);
  itkBooleanMacro(DoublePrecision);

  /** The output's channels, if it is a VectorImage. 0, the default, takes the first input's. */
  itkSetMacro(NumberOfOutputComponents, unsigned int);
  itkGetConstMacro(NumberOfOutputComponents, unsigned int);

  /** Like SetInput(index, image), for an input from 1 to 3 of another pixel type, such as a mask. */
  template <typename TImage>
  void
  SetInputOfType(unsigned int index, const TImage * image)
  {
    static_assert(TImage::ImageDimension == ImageDimension);
    if (index == 0 || index >= accel::UserKernel::MostInputs)
    {
      itkExceptionMacro("Inputs 1 to 3 may have another type, and this is input " << index << '.');
    }
    m_DescribeOtherInput[index] = [](const DataObject * input) {
      return accel::PortOf(static_cast<const TImage *>(input));
    };
    this->SetNthInput(index, const_cast<TImage *>(image));
  }

protected:
  AccelKernelImageFilter() = default;
  ~AccelKernelImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  ImageBase<ImageDimension> *
  GetInputBase(unsigned int index);

  accel::Executor                               m_Executor{ this };
  std::string                                   m_Body;
  RadiusType                                    m_Radius{};
  std::map<std::string, double>                 m_Parameters;
  ZeroFluxNeumannBoundaryCondition<TInputImage> m_DefaultBoundaryCondition;
  BoundaryConditionType *                       m_BoundaryCondition{ &m_DefaultBoundaryCondition };
  bool                                          m_DoublePrecision{ false };
  unsigned int                                  m_NumberOfOutputComponents{ 0 };

  std::array<accel::ImagePort (*)(const DataObject *), accel::UserKernel::MostInputs> m_DescribeOtherInput{};
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelKernelImageFilter.hxx"
#endif

#endif
