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
#ifndef AccelBlockLayout_h
#define AccelBlockLayout_h

#include "Runtime/Operation.h"

namespace itk::accel
{

/** How overlap-save cuts up an image. Blocks go in pairs, as the two parts of a complex block. A round transforms
 * the same number of pairs each time, so that one plan serves all. */
struct BlockLayout
{
  /** A block's lengths, overlap included. */
  Extent size{};

  std::int64_t pairsPerRound{ 1 };

  /** The smallest slab that wastes nothing of its blocks and little of its rounds. */
  Extent granule{};

  /** Whether LineFourier runs the transforms inside the kernels. Otherwise the library does. */
  bool isFused{ false };

  std::int64_t
  Numbers() const
  {
    return Box{ {}, size }.Pixels();
  }
};

/** Picks the quickest layout that fits. Throws DeviceMemoryError with the least memory that would do. */
BlockLayout
ChooseBlockLayout(const Job &       job,
                  const Images &    images,
                  const ImageView & kernel,
                  ScalarType        precision,
                  std::size_t       budgetBytes);

} // namespace itk::accel

#endif
