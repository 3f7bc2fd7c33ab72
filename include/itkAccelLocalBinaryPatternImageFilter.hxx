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
#ifndef itkAccelLocalBinaryPatternImageFilter_hxx
#define itkAccelLocalBinaryPatternImageFilter_hxx

#include "itkAccelPipeline.h"

namespace itk
{

template <typename TInputImage, typename TOutputImage>
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::AccelLocalBinaryPatternImageFilter()
{
  this->AddOptionalInputName("MaskImage", 1);
}

template <typename TInputImage, typename TOutputImage>
auto
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GetNumberOfTiles() const -> SizeType
{
  return accel::ToRegion<ImageDimension>({ {}, m_Histograms.tiles }).GetSize();
}

template <typename TInputImage, typename TOutputImage>
auto
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GetHistograms() const -> const HistogramType &
{
  if (m_Histograms.counts.empty())
  {
    itkExceptionMacro("There are no histograms. Call ComputeHistogramsOn(), and then Update().");
  }
  return m_Histograms.counts;
}

template <typename TInputImage, typename TOutputImage>
auto
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GetHistogram(const IndexType & tile) const
  -> HistogramType
{
  const HistogramType &             counts = this->GetHistograms();
  const ImageRegion<ImageDimension> tiles(this->GetNumberOfTiles());
  if (!tiles.IsInside(tile))
  {
    itkExceptionMacro("There is no tile " << tile << " among " << tiles.GetSize() << " tiles.");
  }
  SizeValueType number = 0;
  for (unsigned int axis = ImageDimension; axis-- > 0;)
  {
    number = number * tiles.GetSize(axis) + tile[axis];
  }
  const SizeValueType length = counts.size() / tiles.GetNumberOfPixels();
  return { counts.begin() + number * length, counts.begin() + (number + 1) * length };
}

template <typename TInputImage, typename TOutputImage>
void
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  const TInputImage * const input = this->GetInput();
  accel::VerifyNotEmpty(this, input);
  if (input->GetNumberOfComponentsPerPixel() != 1)
  {
    itkExceptionMacro("The input has " << input->GetNumberOfComponentsPerPixel()
                                       << " channels. Convert it to grey first.");
  }

  const accel::PatternSettings settings = this->GetSettings();
  this->GetOutput()->SetNumberOfComponentsPerPixel(settings.CountPlanes());
  if (const std::string problem = settings.FindProblem(accel::PortOf(this->GetOutput()).view); !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }
  if (m_ComputeHistograms && settings.CountCodes() == 0)
  {
    itkExceptionMacro("ComputeHistograms is on, and the Variance has no codes to count.");
  }
  const MaskImageType * const mask = this->GetMaskImage();
  if (mask != nullptr && mask->GetLargestPossibleRegion() != input->GetLargestPossibleRegion())
  {
    itkExceptionMacro("The MaskImage has another region than the input.");
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  if (m_ComputeHistograms)
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  Superclass::GenerateInputRequestedRegion();
  auto * const     input = const_cast<TInputImage *>(this->GetInput());
  const accel::Box needed = accel::Footprint(accel::ToBox(this->GetOutput()->GetRequestedRegion()),
                                             this->GetSettings().GetHalo(),
                                             accel::ToBox(input->GetLargestPossibleRegion()));
  input->SetRequestedRegion(accel::ToRegion<ImageDimension>(needed));
}

template <typename TInputImage, typename TOutputImage>
void
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  m_Histograms = {};
  accel::PatternHistograms histograms;
  std::copy(m_TileSize.begin(), m_TileSize.end(), histograms.tileSize.begin());

  accel::Executor::Ports inputs{ accel::PortOf(this->GetInput()) };
  if (m_ComputeHistograms && this->GetMaskImage() != nullptr)
  {
    inputs.push_back(accel::PortOf(this->GetMaskImage()));
  }
  accel::RunLocalBinaryPatterns(m_Executor,
                                this->GetSettings(),
                                inputs,
                                accel::PortOf(this->GetOutput()),
                                m_ComputeHistograms ? &histograms : nullptr);
  m_Histograms = std::move(histograms);
}

template <typename TInputImage, typename TOutputImage>
void
AccelLocalBinaryPatternImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  m_Executor.Print(os, indent);
  os << indent << "Neighborhood: " << m_Neighborhood << '\n';
  os << indent << "NumberOfPoints: " << m_NumberOfPoints << '\n';
  os << indent << "Radius: " << m_Radius << '\n';
  os << indent << "Method: " << m_Method << '\n';
  os << indent << "Planes: " << m_Planes << '\n';
  os << indent << "ComputeHistograms: " << (m_ComputeHistograms ? "On" : "Off") << '\n';
  os << indent << "TileSize: " << m_TileSize << '\n';
}

} // namespace itk

#endif
