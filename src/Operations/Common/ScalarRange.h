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
#ifndef AccelScalarRange_h
#define AccelScalarRange_h

#include "itkAccelImageView.h"

namespace itk::accel
{

/** A type holds every whole number from 0 up to this one. */
constexpr std::uint64_t
LargestWholeNumber(ScalarType type)
{
  constexpr std::array<int, 10> digits{ 7, 8, 15, 16, 31, 32, 63, 64, 24, 53 };
  return ~std::uint64_t{ 0 } >> (64 - digits[static_cast<std::size_t>(type)]);
}

/** Whether a float holds every value of a type. */
constexpr bool
FitsFloat(ScalarType type)
{
  return LargestWholeNumber(type) <= LargestWholeNumber(ScalarType::Float32);
}

} // namespace itk::accel

#endif
