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
#ifndef AccelOpenCLApi_h
#define AccelOpenCLApi_h

// The part of OpenCL 1.2 that Accel calls. Declaring it here lets the module build without an SDK.

#include "Runtime/System.h"

#include <memory>

namespace itk::accel::opencl
{

using Status = std::int32_t;
using Count = std::uint32_t;
using Flags = std::uint64_t;
using Size = std::size_t;
using Platform = struct PlatformTag *;
using DeviceId = struct DeviceTag *;
using Context = struct ContextTag *;
using CommandQueue = struct CommandQueueTag *;
using Memory = struct MemoryTag *;
using ProgramHandle = struct ProgramTag *;
using KernelHandle = struct KernelTag *;
using EventHandle = struct EventTag *;

constexpr Status Success = 0;
constexpr Status AllocationFailure = -4;
constexpr Status OutOfResources = -5;
constexpr Status OutOfHostMemory = -6;

constexpr Flags DeviceTypeCPU = 1 << 1;
constexpr Flags DeviceTypeGPU = 1 << 2;
constexpr Flags DeviceTypeAccelerator = 1 << 3;

constexpr Count PlatformVersion = 0x0901;
constexpr Count DeviceType = 0x1000;
constexpr Count DeviceVendorId = 0x1001;
constexpr Count DeviceComputeUnits = 0x1002;
constexpr Count DeviceClockFrequency = 0x100C;
constexpr Count DeviceMaximumAllocation = 0x1010;
constexpr Count DeviceMaximumParameterSize = 0x1017;
constexpr Count DeviceSingleConfiguration = 0x101B;
constexpr Count DeviceGlobalMemory = 0x101F;
constexpr Count DeviceMaximumThreads = 0x1004;
constexpr Count DeviceLocalMemory = 0x1023;
constexpr Count DeviceAvailable = 0x1027;
constexpr Count DeviceCompilerAvailable = 0x1028;
constexpr Count DeviceName = 0x102B;
constexpr Count DriverVersion = 0x102D;
constexpr Count DeviceVersion = 0x102F;
constexpr Count DeviceDoubleConfiguration = 0x1032;
constexpr Count DeviceUnifiedMemory = 0x1035;
constexpr Count QueueContext = 0x1090;
constexpr Count MemorySize = 0x1102;
constexpr Count MemoryHostPointer = 0x1103;
constexpr Count MemoryContext = 0x1106;
constexpr Count ProgramBinarySizes = 0x1165;
constexpr Count ProgramBinaries = 0x1166;
constexpr Count ProgramBuildLog = 0x1183;
constexpr Count EventStatus = 0x11D3;
constexpr Count ProfilingEnd = 0x1283;

constexpr Count VendorNvidia = 0x10DE;
constexpr Flags CorrectlyRoundedDivision = 1 << 7;
constexpr Flags QueueProfiling = 1 << 1;
constexpr Flags MemoryReadWrite = 1 << 0;
constexpr Flags MemoryReadOnly = 1 << 2;
constexpr Flags MemoryUseHostPointer = 1 << 3;
constexpr Flags MemoryAllocateHostPointer = 1 << 4;
constexpr Flags MapRead = 1 << 0;
constexpr Flags MapWrite = 1 << 1;

#define accelOpenCLFunction(Return, name, ...) \
  Return (*const name)(__VA_ARGS__) = library.Find<Return(__VA_ARGS__)>("cl" #name)

/** The last three parameters of every command: the events that it waits for, and its own. */
#define accelOpenCLEvents Count, const EventHandle *, EventHandle *

struct Api
{
  SharedLibrary library{ OpenCLLoaderFiles() };

  accelOpenCLFunction(Status, GetPlatformIDs, Count, Platform *, Count *);
  accelOpenCLFunction(Status, GetPlatformInfo, Platform, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, GetDeviceIDs, Platform, Flags, Count, DeviceId *, Count *);
  accelOpenCLFunction(Status, GetDeviceInfo, DeviceId, Count, Size, void *, Size *);
  accelOpenCLFunction(Context, CreateContext, const std::intptr_t *, Count, const DeviceId *, void *, void *, Status *);
  accelOpenCLFunction(Status, ReleaseContext, Context);

  accelOpenCLFunction(Memory, CreateBuffer, Context, Flags, Size, void *, Status *);
  accelOpenCLFunction(Status, GetMemObjectInfo, Memory, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, RetainMemObject, Memory);
  accelOpenCLFunction(Status, ReleaseMemObject, Memory);

  accelOpenCLFunction(CommandQueue, CreateCommandQueue, Context, DeviceId, Flags, Status *);
  accelOpenCLFunction(Status, GetCommandQueueInfo, CommandQueue, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, RetainCommandQueue, CommandQueue);
  accelOpenCLFunction(Status, ReleaseCommandQueue, CommandQueue);
  accelOpenCLFunction(Status, Flush, CommandQueue);
  accelOpenCLFunction(Status, Finish, CommandQueue);
  accelOpenCLFunction(Status,
                      EnqueueWriteBuffer,
                      CommandQueue,
                      Memory,
                      Count,
                      Size,
                      Size,
                      const void *,
                      accelOpenCLEvents);
  accelOpenCLFunction(Status, EnqueueReadBuffer, CommandQueue, Memory, Count, Size, Size, void *, accelOpenCLEvents);
  accelOpenCLFunction(Status, EnqueueCopyBuffer, CommandQueue, Memory, Memory, Size, Size, Size, accelOpenCLEvents);
  accelOpenCLFunction(Status,
                      EnqueueFillBuffer,
                      CommandQueue,
                      Memory,
                      const void *,
                      Size,
                      Size,
                      Size,
                      accelOpenCLEvents);
  accelOpenCLFunction(void *,
                      EnqueueMapBuffer,
                      CommandQueue,
                      Memory,
                      Count,
                      Flags,
                      Size,
                      Size,
                      accelOpenCLEvents,
                      Status *);
  accelOpenCLFunction(Status, EnqueueUnmapMemObject, CommandQueue, Memory, void *, accelOpenCLEvents);
  accelOpenCLFunction(Status, EnqueueMarkerWithWaitList, CommandQueue, accelOpenCLEvents);
  accelOpenCLFunction(Status, EnqueueBarrierWithWaitList, CommandQueue, accelOpenCLEvents);
  accelOpenCLFunction(Status,
                      EnqueueNDRangeKernel,
                      CommandQueue,
                      KernelHandle,
                      Count,
                      const Size *,
                      const Size *,
                      const Size *,
                      accelOpenCLEvents);

  accelOpenCLFunction(Status, GetEventInfo, EventHandle, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, GetEventProfilingInfo, EventHandle, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, WaitForEvents, Count, const EventHandle *);
  accelOpenCLFunction(Status, ReleaseEvent, EventHandle);

  accelOpenCLFunction(ProgramHandle, CreateProgramWithSource, Context, Count, const char **, const Size *, Status *);
  accelOpenCLFunction(ProgramHandle,
                      CreateProgramWithBinary,
                      Context,
                      Count,
                      const DeviceId *,
                      const Size *,
                      const char **,
                      Status *,
                      Status *);
  accelOpenCLFunction(Status, BuildProgram, ProgramHandle, Count, const DeviceId *, const char *, void *, void *);
  accelOpenCLFunction(Status, GetProgramInfo, ProgramHandle, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, GetProgramBuildInfo, ProgramHandle, DeviceId, Count, Size, void *, Size *);
  accelOpenCLFunction(Status, ReleaseProgram, ProgramHandle);
  accelOpenCLFunction(KernelHandle, CreateKernel, ProgramHandle, const char *, Status *);
  accelOpenCLFunction(Status, SetKernelArg, KernelHandle, Count, Size, const void *);
  accelOpenCLFunction(Status, ReleaseKernel, KernelHandle);
};

#undef accelOpenCLEvents
#undef accelOpenCLFunction

const Api &
GetApi();

/** Throws an error that says which action failed, why, and what helps. */
void
Check(Status status, const char * action);

/** Releases a handle, except in a forked process, where the driver's threads are gone. */
template <typename THandle>
struct Releaser
{
  Status (*release)(THandle){ nullptr };

  void
  operator()(THandle handle) const
  {
    if (!IsForkOfDriverProcess())
    {
      release(handle);
    }
  }
};

template <typename THandle>
using Owned = std::unique_ptr<std::remove_pointer_t<THandle>, Releaser<THandle>>;

/** Calls a clCreate function, whose last parameter is the status. */
template <typename THandle, typename TCreate, typename... TArguments>
Owned<THandle>
Create(const char * action, Status (*release)(THandle), TCreate create, TArguments... arguments)
{
  Status         status = Success;
  Owned<THandle> handle(create(arguments..., &status), { release });
  Check(status, action);
  return handle;
}

/** Calls a clGet...Info function. A value that the driver does not know is 0. */
template <typename T, typename TQuery, typename... TKeys>
T
Query(TQuery query, TKeys... keys)
{
  T value{};
  query(keys..., sizeof(T), static_cast<void *>(&value), nullptr); // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <typename TQuery, typename... TKeys>
std::string
QueryText(TQuery query, TKeys... keys)
{
  Size size = 0;
  query(keys..., 0, nullptr, &size);
  std::string text(size + 1, '\0');
  query(keys..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

} // namespace itk::accel::opencl

#endif
