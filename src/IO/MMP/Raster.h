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
#ifndef AccelMMPRaster_h
#define AccelMMPRaster_h

#include "IO/MMP/Header.h"

namespace itk::accel::mmp
{

/** A block's place. Channels are numbered as they are coded: green, red, blue. */
struct Block
{
  Int32 left{ 0 };
  Int32 top{ 0 };
  Int32 slice{ 0 };
  Int32 channel{ 0 };

  bool
  HasReference() const
  {
    return channel > 0 || slice > 0;
  }

  /** The same place in the plane that helps to predict this one. */
  Block
  Reference() const
  {
    return { left, top, channel > 0 ? slice : slice - 1, 0 };
  }
};

/** An image's buffer, seen as planes of unsigned samples. It owns nothing. */
class Raster
{
public:
  /** \param tones If not null, a table that each sample passes through when it is read. */
  Raster(const Header & header, void * samples, const UInt16 * tones = nullptr)
    : width(static_cast<Int32>(header.size[0]))
    , height(header.size.size() > 1 ? static_cast<Int32>(header.size[1]) : 1)
    , slices(static_cast<Int32>(header.CountPixels() / width / height))
    , channels(header.channels)
    , m_IsWide(header.isWide)
    , m_Samples(samples)
    , m_Tones(tones)
  {}

  Int32
  WidthOf(const Block & block) const
  {
    return min<Int32>(width - block.left, BlockSide);
  }

  Int32
  HeightOf(const Block & block) const
  {
    return min<Int32>(height - block.top, BlockSide);
  }

  /** The rows of all planes. */
  Int64
  CountRows() const
  {
    return Int64{ height } * slices * channels;
  }

  Block
  StartOfRow(Int64 row) const
  {
    const auto plane = static_cast<Int32>(row / height);
    return { 0, static_cast<Int32>(row % height), plane / channels, plane % channels };
  }

  /** Reads those samples of a rectangle, placed relative to a block, that lie in the image.
   * `corner` is where the block's first sample goes. */
  void
  Read(const Block & block, Int32 left, Int32 top, Int32 right, Int32 bottom, UInt16 * corner, Int32 stride) const;

  /** Reads a block, and repeats its last column and row where it leaves the image. */
  void
  ReadPadded(const Block & block, UInt16 * corner, Int32 stride) const;

  /** Writes a rectangle that begins at a block, or by default the block, as far as it lies in the image. */
  void
  Write(const Block & block, const UInt16 * corner, Int32 stride, Int32 right = BlockSide, Int32 bottom = BlockSide)
    const;

  /** Calls visit(samples, count) with the whole buffer, in its unsigned type. */
  template <typename TVisit>
  void
  Visit(const TVisit & visit) const
  {
    const Int64 count = Int64{ width } * height * slices * channels;
    m_IsWide ? visit(static_cast<UInt16 *>(m_Samples), count) : visit(static_cast<UInt8 *>(m_Samples), count);
  }

  const Int32 width;
  const Int32 height;
  const Int32 slices;
  const Int32 channels;

private:
  Int64
  OffsetOf(const Block & block, Int32 y) const;

  bool           m_IsWide;
  void *         m_Samples;
  const UInt16 * m_Tones;
};

} // namespace itk::accel::mmp

#endif
