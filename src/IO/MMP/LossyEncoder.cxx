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
#include "IO/MMP/LossyEncoder.h"

#include "IO/MMP/Smoother.h"
#include "IO/MMP/Tones.h"
#include "Runtime/Tuning.h"

#include <cmath>

namespace itk::accel::mmp
{
namespace
{
/** More cost time and gain under half a percent. The blocks of large waves take turns. */
constexpr Int32 PatternsOfWave = 384;

Int64
BoundWave(const Raster & image)
{
  const Int64 columns = (image.width + BlockSide - 1) / BlockSide;
  const Int64 rows = (image.height + BlockSide - 1) / BlockSide;
  return columns * rows * image.slices / max<Int64>(max(columns, rows), image.slices) * image.channels;
}

/** Whether an image is mostly flat, and what changes there are, are mostly steps of high contrast. */
bool
IsDrawing(const Raster & image, Int32 range)
{
  constexpr Int64     wantedRows = 256;
  const Int64         allRows = image.CountRows();
  std::vector<UInt16> row(min(image.width, 1 << 14));
  Int64               flatness = 0;
  Int64               steepness = 0;
  for (Int64 index = 0; index < allRows; index += allRows / wantedRows | 1)
  {
    image.Read(image.StartOfRow(index), 0, 0, static_cast<Int32>(row.size()), 1, row.data(), 0);
    for (std::size_t x = 1; x < row.size(); ++x)
    {
      const Int32 change = std::abs(row[x] - row[x - 1]);
      flatness += change == 0 ? 1 : -1;
      steepness += 4 * change > range ? change : -2 * change;
    }
  }
  return flatness > 0 && steepness > 0;
}
} // namespace

LossyEncoder::LossyEncoder(DeviceContext & device, const Header & header, const void * samples)
  : m_Header(header)
  , m_Tones(Tones(header).Tabulate())
  , m_Source(header, const_cast<void *>(samples), m_Tones.data())
  , m_DecodedSamples(header.CountPixels() * header.channels / (header.isWide ? 1 : 2) + 1)
  , m_Decoded(header, m_DecodedSamples.data())
  , m_IsDrawing(IsDrawing(m_Source, header.range))
  , m_Job(device, nullptr)
  , m_Planner(m_Job, BoundWave(m_Source))
{
  m_Header.isLossy = true;
}

Bytes
LossyEncoder::Encode(Int64 lambda)
{
  // Flat patterns lie three such roots apart, and near copies are those within a cell of one and a half.
  const double root = std::sqrt(static_cast<double>(lambda) / 16);
  m_Header.pixelStep = static_cast<Int32>(min<double>(16 * 3 * root, LargestPixelStep));
  m_Header.fineness = static_cast<Int32>(Shelf::Exact / std::clamp(1.5 * root, 1.0, 1 + m_Header.range / 4.0));

  RangeEncoder encoder;
  m_Planner.BeginFile(m_Header, lambda, m_IsDrawing);
  this->CodeBlocks(encoder);
  Smoother smoother(m_Header);
  m_Error = smoother.Fit(m_Decoded, m_Source);
  smoother.Code(encoder);
  return AssembleFile(m_Header, encoder.Finish());
}

void
LossyEncoder::CodeBlocks(RangeEncoder & encoder)
{
  LossyCoder  coder(m_Header, m_Decoded);
  const bool  resends = Tuned("ResendsDictionary", 0) != 0;
  std::size_t nextToKeep = 0;
  while (coder.BeginWave())
  {
    // For tests, this gives a small image as many changes to send as the waves of a large volume have.
    if (resends)
    {
      std::ranges::for_each(coder.GetDictionary(), &Shelf::MarkAllNew);
    }
    m_Planner.BeginWave(coder);
    const std::vector<Block> & wave = coder.GetWave();
    const std::size_t          firstToKeep = nextToKeep < wave.size() ? nextToKeep : 0;
    for (std::size_t first = 0; first < wave.size(); first += m_Tasks.size())
    {
      m_Tasks.resize(min(wave.size() - first, m_Planner.GetBatchSize()));
      for (std::size_t i = 0; i < m_Tasks.size(); ++i)
      {
        const Block & block = wave[first + i];
        coder.Describe(block, m_Tasks[i]);
        m_Source.ReadPadded(block, m_Tasks[i].window + WindowSide + 1, WindowSide);

        // Red and blue inherit the errors of green.
        m_Tasks[i].importance = m_Source.channels > 1 && block.channel == 0 ? 2 : 1;
      }
      const std::vector<BlockPlan> & plans = m_Planner.Plan(m_Tasks);
      for (std::size_t i = 0; i < m_Tasks.size(); ++i)
      {
        const bool keeps = first + i >= firstToKeep && coder.CountKeptPatterns() < PatternsOfWave;
        coder.Code(encoder, wave[first + i], m_Tasks[i], plans[i], keeps);
        nextToKeep = keeps ? first + i + 1 : nextToKeep;
      }
    }
    nextToKeep = nextToKeep < wave.size() ? nextToKeep : 0;
  }
}

} // namespace itk::accel::mmp
