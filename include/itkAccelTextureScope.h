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
#ifndef itkAccelTextureScope_h
#define itkAccelTextureScope_h

#include "AccelExport.h"
#include "itkAccelHalo.h"

#include <ostream>
#include <string>

namespace itk
{

/** \class AccelTextureEnums
 * \brief The enums of AccelTextureImageFilterBase.
 * \ingroup Accel
 */
class AccelTextureEnums
{
public:
  /** \ingroup Accel
   * What one output pixel describes: the whole image, a tile, or the window around its input pixel. */
  enum class Scope : std::uint8_t
  {
    WholeImage,
    Tiles,
    Windows
  };
};

extern Accel_EXPORT std::ostream &
operator<<(std::ostream & out, AccelTextureEnums::Scope value);

namespace accel
{

/** The settings of AccelTextureImageFilterBase, for the compiled operations. */
struct Accel_EXPORT TextureScope
{
  using Kind = AccelTextureEnums::Scope;

  Kind   kind{ Kind::Windows };
  Extent tileSize{};
  Extent radius{};
  bool   toGray{ false };

  /** What is wrong with the settings for this input. Empty if nothing is, which all else here needs. */
  std::string
  FindProblem(const ImageView & input) const;

  /** The channels that are described one by one. */
  unsigned int
  CountChannels(const ImageView & input) const
  {
    return toGray ? 1 : input.components;
  }

  /** Maps output pixels to their windows or tiles. The whole image is one tile. */
  Halo
  GetHalo(const Box & whole) const;

  /** The output's largest possible region. */
  Box
  GetOutputBox(const Box & whole) const;
};

/** Fits a tile's size to an image. A length of 0 stands for the whole axis. */
inline Extent
FitTileSize(Extent tileSize, const Box & whole)
{
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    tileSize[axis] = tileSize[axis] > 0 ? std::min(tileSize[axis], whole.size[axis]) : whole.size[axis];
  }
  return tileSize;
}

} // namespace accel
} // namespace itk

#endif
