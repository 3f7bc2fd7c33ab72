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
#include "IO/MMP/Tones.h"

namespace itk::accel::mmp
{
namespace
{
/** Flipping this bit puts signed samples in order. */
Int32
SignBit(const Header & header)
{
  return header.isSigned ? (header.isWide ? 0x8000 : 0x80) : 0;
}
} // namespace

Tones::Tones(const Header & header)
{
  for (Int32 tone = 0; tone <= header.range; ++tone)
  {
    m_Samples.push_back(static_cast<UInt16>((header.lowest + tone) ^ SignBit(header)));
  }
}

std::vector<bool>
Tones::Survey(const Raster & image, Header & header)
{
  Bytes occurs(header.isWide ? 0x10000 : 0x100);
  image.Visit([seen = occurs.data(), signBit = SignBit(header)](const auto * samples, Int64 count) {
    for (Int64 i = 0; i < count; ++i)
    {
      seen[samples[i] ^ signBit] = 1;
    }
  });
  const auto begin = std::ranges::find(occurs, 1);
  const auto end = std::find(occurs.rbegin(), occurs.rend(), 1).base();
  header.lowest = static_cast<Int32>(begin - occurs.begin());
  header.range = static_cast<Int32>(end - begin) - 1;
  return { begin, end };
}

std::vector<UInt16>
Tones::Tabulate() const
{
  std::vector<UInt16> tones(*std::ranges::max_element(m_Samples) + 1);
  for (std::size_t tone = 0; tone < m_Samples.size(); ++tone)
  {
    tones[m_Samples[tone]] = static_cast<UInt16>(tone);
  }
  return tones;
}

void
Tones::Restore(const Raster & image) const
{
  image.Visit([table = m_Samples.data()](auto * samples, Int64 count) {
    for (Int64 i = 0; i < count; ++i)
    {
      samples[i] = static_cast<std::remove_pointer_t<decltype(samples)>>(table[samples[i]]);
    }
  });
}

} // namespace itk::accel::mmp
