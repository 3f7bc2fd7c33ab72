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
#ifndef AccelCannyLayout_h
#define AccelCannyLayout_h

// The host's side of CannyGeometry.cl and CannyTile.cl.

#include "Runtime/KernelArguments.h"
#include "Runtime/Operation.h"

namespace itk::accel
{

#include "Operations/Canny/CannyGeometry.cl"

/** The words of an image's bit plane, from index 0. Throws if the image is too long for 32-bit coordinates. */
Box
WordsOf(const ImageView & image);

/** The pixels whose bits are in some of those words. */
Box
PixelsOf(const Box & words, const ImageView & image);

/** Describes, in one tile, a region that is read from `source` and written to `output` or to planes of some words. */
CannyGeometry
DescribeRegion(const ImageView & source, const ImageView & output, const Box & region, const Box & words);

/** A program whose work-groups each take a tile. */
struct TiledProgram
{
  TiledProgram(const char * file, int threads, const Extent & tileSize, ScalarType sourceType, unsigned int dimension);

  /** Cuts the region into tiles, and returns their number. */
  std::int64_t
  Cut(CannyGeometry & geometry) const;

  ProgramSource source;
  Extent        tile;
};

/** Joins a detector's functions, which compute in `real`, with the kernel that calls them. */
TiledProgram
MakeDetector(const Job &  job,
             const char * detectorFile,
             const char * kernelFile,
             ScalarType   sourceType,
             ScalarType   real,
             unsigned int dimension);

} // namespace itk::accel

#endif
