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
#ifndef AccelCounts_h
#define AccelCounts_h

#include "Runtime/Tiling.h"

#include <algorithm>
#include <bit>

namespace itk::accel
{

/** The exponent of the least power of two that is not below a number. */
constexpr std::int32_t
BitsFor(std::int64_t number)
{
  return number > 1 ? static_cast<std::int32_t>(std::bit_width(static_cast<std::uint64_t>(number - 1))) : 0;
}

/** Splits a count into the fewest equal parts of at most that many, and returns the size of one. */
constexpr std::int64_t
EvenShare(std::int64_t count, std::int64_t most)
{
  return DivideRoundingUp(count, DivideRoundingUp(count, std::max<std::int64_t>(most, 1)));
}

} // namespace itk::accel

#endif
