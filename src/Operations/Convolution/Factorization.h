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
#ifndef AccelFactorization_h
#define AccelFactorization_h

#include "itkAccelConvolutionOperation.h"

namespace itk::accel
{

/** The share of the float bound that factors may use up, in roundings. */
constexpr std::int64_t FactorizationRoundings = 16;

/** Splits a stencil of rank one into a line for each axis that it spans, highest axis first.
 * Returns nothing if the product of the lines would miss any weight by more than FactorizationRoundings. */
std::vector<Stencil>
Factorize(const Stencil & stencil);

} // namespace itk::accel

#endif
