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
#include "Backends/OpenCL/OpenCLProgram.h"
#include "Backends/OpenCL/OpenCLQueue.h"
#include "Runtime/Error.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <tuple>

namespace itk::accel
{
namespace opencl
{
namespace
{
class OpenCLBuffer : public Buffer
{
public:
  explicit OpenCLBuffer(Owned<Memory> memory)
    : m_Memory(std::move(memory))
    , m_HostAddress(Query<std::uintptr_t>(GetApi().GetMemObjectInfo, m_Memory.get(), MemoryHostPointer))
  {}

  void *
  GetNativeHandle() const override
  {
    return m_Memory.get();
  }

  std::uintptr_t
  GetAddress() const override
  {
    return m_HostAddress;
  }

private:
  Owned<Memory> m_Memory;

  /** 0 for memory that the driver allocated, which is aligned for every type. */
  std::uintptr_t m_HostAddress;
};

/** Drivers pin a buffer that they allocate on the host, and recognise its mapped address in later copies. */
class OpenCLPinnedBuffer : public PinnedBuffer
{
public:
  OpenCLPinnedBuffer(CommandQueue queue, Owned<Memory> memory, std::size_t bytes)
    : m_Queue(queue)
    , m_Memory(std::move(memory))
  {
    Status status = Success;
    m_Data =
      GetApi().EnqueueMapBuffer(queue, m_Memory.get(), 1, MapRead | MapWrite, 0, bytes, 0, nullptr, nullptr, &status);
    Check(status, "allocate pinned host memory");
  }

  ~OpenCLPinnedBuffer() override
  {
    GetApi().EnqueueUnmapMemObject(m_Queue, m_Memory.get(), m_Data, 0, nullptr, nullptr);
    GetApi().Finish(m_Queue);
  }

  std::byte *
  GetData() const override
  {
    return static_cast<std::byte *>(m_Data);
  }

private:
  CommandQueue  m_Queue;
  Owned<Memory> m_Memory;
  void *        m_Data{ nullptr };
};

/** These mix up the variants of a kernel that two queues run at once, and end the process with an assertion. */
bool
IsOldPoCL(const std::string & platformVersion)
{
  const std::string marker = " pocl ";
  const std::size_t at = itksys::SystemTools::LowerCase(platformVersion).find(marker);
  return at != std::string::npos && std::strtol(&platformVersion[at + marker.size()], nullptr, 10) < 7;
}

class OpenCLDevice : public Device
{
public:
  OpenCLDevice(Platform platform, DeviceId id)
    : m_Id(id)
  {
    const auto text = [id](Count key) { return QueryText(GetApi().GetDeviceInfo, id, key); };

    m_Options = "-cl-std=CL1.2 -w";
    if ((this->Get<Flags>(DeviceSingleConfiguration) & CorrectlyRoundedDivision) != 0)
    {
      m_Options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }
    m_Properties.isCPU = (this->Get<Flags>(DeviceType) & DeviceTypeCPU) != 0;
    if (!m_Properties.isCPU && this->Get<Count>(DeviceVendorId) == VendorNvidia)
    {
      m_Options += " -DACCEL_PTX";
    }
    const std::string platformVersion = QueryText(GetApi().GetPlatformInfo, platform, PlatformVersion);
    m_Properties.isOldPoCL = IsOldPoCL(platformVersion);
    m_Properties.description = text(DeviceName);
    m_Properties.toolchain =
      Text(platformVersion, '|', text(DeviceName), '|', text(DeviceVersion), '|', text(DriverVersion), '|', m_Options);
    m_Properties.memoryBytes = this->Get<std::uint64_t>(DeviceGlobalMemory);
    m_Properties.maximumAllocationBytes = this->Get<std::uint64_t>(DeviceMaximumAllocation);
    m_Properties.localMemoryBytes = this->Get<std::uint64_t>(DeviceLocalMemory);
    m_Properties.maximumArgumentBytes = this->Get<Size>(DeviceMaximumParameterSize);
    m_Properties.computeUnits = std::max<Count>(this->Get<Count>(DeviceComputeUnits), 1);
    m_Properties.maximumThreads = static_cast<int>(this->Get<Size>(DeviceMaximumThreads));
    m_Properties.hasDouble = this->Get<Flags>(DeviceDoubleConfiguration) != 0;
  }

  bool
  IsUsable() const
  {
    return this->Get<Count>(DeviceAvailable) != 0 && this->Get<Count>(DeviceCompilerAvailable) != 0;
  }

  /** Greater is better: a GPU with its own memory, then one without, then a CPU, each by units times clock. */
  auto
  GetRank() const
  {
    return std::make_tuple(!m_Properties.isCPU,
                           this->Get<Count>(DeviceUnifiedMemory) == 0,
                           std::uint64_t{ m_Properties.computeUnits } * this->Get<Count>(DeviceClockFrequency));
  }

  void
  Open() override
  {
    m_Context = Create(
      "open the device", GetApi().ReleaseContext, GetApi().CreateContext, nullptr, Count{ 1 }, &m_Id, nullptr, nullptr);
    m_MappingQueue = this->CreateCommandQueue(0);
  }

  void *
  GetNativeContext() const override
  {
    return m_Context.get();
  }

  std::unique_ptr<Buffer>
  Allocate(std::size_t bytes) override
  {
    auto buffer = std::make_unique<OpenCLBuffer>(this->CreateBuffer(MemoryReadWrite, bytes, nullptr));

    // Drivers allocate at first use. Touching the buffer makes a full device fail here, where smaller tiles can help.
    const char zero = 0;
    auto *     handle = static_cast<Memory>(buffer->GetNativeHandle());
    Check(GetApi().EnqueueWriteBuffer(m_MappingQueue.get(), handle, 1, 0, 1, &zero, 0, nullptr, nullptr),
          "allocate device memory");
    Check(GetApi().Finish(m_MappingQueue.get()), "allocate device memory");
    return buffer;
  }

  std::unique_ptr<Buffer>
  BorrowBuffer(void * nativeHandle, std::size_t bytes) override
  {
    auto * const memory = static_cast<Memory>(nativeHandle);
    this->VerifyContext(Query<Context>(GetApi().GetMemObjectInfo, memory, MemoryContext), "cl_mem");
    if (const auto size = Query<Size>(GetApi().GetMemObjectInfo, memory, MemorySize); size < bytes)
    {
      accelThrow("The image needs ", bytes, " bytes, and the device memory has ", size, '.');
    }
    Check(GetApi().RetainMemObject(memory), "keep the buffer");
    return std::make_unique<OpenCLBuffer>(Owned<Memory>(memory, { GetApi().ReleaseMemObject }));
  }

  std::unique_ptr<Buffer>
  ShareHostMemory(void * memory, std::size_t bytes, bool writable) override
  {
    const Flags access = writable ? MemoryReadWrite : MemoryReadOnly;
    return std::make_unique<OpenCLBuffer>(this->CreateBuffer(access | MemoryUseHostPointer, bytes, memory));
  }

  std::unique_ptr<PinnedBuffer>
  AllocatePinned(std::size_t bytes) override
  {
    return std::make_unique<OpenCLPinnedBuffer>(
      m_MappingQueue.get(), this->CreateBuffer(MemoryReadWrite | MemoryAllocateHostPointer, bytes, nullptr), bytes);
  }

  std::unique_ptr<Queue>
  CreateQueue(bool timed) override
  {
    return MakeQueue(this->CreateCommandQueue(timed ? QueueProfiling : 0), timed, m_Properties.isOldPoCL);
  }

  std::unique_ptr<Queue>
  BorrowQueue(void * nativeHandle) override
  {
    if (nativeHandle == nullptr)
    {
      return nullptr;
    }
    auto * const queue = static_cast<CommandQueue>(nativeHandle);
    this->VerifyContext(Query<Context>(GetApi().GetCommandQueueInfo, queue, QueueContext), "cl_command_queue");
    Check(GetApi().RetainCommandQueue(queue), "keep the queue");
    return MakeQueue(Owned<CommandQueue>(queue, { GetApi().ReleaseCommandQueue }), true, m_Properties.isOldPoCL);
  }

  std::unique_ptr<Program>
  CompileProgram(const std::string & source) override
  {
    const char * text = source.c_str();
    auto         program = Create("create a program",
                                  GetApi().ReleaseProgram,
                                  GetApi().CreateProgramWithSource,
                                  m_Context.get(),
                                  Count{ 1 },
                                  &text,
                                  nullptr);
    return BuildProgram(std::move(program), m_Id, m_Options, source, m_Properties.isOldPoCL);
  }

  std::unique_ptr<Program>
  LoadProgram(const std::string & binary) override
  {
    const char * data = binary.data();
    const Size   size = binary.size();
    const auto   create = GetApi().CreateProgramWithBinary;
    auto         program = Create(
      "load a program", GetApi().ReleaseProgram, create, m_Context.get(), Count{ 1 }, &m_Id, &size, &data, nullptr);
    return BuildProgram(std::move(program), m_Id, m_Options, {}, m_Properties.isOldPoCL);
  }

private:
  template <typename T>
  T
  Get(Count key) const
  {
    return Query<T>(GetApi().GetDeviceInfo, m_Id, key);
  }

  Owned<Memory>
  CreateBuffer(Flags flags, std::size_t bytes, void * host) const
  {
    return Create(
      "allocate memory", GetApi().ReleaseMemObject, GetApi().CreateBuffer, m_Context.get(), flags, bytes, host);
  }

  Owned<CommandQueue>
  CreateCommandQueue(Flags flags) const
  {
    return Create(
      "create a queue", GetApi().ReleaseCommandQueue, GetApi().CreateCommandQueue, m_Context.get(), m_Id, flags);
  }

  void
  VerifyContext(Context context, const char * kind) const
  {
    if (context != m_Context.get())
    {
      accelThrow("The ", kind, " belongs to another context. Create it in AccelConfiguration::GetNativeContext().");
    }
  }

  DeviceId            m_Id;
  std::string         m_Options;
  Owned<Context>      m_Context;
  Owned<CommandQueue> m_MappingQueue;
};

/** Calls a clGet...IDs function twice: for the count, and for the list. */
template <typename TId, typename TQuery, typename... TKeys>
std::vector<TId>
List(TQuery query, TKeys... keys)
{
  Count count = 0;
  if (query(keys..., 0, nullptr, &count) != Success)
  {
    return {};
  }
  std::vector<TId> ids(count);
  return query(keys..., count, ids.data(), nullptr) == Success ? ids : std::vector<TId>();
}
} // namespace
} // namespace opencl

Discovery
DiscoverOpenCLDevices()
{
  using namespace opencl;
  std::vector<std::unique_ptr<OpenCLDevice>> devices;
  if (GetApi().library.IsUsable())
  {
    for (Platform platform : List<Platform>(GetApi().GetPlatformIDs))
    {
      for (DeviceId id :
           List<DeviceId>(GetApi().GetDeviceIDs, platform, DeviceTypeCPU | DeviceTypeGPU | DeviceTypeAccelerator))
      {
        if (auto device = std::make_unique<OpenCLDevice>(platform, id); device->IsUsable())
        {
          devices.push_back(std::move(device));
        }
      }
    }
  }
  std::ranges::stable_sort(devices, [](const auto & a, const auto & b) { return a->GetRank() > b->GetRank(); });

  Discovery discovery;
  std::ranges::move(devices, std::back_inserter(discovery.devices));
  if (devices.empty())
  {
    discovery.problem =
      "OpenCL needs a driver: your GPU vendor's, or PoCL for the CPU (apt install pocl-opencl-icd, or "
      "conda-forge's pocl-cpu).";
  }
  return discovery;
}

} // namespace itk::accel
