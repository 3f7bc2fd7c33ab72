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
#ifndef itkAccelColorConversionImageFilter_hxx
#define itkAccelColorConversionImageFilter_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
void
AccelColorConversionImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyNotEmpty(this, this->GetInput());

  TOutputImage * const output = this->GetOutput();
  const unsigned int   channels = this->GetInput()->GetNumberOfComponentsPerPixel();
  const bool           hasAlpha = channels > accel::CountChannels(m_InputColorSpace);
  output->SetNumberOfComponentsPerPixel(accel::CountChannels(m_OutputColorSpace) + (hasAlpha ? 1 : 0));

  const std::string problem =
    accel::FindChannelProblem(m_InputColorSpace, channels, m_OutputColorSpace, output->GetNumberOfComponentsPerPixel());
  if (!problem.empty())
  {
    itkExceptionMacro(<< problem);
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelColorConversionImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  accel::RunColorConversion(m_Executor,
                            m_InputColorSpace,
                            accel::PortOf(this->GetInput()),
                            m_OutputColorSpace,
                            accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelColorConversionImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "InputColorSpace: " << m_InputColorSpace << '\n';
  os << indent << "OutputColorSpace: " << m_OutputColorSpace << '\n';
}

} // namespace itk

#endif
