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
#ifndef itkAccelKernelImageFilter_hxx
#define itkAccelKernelImageFilter_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::SetParameter(const std::string & name, double value)
{
  accel::VerifyParameterName(name);
  const auto [parameter, isNew] = m_Parameters.emplace(name, value);
  if (isNew || Math::NotExactlyEquals(parameter->second, value))
  {
    parameter->second = value;
    this->Modified();
  }
}

template <typename TInputImage, typename TOutputImage>
double
AccelKernelImageFilter<TInputImage, TOutputImage>::GetParameter(const std::string & name) const
{
  const auto parameter = m_Parameters.find(name);
  if (parameter == m_Parameters.end())
  {
    itkExceptionMacro("There is no parameter \"" << name << "\".");
  }
  return parameter->second;
}

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::RemoveParameter(const std::string & name)
{
  if (m_Parameters.erase(name) != 0)
  {
    this->Modified();
  }
}

template <typename TInputImage, typename TOutputImage>
auto
AccelKernelImageFilter<TInputImage, TOutputImage>::GetInputBase(unsigned int index) -> ImageBase<ImageDimension> *
{
  return static_cast<ImageBase<ImageDimension> *>(this->ProcessObject::GetInput(index));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  const TInputImage * const first = this->GetInput();
  accel::VerifyNotEmpty(this, first);
  for (unsigned int index = 1; index < this->GetNumberOfIndexedInputs(); ++index)
  {
    if (index >= accel::UserKernel::MostInputs || this->GetInputBase(index) == nullptr)
    {
      itkExceptionMacro("There can be up to four inputs, numbered from 0 without a gap. Check input " << index << '.');
    }
    if (this->GetInputBase(index)->GetLargestPossibleRegion() != first->GetLargestPossibleRegion())
    {
      itkExceptionMacro("Input " << index << " has another size or start index than input 0.");
    }
  }
  this->GetOutput()->SetNumberOfComponentsPerPixel(
    m_NumberOfOutputComponents != 0 ? m_NumberOfOutputComponents : first->GetNumberOfComponentsPerPixel());
}

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  const bool wraps = accel::KindOf(m_BoundaryCondition) == accel::BoundaryKind::Periodic;
  auto       region = this->GetOutput()->GetRequestedRegion();
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    if (m_Radius[axis] > accel::UserKernel::LargestRadius)
    {
      itkExceptionMacro("The radius is " << m_Radius << ", and the limit is " << accel::UserKernel::LargestRadius
                                         << '.');
    }
    accel::PadAxis(region, axis, m_Radius[axis], wraps, this->GetInput());
  }
  for (unsigned int index = 0; index < this->GetNumberOfIndexedInputs(); ++index)
  {
    this->GetInputBase(index)->SetRequestedRegion(region);
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  accel::Executor::Ports inputs;
  for (unsigned int index = 0; index < this->GetNumberOfIndexedInputs(); ++index)
  {
    const auto * const usual = dynamic_cast<const TInputImage *>(this->GetInputBase(index));
    inputs.push_back(usual != nullptr ? accel::PortOf(usual) : m_DescribeOtherInput[index](this->GetInputBase(index)));
  }

  accel::UserKernel kernel;
  kernel.body = m_Body;
  std::copy(m_Radius.begin(), m_Radius.end(), kernel.radius.begin());
  kernel.parameters = m_Parameters;
  kernel.boundary = accel::DescribeBoundary(m_BoundaryCondition, inputs.front().view.components);
  kernel.doublePrecision = m_DoublePrecision;
  accel::RunUserKernel(m_Executor, kernel, inputs, accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelKernelImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Body: " << m_Body << '\n';
  os << indent << "Radius: " << m_Radius << '\n';
  for (const auto & [name, value] : m_Parameters)
  {
    os << indent << "Parameter " << name << ": " << value << '\n';
  }
  os << indent << "BoundaryCondition: " << (m_BoundaryCondition ? m_BoundaryCondition->GetNameOfClass() : "(null)")
     << '\n';
  os << indent << "DoublePrecision: " << (m_DoublePrecision ? "On" : "Off") << '\n';
  os << indent << "NumberOfOutputComponents: " << m_NumberOfOutputComponents << '\n';
}

} // namespace itk

#endif
