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
#ifndef itkAccelRootSumOfSquaresReconstructionImageFilter_h
#define itkAccelRootSumOfSquaresReconstructionImageFilter_h

#include "itkAccelKSpaceImageFilterBase.h"

namespace itk
{

/** \class AccelRootSumOfSquaresReconstructionImageFilter
 * \brief Transforms each coil's k-space to an image, and takes the root of the sum of their squared magnitudes.
 *
 * It needs no sensitivities, and leaves the aliasing of an undersampled scan in the image.
 *
 * \sa AccelSENSEReconstructionImageFilter
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension - 1>>
class ITK_TEMPLATE_EXPORT AccelRootSumOfSquaresReconstructionImageFilter
  : public AccelKSpaceImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelRootSumOfSquaresReconstructionImageFilter);

  using Self = AccelRootSumOfSquaresReconstructionImageFilter;
  using Superclass = AccelKSpaceImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AccelRootSumOfSquaresReconstructionImageFilter);

  static_assert(TOutputImage::ImageDimension + 1 == TInputImage::ImageDimension, "The output has no coil axis.");
  static_assert(std::is_same_v<typename TOutputImage::PixelType, float>, "The output is float.");

protected:
  AccelRootSumOfSquaresReconstructionImageFilter() = default;
  ~AccelRootSumOfSquaresReconstructionImageFilter() override = default;

  accel::Reconstruction
  DescribeMethod() const override
  {
    return { accel::Reconstruction::Kind::RootSumOfSquares, {}, {} };
  }
};

} // namespace itk

#endif
