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
#ifndef AccelPatches_h
#define AccelPatches_h

// A patch is what one pixel of moments describes: the whole image, a tile or a window.

#include "Runtime/KernelArguments.h"
#include "Runtime/Operation.h"
#include "Runtime/Tiling.h"
#include "itkAccelMomentsOperation.h"

namespace itk::accel
{

#include "Operations/Moments/MomentGrid.cl"

/** The index of a patch's first pixel, which may lie outside the image. */
inline std::int64_t
CornerOf(const Halo & halo, unsigned int axis, std::int64_t patch)
{
  return halo.anchor[axis] + patch * halo.block[axis] - halo.radius[axis];
}

/** What one update asks for, in either direction. */
struct MomentTask
{
  MomentSettings settings;
  Halo           halo;

  /** The image's largest possible region. */
  Box whole;

  ScalarType   real;
  unsigned int channels;
  bool         toGray{ false };
  bool         isWindow{ false };

  bool
  IsZernike() const
  {
    return settings.basis == MomentSettings::Basis::Zernike;
  }

  bool
  DividesByMass() const
  {
    return settings.normalization == MomentSettings::Normalization::Mass;
  }

  /** An array of intermediate sums, which has that many for each channel. */
  ImageView
  SumsOf(std::int64_t values, const Box & box, DeviceMemoryPointer memory = nullptr) const
  {
    return {
      real, static_cast<unsigned int>(values * channels), settings.dimension, box, box, nullptr, std::move(memory)
    };
  }

  /** Where the Zernike moments of a box of patches lie in an image. */
  MomentGrid
  GridOf(const ImageView & moments, const Box & patches) const
  {
    MomentGrid grid{};
    grid.offset = moments.Offset(patches.index);
    grid.stride[0] = moments.Stride(0);
    grid.stride[1] = moments.Stride(1);
    grid.channels = channels;
    grid.width = patches.size[0];
    grid.height = patches.size[1];
    grid.rows = patches.Pixels() * channels;
    grid.moments = settings.CountMoments();
    grid.valuesPerMoment = settings.CountValues() / grid.moments;
    grid.dividesByMass = this->DividesByMass();
    return grid;
  }

  /** The macros of ReadSample.cl, for the image or else for sums. */
  void
  DefineSamples(ProgramSource & program, const ImageView & source, bool isImage) const
  {
    program.Define("INPUT", source.type)
      .Define("REAL", real)
      .Define("GRAY", isImage && toGray)
      .Define("MASS", isImage && this->DividesByMass());
  }
};

} // namespace itk::accel

#endif
