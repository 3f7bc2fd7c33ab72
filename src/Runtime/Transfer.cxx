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
#include "Runtime/Transfer.h"

#include "Runtime/Counters.h"
#include "Runtime/Crowding.h"
#include "Runtime/Error.h"
#include "Runtime/System.h"
#include "Runtime/Tuning.h"

#include <thread>

namespace itk::accel
{
namespace
{
constexpr std::size_t Kibibyte = 1024;

unsigned int
HelpersFor(const Job & job, std::size_t totalBytes)
{
  const std::size_t worthWaking = totalBytes / (Tuned("HelperKiB", IsCrowded() ? 4096 : 256) * Kibibyte);
  return std::min<std::size_t>({ worthWaking, job.GetThreads() - 1, static_cast<std::size_t>(Tuned("Helpers", 11)) });
}

/** Every driver copies ordinary memory too, only more slowly. */
class UnpinnedBuffer : public PinnedBuffer
{
public:
  explicit UnpinnedBuffer(std::size_t bytes)
    : m_Data(MakePooledHostMemory(bytes))
  {}

  std::byte *
  GetData() const override
  {
    return static_cast<std::byte *>(m_Data.get());
  }

private:
  PooledHostMemory m_Data;
};

void
RenewRing(Channel & channel, Device & device, std::size_t bytes)
{
  try
  {
    channel.ring = device.AllocatePinned(bytes);
    channel.isPinned = true;
  }
  catch (const Error &)
  {
    channel.ring = std::make_unique<UnpinnedBuffer>(bytes);
    channel.isPinned = false;
  }
  channel.ringBytes = bytes;
  ++counters.hostAllocations;
}
} // namespace

Transfer::Transfer(Job & job, Direction direction, std::size_t totalBytes)
  : m_Job(job)
  , m_Direction(direction)
  , m_Channel(direction == Direction::Upload ? job.GetLane().upload : job.GetLane().download)
  , m_Helpers(HelpersFor(job, totalBytes))
  , m_RingBytes(Tuned("RingKiB", 32768) * Kibibyte)
{}

Transfer::~Transfer()
{
  if (m_Chunks.empty())
  {
    return;
  }
  Idler idler;
  for (const Chunk & chunk : m_Chunks)
  {
    while (chunk.bytesToCopy != 0)
    {
      idler.Pass(false);
    }
  }
  m_Job.Drain();
}

void
Transfer::Add(const std::shared_ptr<const HostRegion> & host,
              bool                                      isPinned,
              const Buffer &                            device,
              std::size_t                               begin,
              std::size_t                               end,
              const EventPointer &                      after)
{
  const std::size_t chunkBytes = isPinned ? 4 * m_RingBytes : m_RingBytes / Tuned("RingChunks", 4);
  for (; begin < end; begin += chunkBytes)
  {
    Chunk & chunk = m_Chunks.emplace_back();
    chunk.host = host;
    chunk.isPinned = isPinned;
    chunk.device = &device;
    chunk.begin = begin;
    chunk.end = std::min(begin + chunkBytes, end);
    chunk.after = after;
  }
}

bool
Transfer::ReserveStaging(Chunk & chunk)
{
  if (!chunk.isPinned)
  {
    if (m_Channel.ringBytes != m_RingBytes)
    {
      RenewRing(m_Channel, m_Job.GetContext().GetDevice(), m_RingBytes);
    }
    constexpr std::size_t alignment = 4 * Kibibyte;
    const std::size_t     bytes = (chunk.end - chunk.begin + alignment - 1) / alignment * alignment;
    const std::size_t     beforeWrap = m_RingBytes - m_RingHead % m_RingBytes;
    const std::size_t     start = m_RingHead + (bytes > beforeWrap ? beforeWrap : 0);
    if (start + bytes - m_RingTail > m_RingBytes)
    {
      return false;
    }
    chunk.staging = m_Channel.ring->GetData() + start % m_RingBytes;
    m_RingHead = start + bytes;
  }
  chunk.ringEnd = m_RingHead;
  return true;
}

void
Transfer::StartStep(Chunk & chunk, bool isBusStep)
{
  if (!isBusStep)
  {
    if (!chunk.isPinned)
    {
      SubmitCopy({ chunk.host.get(), chunk.begin, chunk.end, chunk.staging, m_Direction, &chunk.bytesToCopy },
                 m_Helpers);
    }
    return;
  }

  Queue &    queue = *m_Channel.queue;
  const auto cross = [&](std::byte * host, std::size_t offset, std::size_t bytes) {
    if (m_Direction == Direction::Upload)
    {
      queue.Upload(*chunk.device, offset, host, bytes);
      counters.bytesUploaded += bytes;
    }
    else
    {
      queue.Download(host, *chunk.device, offset, bytes);
      counters.bytesDownloaded += bytes;
    }
  };
  if (chunk.after)
  {
    queue.WaitFor(*chunk.after);
  }
  if (chunk.isPinned)
  {
    chunk.host->ForEachRun(chunk.begin, chunk.end, cross);
  }
  else
  {
    cross(chunk.staging, chunk.begin, chunk.end - chunk.begin);
  }
  chunk.crossed = queue.Record();
}

bool
Transfer::IsStepDone(const Chunk & chunk, bool isBusStep)
{
  return isBusStep ? chunk.crossed->IsDone() : chunk.bytesToCopy == 0;
}

bool
Transfer::Advance()
{
  const bool busIsFirst = m_Direction == Direction::Download;
  bool       hasAdvanced = false;
  for (; m_Passed > 0 && IsStepDone(m_Chunks.front(), !busIsFirst); hasAdvanced = true)
  {
    m_RingTail = m_Chunks.front().ringEnd;
    m_Chunks.pop_front();
    --m_Started;
    --m_Passed;
    ++m_Finished;
  }
  for (; m_Started < m_Chunks.size() && this->ReserveStaging(m_Chunks[m_Started]); hasAdvanced = true)
  {
    this->StartStep(m_Chunks[m_Started++], busIsFirst);
  }
  // One at a time, so that a kernel is launched as soon as its own input is on the way.
  if (m_Passed < m_Started && IsStepDone(m_Chunks[m_Passed], busIsFirst))
  {
    this->StartStep(m_Chunks[m_Passed++], !busIsFirst);
    hasAdvanced = true;
  }
  return hasAdvanced;
}

bool
Transfer::OrderBefore(Ticket ticket, Queue & queue) const
{
  if (ticket > m_Finished + m_Passed)
  {
    return false;
  }
  if (!this->IsFinished(ticket))
  {
    queue.WaitFor(*m_Chunks[ticket - m_Finished - 1].crossed);
  }
  return true;
}

void
Idler::Pass(bool hasAdvanced)
{
  using namespace std::chrono_literals;
  if (hasAdvanced || HelpCopy())
  {
    m_LastWork = std::chrono::steady_clock::now();
  }
  else if (std::chrono::steady_clock::now() - m_LastWork < 2ms)
  {
    std::this_thread::yield();
  }
  else
  {
    std::this_thread::sleep_for(50us);
  }
}

bool
IsWorthCopyingDirectly(Job & job, const ImageView & image, const Box & box, Direction direction)
{
  const std::size_t boxBytes = box.Pixels() * image.PixelBytes();
  return HostRegion(image, box).GetRunBytes() >= std::min(boxBytes, 256 * Kibibyte) &&
         PrepareDirectTransfer(job.GetContext().GetDevice(), image.host, image.Bytes(), direction);
}

void
TouchIfUnused(Job & job, const ImageView & image)
{
  if (image.Bytes() >= 4 * HugePageBytes && ClaimFirstUse(image.host))
  {
    TouchPages(static_cast<std::byte *>(image.host), image.Bytes(), std::min(job.GetThreads() - 1, 15U));
  }
}

void
TransferImage(Job & job, const ImageView & onHost, const ImageView & onDevice, Direction direction)
{
  job.Use(onDevice.device);
  Transfer transfer(job, direction, onDevice.Bytes());
  transfer.Add(std::make_shared<HostRegion>(onHost, onDevice.buffered),
               IsWorthCopyingDirectly(job, onHost, onDevice.buffered, direction),
               *onDevice.device->buffer,
               0,
               onDevice.Bytes(),
               job.GetLane().compute->Record());
  for (Idler idler; !transfer.IsIdle();)
  {
    idler.Pass(transfer.Advance());
  }
}

} // namespace itk::accel
