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
#ifndef itkAccelTotalVariationReconstructionImageFilter_h
#define itkAccelTotalVariationReconstructionImageFilter_h

#include "itkAccelSENSEReconstructionImageFilter.h"

namespace itk
{

/** \class AccelTotalVariationReconstructionImageFilter
 * \brief Reconstructs undersampled multi-coil k-space by compressed sensing, with spatial and temporal total variation.
 *
 * It minimises |Ax - y|^2 / 2 + SpatialWeight * sum |grad x| + TemporalWeight * sum |dx/dt|. The weights are relative
 * to the typical magnitude of the zero-filled image, and each absolute value is rounded off at 1% of that.
 *
 * \sa AccelSENSEReconstructionImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension - 1>>
class ITK_TEMPLATE_EXPORT AccelTotalVariationReconstructionImageFilter
  : public AccelSENSEReconstructionImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelTotalVariationReconstructionImageFilter);

  using Self = AccelTotalVariationReconstructionImageFilter;
  using Superclass = AccelSENSEReconstructionImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelTotalVariationReconstructionImageFilter);

  /** 0.003 by default. */
  itkSetMacro(SpatialWeight, double);
  itkGetConstMacro(SpatialWeight, double);

  /** It applies along TimeAxis, if there is one. 0.01 by default. */
  itkSetMacro(TemporalWeight, double);
  itkGetConstMacro(TemporalWeight, double);

protected:
  AccelTotalVariationReconstructionImageFilter() { this->SetTikhonovWeight(0.0); }
  ~AccelTotalVariationReconstructionImageFilter() override = default;

  accel::Reconstruction
  DescribeMethod() const override
  {
    accel::Reconstruction method = Superclass::DescribeMethod();
    method.solver.spatialWeight = m_SpatialWeight;
    method.solver.temporalWeight = m_TemporalWeight;
    return method;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "SpatialWeight: " << m_SpatialWeight << '\n';
    os << indent << "TemporalWeight: " << m_TemporalWeight << '\n';
  }

private:
  double m_SpatialWeight{ 0.003 };
  double m_TemporalWeight{ 0.01 };
};

} // namespace itk

#endif
