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
#ifndef AccelTransfer_h
#define AccelTransfer_h

#include "Runtime/CopyTeam.h"
#include "Runtime/Job.h"

#include <chrono>
#include <deque>

namespace itk::accel
{

/** Moves pixels one way over the bus, in order and without blocking.
 *
 * A chunk takes two steps: for an upload, a copy into the pinned ring and then the bus; for a download, the reverse.
 * A chunk of pinned memory skips the ring. */
class Transfer
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Transfer);

  /** Stands for all chunks added up to some moment. */
  using Ticket = std::size_t;

  /** The total sets how many threads are worth waking. */
  Transfer(Job & job, Direction direction, std::size_t totalBytes);

  /** Waits until nothing touches the host's memory any more. */
  ~Transfer();

  /** Moves a range of bytes between a region and its dense copy, not before the event. */
  void
  Add(const std::shared_ptr<const HostRegion> & host,
      bool                                      isPinned,
      const Buffer &                            device,
      std::size_t                               begin,
      std::size_t                               end,
      const EventPointer &                      after = {});

  Ticket
  GetTicket() const
  {
    return m_Finished + m_Chunks.size();
  }

  /** Takes every step that is possible now. Returns false if there was none. */
  bool
  Advance();

  /** If the uploads are on their queue, makes the other queue wait for them and returns true. */
  bool
  OrderBefore(Ticket ticket, Queue & queue) const;

  bool
  IsFinished(Ticket ticket) const
  {
    return ticket <= m_Finished;
  }

  bool
  IsIdle() const
  {
    return m_Chunks.empty();
  }

private:
  struct Chunk
  {
    std::shared_ptr<const HostRegion> host;
    bool                              isPinned{ false };
    const Buffer *                    device{ nullptr };
    std::size_t                       begin{ 0 };
    std::size_t                       end{ 0 };
    EventPointer                      after;

    std::byte *              staging{ nullptr };
    std::size_t              ringEnd{ 0 };
    std::atomic<std::size_t> bytesToCopy{ 0 };
    EventPointer             crossed;
  };

  bool
  ReserveStaging(Chunk & chunk);

  void
  StartStep(Chunk & chunk, bool isBusStep);

  static bool
  IsStepDone(const Chunk & chunk, bool isBusStep);

  Job &        m_Job;
  Direction    m_Direction;
  Channel &    m_Channel;
  unsigned int m_Helpers;

  std::size_t m_RingBytes;

  /** The chunks from m_Finished on. The first m_Started have begun their first step, and m_Passed their second. */
  std::deque<Chunk> m_Chunks;
  std::size_t       m_Started{ 0 };
  std::size_t       m_Passed{ 0 };
  Ticket            m_Finished{ 0 };

  /** Bytes of the ring ever taken and ever given back. */
  std::size_t m_RingHead{ 0 };
  std::size_t m_RingTail{ 0 };
};

/** Passes the time in a polling loop: copies if there is anything to copy, then yields, and in a long wait sleeps. */
class Idler
{
public:
  void
  Pass(bool hasAdvanced);

private:
  std::chrono::steady_clock::time_point m_LastWork{ std::chrono::steady_clock::now() };
};

/** Whether a region of a host image can cross the bus without the ring. Call it once an update. */
bool
IsWorthCopyingDirectly(Job & job, const ImageView & image, const Box & box, Direction direction);

/** Faults a new output buffer in. During the download, all threads would fault on each huge page at once. */
void
TouchIfUnused(Job & job, const ImageView & image);

/** Copies the pixels that `onDevice` buffers from or to the host image, and waits. */
Accel_EXPORT void
TransferImage(Job & job, const ImageView & onHost, const ImageView & onDevice, Direction direction);

} // namespace itk::accel

#endif
