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
#include "Runtime/DevicePool.h"

#include "Runtime/Counters.h"
#include "Runtime/DeviceContext.h"
#include "Runtime/Error.h"
#include "Runtime/System.h"
#include "Runtime/Tuning.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace itk::accel
{
namespace
{
/** An observer may run a filter inside another's pass. That thread must not wait for its own workspace. */
thread_local unsigned int workspacesOfThisThread = 0;

thread_local DevicePool::Ceiling * ceilingOfThisThread = nullptr;
} // namespace

DevicePool::Workspace::Workspace(DevicePool & pool, const std::vector<std::size_t> & sizes)
  : m_Pool(pool)
  , m_Buffers(pool.AcquireAll(sizes, true))
  , m_Bytes(RoundedTotal(sizes))
{
  ++workspacesOfThisThread;
}

DevicePool::Workspace::~Workspace()
{
  --workspacesOfThisThread;
  m_Buffers.clear();
  const Lock lock(m_Pool.m_Mutex);
  m_Pool.m_WorkspaceBytes -= m_Bytes;
  m_Pool.m_Released.notify_all();
}

DevicePool::Ceiling::Ceiling(DevicePool & pool)
  : m_Pool(pool)
  , m_Outer(std::exchange(ceilingOfThisThread, this))
{}

DevicePool::Ceiling::~Ceiling()
{
  ceilingOfThisThread = m_Outer;
}

bool
DevicePool::Ceiling::Lower()
{
  const Lock lock(m_Pool.m_Mutex);
  if (m_HasNewRefusal)
  {
    m_LimitBytes -= (m_LimitBytes - std::min(m_LimitBytes, m_Pool.m_LeasedBytes)) / 4;
  }
  return std::exchange(m_HasNewRefusal, false);
}

DevicePool::Ceiling *
DevicePool::FindCeiling() const
{
  return ceilingOfThisThread != nullptr && &ceilingOfThisThread->m_Pool == this ? ceilingOfThisThread : nullptr;
}

bool
DevicePool::IsThisThreadInPass()
{
  return workspacesOfThisThread > 0;
}

std::size_t
DevicePool::RoundedSize(std::size_t bytes)
{
  // Checkers of kernels need buffers that end where their content does.
  if (Tuned("RoundsSizes", 1) == 0)
  {
    return bytes;
  }
  std::size_t step = 256;
  while (step * 32 < bytes)
  {
    step *= 2;
  }
  return (bytes + step - 1) / step * step;
}

std::size_t
DevicePool::RoundedTotal(const std::vector<std::size_t> & sizes)
{
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{ 0 }, [](std::size_t total, std::size_t bytes) {
    return total + RoundedSize(bytes);
  });
}

std::size_t
DevicePool::GetLimit() const
{
  const std::uint64_t   memory = m_Context.GetProperties().memoryBytes;
  const std::uint64_t   limit = AccelConfiguration::GetMemoryLimit();
  const Ceiling * const ceiling = this->FindCeiling();
  return std::min<std::uint64_t>(limit != 0 ? std::min(limit, memory) : memory / 4 * 3,
                                 ceiling != nullptr ? ceiling->m_LimitBytes : SIZE_MAX);
}

std::size_t
DevicePool::GetUnleasedBytes() const
{
  const std::size_t limit = this->GetLimit();
  return limit - std::min(limit, m_LeasedBytes);
}

std::size_t
DevicePool::GetAvailableBytes()
{
  const Lock        lock(m_Mutex);
  const std::size_t limit = this->GetLimit();
  const std::size_t returning = workspacesOfThisThread == 0 ? std::min(m_WorkspaceBytes, m_LeasedBytes) : 0;
  return limit - std::min(limit, m_LeasedBytes - returning);
}

DeviceMemoryPointer
DevicePool::Acquire(std::size_t bytes)
{
  return this->AcquireAll({ std::max<std::size_t>(bytes, 1) }, false).front();
}

std::vector<DeviceMemoryPointer>
DevicePool::AcquireAll(const std::vector<std::size_t> & sizes, bool isWorkspace)
{
  // Declared before the lock, since an exception returns these buffers through Release().
  std::vector<DeviceMemoryPointer> buffers(sizes.size());
  const std::size_t                total = RoundedTotal(sizes);

  Lock lock(m_Mutex);
  m_Released.wait(
    lock, [&] { return total <= this->GetUnleasedBytes() || m_WorkspaceBytes == 0 || workspacesOfThisThread > 0; });
  if (total > this->GetUnleasedBytes())
  {
    accelThrowAs(DeviceMemoryError,
                 Text("This needs ", total, " bytes of device memory, and the limit of ", this->GetLimit()),
                 Text(" bytes leaves ", this->GetUnleasedBytes(), ". Raise ITK_ACCEL_MEMORY_LIMIT."));
  }

  std::size_t missingBytes = total;
  const auto  lease = [&](std::size_t index, std::unique_ptr<DeviceMemory> memory) {
    m_LeasedBytes += memory->bytes;
    missingBytes -= memory->bytes;
    buffers[index] = DeviceMemoryPointer(memory.release(), [this](DeviceMemory * leased) { this->Release(leased); });
  };
  for (std::size_t index = 0; index < sizes.size(); ++index)
  {
    const std::size_t bytes = RoundedSize(sizes[index]);
    const auto        match = std::ranges::find_if(m_Idle, [&](const auto & idle) { return idle->bytes == bytes; });
    if (match != m_Idle.end())
    {
      m_IdleBytes -= bytes;
      lease(index, std::move(*match));
      m_Idle.erase(match);
    }
  }
  this->ShrinkIdle(this->GetUnleasedBytes() - missingBytes);
  for (std::size_t index = 0; index < sizes.size(); ++index)
  {
    if (sizes[index] != 0 && !buffers[index])
    {
      lease(index, this->Allocate(RoundedSize(sizes[index])));
    }
  }
  m_WorkspaceBytes += isWorkspace ? total : 0;
  return buffers;
}

std::unique_ptr<DeviceMemory>
DevicePool::Allocate(std::size_t bytes)
{
  auto memory = std::make_unique<DeviceMemory>();
  memory->context = &m_Context;
  memory->bytes = bytes;
  try
  {
    memory->buffer = m_Context.GetDevice().Allocate(bytes);
  }
  catch (const DeviceMemoryError &)
  {
    this->ShrinkIdle(0);
    try
    {
      memory->buffer = m_Context.GetDevice().Allocate(bytes);
    }
    catch (const DeviceMemoryError &)
    {
      if (Ceiling * const ceiling = this->FindCeiling())
      {
        ceiling->m_RefusedBytes = m_LeasedBytes + bytes;
        ceiling->m_LimitBytes = m_LeasedBytes + bytes / 4 * 3;
        ceiling->m_HasNewRefusal = true;
      }
      throw;
    }
  }
  ++counters.deviceAllocations;
  const std::uint64_t held = counters.deviceBytes += bytes;
  for (std::uint64_t peak = 0; peak < held && !counters.peakDeviceBytes.compare_exchange_weak(peak, held);)
  {
  }
  return memory;
}

void
DevicePool::Release(DeviceMemory * memory) noexcept
{
  if (IsForkOfDriverProcess())
  {
    return;
  }
  const Lock lock(m_Mutex);
  m_LeasedBytes -= memory->bytes;
  m_IdleBytes += memory->bytes;
  m_Idle.emplace_front(memory);

  // Other libraries in the process need the device too.
  constexpr std::uint64_t mostIdleBytes = std::uint64_t{ 8 } << 30;
  this->ShrinkIdle(std::min(m_Context.GetProperties().memoryBytes / 4, mostIdleBytes));
  m_Released.notify_all();
}

void
DevicePool::ShrinkIdle(std::size_t bytes) noexcept
{
  for (; m_IdleBytes > bytes; m_Idle.pop_back())
  {
    m_IdleBytes -= m_Idle.back()->bytes;
    counters.deviceBytes -= m_Idle.back()->bytes;
  }
}

void
DevicePool::ShrinkToLimit()
{
  const Lock lock(m_Mutex);
  this->ShrinkIdle(this->GetUnleasedBytes());
}

void
DevicePool::FreeIdle()
{
  const Lock lock(m_Mutex);
  this->ShrinkIdle(0);
}

} // namespace itk::accel
