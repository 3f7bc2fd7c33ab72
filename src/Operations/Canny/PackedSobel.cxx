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
#include "Operations/Canny/PackedSobel.h"

#include "Operations/Canny/SmoothedStage.h"

namespace itk::accel
{
namespace
{
PackedTaps
Pack(const std::vector<double> & taps)
{
  PackedTaps packed{};
  for (std::size_t shift = 0; shift < 4; ++shift)
  {
    for (std::size_t byte = shift; byte < shift + taps.size(); ++byte)
    {
      packed.shifted[shift][byte / 4] |= static_cast<UInt32>(256 * taps[byte - shift]) << byte % 4 * 8;
    }
  }
  return packed;
}

Int32
ToInteger(double threshold)
{
  constexpr double aboveEveryMagnitude = 1 << 24;
  return static_cast<Int32>(std::min(threshold, aboveEveryMagnitude));
}
} // namespace

bool
CanMarkPacked(const ImageView & input, const std::vector<std::vector<double>> & taps)
{
  // A lone tap is 256, which no byte holds.
  return input.type == ScalarType::UInt8 && input.dimension == 2 && (taps[0].size() == 1) == (taps[1].size() == 1) &&
         std::max(taps[0].size(), taps[1].size()) / 2 <= CANNY_PACKED_RADIUS;
}

void
MarkPacked(Job &                                    job,
           const ImageView &                        input,
           const std::vector<std::vector<double>> & taps,
           bool                                     isL2,
           double                                   lower,
           double                                   upper,
           const Hysteresis &                       hysteresis)
{
  const auto   radiusX = static_cast<std::int64_t>(taps[0].size() / 2);
  const auto   radiusY = static_cast<std::int64_t>(taps[1].size() / 2);
  const int    threads = job.UsesGpuShapes() ? 128 : 1;
  TiledProgram program("PackedSobel.cl", threads, { 128, 80, 1, 1 }, input.type, 2);
  program.source.Define("RADIUS_X", radiusX).Define("RADIUS_Y", radiusY).Define("IS_L2", isL2);
  program.source.Define("ROWS", 10).Define("BLUR_ROWS", 12);
  program.source.Define("RESIDENT_GROUPS", 4);

  const auto mark = [&](const ImageView & source, const ImageView & output, const Box & region) {
    CannyGeometry        geometry = DescribeRegion(source, output, region, hysteresis.GetWords());
    const std::int64_t   tiles = program.Cut(geometry);
    const std::uintptr_t address = source.device->buffer->GetAddress();
    const bool           isAligned = (address + geometry.sourceOffset) % 16 == 0 && source.Stride(1) % 16 == 0;
    job.Launch(ProgramSource(program.source).Define("IS_ALIGNED", isAligned),
               "MarkPacked",
               tiles,
               source.device,
               hysteresis.GetEdges(),
               hysteresis.GetPending(),
               geometry,
               Pack(taps[0]),
               Pack(taps[1]),
               ToInteger(lower),
               ToInteger(upper),
               static_cast<Int32>(address % 4));
  };
  const std::int64_t radius = SmoothedStage::DetectorRadius + std::max(radiusX, radiusY);
  SmoothedStage({}, input, ScalarType::Float32, radius, mark)
    .RunInto(job, hysteresis.GetEdges(), hysteresis.GetPixels());
}

} // namespace itk::accel
