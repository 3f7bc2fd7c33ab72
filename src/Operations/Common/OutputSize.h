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
#ifndef AccelOutputSize_h
#define AccelOutputSize_h

#include "Runtime/Error.h"
#include "itkAccelImageView.h"

#include <numeric>

namespace itk::accel
{

/** For the filters that give many values for each pixel. GetDemands() is the last moment before the allocation. */
inline void
VerifyOutputSize(const ImageView & output, const char * remedy)
{
  constexpr double mostValues = std::int64_t{ 1 } << 34;
  const Extent &   size = output.buffered.size;
  if (std::accumulate(size.begin(), size.end(), 1.0 * output.components, std::multiplies()) > mostValues)
  {
    accelThrow("The output would have over 2^34 values. ", remedy, ", or request or stream smaller regions.");
  }
}

} // namespace itk::accel

#endif
