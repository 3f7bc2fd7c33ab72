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
#include "Runtime/HostPool.h"

#include "Runtime/Counters.h"
#include "Runtime/Error.h"
#include "Runtime/System.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>

namespace itk::accel
{
namespace
{
/** Below this, malloc and one staged copy are as quick as the pool. */
constexpr std::size_t SmallestPooledBytes = std::size_t{ 64 } << 10;

/** Pinning works on whole pages, so a spare one keeps two blocks from sharing theirs. */
constexpr std::size_t PageBytes = 4096;

struct Block
{
  std::size_t               bytes{ 0 };
  bool                      isUnused{ true };
  std::array<bool, 2>       hasTravelled{};
  std::unique_ptr<Resource> pin;
};

struct Pool
{
  std::mutex                   mutex;
  std::map<std::byte *, Block> blocks;
  std::deque<std::byte *>      idle;
  std::size_t                  pinnedBytes{ 0 };

  /** The limit as last read. Reading it can throw, which a destructor cannot afford. */
  std::size_t limit{ 0 };

  void
  Forget(std::byte * memory)
  {
    if (const auto block = blocks.find(memory); block != blocks.end())
    {
      pinnedBytes -= block->second.pin ? block->second.bytes : 0;
      blocks.erase(block);
    }
  }

  void
  FreeOldest()
  {
    std::byte * const memory = idle.front();
    idle.pop_front();
    counters.pooledHostBytes -= blocks[memory].bytes;
    this->Forget(memory);
    ::operator delete[](memory);
  }

  void
  Shrink(std::size_t bytes)
  {
    while (counters.pooledHostBytes > bytes)
    {
      this->FreeOldest();
    }
  }
};

Pool &
GetPool()
{
  // Never destroyed: images may outlive main.
  static auto * const pool = new Pool;
  return *pool;
}

std::byte *
Allocate(std::size_t bytes)
{
  void * memory = ::operator new[](bytes, std::nothrow);
  if (memory == nullptr)
  {
    accelThrowAs(MemoryAllocationError, "The host has no room for an image of ", bytes, " bytes.");
  }
  AdviseHugePages(memory, bytes);
  return static_cast<std::byte *>(memory);
}
} // namespace

// After a fork the pool is left alone: another thread may have held its lock, and its pins belong to the parent.

void *
AcquireHostMemory(std::size_t bytes)
{
  if (bytes < SmallestPooledBytes || IsForkOfDriverProcess())
  {
    return Allocate(bytes);
  }
  Pool &                pool = GetPool();
  const std::lock_guard lock(pool.mutex);
  pool.limit = AccelConfiguration::GetHostPoolLimit();

  const auto fits = [&](std::byte * memory) {
    const std::size_t room = pool.blocks[memory].bytes;
    return room >= bytes && room - bytes <= bytes / 4;
  };
  if (const auto newest = std::find_if(pool.idle.rbegin(), pool.idle.rend(), fits); newest != pool.idle.rend())
  {
    std::byte * const memory = *newest;
    pool.idle.erase(std::next(newest).base());
    counters.pooledHostBytes -= pool.blocks[memory].bytes;
    return memory;
  }

  std::byte * const memory = Allocate(bytes + PageBytes);
  pool.blocks[memory].bytes = bytes;
  ++counters.hostAllocations;
  return memory;
}

void
ReleaseHostMemory(void * memory) noexcept
{
  if (!IsForkOfDriverProcess())
  {
    Pool &                pool = GetPool();
    const std::lock_guard lock(pool.mutex);
    const auto            block = pool.blocks.find(static_cast<std::byte *>(memory));
    if (block != pool.blocks.end() && block->second.bytes <= pool.limit)
    {
      pool.idle.push_back(block->first);
      counters.pooledHostBytes += block->second.bytes;
      pool.Shrink(pool.limit);
      return;
    }
    pool.Forget(static_cast<std::byte *>(memory));
  }
  ::operator delete[](memory);
}

void
DisownHostMemory(void * memory) noexcept
{
  if (!IsForkOfDriverProcess())
  {
    Pool &                pool = GetPool();
    const std::lock_guard lock(pool.mutex);
    pool.Forget(static_cast<std::byte *>(memory));
  }
}

bool
PrepareDirectTransfer(Device & device, const void * memory, std::size_t bytes, Direction direction)
{
  if (!device.GetProperties().canPinHostMemory)
  {
    return false;
  }
  Pool &                pool = GetPool();
  const std::lock_guard lock(pool.mutex);

  auto * const start = static_cast<std::byte *>(const_cast<void *>(memory));
  const auto   next = pool.blocks.upper_bound(start);
  if (next == pool.blocks.begin())
  {
    return false;
  }
  auto & [blockStart, block] = *std::prev(next);
  if (start + bytes > blockStart + block.bytes)
  {
    return false;
  }

  const bool isRepeat = std::exchange(block.hasTravelled[static_cast<std::size_t>(direction)], true);
  if (!block.pin && isRepeat && block.bytes <= pool.limit)
  {
    while (pool.pinnedBytes + block.bytes > pool.limit && !pool.idle.empty())
    {
      pool.FreeOldest();
    }
    if (pool.pinnedBytes + block.bytes <= pool.limit)
    {
      block.pin = device.Pin(blockStart, block.bytes);
      pool.pinnedBytes += block.pin ? block.bytes : 0;
    }
  }
  return block.pin != nullptr;
}

bool
ClaimFirstUse(void * memory)
{
  Pool &                pool = GetPool();
  const std::lock_guard lock(pool.mutex);
  const auto            block = pool.blocks.find(static_cast<std::byte *>(memory));
  return block != pool.blocks.end() && std::exchange(block->second.isUnused, false);
}

void
ShrinkHostPool(std::size_t bytes)
{
  if (!IsForkOfDriverProcess())
  {
    Pool &                pool = GetPool();
    const std::lock_guard lock(pool.mutex);
    pool.limit = AccelConfiguration::GetHostPoolLimit();
    pool.Shrink(bytes);
  }
}

} // namespace itk::accel
