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
#ifndef itkAccelCooccurrenceOperation_h
#define itkAccelCooccurrenceOperation_h

#include "itkAccelCooccurrenceEnums.h"
#include "itkAccelExecutor.h"
#include "itkAccelTextureScope.h"

#include <cmath>

namespace itk::accel
{

struct Accel_EXPORT CooccurrenceSettings
{
  using Feature = AccelCooccurrenceEnums::Feature;
  using Aggregation = AccelCooccurrenceEnums::Aggregation;

  TextureScope         scope;
  std::vector<Extent>  offsets;
  std::vector<Feature> features;
  Aggregation          aggregation{};
  bool                 isSymmetric{};
  unsigned int         bins{};

  /** An infinite bound stands for the image's own. */
  double minimum{};
  double maximum{};

  bool keepsMatrices{};

  /** One of each two opposite offsets to a neighbour. */
  static std::vector<Extent>
  ListUnitOffsets(unsigned int dimension);

  static std::vector<Feature>
  ListFeatures();

  /** What is wrong with the settings for this input. Empty if nothing is, which all else here needs. */
  std::string
  FindProblem(const ImageView & input) const;

  bool
  NeedsOwnRange() const
  {
    return std::isinf(minimum) || std::isinf(maximum);
  }

  /** The matrices of one channel of a window or tile. */
  std::size_t
  CountMatrices() const
  {
    return aggregation == Aggregation::Pooled ? 1 : offsets.size();
  }

  /** The scope's halo, without the reach that only leaves the image. */
  Halo
  GetHalo(const Box & whole) const;

  /** The size of a window or a tile. */
  Extent
  GetExtent(const Box & whole) const;

  /** Whether a window or tile has few enough pairs for one work-group and its sums. */
  bool
  FitsKernels(const Box & whole) const;

  /** The most pairs that one matrix counts in a box of that size. */
  std::int64_t
  CountPairs(const Extent & size) const;
};

/** Counts of pairs: for each tile with x fastest, for each channel, for each matrix, the row of each first bin. */
struct Accel_EXPORT CooccurrenceMatrices
{
  Extent                     tiles{};
  std::size_t                channels{};
  std::size_t                matrices{};
  std::size_t                bins{};
  std::vector<std::uint64_t> counts;

  /** Where a matrix starts among the counts, or their number if there is no such matrix. */
  std::size_t
  Find(const Extent & tile, std::size_t channel, std::size_t matrix) const;
};

/** \param inputs The image, and after it any mask. With its own range, the image has to be buffered as a whole.
 * \param matrices Is filled if the settings keep them. The output's requested region must then be the whole. */
Accel_EXPORT void
RunCooccurrence(Executor &                   executor,
                const CooccurrenceSettings & settings,
                const Executor::Ports &      inputs,
                const ImagePort &            output,
                CooccurrenceMatrices &       matrices);

} // namespace itk::accel

#endif
