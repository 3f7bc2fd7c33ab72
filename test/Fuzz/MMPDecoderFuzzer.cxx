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
// The libFuzzer target of scripts/fuzz-mmp.

#include "IO/MMP/Decoder.h"

namespace
{
using namespace itk::accel::mmp;

void
Put(Bytes & file, std::size_t place, std::size_t width, UInt64 value)
{
  for (std::size_t i = 0; i < width; ++i)
  {
    file[place + i] = static_cast<UInt8>(value >> 8 * i);
  }
}

/** Mends the length and the checksums, which would stop nearly every mutation at the door. */
void
Mend(Bytes & file)
{
  const std::size_t axes = file.size() > 10 ? file[10] : 0;
  const std::size_t checked = 32 + 20 * axes + 8 * axes * axes;
  if (file.size() >= checked + 8)
  {
    const std::size_t payloadBytes = file.size() - checked - 8;
    Put(file, 24, 8, payloadBytes);
    Put(file, checked, 4, Checksum(file.data(), checked));
    Put(file, file.size() - 4, 4, Checksum(&file[checked + 4], payloadBytes));
  }
}

void
Read(const Bytes & file)
{
  constexpr UInt64 mostPixels = 1 << 16;
  try
  {
    const Header header = ReadHeader(file, file.size());
    if (header.CountPixels() <= mostPixels)
    {
      Bytes samples(header.CountPixels() * header.channels * (header.isWide ? 2 : 1));
      Decode(header, file, samples.data());
    }
  }
  catch (const FormatError &)
  {
    return;
  }
}
} // namespace

extern "C" int
LLVMFuzzerTestOneInput(const UInt8 * data, std::size_t size)
{
  const Bytes file(data, data + size);
  Read(file);
  Bytes mended = file;
  Mend(mended);
  if (mended != file)
  {
    Read(mended);
  }
  return 0;
}
