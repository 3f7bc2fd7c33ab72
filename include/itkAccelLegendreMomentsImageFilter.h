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
#ifndef itkAccelLegendreMomentsImageFilter_h
#define itkAccelLegendreMomentsImageFilter_h

#include "itkAccelMomentsOperation.h"
#include "itkAccelTextureImageFilterBase.h"

namespace itk
{

/** \class AccelLegendreMomentsImageFilter
 * \brief Legendre moments of a 2-D or 3-D image, of its tiles, or of the window around each pixel, on a device.
 *
 * With the image, tile or window stretched over [-1, 1] on each axis, L(p,q,r) is (2p + 1)(2q + 1)(2r + 1) times the
 * mean of f P_p(x) P_q(y) P_r(z). The polynomials are integrated exactly over each pixel. The output lists the moments
 * by p + q + r, then by q + r, and then by r. The Scope is WholeImage by default. Tiles and windows that reach past the
 * image repeat its edge.
 *
 * Sums have the type of the output's components, which is float or double.
 *
 * \sa AccelLegendreReconstructionImageFilter, AccelZernikeMomentsImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = VectorImage<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelLegendreMomentsImageFilter
  : public AccelTextureImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelLegendreMomentsImageFilter);

  using Self = AccelLegendreMomentsImageFilter;
  using Superclass = AccelTextureImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelLegendreMomentsImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "Legendre moments need a 2-D or 3-D image.");
  static_assert(std::is_floating_point_v<accel::ComponentType<typename TOutputImage::PixelType>>,
                "Moments are float or double.");

  /** The highest p + q + r: up to 1000 in 2-D and 200 in 3-D. 8 by default. */
  itkSetMacro(Order, unsigned int);
  itkGetConstMacro(Order, unsigned int);

  /** Where L(p,q,r) stands among the values of a channel. */
  unsigned int
  GetComponentIndex(unsigned int p, unsigned int q, unsigned int r = 0) const;

protected:
  AccelLegendreMomentsImageFilter()
    : Superclass(AccelTextureEnums::Scope::WholeImage)
  {}
  ~AccelLegendreMomentsImageFilter() override = default;

  void
  GenerateOutputInformation() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::MomentSettings
  GetSettings() const
  {
    return { accel::MomentSettings::Basis::Legendre, ImageDimension, m_Order };
  }

  unsigned int              m_Order{ 8 };
  accel::MomentCachePointer m_Cache;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelLegendreMomentsImageFilter.hxx"
#endif

#endif
