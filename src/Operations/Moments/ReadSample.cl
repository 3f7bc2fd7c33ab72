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
// The value that moments are taken of, from a channel or from the first channel of a pixel that turns GRAY.

#include "Gray.cl"

ACCEL_FUNCTION REAL
ReadSample(ACCEL_GLOBAL const INPUT * scalar)
{
#if GRAY
  const REAL value = GRAY_OF(REAL, scalar[0], scalar[1], scalar[2]);
#else
  const REAL value = *scalar;
#endif
  return !MASS || value > 0 ? value : 0;
}
