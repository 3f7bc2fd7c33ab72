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
#ifndef itkAccelHalo_h
#define itkAccelHalo_h

#include "itkAccelImageView.h"

#include <algorithm>

namespace itk::accel
{

/** How far around an output pixel an operation reads its input. */
struct Halo
{
  Extent radius{};

  /** Axes on which reads past one end of the image continue at the other. */
  std::array<bool, MaximumDimension> wraps{};

  /** Output pixel i stands for this many input pixels from anchor + i * block on. The radius lies around them. */
  Extent block{ Box{}.size };
  Extent anchor{};
};

/** The part of an image with the given bounds that the pixels of a box depend on. */
inline Box
Footprint(const Box & box, const Halo & halo, const Box & bounds)
{
  Box footprint = bounds;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    const std::int64_t begin = halo.anchor[axis] + box.index[axis] * halo.block[axis] - halo.radius[axis];
    const std::int64_t end = halo.anchor[axis] + box.End(axis) * halo.block[axis] + halo.radius[axis];
    if (!halo.wraps[axis] || (begin >= bounds.index[axis] && end <= bounds.End(axis)))
    {
      footprint.index[axis] = std::max(begin, bounds.index[axis]);
      footprint.size[axis] = std::max<std::int64_t>(std::min(end, bounds.End(axis)) - footprint.index[axis], 0);
    }
  }
  return footprint;
}

} // namespace itk::accel

#endif
