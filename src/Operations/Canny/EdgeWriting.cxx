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
#include "Operations/Canny/EdgeWriting.h"

#include "Runtime/CopyTeam.h"
#include "Runtime/System.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** Plans and launches WriteEdges.cl. */
class EdgeWriter : public LocalOperation
{
public:
  EdgeWriter(DeviceMemoryPointer edges, const PixelBytes & value)
    : m_Edges(std::move(edges))
    , m_Value(value)
  {}

  Demands
  GetDemands(const Images &) const override
  {
    return {};
  }

  Halo
  GetHalo() const override
  {
    return {};
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const ImageView & output = slab.output;
    const std::size_t bytes = output.PixelBytes();
    const int         threads = job.UsesGpuShapes() ? 256 : 1;
    const int         items = job.UsesGpuShapes() ? 4 : 4096;
    const Int32       chunk = bytes == 1 ? 16 : 4;
    const Int64       offset = output.Offset(slab.region.index);
    const auto        pixels = static_cast<Int32>(slab.region.Pixels());
    const auto        lead = static_cast<Int32>((output.device->buffer->GetAddress() / bytes + offset) % chunk);

    ProgramSource source("WriteEdges.cl", threads);
    source.DefineText("OUTPUT", "UInt" + std::to_string(8 * bytes)).Define("DIMENSION", output.dimension);
    source.Define("CHUNK", chunk).Define("ITEMS", items);
    job.Launch(source,
               "WriteEdges",
               DivideRoundingUp(pixels + lead, std::int64_t{ threads } * items * chunk),
               m_Edges,
               output.device,
               DescribeRegion(output, output, slab.region, WordsOf(output)),
               offset,
               pixels,
               lead,
               Argument{ nullptr, m_Value.data(), bytes });
  }

private:
  DeviceMemoryPointer m_Edges;
  PixelBytes          m_Value;
};

/** Looks up eight pixels for each byte of the plane, gathers them in the cache, and streams them out from there. */
template <typename TPixel>
class Expander
{
public:
  Expander(const UInt32 * edges, const ImageView & output, const PixelBytes & value)
    : m_Edges(edges)
    , m_Output(static_cast<std::byte *>(output.host))
    , m_Width(output.whole.size[0])
    , m_RowWords(DivideRoundingUp(m_Width, 32))
  {
    TPixel pixel;
    std::memcpy(&pixel, value.data(), sizeof(pixel));
    for (unsigned int bits = 0; bits < m_Table.size(); ++bits)
    {
      for (unsigned int bit = 0; bit < 8; ++bit)
      {
        m_Table[bits][bit] = (bits >> bit & 1) * pixel;
      }
    }
  }

  void
  Write(std::int64_t firstWord, std::int64_t endWord) const
  {
    constexpr std::int64_t               batchPixels = 16384 / sizeof(TPixel);
    constexpr std::size_t                lineBytes = 64;
    std::array<TPixel, batchPixels + 32> batch;
    std::int64_t                         filled = 0;
    std::int64_t                         x = firstWord % m_RowWords * 32;
    std::byte *                          target = m_Output + (firstWord / m_RowWords * m_Width + x) * sizeof(TPixel);
    auto * const                         bytes = reinterpret_cast<std::byte *>(batch.data());
    for (std::int64_t word = firstWord; word < endWord; ++word)
    {
      const UInt32 bits = m_Edges[word];
      for (unsigned int byte = 0; byte < 4; ++byte)
      {
        std::memcpy(&batch[filled + 8 * byte], m_Table[bits >> 8 * byte & 255].data(), 8 * sizeof(TPixel));
      }
      filled += std::min<std::int64_t>(m_Width - x, 32);
      x = x + 32 < m_Width ? x + 32 : 0;
      if (filled >= batchPixels)
      {
        // A part of a cache line would first be read from memory, so it waits for the next batch.
        const std::int64_t kept =
          (reinterpret_cast<std::uintptr_t>(target) + filled * sizeof(TPixel)) % lineBytes / sizeof(TPixel);
        const std::size_t sentBytes = (filled - kept) * sizeof(TPixel);
        CopyPastCache(target, bytes, sentBytes);
        std::memcpy(bytes, bytes + sentBytes, kept * sizeof(TPixel));
        target += sentBytes;
        filled = kept;
      }
    }
    CopyPastCache(target, bytes, filled * sizeof(TPixel));
  }

private:
  const UInt32 *                         m_Edges;
  std::byte *                            m_Output;
  std::int64_t                           m_Width;
  std::int64_t                           m_RowWords;
  std::array<std::array<TPixel, 8>, 256> m_Table;
};

template <typename TPixel>
void
Expand(const UInt32 * edges, const ImageView & output, const PixelBytes & value, unsigned int threads)
{
  const Expander<TPixel> expander(edges, output, value);
  const std::int64_t     words = WordsOf(output).Pixels();
  const std::int64_t     pieceWords = Tuned("EdgePieceKiB", 512) * std::int64_t{ 1024 } / (32 * sizeof(TPixel));
  RunOnTeam(DivideRoundingUp(words, pieceWords), std::min(threads - 1, 15U), [&](std::int64_t piece) {
    expander.Write(piece * pieceWords, std::min((piece + 1) * pieceWords, words));
  });
}
} // namespace

void
WriteEdges(Job & job, const DeviceMemoryPointer & edges, const ImageView & output, const PixelBytes & value)
{
  EdgeWriter(edges, value).Run(job, { {}, { output } });
}

void
WriteEdgesOnHost(const UInt32 * edges, const ImageView & output, const PixelBytes & value, unsigned int threads)
{
  switch (output.PixelBytes())
  {
    case 1:
      return Expand<std::uint8_t>(edges, output, value, threads);
    case 2:
      return Expand<std::uint16_t>(edges, output, value, threads);
    case 4:
      return Expand<std::uint32_t>(edges, output, value, threads);
    default:
      return Expand<std::uint64_t>(edges, output, value, threads);
  }
}

} // namespace itk::accel
