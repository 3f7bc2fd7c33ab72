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
#ifndef itkAccelCoilCombinationImageFilter_h
#define itkAccelCoilCombinationImageFilter_h

#include "itkAccelKSpaceImageFilterBase.h"

namespace itk
{

/** \class AccelCoilCombinationImageFilter
 * \brief Transforms each coil's k-space to an image, and sums them weighted by their conjugate sensitivities.
 *
 * This is the adjoint of the encoding. It suits a fully sampled scan and maps whose squares sum to 1.
 *
 * \sa AccelSENSEReconstructionImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension - 1>>
class ITK_TEMPLATE_EXPORT AccelCoilCombinationImageFilter : public AccelKSpaceImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelCoilCombinationImageFilter);

  using Self = AccelCoilCombinationImageFilter;
  using Superclass = AccelKSpaceImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelCoilCombinationImageFilter);

  static_assert(TOutputImage::ImageDimension + 1 == TInputImage::ImageDimension, "The output has no coil axis.");

  /** They have the size of the k-space, or 1 along axes after the coil axis. Without them,
   * AccelCoilSensitivityImageFilter's defaults estimate some. */
  itkSetInputMacro(SensitivityMaps, TInputImage);
  itkGetInputMacro(SensitivityMaps, TInputImage);

protected:
  AccelCoilCombinationImageFilter() { this->AddOptionalInputName("SensitivityMaps", 2); }
  ~AccelCoilCombinationImageFilter() override = default;

  accel::Reconstruction
  DescribeMethod() const override
  {
    return { accel::Reconstruction::Kind::CoilCombination, {}, {} };
  }

  accel::ScanPorts
  DescribeScan() const override
  {
    accel::ScanPorts scan = Superclass::DescribeScan();
    if (const TInputImage * const maps = this->GetSensitivityMaps())
    {
      scan.maps = accel::PortOf(maps);
    }
    return scan;
  }
};

} // namespace itk

#endif
