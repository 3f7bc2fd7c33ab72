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
#ifndef itkAccelZernikeMomentsImageFilter_h
#define itkAccelZernikeMomentsImageFilter_h

#include "itkAccelMomentsOperation.h"
#include "itkAccelTextureImageFilterBase.h"

namespace itk
{

/** \class AccelZernikeMomentsImageFilter
 * \brief Zernike moments of a 2-D image, of its tiles, or of the window around each pixel, on a CUDA or OpenCL device.
 *
 * Z(n,m) is (n + 1) / pi times the integral of f R(n,m)(rho) exp(-i m theta) over the unit disc, where theta turns from
 * +x towards +y. The output lists n from 0 to the Order, and for each the m from 0 to n that have its parity. The Scope
 * is WholeImage by default. Tiles and windows that reach past the image repeat its edge.
 *
 * Sums have the type of the output's components, which is float or double.
 *
 * \sa AccelZernikeReconstructionImageFilter, AccelLegendreMomentsImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = VectorImage<float, 2>>
class ITK_TEMPLATE_EXPORT AccelZernikeMomentsImageFilter : public AccelTextureImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelZernikeMomentsImageFilter);

  using Self = AccelZernikeMomentsImageFilter;
  using Superclass = AccelTextureImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelZernikeMomentsImageFilter);

  static_assert(TInputImage::ImageDimension == 2, "Zernike moments need a 2-D image.");
  static_assert(std::is_floating_point_v<accel::ComponentType<typename TOutputImage::PixelType>>,
                "Moments are float or double.");

  using FormEnum = AccelZernikeMomentsEnums::Form;
  using NormalizationEnum = AccelZernikeMomentsEnums::Normalization;
  using SamplingEnum = AccelZernikeMomentsEnums::Sampling;
  using ArrayType = FixedArray<double, 2>;

  /** The highest n, up to 200. 8 by default. */
  itkSetMacro(Order, unsigned int);
  itkGetConstMacro(Order, unsigned int);

  /** Magnitude by default. */
  itkSetEnumMacro(Form, FormEnum);
  itkGetEnumMacro(Form, FormEnum);

  /** Area by default. */
  itkSetEnumMacro(Normalization, NormalizationEnum);
  itkGetEnumMacro(Normalization, NormalizationEnum);

  /** PixelAreas by default. */
  itkSetEnumMacro(Sampling, SamplingEnum);
  itkGetEnumMacro(Sampling, SamplingEnum);

  /** In pixels, whatever the spacing. 0, the default, stands for half the shorter side of the image, tile or window. */
  itkSetMacro(DiscRadius, double);
  itkGetConstMacro(DiscRadius, double);

  /** Pixels from the middle of the image or tile to the disc's centre. Zero by default, and always for windows. */
  itkSetMacro(CenterOffset, ArrayType);
  itkGetConstReferenceMacro(CenterOffset, ArrayType);

  /** Where Z(n,m), or its real part, stands among the values of a channel. */
  unsigned int
  GetComponentIndex(unsigned int n, unsigned int m) const;

protected:
  AccelZernikeMomentsImageFilter()
    : Superclass(AccelTextureEnums::Scope::WholeImage)
  {}
  ~AccelZernikeMomentsImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::MomentSettings
  GetSettings() const;

  unsigned int              m_Order{ 8 };
  FormEnum                  m_Form{ FormEnum::Magnitude };
  NormalizationEnum         m_Normalization{ NormalizationEnum::Area };
  SamplingEnum              m_Sampling{ SamplingEnum::PixelAreas };
  double                    m_DiscRadius{ 0.0 };
  ArrayType                 m_CenterOffset{};
  accel::MomentCachePointer m_Cache;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelZernikeMomentsImageFilter.hxx"
#endif

#endif
