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
#ifndef itkAccelLegendreReconstructionImageFilter_h
#define itkAccelLegendreReconstructionImageFilter_h

#include "itkAccelMomentReconstructionImageFilterBase.h"

namespace itk
{

/** \class AccelLegendreReconstructionImageFilter
 * \brief Rebuilds a 2-D or 3-D image from the Legendre moments of the whole or of its tiles, on a device.
 *
 * \sa AccelLegendreMomentsImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AccelLegendreReconstructionImageFilter
  : public AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelLegendreReconstructionImageFilter);

  using Self = AccelLegendreReconstructionImageFilter;
  using Superclass = AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelLegendreReconstructionImageFilter);

  static_assert(TInputImage::ImageDimension == 2 || TInputImage::ImageDimension == 3,
                "Legendre moments need a 2-D or 3-D image.");

protected:
  AccelLegendreReconstructionImageFilter() = default;
  ~AccelLegendreReconstructionImageFilter() override = default;

  accel::MomentSettings
  GetSettings() const override
  {
    return { accel::MomentSettings::Basis::Legendre, TInputImage::ImageDimension, this->GetOrder() };
  }
};

} // namespace itk

#endif
