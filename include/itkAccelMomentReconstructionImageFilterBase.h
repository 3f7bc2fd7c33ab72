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
#ifndef itkAccelMomentReconstructionImageFilterBase_h
#define itkAccelMomentReconstructionImageFilterBase_h

#include "itkAccelMomentsOperation.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelMomentReconstructionImageFilterBase
 * \brief The base of filters that rebuild an image from the moments of the whole or of its tiles.
 *
 * The input has a pixel for each tile. Each output pixel is the mean of the moments' series over its area, rounded and
 * clamped if its type is an integer. The output starts at index 0, and lies where the original did in physical space.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT AccelMomentReconstructionImageFilterBase
  : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelMomentReconstructionImageFilterBase);

  using Self = AccelMomentReconstructionImageFilterBase;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(AccelMomentReconstructionImageFilterBase);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == TOutputImage::ImageDimension, "The images need the same dimension.");
  static_assert(std::is_floating_point_v<accel::ComponentType<typename TInputImage::PixelType>>,
                "Moments are float or double.");

  using SizeType = itk::Size<ImageDimension>;

  /** The Order with which the moments were computed. 8 by default. */
  itkSetMacro(Order, unsigned int);
  itkGetConstMacro(Order, unsigned int);

  /** The output's size. A length of 0, the default, stands for that of all tiles together. */
  itkSetMacro(Size, SizeType);
  itkGetConstReferenceMacro(Size, SizeType);

  /** A length of 0, the default, stands for the whole axis. */
  itkSetMacro(TileSize, SizeType);
  itkGetConstReferenceMacro(TileSize, SizeType);
  void
  SetTileSize(SizeValueType length)
  {
    this->SetTileSize(SizeType::Filled(length));
  }

protected:
  AccelMomentReconstructionImageFilterBase() = default;
  ~AccelMomentReconstructionImageFilterBase() override = default;

  virtual accel::MomentSettings
  GetSettings() const = 0;

  void
  GenerateOutputInformation() override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::TextureScope
  GetTiles() const;

  /** The Size with its zeros filled in. Throws if that does not match the input's tiles. */
  accel::Box
  FindOutputBox() const;

  void
  SetOutputChannels(const accel::MomentSettings & settings);

  accel::Executor           m_Executor{ this };
  unsigned int              m_Order{ 8 };
  SizeType                  m_Size{};
  SizeType                  m_TileSize{};
  accel::MomentCachePointer m_Cache;
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelMomentReconstructionImageFilterBase.hxx"
#endif

#endif
