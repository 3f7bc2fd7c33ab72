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
#ifndef AccelCooccurrenceStages_h
#define AccelCooccurrenceStages_h

// The ways from pixels to features and matrices. Each fills what its output buffers.

#include "Operations/Cooccurrence/PairStage.h"

namespace itk::accel
{

/** The share of the progress that passes before any of these. */
constexpr float RangeProgress = 0.05F;

void
DescribeWindows(Job & job, const Pairing & pairing, const Images & images);

/** For tiles that fit the kernels. */
void
DescribeTiles(Job & job, const Pairing & pairing, const Images & images);

/** The same tiles' matrices. An output pixel has a 64-bit count for each of their elements. */
void
CountTiles(Job & job, const Pairing & pairing, const Images & images);

/** Counts some of the matrices of a tile of any size, which need not fit the device.
 * \param first, end Number the matrices of all channels in turn.
 * \param counts Has room for those matrices. */
void
CountLargeTile(Job &                       job,
               const Pairing &             pairing,
               std::vector<ImageView>      inputs,
               const Box &                 tile,
               std::size_t                 first,
               std::size_t                 end,
               const DeviceMemoryPointer & counts);

/** For the whole image and for larger tiles. It also fills the matrices, unless they are empty. */
void
DescribeLargeTiles(Job & job, const Pairing & pairing, const Images & images, CooccurrenceMatrices & matrices);

} // namespace itk::accel

#endif
