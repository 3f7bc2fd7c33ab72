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
#ifndef AccelMMPHeader_h
#define AccelMMPHeader_h

#include "IO/MMP/Rules.h"

namespace itk::accel::mmp
{

constexpr std::size_t MostAxes = 8;
constexpr UInt64      LongestAxis = UInt64{ 1 } << 24;
constexpr UInt64      MostBlocks = UInt64{ 1 } << 26;
constexpr Int32       LargestPixelStep = 1 << 22;

/** ReadHeader() needs no more of a file than this. */
constexpr std::size_t LongestHeader = 1024;

/** All that a file says besides its pixels. */
struct Header
{
  bool  isWide{ false };
  bool  isSigned{ false };
  Int32 channels{ 1 };

  std::vector<UInt64> size;
  std::vector<double> origin;
  std::vector<double> spacing;

  /** One axis's direction after the other. */
  std::vector<double> directions;

  bool isLossy{ false };

  /** The lowest sample, counted from the type's lowest value, and how far the highest lies above it. */
  Int32 lowest{ 0 };
  Int32 range{ 0 };

  /** Of a lossy file: see FlatStepOf() and Shelf. */
  Int32 pixelStep{ 0 };
  Int32 fineness{ 0 };

  UInt64 payloadBytes{ 0 };

  UInt64
  CountPixels() const;

  /** Throws unless the format can hold such an image. */
  void
  Verify() const;
};

bool
HasSignature(const Bytes & start);

/** Reads and checks the header at the start of a file of that length. */
Header
ReadHeader(const Bytes & start, UInt64 fileBytes);

/** Where the payload of a whole file begins. Throws if its checksum is wrong. */
const UInt8 *
FindPayload(const Header & header, const Bytes & file);

Bytes
AssembleFile(Header header, const Bytes & payload);

/** The CRC-32 of zlib and PNG. */
UInt32
Checksum(const UInt8 * bytes, std::size_t count);

} // namespace itk::accel::mmp

#endif
