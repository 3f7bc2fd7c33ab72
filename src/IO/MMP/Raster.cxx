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
#include "IO/MMP/Raster.h"

namespace itk::accel::mmp
{

Int64
Raster::OffsetOf(const Block & block, Int32 y) const
{
  const Int32 component = channels == 3 && block.channel < 2 ? 1 - block.channel : block.channel;
  return ((Int64{ block.slice } * height + block.top + y) * width + block.left) * channels + component;
}

void
Raster::Read(const Block & block, Int32 left, Int32 top, Int32 right, Int32 bottom, UInt16 * corner, Int32 stride) const
{
  left = max(left, -block.left);
  right = min(right, width - block.left);
  bottom = min(bottom, height - block.top);
  this->Visit([&](const auto * samples, Int64) {
    for (Int32 y = max(top, -block.top); y < bottom; ++y)
    {
      const auto * const from = samples + this->OffsetOf(block, y);
      UInt16 * const     to = corner + y * stride;
      for (Int32 x = left; x < right; ++x)
      {
        to[x] = m_Tones != nullptr ? m_Tones[from[x * channels]] : from[x * channels];
      }
    }
  });
}

void
Raster::ReadPadded(const Block & block, UInt16 * corner, Int32 stride) const
{
  this->Read(block, 0, 0, BlockSide, BlockSide, corner, stride);
  const Int32 columns = this->WidthOf(block);
  const Int32 rows = this->HeightOf(block);
  for (Int32 y = 0; y < BlockSide; ++y)
  {
    for (Int32 x = y < rows ? columns : 0; x < BlockSide; ++x)
    {
      corner[y * stride + x] = corner[min(y, rows - 1) * stride + min(x, columns - 1)];
    }
  }
}

void
Raster::Write(const Block & block, const UInt16 * corner, Int32 stride, Int32 right, Int32 bottom) const
{
  const Int32 columns = min(right, width - block.left);
  const Int32 rows = min(bottom, height - block.top);
  const Int32 step = channels;
  this->Visit([=, this](auto * samples, Int64) {
    for (Int32 y = 0; y < rows; ++y)
    {
      auto * const to = samples + this->OffsetOf(block, y);
      for (Int32 x = 0; x < columns; ++x)
      {
        to[x * step] = static_cast<std::remove_pointer_t<decltype(samples)>>(corner[y * stride + x]);
      }
    }
  });
}

} // namespace itk::accel::mmp
