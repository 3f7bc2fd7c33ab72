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
#include "Operations/Canny/CannyLayout.h"

#include "Runtime/Error.h"
#include "Runtime/Tiling.h"

namespace itk::accel
{

Box
WordsOf(const ImageView & image)
{
  Box words{ {}, image.whole.size };
  if (*std::ranges::max_element(words.size) > LongestDeviceAxis)
  {
    accelThrow("The image is too long for Canny on a device, which takes 2^30 pixels along an axis.");
  }
  words.size[0] = DivideRoundingUp(words.size[0], 32);
  return words;
}

Box
PixelsOf(const Box & words, const ImageView & image)
{
  Box pixels = words;
  pixels.index[0] = 32 * words.index[0];
  pixels.size[0] = std::min(32 * words.End(0), image.whole.size[0]) - pixels.index[0];
  std::transform(
    pixels.index.begin(), pixels.index.end(), image.whole.index.begin(), pixels.index.begin(), std::plus<>());
  return pixels;
}

CannyGeometry
DescribeRegion(const ImageView & source, const ImageView & output, const Box & region, const Box & words)
{
  const Box &   whole = source.whole;
  CannyGeometry geometry{ source.Offset(whole.index), output.Offset(whole.index), 0, {} };
  Int64         wordStride = 1;
  for (unsigned int a = 0; a < CANNY_AXES; ++a)
  {
    const auto relative = [&](std::int64_t index) { return static_cast<Int32>(index - whole.index[a]); };
    geometry.axis[a] = { source.Stride(a),
                         output.Stride(a),
                         wordStride,
                         relative(whole.End(a)),
                         relative(source.buffered.index[a]),
                         relative(source.buffered.End(a) - 1),
                         relative(region.index[a]),
                         relative(region.End(a)),
                         1 };
    geometry.wordOffset -= words.index[a] * wordStride;
    wordStride *= words.size[a];
  }
  return geometry;
}

TiledProgram::TiledProgram(const char *   file,
                           int            threads,
                           const Extent & tileSize,
                           ScalarType     sourceType,
                           unsigned int   dimension)
  : source(file, threads)
  , tile(tileSize)
{
  source.Define("SOURCE", sourceType).Define("DIMENSION", dimension);
  source.Define("TILE_X", tile[0]).Define("TILE_Y", tile[1]).Define("TILE_Z", tile[2]).Define("TILE_T", tile[3]);
}

std::int64_t
TiledProgram::Cut(CannyGeometry & geometry) const
{
  std::int64_t tiles = 1;
  for (unsigned int a = 0; a < CANNY_AXES; ++a)
  {
    CannyAxis & axis = geometry.axis[a];
    axis.tiles = DivideRoundingUp(axis.regionEnd - (a == 0 ? axis.regionBegin / 32 * 32 : axis.regionBegin), tile[a]);
    tiles *= axis.tiles;
  }
  return tiles;
}

TiledProgram
MakeDetector(const Job &  job,
             const char * detectorFile,
             const char * kernelFile,
             ScalarType   sourceType,
             ScalarType   real,
             unsigned int dimension)
{
  // With its margin, each fits the 32 KiB of local memory that OpenCL promises.
  constexpr std::array<Extent, CANNY_AXES> floatTiles{
    { { 1024, 1, 1, 1 }, { 64, 32, 1, 1 }, { 32, 16, 8, 1 }, { 32, 4, 4, 4 } }
  };
  constexpr std::array<Extent, CANNY_AXES> doubleTiles{
    { { 1024, 1, 1, 1 }, { 64, 32, 1, 1 }, { 32, 8, 8, 1 }, { 32, 4, 3, 2 } }
  };
  const Extent tile = (real == ScalarType::Float32 ? floatTiles : doubleTiles).at(dimension - 1);

  TiledProgram program(detectorFile, job.UsesGpuShapes() ? 256 : 1, tile, sourceType, dimension);
  program.source.Define("REAL", real);
  program.source.Append(Text("#include \"", kernelFile, "\"\n"));
  return program;
}

} // namespace itk::accel
