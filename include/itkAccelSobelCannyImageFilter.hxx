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
#ifndef itkAccelSobelCannyImageFilter_hxx
#define itkAccelSobelCannyImageFilter_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
void
AccelSobelCannyImageFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  constexpr double largestSigma = 1000;
  for (const double sigma : m_Sigma)
  {
    if (!(sigma >= 0.0 && sigma <= largestSigma))
    {
      itkExceptionMacro("Sigma must lie between 0 and " << largestSigma << " pixels, but is " << m_Sigma << '.');
    }
  }
  for (const auto & [name, value] :
       { std::pair{ "LowerThreshold", m_LowerThreshold }, std::pair{ "UpperThreshold", m_UpperThreshold } })
  {
    if (std::isnan(value))
    {
      itkExceptionMacro(<< name << " is not a number.");
    }
    if (m_UseQuantiles && (value < 0.0 || value > 1.0))
    {
      itkExceptionMacro("With UseQuantiles, " << name << " must lie between 0 and 1, but is " << value << '.');
    }
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelSobelCannyImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  accel::VerifyNotEmpty(this, this->GetInput());
}

template <typename TInputImage, typename TOutputImage>
void
AccelSobelCannyImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  output->SetRequestedRegionToLargestPossibleRegion();
}

template <typename TInputImage, typename TOutputImage>
void
AccelSobelCannyImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  const accel::SobelCannyParameters parameters{
    { m_Sigma.begin(), m_Sigma.end() }, m_UseL2Norm, m_UseQuantiles, m_LowerThreshold, m_UpperThreshold,
    accel::BytesOfPixel(m_EdgeValue)
  };
  accel::RunSobelCanny(m_Executor, parameters, accel::PortOf(this->GetInput()), accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelSobelCannyImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Sigma: " << m_Sigma << '\n';
  os << indent << "LowerThreshold: " << m_LowerThreshold << '\n';
  os << indent << "UpperThreshold: " << m_UpperThreshold << '\n';
  os << indent << "UseQuantiles: " << (m_UseQuantiles ? "On" : "Off") << '\n';
  os << indent << "UseL2Norm: " << (m_UseL2Norm ? "On" : "Off") << '\n';
  os << indent << "EdgeValue: " << static_cast<typename NumericTraits<OutputImagePixelType>::PrintType>(m_EdgeValue)
     << '\n';
}

} // namespace itk

#endif
