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
#ifndef itkAccelLocalBinaryPatternOperation_h
#define itkAccelLocalBinaryPatternOperation_h

#include "itkAccelExecutor.h"
#include "itkAccelHalo.h"
#include "itkAccelLocalBinaryPatternEnums.h"

namespace itk::accel
{

struct Accel_EXPORT PatternSettings
{
  using Neighborhood = AccelLocalBinaryPatternEnums::Neighborhood;
  using Method = AccelLocalBinaryPatternEnums::Method;
  using Planes = AccelLocalBinaryPatternEnums::Planes;

  Neighborhood neighborhood;
  unsigned int points;
  double       radius;
  Method       method;
  Planes       planes;

  /** What is wrong with the settings, or with this output for them. Empty if nothing is, which all else here needs. */
  std::string
  FindProblem(const ImageView & output) const;

  /** Codes run from 0 to one less than this. It is 0 for the variance, which is no code. */
  std::uint64_t
  CountCodes() const;

  unsigned int
  CountPlanes() const
  {
    return planes == Planes::Slices ? 1 : 3;
  }

  Halo
  GetHalo() const;
};

/** Counts of codes: for each tile, with x fastest, those of each plane. */
struct PatternHistograms
{
  /** A length of 0 stands for the whole axis. Tiles start at the image's first pixel, so the last may be smaller. */
  Extent tileSize{};

  Extent                     tiles{};
  std::vector<SizeValueType> counts;
};

/** \param inputs The image, and after it any mask for the histograms.
 * \param histograms Null, or with its tile size set. The output's requested region must then be the whole. */
Accel_EXPORT void
RunLocalBinaryPatterns(Executor &              executor,
                       const PatternSettings & settings,
                       const Executor::Ports & inputs,
                       const ImagePort &       output,
                       PatternHistograms *     histograms);

} // namespace itk::accel

#endif
