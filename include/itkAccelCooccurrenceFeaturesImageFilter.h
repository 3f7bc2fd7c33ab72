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
#ifndef itkAccelCooccurrenceFeaturesImageFilter_h
#define itkAccelCooccurrenceFeaturesImageFilter_h

#include "itkAccelCooccurrenceOperation.h"
#include "itkAccelTextureImageFilterBase.h"

namespace itk
{

/** \class AccelCooccurrenceFeaturesImageFilter
 * \brief Haralick's texture features and grey-level co-occurrence matrices on a CUDA or OpenCL device.
 *
 * The values are put in bins. Two pixels form a pair if one of the offsets leads from the first to the second, and both
 * lie in the window or tile, in the image, in the mask and in the range of the bins. A matrix counts the pairs by their
 * bins. Its features equal those of scikit-image's graycomatrix and graycoprops.
 *
 * The Scope is Windows by default. A window or tile without pairs gives zeros, and so does a window whose centre is
 * outside the mask. Results are the same, bit for bit, on every device and however the work is cut up.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = VectorImage<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelCooccurrenceFeaturesImageFilter
  : public AccelTextureImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelCooccurrenceFeaturesImageFilter);

  using Self = AccelCooccurrenceFeaturesImageFilter;
  using Superclass = AccelTextureImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelCooccurrenceFeaturesImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "The images need two or three dimensions.");
  static_assert(std::is_floating_point_v<accel::ComponentType<typename TOutputImage::PixelType>>,
                "The output needs float or double values.");

  using FeatureEnum = AccelCooccurrenceEnums::Feature;
  using AggregationEnum = AccelCooccurrenceEnums::Aggregation;
  using MaskImageType = Image<unsigned char, ImageDimension>;
  using IndexType = Index<ImageDimension>;
  using OffsetType = Offset<ImageDimension>;
  using CountsType = std::vector<std::uint64_t>;

  /** The values of an output pixel, each at most once. By default all, in the enum's order. */
  void
  SetFeatures(const std::vector<FeatureEnum> & features);
  itkGetConstReferenceMacro(Features, std::vector<FeatureEnum>);

  /** By default one of each two opposite offsets to a neighbour: 4 in 2-D, and 13 in 3-D. */
  void
  SetOffsets(const std::vector<OffsetType> & offsets);
  itkGetConstReferenceMacro(Offsets, std::vector<OffsetType>);

  /** Pooled by default. Averaged leaves out the offsets that have no pair. */
  itkSetEnumMacro(Aggregation, AggregationEnum);
  itkGetEnumMacro(Aggregation, AggregationEnum);

  /** Counts each pair in both orders. On by default. */
  itkSetMacro(Symmetric, bool);
  itkGetConstMacro(Symmetric, bool);
  itkBooleanMacro(Symmetric);

  /** From 2 to 256, and 256 by default. */
  itkSetMacro(NumberOfBins, unsigned int);
  itkGetConstMacro(NumberOfBins, unsigned int);

  /** Where the first bin starts. The default, minus infinity, stands for the least finite value of each channel. The
   * filter then requests its whole input. */
  itkSetMacro(HistogramMinimum, double);
  itkGetConstMacro(HistogramMinimum, double);

  /** The last value of the last bin. The default, infinity, stands for the greatest finite value of each channel. */
  itkSetMacro(HistogramMaximum, double);
  itkGetConstMacro(HistogramMaximum, double);

  /** Optional. It has the input's region. Pixels where it is zero form no pairs. */
  itkSetInputMacro(MaskImage, MaskImageType);
  itkGetInputMacro(MaskImage, MaskImageType);

  /** Keeps the matrices of the whole image or of each tile, and so computes the whole output. Off by default. */
  itkSetMacro(ComputeMatrices, bool);
  itkGetConstMacro(ComputeMatrices, bool);
  itkBooleanMacro(ComputeMatrices);

  /** One of the last update's matrices. Element i * NumberOfBins + j counts the pairs from bin i to bin j.
   * \param tile The index of the output pixel.
   * \param offset The number of an offset if they are Averaged, and otherwise 0. */
  CountsType
  GetMatrix(const IndexType & tile = {}, unsigned int channel = 0, unsigned int offset = 0) const;

  /** All of them: for each tile with x fastest, for each channel, for each offset if they are Averaged. */
  const CountsType &
  GetMatrices() const;

protected:
  AccelCooccurrenceFeaturesImageFilter();
  ~AccelCooccurrenceFeaturesImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::CooccurrenceSettings
  GetSettings() const;

  std::vector<FeatureEnum>    m_Features{ accel::CooccurrenceSettings::ListFeatures() };
  std::vector<OffsetType>     m_Offsets;
  AggregationEnum             m_Aggregation{ AggregationEnum::Pooled };
  bool                        m_Symmetric{ true };
  unsigned int                m_NumberOfBins{ 256 };
  double                      m_HistogramMinimum{ -std::numeric_limits<double>::infinity() };
  double                      m_HistogramMaximum{ std::numeric_limits<double>::infinity() };
  bool                        m_ComputeMatrices{ false };
  accel::CooccurrenceMatrices m_Matrices;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelCooccurrenceFeaturesImageFilter.hxx"
#endif

#endif
