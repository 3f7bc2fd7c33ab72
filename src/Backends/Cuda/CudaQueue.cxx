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
#include "Backends/Cuda/CudaQueue.h"

#include <atomic>
#include <mutex>

namespace itk::accel::cuda
{
namespace
{
/** Reuses a queue's events. Every call of the driver takes a lock that all threads share. */
class EventPool
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EventPool);

  EventPool(Context context, bool timed)
    : m_Context(context)
    , m_Flags(timed ? 0 : EventWithoutTiming)
  {}

  ~EventPool()
  {
    for (auto handle = m_Idle.begin(); handle != m_Idle.end() && !IsForkOfDriverProcess(); ++handle)
    {
      ContextScope(m_Context)->EventDestroy(*handle);
    }
  }

  EventHandle
  Take()
  {
    const std::lock_guard lock(m_Mutex);
    EventHandle           handle = nullptr;
    if (m_Idle.empty())
    {
      Check(ContextScope(m_Context)->EventCreate(&handle, m_Flags), "create an event");
      return handle;
    }
    handle = m_Idle.back();
    m_Idle.pop_back();
    return handle;
  }

  void
  Return(EventHandle handle)
  {
    if (!IsForkOfDriverProcess())
    {
      const std::lock_guard lock(m_Mutex);
      m_Idle.push_back(handle);
    }
  }

private:
  Context                  m_Context;
  unsigned int             m_Flags;
  std::mutex               m_Mutex;
  std::vector<EventHandle> m_Idle;
};

class CudaEvent : public Event
{
public:
  CudaEvent(Context context, std::shared_ptr<EventPool> pool)
    : m_Context(context)
    , m_Pool(std::move(pool))
    , m_Handle(m_Pool->Take())
  {}

  ~CudaEvent() override { m_Pool->Return(m_Handle); }

  bool
  IsDone() const override
  {
    if (!m_IsDone)
    {
      const Result result = ContextScope(m_Context)->EventQuery(m_Handle);
      Check(result == NotReady ? Success : result, "finish its work");
      if (result == Success)
      {
        m_IsDone = true;
      }
    }
    return m_IsDone;
  }

  void
  Wait() const override
  {
    Check(ContextScope(m_Context)->EventSynchronize(m_Handle), "finish its work");
  }

  double
  GetSecondsSince(const Event & earlier) const override
  {
    float milliseconds = 0.0F;
    Check(ContextScope(m_Context)->EventElapsedTime(&milliseconds, HandleOf(earlier), m_Handle), "time its work");
    return milliseconds * 1e-3;
  }

  static EventHandle
  HandleOf(const Event & event)
  {
    return static_cast<const CudaEvent &>(event).m_Handle;
  }

private:
  Context                    m_Context;
  std::shared_ptr<EventPool> m_Pool;
  EventHandle                m_Handle;
  mutable std::atomic<bool>  m_IsDone{ false };
};

class CudaQueue : public Queue
{
public:
  CudaQueue(Context context, Stream stream, bool isOwned, bool timed)
    : m_Context(context)
    , m_Stream(stream)
    , m_IsOwned(isOwned)
    , m_Events(std::make_shared<EventPool>(context, timed))
  {}

  ~CudaQueue() override
  {
    if (m_IsOwned)
    {
      ContextScope(m_Context)->StreamDestroy(m_Stream);
    }
  }

  void
  Upload(const Buffer & to, std::size_t offset, const void * from, std::size_t bytes) override
  {
    Check(ContextScope(m_Context)->MemcpyHtoDAsync(to.GetAddress() + offset, from, bytes, m_Stream), "upload");
  }

  void
  Download(void * to, const Buffer & from, std::size_t offset, std::size_t bytes) override
  {
    Check(ContextScope(m_Context)->MemcpyDtoHAsync(to, from.GetAddress() + offset, bytes, m_Stream), "download");
  }

  void
  Copy(const Buffer & to, const Buffer & from, std::size_t bytes) override
  {
    Check(ContextScope(m_Context)->MemcpyDtoDAsync(to.GetAddress(), from.GetAddress(), bytes, m_Stream), "copy");
  }

  void
  Zero(const Buffer & buffer, std::size_t bytes) override
  {
    Check(ContextScope(m_Context)->MemsetD8Async(buffer.GetAddress(), 0, bytes, m_Stream), "clear memory");
  }

  void
  Launch(const Kernel &                kernel,
         std::size_t                   groups,
         std::size_t                   threads,
         const std::vector<Argument> & arguments) override
  {
    std::vector<Pointer> pointers(arguments.size());
    std::vector<void *>  values(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i)
    {
      pointers[i] = arguments[i].buffer != nullptr ? arguments[i].buffer->GetAddress() : 0;
      values[i] = arguments[i].value != nullptr ? const_cast<void *>(arguments[i].value) : &pointers[i];
    }
    Function function = static_cast<const CudaKernel &>(kernel).function;
    Check(
      ContextScope(m_Context)->LaunchKernel(function, groups, 1, 1, threads, 1, 1, 0, m_Stream, values.data(), nullptr),
      "launch a kernel");
  }

  EventPointer
  Record() override
  {
    auto event = std::make_shared<CudaEvent>(m_Context, m_Events);
    Check(ContextScope(m_Context)->EventRecord(CudaEvent::HandleOf(*event), m_Stream), "record an event");
    return event;
  }

  void
  WaitFor(const Event & event) override
  {
    Check(ContextScope(m_Context)->StreamWaitEvent(m_Stream, CudaEvent::HandleOf(event), 0), "order its streams");
  }

  void
  Finish() override
  {
    Check(ContextScope(m_Context)->StreamSynchronize(m_Stream), "finish its work");
  }

  void *
  GetNativeHandle() const override
  {
    return m_Stream;
  }

private:
  Context                    m_Context;
  Stream                     m_Stream;
  bool                       m_IsOwned;
  std::shared_ptr<EventPool> m_Events;
};
} // namespace

std::unique_ptr<Queue>
CreateStream(Context context, bool timed)
{
  Stream stream = nullptr;
  Check(ContextScope(context)->StreamCreate(&stream, StreamNonBlocking), "create a stream");
  return std::make_unique<CudaQueue>(context, stream, true, timed);
}

std::unique_ptr<Queue>
BorrowStream(Context context, Stream stream)
{
  return std::make_unique<CudaQueue>(context, stream, false, false);
}

} // namespace itk::accel::cuda
