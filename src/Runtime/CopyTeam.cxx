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
#include "Runtime/CopyTeam.h"

#include "Runtime/System.h"
#include "Runtime/Tuning.h"

#include <chrono>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

namespace itk::accel
{
namespace
{
/** The queue is held for nanoseconds, and a thread that slept on it would take a piece's time to wake. */
class SpinLock
{
public:
  void
  lock()
  {
    for (unsigned int tries = 1; m_IsHeld || m_IsHeld.exchange(true, std::memory_order_acquire); ++tries)
    {
      tries % 256 == 0 ? std::this_thread::yield() : RelaxProcessor();
    }
  }

  void
  unlock()
  {
    m_IsHeld.store(false, std::memory_order_release);
  }

private:
  std::atomic<bool> m_IsHeld{ false };
};

/** A copy, or a task that stands in for it and counts as its bytes. */
struct Piece : StagingCopy
{
  const std::function<void()> * task{ nullptr };
};

void
Perform(const Piece & piece)
{
  if (piece.task != nullptr)
  {
    (*piece.task)();
    return;
  }
  // The ring stays in the cache, where the bus reads it. An image would only push it out.
  piece.region->ForEachRun(piece.begin, piece.end, [&](std::byte * image, std::size_t offset, std::size_t bytes) {
    std::byte * const staging = piece.staging + (offset - piece.begin);
    if (piece.direction == Direction::Upload)
    {
      std::memcpy(staging, image, bytes);
    }
    else
    {
      CopyPastCache(image, staging, bytes);
    }
  });
}

class Team
{
public:
  void
  Push(const Piece & piece)
  {
    const std::lock_guard lock(m_QueueLock);
    m_Queue.push_back(piece);
    *piece.remaining += piece.end - piece.begin;
    ++m_Queued;
  }

  bool
  CopyOnePiece()
  {
    if (m_Queued == 0)
    {
      return false;
    }
    std::unique_lock lock(m_QueueLock);
    if (m_Queue.empty())
    {
      return false;
    }
    const Piece piece = m_Queue.front();
    m_Queue.pop_front();
    --m_Queued;
    lock.unlock();

    Perform(piece);
    *piece.remaining -= piece.end - piece.begin;
    return true;
  }

  void
  Summon(unsigned int helpers)
  {
    if (m_Awake >= helpers)
    {
      return;
    }
    const std::lock_guard lock(m_SleepMutex);
    try
    {
      for (; m_Threads < helpers; ++m_Threads)
      {
        std::thread([this] { this->Work(); }).detach();
      }
    }
    catch (const std::system_error &)
    {
      // The process may start no more threads. Those who wait for a copy do it themselves.
      helpers = m_Threads;
    }
    m_Summoned += helpers - std::min<unsigned int>(helpers, m_Awake);
    m_Awake = std::max<unsigned int>(helpers, m_Awake);
    m_Wake.notify_all();
  }

private:
  [[noreturn]] void
  Work()
  {
    using Clock = std::chrono::steady_clock;

    // Long enough to span the end of one update and the start of the next, from Python too.
    constexpr std::chrono::microseconds patience{ 1000 };

    std::unique_lock lock(m_SleepMutex);
    for (;; --m_Awake)
    {
      m_Wake.wait(lock, [this] { return m_Summoned > 0; });
      --m_Summoned;
      lock.unlock();
      for (auto lastWork = Clock::now(); Clock::now() - lastWork < patience; RelaxProcessor())
      {
        while (this->CopyOnePiece())
        {
          lastWork = Clock::now();
        }
      }
      lock.lock();
    }
  }

  SpinLock                 m_QueueLock;
  std::deque<Piece>        m_Queue;
  std::atomic<std::size_t> m_Queued{ 0 };

  std::mutex                m_SleepMutex;
  std::condition_variable   m_Wake;
  std::atomic<unsigned int> m_Awake{ 0 };
  unsigned int              m_Summoned{ 0 };
  unsigned int              m_Threads{ 0 };
};

Team &
GetTeam()
{
  // Never destroyed: its threads sleep through the end of the process.
  static auto * const team = new Team;
  return *team;
}
} // namespace

void
SubmitCopy(const StagingCopy & copy, unsigned int helpers)
{
  constexpr std::size_t kibibyte = 1024;
  const std::size_t     share = (copy.end - copy.begin) / (helpers + 1) / (4 * kibibyte) * (4 * kibibyte);
  const std::size_t     pieceBytes = std::clamp(share, 32 * kibibyte, Tuned("CopyKiB", 256) * kibibyte);

  Piece piece{ copy };
  for (; piece.begin < copy.end; piece.begin = piece.end, piece.staging += pieceBytes)
  {
    piece.end = std::min(piece.begin + pieceBytes, copy.end);
    GetTeam().Push(piece);
  }
  GetTeam().Summon(helpers);
}

void
RunOnTeam(std::size_t count, unsigned int helpers, const std::function<void(std::size_t)> & task)
{
  std::atomic<std::size_t>    next{ 0 };
  std::once_flag              hasFailed;
  std::exception_ptr          failure;
  const std::function<void()> work = [&] {
    try
    {
      for (std::size_t number = next++; number < count; number = next++)
      {
        task(number);
      }
    }
    catch (...)
    {
      next = count;
      std::call_once(hasFailed, [&] { failure = std::current_exception(); });
    }
  };

  helpers = std::min<std::size_t>(helpers, std::max<std::size_t>(count, 1) - 1);
  std::atomic<std::size_t> remaining{ 0 };
  for (unsigned int helper = 0; helper < helpers; ++helper)
  {
    GetTeam().Push({ { nullptr, 0, 1, nullptr, Direction::Download, &remaining }, &work });
  }
  GetTeam().Summon(helpers);
  work();
  while (remaining != 0)
  {
    if (!HelpCopy())
    {
      std::this_thread::yield();
    }
  }
  if (failure)
  {
    std::rethrow_exception(failure);
  }
}

void
TouchPages(std::byte * memory, std::size_t bytes, unsigned int helpers)
{
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(memory) % HugePageBytes;
  RunOnTeam((lead + bytes + HugePageBytes - 1) / HugePageBytes, helpers, [&](std::size_t page) {
    constexpr std::size_t pageBytes = 4096;
    const std::size_t     end = std::min((page + 1) * HugePageBytes - lead, bytes);
    for (std::size_t offset = std::max(page * HugePageBytes, lead) - lead; offset < end; offset += pageBytes)
    {
      volatile std::byte & byte = memory[offset];
      byte = std::byte{};
    }
  });
}

bool
HelpCopy()
{
  return GetTeam().CopyOnePiece();
}

} // namespace itk::accel
