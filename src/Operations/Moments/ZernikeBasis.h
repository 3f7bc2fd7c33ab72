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
#ifndef AccelZernikeBasis_h
#define AccelZernikeBasis_h

#include "Operations/Moments/Patches.h"

#include <complex>

namespace itk::accel
{

/** A pixel of a patch's lower right quarter, which stands for its three mirror images too. */
struct Tap
{
  std::int64_t column;
  std::int64_t row;

  /** For each moment. A pixel on an axis has only the weight of its part in the quarter. */
  std::vector<std::complex<double>> weights;
};

/** The most complex weights of a basis. */
constexpr std::int64_t MostWeights = std::int64_t{ 1 } << 22;

/** Counts the corners outside the disc too. */
inline std::int64_t
CountWeights(const MomentSettings & settings, const Extent & patchSize)
{
  return (patchSize[0] + 1) / 2 * ((patchSize[1] + 1) / 2) * settings.CountMoments();
}

/** The taps inside a disc that is centred on its patch, row by row. */
std::vector<Tap>
ComputeZernikeBasis(const MomentSettings & settings, const Extent & patchSize, ScalarType real, unsigned int threads);

} // namespace itk::accel

#endif
