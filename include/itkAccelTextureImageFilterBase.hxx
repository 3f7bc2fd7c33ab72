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
#ifndef itkAccelTextureImageFilterBase_hxx
#define itkAccelTextureImageFilterBase_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
accel::TextureScope
AccelTextureImageFilterBase<TInputImage, TOutputImage>::GetTextureScope() const
{
  accel::TextureScope scope;
  scope.kind = m_Scope;
  std::copy(m_TileSize.begin(), m_TileSize.end(), scope.tileSize.begin());
  std::copy(m_Radius.begin(), m_Radius.end(), scope.radius.begin());
  scope.toGray = m_ConvertToGray;
  return scope;
}

template <typename TInputImage, typename TOutputImage>
void
AccelTextureImageFilterBase<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  TOutputImage * const output = this->GetOutput();
  const auto           formerRegion = output->GetLargestPossibleRegion();
  Superclass::GenerateOutputInformation();
  const TInputImage * const input = this->GetInput();
  accel::VerifyNotEmpty(this, input);
  const accel::TextureScope scope = this->GetTextureScope();
  const accel::ImageView    view = accel::PortOf(input).view;
  if (const std::string problem = scope.FindProblem(view); !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }

  output->SetLargestPossibleRegion(accel::ToRegion<ImageDimension>(scope.GetOutputBox(view.whole)));
  if (output->GetRequestedRegion() == formerRegion)
  {
    // Otherwise Update() after a change of scope would compute the old grid's part of the new one.
    output->SetRequestedRegionToLargestPossibleRegion();
  }
  if (m_Scope == ScopeEnum::Windows)
  {
    return;
  }

  const accel::Extent                     tile = scope.GetHalo(view.whole).block;
  ContinuousIndex<double, ImageDimension> center;
  auto                                    spacing = input->GetSpacing();
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    center[axis] = 0.5 * static_cast<double>(2 * view.whole.index[axis] + tile[axis] - 1);
    spacing[axis] *= static_cast<double>(tile[axis]);
  }
  output->SetOrigin(input->template TransformContinuousIndexToPhysicalPoint<SpacePrecisionType>(center));
  output->SetSpacing(spacing);
}

template <typename TInputImage, typename TOutputImage>
void
AccelTextureImageFilterBase<TInputImage, TOutputImage>::SetNumberOfValuesPerChannel(unsigned int values)
{
  const unsigned int components = values * this->GetTextureScope().CountChannels(accel::PortOf(this->GetInput()).view);
  TOutputImage * const output = this->GetOutput();
  output->SetNumberOfComponentsPerPixel(components);
  if (output->GetNumberOfComponentsPerPixel() != components)
  {
    itkExceptionMacro("The result has " << components << " values a pixel, and the output pixel type has "
                                        << output->GetNumberOfComponentsPerPixel() << ". Use a VectorImage.");
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelTextureImageFilterBase<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  const accel::Box whole = accel::ToBox(this->GetInput()->GetLargestPossibleRegion());
  const accel::Box needed = accel::Footprint(
    accel::ToBox(this->GetOutput()->GetRequestedRegion()), this->GetTextureScope().GetHalo(whole), whole);
  for (const auto & input : this->GetInputs())
  {
    if (auto * const image = dynamic_cast<ImageBase<ImageDimension> *>(input.GetPointer()))
    {
      image->SetRequestedRegion(accel::ToRegion<ImageDimension>(needed));
    }
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelTextureImageFilterBase<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Scope: " << m_Scope << '\n';
  os << indent << "TileSize: " << m_TileSize << '\n';
  os << indent << "Radius: " << m_Radius << '\n';
  os << indent << "ConvertToGray: " << (m_ConvertToGray ? "On" : "Off") << '\n';
}

} // namespace itk

#endif
