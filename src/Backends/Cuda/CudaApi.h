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
#ifndef AccelCudaApi_h
#define AccelCudaApi_h

// The part of the CUDA driver's interface that Accel calls. Declaring it here lets the module build without a toolkit.

#include "Runtime/System.h"

namespace itk::accel::cuda
{

using Result = int;
using Pointer = unsigned long long;
using Context = struct ContextTag *;
using Stream = struct StreamTag *;
using EventHandle = struct EventTag *;
using Module = struct ModuleTag *;
using Function = struct FunctionTag *;

constexpr Result Success = 0;
constexpr Result OutOfMemory = 2;
constexpr Result NotReady = 600;

constexpr int AttributeSharedMemoryPerBlock = 8;
constexpr int AttributeMultiprocessors = 16;
constexpr int AttributeCapabilityMajor = 75;
constexpr int AttributeCapabilityMinor = 76;

constexpr int PointerDeviceOrdinal = 9;
constexpr int PointerRangeStart = 11;
constexpr int PointerRangeSize = 12;

constexpr unsigned int HostMemoryPortable = 1;
constexpr unsigned int StreamNonBlocking = 1;
constexpr unsigned int EventWithoutTiming = 2;

#define accelCudaFunction(name, symbol, ...) \
  Result (*const name)(__VA_ARGS__) = library.Find<Result(__VA_ARGS__)>(#symbol)

struct Api
{
  SharedLibrary library{ CudaDriverFiles() };

  accelCudaFunction(Init, cuInit, unsigned int);
  accelCudaFunction(GetErrorName, cuGetErrorName, Result, const char **);
  accelCudaFunction(GetErrorString, cuGetErrorString, Result, const char **);
  accelCudaFunction(DriverGetVersion, cuDriverGetVersion, int *);
  accelCudaFunction(DeviceGetCount, cuDeviceGetCount, int *);
  accelCudaFunction(DeviceGet, cuDeviceGet, int *, int);
  accelCudaFunction(DeviceGetName, cuDeviceGetName, char *, int, int);
  accelCudaFunction(DeviceGetAttribute, cuDeviceGetAttribute, int *, int, int);
  accelCudaFunction(DeviceTotalMem, cuDeviceTotalMem_v2, std::size_t *, int);
  accelCudaFunction(DevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, Context *, int);
  accelCudaFunction(CtxPushCurrent, cuCtxPushCurrent_v2, Context);
  accelCudaFunction(CtxPopCurrent, cuCtxPopCurrent_v2, Context *);

  accelCudaFunction(MemAlloc, cuMemAlloc_v2, Pointer *, std::size_t);
  accelCudaFunction(MemFree, cuMemFree_v2, Pointer);
  accelCudaFunction(MemHostAlloc, cuMemHostAlloc, void **, std::size_t, unsigned int);
  accelCudaFunction(MemFreeHost, cuMemFreeHost, void *);
  accelCudaFunction(MemHostRegister, cuMemHostRegister_v2, void *, std::size_t, unsigned int);
  accelCudaFunction(MemHostUnregister, cuMemHostUnregister, void *);
  accelCudaFunction(PointerGetAttribute, cuPointerGetAttribute, void *, int, Pointer);
  accelCudaFunction(MemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, Pointer, const void *, std::size_t, Stream);
  accelCudaFunction(MemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, void *, Pointer, std::size_t, Stream);
  accelCudaFunction(MemcpyDtoDAsync, cuMemcpyDtoDAsync_v2, Pointer, Pointer, std::size_t, Stream);
  accelCudaFunction(MemsetD8Async, cuMemsetD8Async, Pointer, unsigned char, std::size_t, Stream);

  accelCudaFunction(StreamCreate, cuStreamCreate, Stream *, unsigned int);
  accelCudaFunction(StreamDestroy, cuStreamDestroy_v2, Stream);
  accelCudaFunction(StreamSynchronize, cuStreamSynchronize, Stream);
  accelCudaFunction(StreamWaitEvent, cuStreamWaitEvent, Stream, EventHandle, unsigned int);
  accelCudaFunction(EventCreate, cuEventCreate, EventHandle *, unsigned int);
  accelCudaFunction(EventDestroy, cuEventDestroy_v2, EventHandle);
  accelCudaFunction(EventRecord, cuEventRecord, EventHandle, Stream);
  accelCudaFunction(EventQuery, cuEventQuery, EventHandle);
  accelCudaFunction(EventSynchronize, cuEventSynchronize, EventHandle);
  accelCudaFunction(EventElapsedTime, cuEventElapsedTime, float *, EventHandle, EventHandle);

  accelCudaFunction(ModuleLoadData, cuModuleLoadData, Module *, const void *);
  accelCudaFunction(ModuleUnload, cuModuleUnload, Module);
  accelCudaFunction(ModuleGetFunction, cuModuleGetFunction, Function *, Module, const char *);
  accelCudaFunction(LaunchKernel,
                    cuLaunchKernel,
                    Function,
                    unsigned int,
                    unsigned int,
                    unsigned int,
                    unsigned int,
                    unsigned int,
                    unsigned int,
                    unsigned int,
                    Stream,
                    void **,
                    void **);
};

#undef accelCudaFunction

const Api &
GetApi();

std::string
Describe(Result result);

/** Throws an error that says which action failed, why, and what helps. */
void
Check(Result result, const char * action);

/** Makes a context current, and then restores the one that other libraries on this thread expect. */
class ContextScope
{
public:
  explicit ContextScope(Context context)
    : m_IsPushed(GetApi().CtxPushCurrent(context) == Success)
  {}

  ContextScope(const ContextScope &) = delete;
  ContextScope &
  operator=(const ContextScope &) = delete;

  ~ContextScope()
  {
    if (m_IsPushed)
    {
      Context popped = nullptr;
      GetApi().CtxPopCurrent(&popped);
    }
  }

  const Api *
  operator->() const
  {
    return &GetApi();
  }

private:
  bool m_IsPushed;
};

} // namespace itk::accel::cuda

#endif
