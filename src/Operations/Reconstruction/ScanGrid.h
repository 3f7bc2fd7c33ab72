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
#ifndef AccelScanGrid_h
#define AccelScanGrid_h

#include "Runtime/KernelArguments.h"
#include "Runtime/Tiling.h"

#include <complex>

namespace itk::accel::mri
{

#include "Operations/Reconstruction/ScanGeometry.cl"

using Complex = std::complex<float>;

/** Frames in device memory. Each has all its coils. */
struct Frames
{
  DeviceMemoryPointer memory;
  FrameLayout         layout{};

  /** The same from a later frame on, and that many pixels into each. */
  Frames
  Skip(Int64 frames, Int64 pixels = 0) const
  {
    return { memory, { layout.offset + frames * layout.stride + pixels, layout.stride } };
  }
};

/** The first `axes` sizes of a box. */
inline Grid
GridOf(const Extent & size, unsigned int axes)
{
  Grid grid{ { 1, 1, 1 }, 1 };
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    grid.size[axis] = static_cast<Int32>(size[axis]);
    grid.volume *= grid.size[axis];
  }
  return grid;
}

/** Launches a kernel that has one thread for each pixel of each frame. */
template <typename... TArguments>
void
LaunchOverPixels(Job &                 job,
                 const ProgramSource & source,
                 const char *          kernel,
                 const Grid &          grid,
                 Int64                 frames,
                 const TArguments &... arguments)
{
  job.Launch(source, kernel, frames * DivideRoundingUp(grid.volume, source.GetThreads()), arguments...);
}

} // namespace itk::accel::mri

#endif
