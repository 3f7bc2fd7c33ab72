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
#ifndef itkAccelZernikeReconstructionImageFilter_h
#define itkAccelZernikeReconstructionImageFilter_h

#include "itkAccelMomentReconstructionImageFilterBase.h"

namespace itk
{

/** \class AccelZernikeReconstructionImageFilter
 * \brief Rebuilds a 2-D image from the Zernike moments of the whole or of its tiles, on a CUDA or OpenCL device.
 *
 * The moments need the Form Complex and the Normalization Area. A pixel on the rim gets the mean over its part inside
 * the disc, and one outside gets 0.
 *
 * \sa AccelZernikeMomentsImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<float, 2>>
class ITK_TEMPLATE_EXPORT AccelZernikeReconstructionImageFilter
  : public AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelZernikeReconstructionImageFilter);

  using Self = AccelZernikeReconstructionImageFilter;
  using Superclass = AccelMomentReconstructionImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelZernikeReconstructionImageFilter);

  static_assert(TInputImage::ImageDimension == 2, "Zernike moments need a 2-D image.");

  using ArrayType = FixedArray<double, 2>;

  /** The DiscRadius with which the moments were computed. */
  itkSetMacro(DiscRadius, double);
  itkGetConstMacro(DiscRadius, double);

  /** The CenterOffset with which the moments were computed. */
  itkSetMacro(CenterOffset, ArrayType);
  itkGetConstReferenceMacro(CenterOffset, ArrayType);

protected:
  AccelZernikeReconstructionImageFilter() = default;
  ~AccelZernikeReconstructionImageFilter() override = default;

  accel::MomentSettings
  GetSettings() const override
  {
    const std::array offset{ m_CenterOffset[0], m_CenterOffset[1] };
    return { accel::MomentSettings::Basis::Zernike, 2, this->GetOrder(), m_DiscRadius, offset };
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "DiscRadius: " << m_DiscRadius << '\n';
    os << indent << "CenterOffset: " << m_CenterOffset << '\n';
  }

private:
  double    m_DiscRadius{ 0.0 };
  ArrayType m_CenterOffset{};
};

} // namespace itk

#endif
