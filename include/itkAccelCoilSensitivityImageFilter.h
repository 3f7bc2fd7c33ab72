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
#ifndef itkAccelCoilSensitivityImageFilter_h
#define itkAccelCoilSensitivityImageFilter_h

#include "itkAccelKSpaceImageFilterBase.h"

namespace itk
{

/** \class AccelCoilSensitivityImageFilter
 * \brief Estimates coil sensitivities from the fully sampled middle of k-space, by ESPIRiT.
 *
 * The maps have the size of the k-space, but one frame along the time axis. At each pixel their squares sum to 1, or
 * they are 0 outside the object. The phase is that of the principal combination of the coils.
 *
 * Uecker et al., "ESPIRiT: an eigenvalue approach to autocalibrating parallel MRI", Magn. Reson. Med. 71, 2014.
 *
 * \ingroup Accel
 */
template <typename TImage>
class ITK_TEMPLATE_EXPORT AccelCoilSensitivityImageFilter : public AccelKSpaceImageFilterBase<TImage, TImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelCoilSensitivityImageFilter);

  using Self = AccelCoilSensitivityImageFilter;
  using Superclass = AccelKSpaceImageFilterBase<TImage, TImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelCoilSensitivityImageFilter);

  /** The most samples of the middle to use along each axis, from 8 to 64. 24 by default. */
  itkSetMacro(CalibrationSize, unsigned int);
  itkGetConstMacro(CalibrationSize, unsigned int);

  /** The width of the patches, which is cut to half the calibration region. 6 by default. */
  itkSetMacro(KernelSize, unsigned int);
  itkGetConstMacro(KernelSize, unsigned int);

  /** The smallest squared singular value that counts as signal, relative to the largest. 0.001 by default. */
  itkSetMacro(Threshold, double);
  itkGetConstMacro(Threshold, double);

  /** Pixels with a smaller eigenvalue are outside the object. 0.8 by default. */
  itkSetMacro(CropThreshold, double);
  itkGetConstMacro(CropThreshold, double);

protected:
  AccelCoilSensitivityImageFilter() = default;
  ~AccelCoilSensitivityImageFilter() override = default;

  accel::Reconstruction
  DescribeMethod() const override
  {
    return { accel::Reconstruction::Kind::Sensitivities,
             { m_CalibrationSize, m_KernelSize, m_Threshold, m_CropThreshold },
             {} };
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "CalibrationSize: " << m_CalibrationSize << '\n';
    os << indent << "KernelSize: " << m_KernelSize << '\n';
    os << indent << "Threshold: " << m_Threshold << '\n';
    os << indent << "CropThreshold: " << m_CropThreshold << '\n';
  }

private:
  unsigned int m_CalibrationSize{ accel::CalibrationSettings{}.regionSize };
  unsigned int m_KernelSize{ accel::CalibrationSettings{}.kernelSize };
  double       m_Threshold{ accel::CalibrationSettings{}.threshold };
  double       m_CropThreshold{ accel::CalibrationSettings{}.cropThreshold };
};

} // namespace itk

#endif
