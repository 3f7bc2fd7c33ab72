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
#include "IO/MMP/Header.h"

#include <cmath>
#include <cstring>
#include <string>

namespace itk::accel::mmp
{
namespace
{
constexpr std::array<UInt8, 8> Signature{ 0x89, 'M', 'M', 'P', '\r', '\n', 0x1A, '\n' };
constexpr UInt32               Version = 1;
constexpr std::size_t          ChecksumBytes = 4;

/** No block takes fewer bits than this allows, so a short file cannot ask for a huge image. */
constexpr UInt64 MostBlocksPerByte = 16384;

class FieldWriter
{
public:
  template <typename T>
  void
  Field(std::size_t width, const T & value)
  {
    for (std::size_t i = 0; i < width; ++i)
    {
      bytes.push_back(static_cast<UInt8>(static_cast<UInt64>(value) >> 8 * i));
    }
  }

  Bytes bytes{ Signature.begin(), Signature.end() };
};

class FieldReader
{
public:
  template <typename T>
  void
  Field(std::size_t width, T & value)
  {
    if (bytes.size() < next + width)
    {
      throw FormatError("The file is truncated: it ends within its header.");
    }
    UInt64 bits = 0;
    for (std::size_t i = 0; i < width; ++i)
    {
      bits |= UInt64{ bytes[next++] } << 8 * i;
    }
    value = static_cast<T>(bits);
  }

  const Bytes & bytes;
  std::size_t   next{ Signature.size() };
};

void
VerifyAxes(std::size_t axes)
{
  if (axes < 1 || axes > MostAxes)
  {
    throw FormatError("The image has " + std::to_string(axes) + " axes, but an MMP file holds 1 to " +
                      std::to_string(MostAxes) + ".");
  }
}

/** Reads or writes all between the signature and the header's checksum. Returns the flags, known or not. */
template <typename TStream>
UInt32
Transcribe(TStream & stream, Header & header)
{
  UInt32 version = Version;
  stream.Field(2, version);
  if (version != Version)
  {
    throw FormatError("The file has version " + std::to_string(version) +
                      " of the MMP format, but this release reads only version 1. It is newer, or damaged.");
  }
  std::size_t axes = header.size.size();
  stream.Field(1, axes);
  VerifyAxes(axes);

  UInt32 flags =
    (header.isWide ? 1 : 0) | (header.isSigned ? 2 : 0) | (header.channels == 3 ? 4 : 0) | (header.isLossy ? 8 : 0);
  stream.Field(1, flags);
  header.isWide = (flags & 1) != 0;
  header.isSigned = (flags & 2) != 0;
  header.channels = (flags & 4) != 0 ? 3 : 1;
  header.isLossy = (flags & 8) != 0;

  stream.Field(2, header.lowest);
  stream.Field(2, header.range);
  stream.Field(4, header.pixelStep);
  stream.Field(4, header.fineness);
  stream.Field(8, header.payloadBytes);
  header.size.resize(axes);
  for (UInt64 & length : header.size)
  {
    stream.Field(4, length);
  }
  for (std::vector<double> * reals : { &header.origin, &header.spacing, &header.directions })
  {
    reals->resize(reals == &header.directions ? axes * axes : axes);
    for (double & real : *reals)
    {
      UInt64 bits = 0;
      std::memcpy(&bits, &real, sizeof(bits));
      stream.Field(sizeof(bits), bits);
      std::memcpy(&real, &bits, sizeof(bits));
    }
  }
  return flags;
}

/** Past MostBlocks, the count is only some larger number. */
UInt64
CountBlocks(const Header & header)
{
  UInt64 blocks = header.channels;
  for (std::size_t axis = 0; axis < header.size.size() && blocks <= MostBlocks; ++axis)
  {
    blocks *= axis < 2 ? (header.size[axis] + BlockSide - 1) / BlockSide : header.size[axis];
  }
  return blocks;
}
} // namespace

UInt64
Header::CountPixels() const
{
  UInt64 pixels = 1;
  for (const UInt64 length : size)
  {
    pixels *= length;
  }
  return pixels;
}

void
Header::Verify() const
{
  VerifyAxes(size.size());
  for (const UInt64 length : size)
  {
    if (length < 1 || length > LongestAxis)
    {
      throw FormatError("An axis has " + std::to_string(length) + " pixels, but the limit of an MMP file is 1 to " +
                        std::to_string(LongestAxis) + ".");
    }
  }
  if (CountBlocks(*this) > MostBlocks)
  {
    throw FormatError("The image is past the limit of an MMP file, which is " + std::to_string(MostBlocks) +
                      " blocks of 16x16 samples.");
  }
  for (const std::vector<double> * reals : { &origin, &spacing, &directions })
  {
    if (!std::all_of(reals->begin(), reals->end(), [](double real) { return std::isfinite(real); }))
    {
      throw FormatError("The image's origin, spacing or direction is not finite.");
    }
  }
}

bool
HasSignature(const Bytes & start)
{
  return start.size() >= Signature.size() && std::equal(Signature.begin(), Signature.end(), start.begin());
}

Header
ReadHeader(const Bytes & start, UInt64 fileBytes)
{
  if (!HasSignature(start))
  {
    throw FormatError("The file does not begin with the signature of an MMP file.");
  }
  Header       header;
  FieldReader  reader{ start };
  const UInt32 flags = Transcribe(reader, header);
  const UInt32 actual = Checksum(start.data(), reader.next);
  UInt32       expected = 0;
  reader.Field(ChecksumBytes, expected);
  if (actual != expected)
  {
    throw FormatError("The header's checksum is wrong, so the file is damaged.");
  }
  header.Verify();

  const UInt64 frameBytes = reader.next + ChecksumBytes;
  if (fileBytes < frameBytes || fileBytes - frameBytes < header.payloadBytes)
  {
    throw FormatError("The file is truncated: it has " + std::to_string(fileBytes) + " bytes, too few for the " +
                      std::to_string(header.payloadBytes) + " bytes of its pixels.");
  }
  if (fileBytes - frameBytes > header.payloadBytes)
  {
    throw FormatError("The file is longer than its header says, so it is damaged.");
  }
  const auto isWithin = [](Int32 value, Int32 highest) { return value >= 0 && value <= highest; };
  if (flags > 15 || !isWithin(header.lowest + header.range, header.isWide ? 0xFFFF : 0xFF) ||
      !isWithin(header.pixelStep, header.isLossy ? LargestPixelStep : 0) ||
      !isWithin(header.fineness, header.isLossy ? 65536 : 0) ||
      CountBlocks(header) / MostBlocksPerByte >= header.payloadBytes)
  {
    throw FormatError("The header's fields are invalid, so the file is damaged.");
  }
  return header;
}

const UInt8 *
FindPayload(const Header & header, const Bytes & file)
{
  FieldReader         reader{ file, file.size() - ChecksumBytes };
  const UInt8 * const payload = file.data() + reader.next - header.payloadBytes;
  UInt32              expected = 0;
  reader.Field(ChecksumBytes, expected);
  if (Checksum(payload, header.payloadBytes) != expected)
  {
    throw FormatError("The pixels' checksum is wrong, so the file is damaged.");
  }
  return payload;
}

Bytes
AssembleFile(Header header, const Bytes & payload)
{
  header.payloadBytes = payload.size();
  FieldWriter writer;
  Transcribe(writer, header);
  writer.Field(ChecksumBytes, Checksum(writer.bytes.data(), writer.bytes.size()));
  writer.bytes.reserve(writer.bytes.size() + payload.size() + ChecksumBytes);
  writer.bytes.insert(writer.bytes.end(), payload.begin(), payload.end());
  writer.Field(ChecksumBytes, Checksum(payload.data(), payload.size()));
  return std::move(writer.bytes);
}

UInt32
Checksum(const UInt8 * bytes, std::size_t count)
{
  static constexpr auto remainders = [] {
    std::array<UInt32, 256> table{};
    for (UInt32 byte = 0; byte < table.size(); ++byte)
    {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
      {
        table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xEDB88320U;
      }
    }
    return table;
  }();
  UInt32 remainder = 0xFFFFFFFFU;
  for (std::size_t i = 0; i < count; ++i)
  {
    remainder = remainder >> 8 ^ remainders[(remainder ^ bytes[i]) & 0xFF];
  }
  return ~remainder;
}

} // namespace itk::accel::mmp
