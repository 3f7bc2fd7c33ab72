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
#ifndef AccelBasisProduct_h
#define AccelBasisProduct_h

#include "Operations/Moments/MomentCache.h"

namespace itk::accel
{

/** Computes the Zernike moments of tiles or windows whose disc is centred, as a product with its basis. */
void
MultiplyByBasis(Job & job, MomentCache & cache, const MomentTask & task, const Images & images);

} // namespace itk::accel

#endif
