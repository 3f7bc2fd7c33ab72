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
#include "Support/StandInDevice.h"

#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"

namespace itk::accel::test
{
namespace
{
bool
IsFailing(StandInDevice & device, Step step)
{
  const auto index = static_cast<std::size_t>(step);
  const bool fails = device.calls[index]++ == device.failingCall[index];
  if (fails)
  {
    device.hasFailed = true;
  }
  return fails;
}

void
Pass(StandInDevice & device, Step step)
{
  if (IsFailing(device, step))
  {
    accelThrow("An injected fault.");
  }
}

/** Holds one of the real device's objects, and counts as a resource meanwhile. */
template <typename TInterface, typename TPointer = std::unique_ptr<TInterface>>
class Counted : public TInterface
{
public:
  Counted(StandInDevice & owner, TPointer object)
    : device(owner)
    , real(std::move(object))
  {
    ++device.resources;
  }

  ~Counted() override { --device.resources; }

  StandInDevice & device;
  const TPointer  real;
};

class StandInBuffer : public Counted<Buffer>
{
public:
  StandInBuffer(StandInDevice & owner, std::unique_ptr<Buffer> buffer, std::size_t bytes)
    : Counted(owner, std::move(buffer))
    , m_Bytes(bytes)
  {
    device.heldBytes += bytes;
  }

  ~StandInBuffer() override { device.heldBytes -= m_Bytes; }

  void *
  GetNativeHandle() const override
  {
    return real->GetNativeHandle();
  }

  std::uintptr_t
  GetAddress() const override
  {
    return real->GetAddress();
  }

private:
  std::size_t m_Bytes;
};

class StandInPinnedBuffer : public Counted<PinnedBuffer>
{
public:
  using Counted::Counted;

  std::byte *
  GetData() const override
  {
    return real->GetData();
  }
};

class StandInEvent : public Counted<Event, EventPointer>
{
public:
  using Counted::Counted;

  bool
  IsDone() const override
  {
    // Only the first question counts, since the number of polls varies.
    if (!m_WasAsked.exchange(true))
    {
      Pass(device, Step::Await);
    }
    return real->IsDone();
  }

  void
  Wait() const override
  {
    Pass(device, Step::Await);
    real->Wait();
  }

  double
  GetSecondsSince(const Event & earlier) const override
  {
    return real->GetSecondsSince(*static_cast<const StandInEvent &>(earlier).real);
  }

private:
  mutable std::atomic<bool> m_WasAsked{ false };
};

class StandInQueue : public Counted<Queue>
{
public:
  using Counted::Counted;

  void
  Upload(const Buffer & to, std::size_t offset, const void * from, std::size_t bytes) override
  {
    Pass(device, Step::Copy);
    real->Upload(to, offset, from, bytes);
  }

  void
  Download(void * to, const Buffer & from, std::size_t offset, std::size_t bytes) override
  {
    Pass(device, Step::Copy);
    real->Download(to, from, offset, bytes);
  }

  void
  Copy(const Buffer & to, const Buffer & from, std::size_t bytes) override
  {
    Pass(device, Step::Copy);
    real->Copy(to, from, bytes);
  }

  void
  Zero(const Buffer & buffer, std::size_t bytes) override
  {
    Pass(device, Step::Copy);
    real->Zero(buffer, bytes);
  }

  void
  Launch(const Kernel &                kernel,
         std::size_t                   groups,
         std::size_t                   threads,
         const std::vector<Argument> & arguments) override
  {
    Pass(device, Step::Launch);
    real->Launch(kernel, groups, threads, arguments);
  }

  EventPointer
  Record() override
  {
    Pass(device, Step::Record);
    return std::make_shared<StandInEvent>(device, real->Record());
  }

  void
  WaitFor(const Event & event) override
  {
    real->WaitFor(*static_cast<const StandInEvent &>(event).real);
  }

  /** As with a driver, nothing runs any more when this reports a failure. */
  void
  Finish() override
  {
    real->Finish();
    Pass(device, Step::Await);
  }

  void
  LaunchForeign(const std::function<void(void *)> & launch) override
  {
    Pass(device, Step::Launch);
    real->LaunchForeign(launch);
  }

  void *
  GetNativeHandle() const override
  {
    return real->GetNativeHandle();
  }
};

/** Shares the compiled program with all stand-ins for one device, and keeps it off the disk. */
class StandInProgram : public Program
{
public:
  StandInProgram(Device & real, const std::string & source)
  {
    static auto * const   programs = new std::map<std::pair<Device *, std::string>, std::unique_ptr<Program>>;
    static std::mutex     mutex;
    const std::lock_guard lock(mutex);
    auto &                program = (*programs)[{ &real, source }];
    if (!program)
    {
      program = real.CompileProgram(source);
    }
    m_Real = program.get();
  }

  std::unique_ptr<Kernel>
  CreateKernel(const std::string & name) const override
  {
    return m_Real->CreateKernel(name);
  }

  std::string
  GetBinary() const override
  {
    return {};
  }

private:
  const Program * m_Real;
};

class StandInBackend : public Device
{
public:
  StandInBackend(Device & real, const std::string & name, bool hasDouble)
    : m_Real(real)
  {
    state.name = name;
    state.Heal();
    m_Properties = real.GetProperties();
    m_Properties.name = name;
    m_Properties.toolchain += " stand-in";
    m_Properties.isCPU = false;
    m_Properties.canPinHostMemory = true;
    m_Properties.hasDouble &= hasDouble;
  }

  void
  Open() override
  {}

  void *
  GetNativeContext() const override
  {
    return m_Real.GetNativeContext();
  }

  std::unique_ptr<Buffer>
  Allocate(std::size_t bytes) override
  {
    if (IsFailing(state, Step::Allocate))
    {
      state.freeBytes = state.heldBytes + bytes - 1;
    }
    if (state.heldBytes + bytes > state.freeBytes)
    {
      accelThrowAs(DeviceMemoryError, "An injected lack of memory.");
    }
    return std::make_unique<StandInBuffer>(state, m_Real.Allocate(bytes), bytes);
  }

  std::unique_ptr<Buffer>
  BorrowBuffer(void * nativeHandle, std::size_t bytes) override
  {
    return m_Real.BorrowBuffer(nativeHandle, bytes);
  }

  std::unique_ptr<PinnedBuffer>
  AllocatePinned(std::size_t bytes) override
  {
    Pass(state, Step::AllocatePinned);
    return std::make_unique<StandInPinnedBuffer>(state, m_Real.AllocatePinned(bytes));
  }

  std::unique_ptr<Resource>
  Pin(void * memory, std::size_t bytes) override
  {
    if (IsFailing(state, Step::AllocatePinned))
    {
      return nullptr;
    }
    return m_Real.GetProperties().canPinHostMemory ? m_Real.Pin(memory, bytes) : std::make_unique<Resource>();
  }

  std::unique_ptr<Queue>
  CreateQueue(bool timed) override
  {
    Pass(state, Step::CreateQueue);
    return std::make_unique<StandInQueue>(state, m_Real.CreateQueue(timed));
  }

  std::unique_ptr<Queue>
  BorrowQueue(void * nativeHandle) override
  {
    std::unique_ptr<Queue> queue = m_Real.BorrowQueue(nativeHandle);
    return queue ? std::make_unique<StandInQueue>(state, std::move(queue)) : nullptr;
  }

  std::unique_ptr<Program>
  CompileProgram(const std::string & source) override
  {
    Pass(state, Step::Compile);
    return std::make_unique<StandInProgram>(m_Real, source);
  }

  std::unique_ptr<Program>
  LoadProgram(const std::string &) override
  {
    accelThrow("A stand-in has no binaries.");
  }

  StandInDevice state;

private:
  Device & m_Real;
};
} // namespace

StandInDevice &
StandInDevice::Create(const std::string & realDevice, bool hasDouble)
{
  static int count = 0;
  auto       backend =
    std::make_unique<StandInBackend>(FindDevice(realDevice).GetDevice(), Text(realDevice, '#', ++count), hasDouble);
  StandInDevice & state = backend->state;
  AddUnlistedDevice(std::move(backend));
  return state;
}

void
StandInDevice::Fail(Step step, std::int64_t number)
{
  this->Heal();
  failingCall[static_cast<std::size_t>(step)] = number;
}

void
StandInDevice::Heal()
{
  std::ranges::fill(calls, 0);
  std::ranges::fill(failingCall, -1);
  hasFailed = false;
  freeBytes = SIZE_MAX;
}

} // namespace itk::accel::test
