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
#ifndef itkAccelMomentsOperation_h
#define itkAccelMomentsOperation_h

#include "itkAccelExecutor.h"
#include "itkAccelTextureScope.h"
#include "itkAccelZernikeMomentsEnums.h"

namespace itk::accel
{

/** Which moments describe a patch: the whole image, a tile or a window. */
struct Accel_EXPORT MomentSettings
{
  using Form = AccelZernikeMomentsEnums::Form;
  using Normalization = AccelZernikeMomentsEnums::Normalization;
  using Sampling = AccelZernikeMomentsEnums::Sampling;

  enum class Basis : std::uint8_t
  {
    Zernike,
    Legendre
  };

  Basis        basis;
  unsigned int dimension;
  unsigned int order;

  // Legendre moments leave the rest as it is.
  double                discRadius{ 0.0 };
  std::array<double, 2> centerOffset{};
  Form                  form{ Form::Complex };
  Normalization         normalization{ Normalization::Area };
  Sampling              sampling{ Sampling::PixelAreas };

  /** What is wrong with the settings for an image of that extent. Empty if nothing is, which all else here needs. */
  std::string
  FindProblem(const TextureScope & scope, const Box & whole, unsigned int channels) const;

  unsigned int
  CountMoments() const;

  /** The scalars that describe one channel. */
  unsigned int
  CountValues() const;
};

/** The number of Zernike moments of an order below n, with m from 0 up. */
constexpr unsigned int
CountZernikeMomentsBelow(unsigned int n)
{
  return (n + 1) * (n + 1) / 4;
}

/** The number of products of Legendre polynomials in one to three variables, of a total order below n. */
constexpr unsigned int
CountLegendreMomentsBelow(unsigned int n, unsigned int dimension)
{
  return dimension == 1 ? n : CountLegendreMomentsBelow(n, dimension - 1) * (n + dimension - 1) / dimension;
}

/** The tables that a filter keeps on the device from one update to the next. */
class MomentCache;
using MomentCachePointer = std::shared_ptr<MomentCache>;

Accel_EXPORT void
RunMoments(Executor &             executor,
           MomentCachePointer &   cache,
           const MomentSettings & settings,
           const TextureScope &   scope,
           const ImagePort &      image,
           const ImagePort &      moments);

/** The image starts at index 0, and so does the tile of the first pixel of moments. */
Accel_EXPORT void
RunMomentReconstruction(Executor &             executor,
                        MomentCachePointer &   cache,
                        const MomentSettings & settings,
                        const Extent &         tileSize,
                        const ImagePort &      moments,
                        const ImagePort &      image);

/** The tiles that a part of an image touches. Both start at index 0. */
Accel_EXPORT Box
FindTiles(const Box & pixels, const Extent & tileSize);

} // namespace itk::accel

#endif
