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
#ifndef itkAccelZernikeMomentsImageFilter_hxx
#define itkAccelZernikeMomentsImageFilter_hxx

namespace itk
{

template <typename TInputImage, typename TOutputImage>
accel::MomentSettings
AccelZernikeMomentsImageFilter<TInputImage, TOutputImage>::GetSettings() const
{
  const std::array offset{ m_CenterOffset[0], m_CenterOffset[1] };
  return {
    accel::MomentSettings::Basis::Zernike, 2, m_Order, m_DiscRadius, offset, m_Form, m_Normalization, m_Sampling
  };
}

template <typename TInputImage, typename TOutputImage>
unsigned int
AccelZernikeMomentsImageFilter<TInputImage, TOutputImage>::GetComponentIndex(unsigned int n, unsigned int m) const
{
  if (n > m_Order || m > n || (n - m) % 2 != 0)
  {
    itkExceptionMacro("There is no Z(" << n << ',' << m << "): n is at most the Order, " << m_Order
                                       << ", and n - m is even and not negative.");
  }
  return (accel::CountZernikeMomentsBelow(n) + m / 2) * (m_Form == FormEnum::Complex ? 2 : 1);
}

template <typename TInputImage, typename TOutputImage>
void
AccelZernikeMomentsImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  const accel::ImageView      input = accel::PortOf(this->GetInput()).view;
  const accel::MomentSettings settings = this->GetSettings();
  if (const auto problem = settings.FindProblem(this->GetTextureScope(), input.whole, input.components);
      !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }
  this->SetNumberOfValuesPerChannel(settings.CountValues());
}

template <typename TInputImage, typename TOutputImage>
void
AccelZernikeMomentsImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  accel::RunMoments(this->GetExecutor(),
                    m_Cache,
                    this->GetSettings(),
                    this->GetTextureScope(),
                    accel::PortOf(this->GetInput()),
                    accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelZernikeMomentsImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Order: " << m_Order << '\n';
  os << indent << "Form: " << m_Form << '\n';
  os << indent << "Normalization: " << m_Normalization << '\n';
  os << indent << "Sampling: " << m_Sampling << '\n';
  os << indent << "DiscRadius: " << m_DiscRadius << '\n';
  os << indent << "CenterOffset: " << m_CenterOffset << '\n';
}

} // namespace itk

#endif
