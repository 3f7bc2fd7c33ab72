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
#ifndef itkAccelTextureImageFilterBase_h
#define itkAccelTextureImageFilterBase_h

#include "itkAccelExecutor.h"
#include "itkAccelTextureScope.h"
#include "itkImageToImageFilter.h"

namespace itk
{

/** \class AccelTextureImageFilterBase
 * \brief The base of filters that describe the whole image, each tile, or the window around each pixel by a vector.
 *
 * With windows the output has the input's geometry. With tiles it has a pixel for each tile, from index 0 on, which
 * lies at the centre of that tile in physical space. Tiles start at the image's first pixel, so the last along an axis
 * may be cut short. The whole image is one tile.
 *
 * An output pixel holds all values of the input's first channel, then those of the second, and so on.
 *
 * \sa AccelConfiguration
 * \ingroup Accel
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT AccelTextureImageFilterBase : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AccelTextureImageFilterBase);

  using Self = AccelTextureImageFilterBase;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(AccelTextureImageFilterBase);
  itkAccelDeviceMacro();

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension == TOutputImage::ImageDimension, "The images need the same dimension.");

  using ScopeEnum = AccelTextureEnums::Scope;
  using SizeType = Size<ImageDimension>;

  /** Each filter names its default. */
  itkSetEnumMacro(Scope, ScopeEnum);
  itkGetEnumMacro(Scope, ScopeEnum);

  /** For the scope Tiles. 32 by default. A length of 0, or one above the image's, stands for the whole axis. */
  itkSetMacro(TileSize, SizeType);
  itkGetConstReferenceMacro(TileSize, SizeType);
  void
  SetTileSize(SizeValueType length)
  {
    this->SetTileSize(SizeType::Filled(length));
  }

  /** For the scope Windows, which are 2 * Radius + 1 pixels long. 2 by default. */
  itkSetMacro(Radius, SizeType);
  itkGetConstReferenceMacro(Radius, SizeType);
  void
  SetRadius(SizeValueType radius)
  {
    this->SetRadius(SizeType::Filled(radius));
  }

  /** Describes 0.2125 R + 0.7154 G + 0.0721 B of an RGB or RGBA input, instead of each channel. Off by default. */
  itkSetMacro(ConvertToGray, bool);
  itkGetConstMacro(ConvertToGray, bool);
  itkBooleanMacro(ConvertToGray);

protected:
  explicit AccelTextureImageFilterBase(ScopeEnum scope)
    : m_Scope(scope)
  {}
  ~AccelTextureImageFilterBase() override = default;

  /** Checks the input and these settings, and gives the output its geometry. */
  void
  GenerateOutputInformation() override;

  /** Requests the tiles or windows from each input that is an image. */
  void
  GenerateInputRequestedRegion() override;

  /** Gives the output this many values for each channel, or throws if its pixel type cannot hold them. */
  void
  SetNumberOfValuesPerChannel(unsigned int values);

  accel::TextureScope
  GetTextureScope() const;

  accel::Executor &
  GetExecutor()
  {
    return m_Executor;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  accel::Executor m_Executor{ this };
  ScopeEnum       m_Scope;
  SizeType        m_TileSize{ SizeType::Filled(32) };
  SizeType        m_Radius{ SizeType::Filled(2) };
  bool            m_ConvertToGray{ false };
};

} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkAccelTextureImageFilterBase.hxx"
#endif

#endif
