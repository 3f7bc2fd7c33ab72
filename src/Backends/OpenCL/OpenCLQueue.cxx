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
#include "Backends/OpenCL/OpenCLQueue.h"

namespace itk::accel::opencl
{
namespace
{
Memory
HandleOf(const Buffer & buffer)
{
  return static_cast<Memory>(buffer.GetNativeHandle());
}

class OpenCLEvent : public Event
{
public:
  explicit OpenCLEvent(EventHandle handle)
    : m_Handle(handle, { GetApi().ReleaseEvent })
  {}

  bool
  IsDone() const override
  {
    // Positive while it runs, 0 when complete, and an error code if it failed.
    const auto status = Query<Status>(GetApi().GetEventInfo, m_Handle.get(), EventStatus);
    Check(std::min(status, Success), "finish its work");
    return status == Success;
  }

  void
  Wait() const override
  {
    EventHandle handle = m_Handle.get();
    Check(GetApi().WaitForEvents(1, &handle), "finish its work");
  }

  double
  GetSecondsSince(const Event & earlier) const override
  {
    const auto endOf = [](const Event & event) {
      return Query<std::uint64_t>(GetApi().GetEventProfilingInfo, HandleOf(event), ProfilingEnd);
    };
    return static_cast<double>(endOf(*this) - endOf(earlier)) * 1e-9;
  }

  static EventHandle
  HandleOf(const Event & event)
  {
    return static_cast<const OpenCLEvent &>(event).m_Handle.get();
  }

private:
  Owned<EventHandle> m_Handle;
};

/** The last launch of all queues that take turns. */
struct Turn
{
  std::mutex    mutex;
  const Queue * queue{ nullptr };
  EventPointer  end;
};

Turn &
GetTurn()
{
  // Never destroyed: by then the driver may be gone.
  static auto * const turn = new Turn;
  return *turn;
}

class OpenCLQueue : public Queue
{
public:
  OpenCLQueue(Owned<CommandQueue> queue, bool isShared, bool takesTurns)
    : m_Queue(std::move(queue))
    , m_IsShared(isShared)
    , m_TakesTurns(takesTurns)
  {}

  void
  Upload(const Buffer & to, std::size_t offset, const void * from, std::size_t bytes) override
  {
    this->Enqueue("upload", GetApi().EnqueueWriteBuffer, HandleOf(to), Count{ 0 }, offset, bytes, from);
  }

  void
  Download(void * to, const Buffer & from, std::size_t offset, std::size_t bytes) override
  {
    this->Enqueue("download", GetApi().EnqueueReadBuffer, HandleOf(from), Count{ 0 }, offset, bytes, to);
  }

  void
  Copy(const Buffer & to, const Buffer & from, std::size_t bytes) override
  {
    this->Enqueue("copy", GetApi().EnqueueCopyBuffer, HandleOf(from), HandleOf(to), Size{ 0 }, Size{ 0 }, bytes);
  }

  void
  Zero(const Buffer & buffer, std::size_t bytes) override
  {
    const std::uint32_t zero = 0;
    const Size          patternBytes = bytes % sizeof(zero) == 0 ? sizeof(zero) : 1;
    this->Enqueue("clear memory", GetApi().EnqueueFillBuffer, HandleOf(buffer), &zero, patternBytes, Size{ 0 }, bytes);
  }

  void
  Publish(const Buffer & buffer, std::size_t bytes) override
  {
    Status       status = Success;
    void * const mapped =
      GetApi().EnqueueMapBuffer(m_Queue.get(), HandleOf(buffer), 0, MapRead, 0, bytes, 0, nullptr, nullptr, &status);
    Check(status, "map its result");
    this->Enqueue("unmap its result", GetApi().EnqueueUnmapMemObject, HandleOf(buffer), mapped);
  }

  void
  Launch(const Kernel &                kernel,
         std::size_t                   groups,
         std::size_t                   threads,
         const std::vector<Argument> & arguments) override
  {
    const auto &          own = static_cast<const OpenCLKernel &>(kernel);
    const std::lock_guard lock(own.mutex);
    for (Count i = 0; i < arguments.size(); ++i)
    {
      const Argument & argument = arguments[i];
      void * const     memory = argument.buffer != nullptr ? argument.buffer->GetNativeHandle() : nullptr;
      Check(argument.value != nullptr
              ? GetApi().SetKernelArg(own.handle.get(), i, argument.bytes, argument.value)
              : GetApi().SetKernelArg(own.handle.get(), i, sizeof(memory), static_cast<const void *>(&memory)),
            "set a kernel's argument");
    }
    const Size items = groups * threads;
    this->InTurn([&] {
      this->Enqueue(
        "launch a kernel", GetApi().EnqueueNDRangeKernel, own.handle.get(), Count{ 1 }, nullptr, &items, &threads);
    });
  }

  void
  LaunchForeign(const std::function<void(void *)> & launch) override
  {
    // The queue holds its waits back for its own next command.
    this->Record();
    this->InTurn([&] { launch(this->GetNativeHandle()); });
  }

  EventPointer
  Record() override
  {
    if (!m_Last || m_IsShared || !m_Awaited.empty())
    {
      this->Enqueue("record an event", GetApi().EnqueueMarkerWithWaitList);
    }
    Check(GetApi().Flush(m_Queue.get()), "start its work");
    return m_Last;
  }

  void
  WaitFor(const Event & event) override
  {
    // The wait rides on the next command, which spares the driver a command of its own.
    m_Awaited.push_back(event.shared_from_this());
    if (m_IsShared || m_Awaited.size() >= MostAwaited)
    {
      this->Enqueue("order its queues", GetApi().EnqueueBarrierWithWaitList);
    }
  }

  void
  Finish() override
  {
    if (!m_Awaited.empty())
    {
      this->Record();
    }
    m_Last = nullptr;
    Check(GetApi().Finish(m_Queue.get()), "finish its work");
  }

  void *
  GetNativeHandle() const override
  {
    // The caller may add commands, which the last event does not cover.
    m_Last = nullptr;
    return m_Queue.get();
  }

private:
  static constexpr std::size_t MostAwaited = 16;

  template <typename TLaunch>
  void
  InTurn(const TLaunch & launch)
  {
    if (!m_TakesTurns)
    {
      launch();
      return;
    }
    Turn &                turn = GetTurn();
    const std::lock_guard lock(turn.mutex);
    if (turn.end && turn.queue != this)
    {
      std::exchange(turn.end, nullptr)->Wait();
    }
    launch();
    turn.queue = this;
    turn.end = this->Record();
  }

  template <typename TCommand, typename... TArguments>
  void
  Enqueue(const char * action, TCommand command, TArguments... arguments)
  {
    const std::vector<EventPointer> awaited = std::exchange(m_Awaited, {});
    std::vector<EventHandle>        handles;
    handles.reserve(awaited.size());
    for (const EventPointer & event : awaited)
    {
      handles.push_back(OpenCLEvent::HandleOf(*event));
    }
    EventHandle done = nullptr;
    Check(command(m_Queue.get(), arguments..., handles.size(), handles.empty() ? nullptr : handles.data(), &done),
          action);
    m_Last = std::make_shared<OpenCLEvent>(done);
  }

  Owned<CommandQueue>       m_Queue;
  bool                      m_IsShared;
  bool                      m_TakesTurns;
  mutable EventPointer      m_Last;
  std::vector<EventPointer> m_Awaited;
};
} // namespace

std::unique_ptr<Queue>
MakeQueue(Owned<CommandQueue> queue, bool isShared, bool takesTurns)
{
  return std::make_unique<OpenCLQueue>(std::move(queue), isShared, takesTurns);
}

std::unique_lock<std::mutex>
PauseTurns()
{
  Turn &           turn = GetTurn();
  std::unique_lock lock(turn.mutex);
  if (turn.end)
  {
    std::exchange(turn.end, nullptr)->Wait();
  }
  return lock;
}

} // namespace itk::accel::opencl
