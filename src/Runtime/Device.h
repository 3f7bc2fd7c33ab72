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
#ifndef AccelDevice_h
#define AccelDevice_h

// What a back end provides. Everything above this interface is the same for CUDA and OpenCL.

#include "itkAccelConfiguration.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace itk::accel
{

/** Base of the back ends' objects, each of which owns a vendor handle. */
class Resource
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Resource);
  Resource() = default;
  virtual ~Resource() = default;
};

class Buffer : public Resource
{
public:
  /** The CUDA device pointer or the cl_mem. */
  virtual void *
  GetNativeHandle() const = 0;

  /** A number with the alignment of the buffer's first byte. */
  virtual std::uintptr_t
  GetAddress() const = 0;
};

/** Host memory that the device copies to and from at the speed of the bus. */
class PinnedBuffer : public Resource
{
public:
  virtual std::byte *
  GetData() const = 0;
};

class Event
  : public Resource
  , public std::enable_shared_from_this<Event>
{
public:
  virtual bool
  IsDone() const = 0;

  virtual void
  Wait() const = 0;

  /** Both events must be done, and come from a timed queue. */
  virtual double
  GetSecondsSince(const Event & earlier) const = 0;
};
using EventPointer = std::shared_ptr<const Event>;

class Kernel : public Resource
{};

class Program : public Resource
{
public:
  virtual std::unique_ptr<Kernel>
  CreateKernel(const std::string & name) const = 0;

  /** What Device::LoadProgram takes. Empty if the driver gives none. */
  virtual std::string
  GetBinary() const = 0;
};

/** A kernel's argument: a buffer, or bytes passed by value. It refers to its source and copies nothing. */
struct Argument
{
  const Buffer * buffer{ nullptr };
  const void *   value{ nullptr };
  std::size_t    bytes{ 0 };
};

/** Runs its commands in order, and returns before they are done. */
class Queue : public Resource
{
public:
  /** The host memory must stay valid until the copy is done. */
  virtual void
  Upload(const Buffer & to, std::size_t offset, const void * from, std::size_t bytes) = 0;

  virtual void
  Download(void * to, const Buffer & from, std::size_t offset, std::size_t bytes) = 0;

  virtual void
  Copy(const Buffer & to, const Buffer & from, std::size_t bytes) = 0;

  virtual void
  Zero(const Buffer & buffer, std::size_t bytes) = 0;

  /** Makes what kernels wrote to a buffer from Device::ShareHostMemory visible to the host. */
  virtual void
  Publish(const Buffer &, std::size_t)
  {}

  virtual void
  Launch(const Kernel & kernel, std::size_t groups, std::size_t threads, const std::vector<Argument> & arguments) = 0;

  /** Lets a library add its kernels, through the native handle that it is given. */
  virtual void
  LaunchForeign(const std::function<void(void *)> & launch)
  {
    launch(this->GetNativeHandle());
  }

  /** An event that is done when all commands so far are. */
  virtual EventPointer
  Record() = 0;

  /** Holds later commands back until the event is done. */
  virtual void
  WaitFor(const Event & event) = 0;

  virtual void
  Finish() = 0;

  /** The CUstream or the cl_command_queue. */
  virtual void *
  GetNativeHandle() const = 0;
};

struct DeviceProperties : AccelDeviceInfo
{
  /** Names the chip, the driver and the compiler: all that a compiled program depends on besides its source. */
  std::string toolchain;

  std::size_t  maximumAllocationBytes{ 0 };
  std::size_t  localMemoryBytes{ 0 };
  std::size_t  maximumArgumentBytes{ 0 };
  unsigned int computeUnits{ 1 };
  int          maximumThreads{ 1024 };
  bool         canPinHostMemory{ false };

  /** Whether a program's RESIDENT_GROUPS bounds its registers. */
  bool boundsRegisters{ false };

  /** Before version 7. It gets some kernels wrong, without an error. */
  bool isOldPoCL{ false };
};

/** Listing a device is cheap. All other functions need Open() first. */
class Device : public Resource
{
public:
  const DeviceProperties &
  GetProperties() const
  {
    return m_Properties;
  }

  void
  SetName(const std::string & name)
  {
    m_Properties.name = name;
  }

  virtual void
  Open() = 0;

  /** The CUcontext or the cl_context. */
  virtual void *
  GetNativeContext() const = 0;

  /** Throws DeviceMemoryError if the device is full. */
  virtual std::unique_ptr<Buffer>
  Allocate(std::size_t bytes) = 0;

  /** Refers to a user's memory, after checking that this device can read that many bytes of it. */
  virtual std::unique_ptr<Buffer>
  BorrowBuffer(void * nativeHandle, std::size_t bytes) = 0;

  /** Lets a CPU device work in host memory. Others are not asked. */
  virtual std::unique_ptr<Buffer>
  ShareHostMemory(void *, std::size_t, bool /* writable */)
  {
    return nullptr;
  }

  virtual std::unique_ptr<PinnedBuffer>
  AllocatePinned(std::size_t bytes) = 0;

  /** Pins ordinary memory for all devices that can, until the result dies. Returns null on failure. */
  virtual std::unique_ptr<Resource>
  Pin(void *, std::size_t)
  {
    return nullptr;
  }

  virtual std::unique_ptr<Queue>
  CreateQueue(bool timed) = 0;

  /** Refers to a user's queue. Null is CUDA's default stream; on OpenCL it gives null. */
  virtual std::unique_ptr<Queue>
  BorrowQueue(void * nativeHandle) = 0;

  /** Throws with the compiler's log. */
  virtual std::unique_ptr<Program>
  CompileProgram(const std::string & source) = 0;

  /** Throws if the driver rejects the binary. */
  virtual std::unique_ptr<Program>
  LoadProgram(const std::string & binary) = 0;

protected:
  DeviceProperties m_Properties;
};

/** A back end's devices, best first, or the reason why it has none. */
struct Discovery
{
  std::vector<std::unique_ptr<Device>> devices;
  std::string                          problem;
};

Discovery
DiscoverCudaDevices();

Discovery
DiscoverOpenCLDevices();

} // namespace itk::accel

#endif
