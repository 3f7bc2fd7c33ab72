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
#ifndef AccelWindow_h
#define AccelWindow_h

#include "Runtime/KernelArguments.h"
#include "Runtime/Tiling.h"

namespace itk::accel
{

#include "Operations/Common/Window.cl"

constexpr unsigned int WindowAxes = 4;

inline Window
WindowOf(const ImageView & image, const Box & box)
{
  Window window{};
  window.offset = image.Offset(box.index);
  for (unsigned int axis = 0; axis < WindowAxes; ++axis)
  {
    window.stride[axis] = image.Stride(axis);
    window.size[axis] = static_cast<Int32>(box.size[axis]);
    window.before[axis] = static_cast<Int32>(box.index[axis] - image.buffered.index[axis]);
    window.after[axis] = static_cast<Int32>(image.buffered.End(axis) - box.End(axis));
  }
  return window;
}

/** Visits the boxes of at most four axes that make up a region. */
template <typename TVisit>
void
ForEachWindowBox(const Box & region, TVisit visit)
{
  Extent size = Box{}.size;
  std::copy_n(region.size.begin(), WindowAxes, size.begin());
  for (std::int64_t part = 0, parts = CountParts(region, size); part < parts; ++part)
  {
    visit(GetPart(region, size, part));
  }
}

} // namespace itk::accel

#endif
