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
#include "Operations/Canny/EdgeTracing.h"

#include "Operations/Canny/EdgeWriting.h"
#include "Operations/Canny/HostPlanes.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"
#include "Runtime/Tuning.h"
#include "Runtime/WorkSharing.h"

namespace itk::accel
{
namespace
{
/** A block of this many words is not cut further. */
constexpr std::int64_t FewestWords = 32;

/** The planes leave most of the memory to the detector's tiles, and after those to the weak runs. */
std::int64_t
CountFittingWords(const Job & job)
{
  const std::size_t planeBytes = job.GetContext().GetPool().GetAvailableBytes() / 5 * 2;
  const std::size_t words = std::min(planeBytes, job.GetProperties().maximumAllocationBytes) / Hysteresis::BytesPerWord;
  return std::clamp<std::int64_t>(words, FewestWords, Hysteresis::MostWords);
}

/** Halves the longest axis, for the least halo and border. Rows count for less, since short ones copy slowly. */
std::array<Box, 2>
Halve(const Box & words)
{
  Extent lengths = words.size;
  lengths[0] = 4 * (lengths[0] - 1);
  const auto axis = lengths.rend() - std::max_element(lengths.rbegin(), lengths.rend()) - 1;
  Extent     half = words.size;
  half[axis] = DivideRoundingUp(half[axis], 2);
  return { GetPart(words, half, 0), GetPart(words, half, 1) };
}

class Tracer
{
public:
  Tracer(const ImageView & output, const Detector & detect, const PixelBytes & edgeValue)
    : m_Output(output)
    , m_Words(WordsOf(output))
    , m_Detect(detect)
    , m_EdgeValue(edgeValue)
    , m_Planes(output)
  {}

  /** Does one device's bands, each in blocks that fit it. */
  void
  Work(Job & job, Share & share)
  {
    const auto [firstProgress, lastProgress] = job.GetStage();
    const float      progressOfWord = (lastProgress - firstProgress) / static_cast<float>(m_Words.Pixels());
    std::int64_t     doneWords = 0;
    std::int64_t     mostWords = CountFittingWords(job);
    std::vector<Box> blocks;
    for (Idler idler; !blocks.empty() || !share.IsExhausted();)
    {
      if (blocks.empty())
      {
        const std::optional<Box> band = share.Take(Box{}.size);
        blocks.assign(band ? 1 : 0, band.value_or(EmptyBox));
        job.ReportProgress(0.0F);
        idler.Pass(band.has_value());
        continue;
      }
      const Box          block = blocks.back();
      const std::int64_t words = block.Pixels();
      if (words > mostWords)
      {
        const auto [first, second] = Halve(block);
        blocks.back() = second;
        blocks.push_back(first);
        continue;
      }
      job.BeginStage(firstProgress + progressOfWord * static_cast<float>(doneWords),
                     firstProgress + progressOfWord * static_cast<float>(doneWords + words));
      if (!this->TryBlock(job, block))
      {
        mostWords = words - 1;
        continue;
      }
      blocks.pop_back();
      doneWords += words;
      share.Finish(words);

      // What made blocks fail, such as another thread's use of the memory, may have passed.
      mostWords = std::max(mostWords, std::min(CountFittingWords(job), 2 * mostWords));
    }
  }

  /** Writes the output from the blocks, unless a device has written it. */
  void
  Finish(Job & job)
  {
    if (m_Planes.GetEdges() == nullptr)
    {
      return;
    }
    m_Planes.JoinBlocks(job.GetThreads());
    const PooledHostMemory detour = m_Output.device ? MakePooledHostMemory(m_Output.Bytes()) : nullptr;
    ImageView              onHost = m_Output;
    onHost.host = detour ? detour.get() : m_Output.host;
    WriteEdgesOnHost(m_Planes.GetEdges(), onHost, m_EdgeValue, job.GetThreads());
    if (detour)
    {
      TransferImage(job, onHost, m_Output, Direction::Upload);
    }
  }

private:
  /** Returns false if the block has to be smaller, as where it has very many weak runs. */
  bool
  TryBlock(Job & job, const Box & words)
  {
    try
    {
      const Job::MemoryScope scope(job);
      Hysteresis             hysteresis(job, m_Output, words);
      m_Detect(job, hysteresis);
      hysteresis.Follow();
      if (words == m_Words && !this->IsQuickerOnHost(job))
      {
        job.BeginStage(job.GetStage().second, 1.0F);
        WriteEdges(job, hysteresis.GetEdges(), m_Output, m_EdgeValue);
      }
      else
      {
        m_Planes.Receive(job, hysteresis);
      }
      return true;
    }
    catch (const DeviceMemoryError &)
    {
      if (words.Pixels() <= FewestWords)
      {
        throw;
      }
      return false;
    }
  }

  /** It takes many cores to write faster than the bus does. But without pinning, they would have to copy it all. */
  bool
  IsQuickerOnHost(const Job & job) const
  {
    const DeviceProperties & device = job.GetProperties();
    const bool               isQuicker = !device.isCPU && m_Output.Bytes() >= (std::size_t{ 16 } << 20) &&
                                         (job.GetThreads() >= 12 || !device.canPinHostMemory);
    return !m_Output.device && Tuned("HostEdges", isQuicker ? 1 : 0) != 0;
  }

  const ImageView &  m_Output;
  Box                m_Words;
  const Detector &   m_Detect;
  const PixelBytes & m_EdgeValue;
  HostPlanes         m_Planes;
};
} // namespace

void
TraceEdges(Job &              job,
           const Operation &  operation,
           const Images &     images,
           const Detector &   detect,
           const PixelBytes & edgeValue)
{
  Tracer tracer(images.outputs.front(), detect, edgeValue);
  ShareWork(
    job,
    operation,
    images,
    WordsOf(images.outputs.front()),
    [&](Job & deviceJob, Share & share) { tracer.Work(deviceJob, share); },
    [&] { tracer.Finish(job); });
}

} // namespace itk::accel
