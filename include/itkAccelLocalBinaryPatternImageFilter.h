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
#ifndef itkAccelLocalBinaryPatternImageFilter_h
#define itkAccelLocalBinaryPatternImageFilter_h

#include "itkAccelLocalBinaryPatternOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelLocalBinaryPatternImageFilter
 * \brief Local binary patterns and their histograms on a CUDA or OpenCL device.
 *
 * Bit p of a pixel's pattern is set if sample p is at least that pixel. The samples start on the +x side and turn
 * towards -y. They are interpolated bilinearly, and the image is zero outside. The Method turns the pattern into a
 * code. Codes equal those of scikit-image's local_binary_pattern wherever no sample lies within rounding of the centre.
 *
 * A volume is coded slice by slice, or in three orthogonal planes, for which the output needs three channels.
 *
 * With ComputeHistogramsOn() the filter also counts the codes: of the whole image or of each tile, and with a mask only
 * where that is not zero. It then always computes its whole output.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned char, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelLocalBinaryPatternImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelLocalBinaryPatternImageFilter);

  using Self = AccelLocalBinaryPatternImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelLocalBinaryPatternImageFilter);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension >= 2 && ImageDimension == TOutputImage::ImageDimension,
                "The images need the same dimension, of at least two.");

  using NeighborhoodEnum = AccelLocalBinaryPatternEnums::Neighborhood;
  using MethodEnum = AccelLocalBinaryPatternEnums::Method;
  using PlanesEnum = AccelLocalBinaryPatternEnums::Planes;
  using MaskImageType = Image<unsigned char, ImageDimension>;
  using SizeType = Size<ImageDimension>;
  using IndexType = Index<ImageDimension>;
  using HistogramType = std::vector<SizeValueType>;

  /** Circle by default. The Square needs the default NumberOfPoints and Radius. */
  itkSetEnumMacro(Neighborhood, NeighborhoodEnum);
  itkGetEnumMacro(Neighborhood, NeighborhoodEnum);

  /** From 1 to 32, and 8 by default. */
  itkSetMacro(NumberOfPoints, unsigned int);
  itkGetConstMacro(NumberOfPoints, unsigned int);

  /** In pixels, whatever the spacing. 1 by default. */
  itkSetMacro(Radius, double);
  itkGetConstMacro(Radius, double);

  /** Default gives the pattern itself. */
  itkSetEnumMacro(Method, MethodEnum);
  itkGetEnumMacro(Method, MethodEnum);

  /** Slices by default. */
  itkSetEnumMacro(Planes, PlanesEnum);
  itkGetEnumMacro(Planes, PlanesEnum);

  /** Off by default. */
  itkSetMacro(ComputeHistograms, bool);
  itkGetConstMacro(ComputeHistograms, bool);
  itkBooleanMacro(ComputeHistograms);

  /** Optional. It has the input's region, and affects only the histograms. */
  itkSetInputMacro(MaskImage, MaskImageType);
  itkGetInputMacro(MaskImage, MaskImageType);

  /** Each tile of this size has a histogram. A length of 0, the default, stands for the whole axis. */
  itkSetMacro(TileSize, SizeType);
  itkGetConstReferenceMacro(TileSize, SizeType);

  /** The last update's tiles along each axis. They start at the image's first pixel, so the last may be smaller. */
  SizeType
  GetNumberOfTiles() const;

  /** The last update's histograms, one after the other, with x fastest. */
  const HistogramType &
  GetHistograms() const;

  /** One tile's count of each code from 0 up, for each plane in turn. Tiles are numbered from 0. */
  HistogramType
  GetHistogram(const IndexType & tile) const;

protected:
  AccelLocalBinaryPatternImageFilter();
  ~AccelLocalBinaryPatternImageFilter() override = default;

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
  accel::PatternSettings
  GetSettings() const
  {
    return { m_Neighborhood, m_NumberOfPoints, m_Radius, m_Method, m_Planes };
  }

  accel::Executor          m_Executor{ this };
  NeighborhoodEnum         m_Neighborhood{ NeighborhoodEnum::Circle };
  unsigned int             m_NumberOfPoints{ 8 };
  double                   m_Radius{ 1.0 };
  MethodEnum               m_Method{ MethodEnum::Default };
  PlanesEnum               m_Planes{ PlanesEnum::Slices };
  bool                     m_ComputeHistograms{ false };
  SizeType                 m_TileSize{};
  accel::PatternHistograms m_Histograms;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelLocalBinaryPatternImageFilter.hxx"
#endif

#endif
