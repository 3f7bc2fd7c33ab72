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
#ifndef itkAccelMomentReconstructionImageFilterBase_hxx
#define itkAccelMomentReconstructionImageFilterBase_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
accel::TextureScope
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::GetTiles() const
{
  accel::TextureScope scope{ AccelTextureEnums::Scope::Tiles };
  std::copy(m_TileSize.begin(), m_TileSize.end(), scope.tileSize.begin());
  return scope;
}

template <typename TInputImage, typename TOutputImage>
accel::Box
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::FindOutputBox() const
{
  constexpr SizeValueType longest = std::numeric_limits<std::int32_t>::max();
  const SizeType          tiles = this->GetInput()->GetLargestPossibleRegion().GetSize();
  SizeType                size = m_Size;
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    if (size[axis] > longest || (size[axis] == 0 && m_TileSize[axis] > longest / tiles[axis]))
    {
      itkExceptionMacro("The Size or the TileSize makes the output longer than " << longest << " pixels.");
    }
    size[axis] = size[axis] != 0 ? size[axis] : m_TileSize[axis] * tiles[axis];
    if (size[axis] == 0)
    {
      itkExceptionMacro("Set the Size of the image, or the TileSize, from which the moments were computed.");
    }
  }
  const accel::Box box = accel::ToBox<ImageDimension>(size);
  const SizeType   expected = accel::ToRegion<ImageDimension>(this->GetTiles().GetOutputBox(box)).GetSize();
  if (expected != tiles)
  {
    itkExceptionMacro("The Size " << size << " and the TileSize " << m_TileSize << " make " << expected
                                  << " tiles, and the input has the moments of " << tiles << '.');
  }
  return box;
}

template <typename TInputImage, typename TOutputImage>
void
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::SetOutputChannels(
  const accel::MomentSettings & settings)
{
  const unsigned int   given = this->GetInput()->GetNumberOfComponentsPerPixel();
  const unsigned int   values = settings.CountValues();
  TOutputImage * const output = this->GetOutput();
  output->SetNumberOfComponentsPerPixel(std::max(given / values, 1U));
  if (output->GetNumberOfComponentsPerPixel() * values != given)
  {
    const bool isZernike = settings.basis == accel::MomentSettings::Basis::Zernike;
    itkExceptionMacro("The input has " << given << " values a pixel, and the Order " << m_Order << " needs " << values
                                       << " for each of the output's " << output->GetNumberOfComponentsPerPixel()
                                       << " channels. Check the Order and the output pixel type"
                                       << (isZernike ? ", and that the moments' Form is Complex." : "."));
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  const TInputImage * const input = this->GetInput();
  accel::VerifyNotEmpty(this, input);
  const accel::Box            whole = this->FindOutputBox();
  const accel::MomentSettings settings = this->GetSettings();
  if (const std::string problem = settings.FindProblem(this->GetTiles(), whole, 1); !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }
  this->SetOutputChannels(settings);

  const accel::Extent                     tile = accel::FitTileSize(this->GetTiles().tileSize, whole);
  ContinuousIndex<double, ImageDimension> first(input->GetLargestPossibleRegion().GetIndex());
  auto                                    spacing = input->GetSpacing();
  for (unsigned int axis = 0; axis < ImageDimension; ++axis)
  {
    first[axis] += 0.5 / static_cast<double>(tile[axis]) - 0.5;
    spacing[axis] /= static_cast<double>(tile[axis]);
  }
  TOutputImage * const output = this->GetOutput();
  output->SetOrigin(input->template TransformContinuousIndexToPhysicalPoint<SpacePrecisionType>(first));
  output->SetSpacing(spacing);
  output->SetDirection(input->GetDirection());

  // Otherwise Update() after a change of size would compute the old image's part of the new one.
  if (output->GetRequestedRegion() == output->GetLargestPossibleRegion())
  {
    output->SetRequestedRegion(accel::ToRegion<ImageDimension>(whole));
  }
  output->SetLargestPossibleRegion(accel::ToRegion<ImageDimension>(whole));
}

template <typename TInputImage, typename TOutputImage>
void
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  auto * const        input = const_cast<TInputImage *>(this->GetInput());
  const accel::Extent tile = accel::FitTileSize(this->GetTiles().tileSize, this->FindOutputBox());
  auto                tiles =
    accel::ToRegion<ImageDimension>(accel::FindTiles(accel::ToBox(this->GetOutput()->GetRequestedRegion()), tile));
  tiles.SetIndex(input->GetLargestPossibleRegion().GetIndex() + (tiles.GetIndex() - Index<ImageDimension>{}));
  input->SetRequestedRegion(tiles);
}

template <typename TInputImage, typename TOutputImage>
void
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::GenerateData()
{
  accel::RunMomentReconstruction(m_Executor,
                                 m_Cache,
                                 this->GetSettings(),
                                 accel::FitTileSize(this->GetTiles().tileSize, this->FindOutputBox()),
                                 accel::PortOf(this->GetInput()),
                                 accel::PortOf(this->GetOutput()));
}

template <typename TInputImage, typename TOutputImage>
void
AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Order: " << m_Order << '\n';
  os << indent << "Size: " << m_Size << '\n';
  os << indent << "TileSize: " << m_TileSize << '\n';
}

} // namespace itk

#endif
