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
#include "IO/MMP/LosslessEncoder.h"

#include "IO/MMP/LosslessCoder.h"
#include "IO/MMP/Tones.h"

namespace itk::accel::mmp
{

Bytes
EncodeWithoutLoss(const Header & header, const void * samples)
{
  return EncodeWithoutLossWithin(header, samples, SIZE_MAX).value();
}

std::optional<Bytes>
EncodeWithoutLossWithin(Header header, const void * samples, std::size_t mostBytes)
{
  std::vector<bool> occurs = Tones::Survey(Raster(header, const_cast<void *>(samples)), header);

  // A palette pays where it closes wide gaps, and each of its values recurs.
  const auto used = static_cast<UInt64>(std::ranges::count(occurs, true));
  if (4 * used > 3 * occurs.size() || 16 * used > header.CountPixels())
  {
    occurs.clear();
  }
  RangeEncoder encoder;
  Tones        tones(header);
  tones.CodePalette(encoder, occurs);
  const std::vector<UInt16> table = tones.Tabulate();
  EncodeExactly(encoder, Raster(header, const_cast<void *>(samples), table.data()), tones.GetHighest(), mostBytes);
  Bytes file = AssembleFile(header, encoder.Finish());
  return file.size() <= mostBytes ? std::optional(std::move(file)) : std::nullopt;
}

} // namespace itk::accel::mmp
