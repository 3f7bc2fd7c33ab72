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
#ifndef itkAccelCooccurrenceFeaturesImageFilter_hxx
#define itkAccelCooccurrenceFeaturesImageFilter_hxx

namespace itk
{

template <typename TInputImage, typename TOutputImage>
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::AccelCooccurrenceFeaturesImageFilter()
  : Superclass(AccelTextureEnums::Scope::Windows)
{
  this->AddOptionalInputName("MaskImage", 1);
  for (const accel::Extent & offset : accel::CooccurrenceSettings::ListUnitOffsets(ImageDimension))
  {
    std::copy_n(offset.begin(), ImageDimension, m_Offsets.emplace_back().begin());
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::SetFeatures(const std::vector<FeatureEnum> & features)
{
  if (features != m_Features)
  {
    m_Features = features;
    this->Modified();
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::SetOffsets(const std::vector<OffsetType> & offsets)
{
  if (offsets != m_Offsets)
  {
    m_Offsets = offsets;
    this->Modified();
  }
}

template <typename TInputImage, typename TOutputImage>
auto
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GetMatrices() const -> const CountsType &
{
  if (m_Matrices.counts.empty())
  {
    itkExceptionMacro("There are no matrices. Call ComputeMatricesOn(), and then Update().");
  }
  return m_Matrices.counts;
}

template <typename TInputImage, typename TOutputImage>
auto
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GetMatrix(const IndexType & tile,
                                                                           unsigned int      channel,
                                                                           unsigned int      offset) const -> CountsType
{
  const CountsType & counts = this->GetMatrices();
  accel::Extent      index{};
  std::copy(tile.begin(), tile.end(), index.begin());
  const std::size_t start = m_Matrices.Find(index, channel, offset);
  if (start == counts.size())
  {
    itkExceptionMacro("There is no matrix for tile "
                      << tile << ", channel " << channel << " and offset " << offset << ". There are "
                      << accel::ToRegion<ImageDimension>({ {}, m_Matrices.tiles }).GetSize() << " tiles of "
                      << m_Matrices.channels << " channels with " << m_Matrices.matrices << " each.");
  }
  return { counts.begin() + start, counts.begin() + start + m_Matrices.bins * m_Matrices.bins };
}

template <typename TInputImage, typename TOutputImage>
accel::CooccurrenceSettings
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GetSettings() const
{
  accel::CooccurrenceSettings settings;
  settings.scope = this->GetTextureScope();
  for (const OffsetType & offset : m_Offsets)
  {
    std::copy(offset.begin(), offset.end(), settings.offsets.emplace_back().begin());
  }
  settings.features = m_Features;
  settings.aggregation = m_Aggregation;
  settings.isSymmetric = m_Symmetric;
  settings.bins = m_NumberOfBins;
  settings.minimum = m_HistogramMinimum;
  settings.maximum = m_HistogramMaximum;
  settings.keepsMatrices = m_ComputeMatrices;
  return settings;
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
{
  Superclass::GenerateOutputInformation();
  const TInputImage * const input = this->GetInput();
  if (const std::string problem = this->GetSettings().FindProblem(accel::PortOf(input).view); !problem.empty())
  {
    itkExceptionMacro(<< problem);
  }
  const MaskImageType * const mask = this->GetMaskImage();
  if (mask != nullptr && mask->GetLargestPossibleRegion() != input->GetLargestPossibleRegion())
  {
    itkExceptionMacro("The MaskImage has another region than the input.");
  }
  this->SetNumberOfValuesPerChannel(m_Features.size());
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::EnlargeOutputRequestedRegion(DataObject * output)
{
  if (m_ComputeMatrices)
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GenerateInputRequestedRegion()
{
  Superclass::GenerateInputRequestedRegion();
  if (this->GetSettings().NeedsOwnRange())
  {
    const_cast<TInputImage *>(this->GetInput())->SetRequestedRegionToLargestPossibleRegion();
  }
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  accel::Executor::Ports inputs{ accel::PortOf(this->GetInput()) };
  if (this->GetMaskImage() != nullptr)
  {
    inputs.push_back(accel::PortOf(this->GetMaskImage()));
  }
  m_Matrices = {};
  accel::CooccurrenceMatrices matrices;
  accel::RunCooccurrence(this->GetExecutor(), this->GetSettings(), inputs, accel::PortOf(this->GetOutput()), matrices);
  m_Matrices = std::move(matrices);
}

template <typename TInputImage, typename TOutputImage>
void
AccelCooccurrenceFeaturesImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  const auto printList = [&](const char * name, const auto & items) {
    os << indent << name << ':';
    for (const auto & item : items)
    {
      os << ' ' << item;
    }
    os << '\n';
  };
  printList("Features", m_Features);
  printList("Offsets", m_Offsets);
  os << indent << "Aggregation: " << m_Aggregation << '\n';
  os << indent << "Symmetric: " << (m_Symmetric ? "On" : "Off") << '\n';
  os << indent << "NumberOfBins: " << m_NumberOfBins << '\n';
  os << indent << "HistogramMinimum: " << m_HistogramMinimum << '\n';
  os << indent << "HistogramMaximum: " << m_HistogramMaximum << '\n';
  os << indent << "ComputeMatrices: " << (m_ComputeMatrices ? "On" : "Off") << '\n';
}

} // namespace itk

#endif
