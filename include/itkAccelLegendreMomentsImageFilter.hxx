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
#ifndef itkAccelLegendreMomentsImageFilter_hxx
#define itkAccelLegendreMomentsImageFilter_hxx

namespace itk
{

template <typename TInputImage, typename TOutputImage>
unsigned int
AccelLegendreMomentsImageFilter<TInputImage, TOutputImage>::GetComponentIndex(unsigned int p,
                                                                              unsigned int q,
                                                                              unsigned int r) const
{
  if (std::uint64_t{ p } + q + r > m_Order || (ImageDimension == 2 && r != 0))
  {
    itkExceptionMacro("There is no L(" << p << ',' << q << ',' << r << ") in " << ImageDimension
                                       << "-D up to the Order " << m_Order << '.');
  }
  return accel::CountLegendreMomentsBelow(p + q + r, ImageDimension) +
         accel::CountLegendreMomentsBelow(q + r, ImageDimension - 1) + r;
}

template <typename TInputImage, typename TOutputImage>
void
AccelLegendreMomentsImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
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
AccelLegendreMomentsImageFilter<TInputImage, TOutputImage>::GenerateData()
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
AccelLegendreMomentsImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Order: " << m_Order << '\n';
}

} // namespace itk

#endif
