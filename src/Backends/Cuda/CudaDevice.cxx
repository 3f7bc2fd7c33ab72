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
#include "Backends/Cuda/Nvrtc.h"
#include "Runtime/Error.h"

#include <array>

namespace itk::accel
{
namespace cuda
{
namespace
{
class CudaBuffer : public Buffer
{
public:
  /** A null context means that the memory is the user's. */
  CudaBuffer(Context owner, Pointer pointer)
    : m_Owner(owner)
    , m_Pointer(pointer)
  {}

  ~CudaBuffer() override
  {
    if (m_Owner != nullptr)
    {
      ContextScope(m_Owner)->MemFree(m_Pointer);
    }
  }

  void *
  GetNativeHandle() const override
  {
    return reinterpret_cast<void *>(m_Pointer); // NOLINT(performance-no-int-to-ptr)
  }

  std::uintptr_t
  GetAddress() const override
  {
    return m_Pointer;
  }

private:
  Context m_Owner;
  Pointer m_Pointer;
};

/** Host memory that the driver allocated or registered, and the call that undoes that. */
class CudaPinnedBuffer : public PinnedBuffer
{
public:
  CudaPinnedBuffer(Context context, void * memory, Result (*undo)(void *))
    : m_Context(context)
    , m_Memory(memory)
    , m_Undo(undo)
  {}

  ~CudaPinnedBuffer() override
  {
    const ContextScope scope(m_Context);
    m_Undo(m_Memory);
  }

  std::byte *
  GetData() const override
  {
    return static_cast<std::byte *>(m_Memory);
  }

private:
  Context m_Context;
  void *  m_Memory;
  Result (*m_Undo)(void *);
};

class CudaProgram : public Program
{
public:
  CudaProgram(Context context, std::string binary)
    : m_Context(context)
    , m_Binary(std::move(binary))
  {
    Check(ContextScope(context)->ModuleLoadData(&m_Module, m_Binary.c_str()), "load a program");
  }

  ~CudaProgram() override { ContextScope(m_Context)->ModuleUnload(m_Module); }

  std::unique_ptr<Kernel>
  CreateKernel(const std::string & name) const override
  {
    auto kernel = std::make_unique<CudaKernel>();
    Check(ContextScope(m_Context)->ModuleGetFunction(&kernel->function, m_Module, name.c_str()), "find a kernel");
    return kernel;
  }

  std::string
  GetBinary() const override
  {
    return m_Binary;
  }

private:
  Context     m_Context;
  std::string m_Binary;
  Module      m_Module{ nullptr };
};

class CudaDevice : public Device
{
public:
  CudaDevice(int ordinal, int driverVersion, const Nvrtc & compiler)
    : m_Ordinal(ordinal)
    , m_Compiler(compiler)
  {
    std::array<char, 256> name{};
    std::size_t           memoryBytes = 0;
    Check(GetApi().DeviceGet(&m_Handle, ordinal), "list its devices");
    Check(GetApi().DeviceGetName(name.data(), name.size(), m_Handle), "list its devices");
    Check(GetApi().DeviceTotalMem(&memoryBytes, m_Handle), "list its devices");
    m_Architecture = 10 * this->GetAttribute(AttributeCapabilityMajor) + this->GetAttribute(AttributeCapabilityMinor);

    m_Properties.description = name.data();
    m_Properties.boundsRegisters = true;
    m_Properties.toolchain = Text("CUDA ", driverVersion, " NVRTC ", compiler.GetIdentity(), " sm_", m_Architecture);
    m_Properties.memoryBytes = memoryBytes;
    m_Properties.maximumAllocationBytes = memoryBytes;
    m_Properties.localMemoryBytes = this->GetAttribute(AttributeSharedMemoryPerBlock);
    m_Properties.maximumArgumentBytes =
      m_Architecture >= 70 && driverVersion >= 12010 && compiler.GetVersion() != "12.0" ? 32764 : 4096;
    m_Properties.computeUnits = this->GetAttribute(AttributeMultiprocessors);
    m_Properties.hasDouble = true;
    m_Properties.canPinHostMemory = true;
    if (!compiler.Supports(m_Architecture))
    {
      accelThrow("NVRTC ", compiler.GetVersion(), " cannot compile for the ", name.data(), ". Install NVRTC 12.");
    }
  }

  void
  Open() override
  {
    // The primary context is the one that CuPy, PyTorch and the CUDA runtime use, so memory and streams are shared.
    Check(GetApi().DevicePrimaryCtxRetain(&m_Context, m_Handle), "open the device");
  }

  void *
  GetNativeContext() const override
  {
    return m_Context;
  }

  std::unique_ptr<Buffer>
  Allocate(std::size_t bytes) override
  {
    Pointer pointer = 0;
    Check(ContextScope(m_Context)->MemAlloc(&pointer, bytes), "allocate device memory");
    return std::make_unique<CudaBuffer>(m_Context, pointer);
  }

  std::unique_ptr<Buffer>
  BorrowBuffer(void * nativeHandle, std::size_t bytes) override
  {
    const ContextScope api(m_Context);
    const auto         pointer = reinterpret_cast<Pointer>(nativeHandle);
    int                ordinal = -1;
    Pointer            start = 0;
    std::size_t        size = 0;
    if (api->PointerGetAttribute(&ordinal, PointerDeviceOrdinal, pointer) != Success || ordinal != m_Ordinal)
    {
      accelThrow("The pointer is not memory of this device. Name the device that holds it with SetDevice().");
    }
    if (api->PointerGetAttribute(&start, PointerRangeStart, pointer) == Success &&
        api->PointerGetAttribute(&size, PointerRangeSize, pointer) == Success && pointer + bytes > start + size)
    {
      accelThrow("The image needs ", bytes, " bytes, and the device memory has ", start + size - pointer, '.');
    }
    return std::make_unique<CudaBuffer>(nullptr, pointer);
  }

  std::unique_ptr<PinnedBuffer>
  AllocatePinned(std::size_t bytes) override
  {
    void * memory = nullptr;
    Check(ContextScope(m_Context)->MemHostAlloc(&memory, bytes, HostMemoryPortable), "allocate pinned host memory");
    return std::make_unique<CudaPinnedBuffer>(m_Context, memory, GetApi().MemFreeHost);
  }

  std::unique_ptr<Resource>
  Pin(void * memory, std::size_t bytes) override
  {
    if (ContextScope(m_Context)->MemHostRegister(memory, bytes, HostMemoryPortable) != Success)
    {
      return nullptr;
    }
    return std::make_unique<CudaPinnedBuffer>(m_Context, memory, GetApi().MemHostUnregister);
  }

  std::unique_ptr<Queue>
  CreateQueue(bool timed) override
  {
    return CreateStream(m_Context, timed);
  }

  std::unique_ptr<Queue>
  BorrowQueue(void * nativeHandle) override
  {
    return BorrowStream(m_Context, static_cast<Stream>(nativeHandle));
  }

  std::unique_ptr<Program>
  CompileProgram(const std::string & source) override
  {
    return this->LoadProgram(m_Compiler.Compile(source, m_Architecture));
  }

  std::unique_ptr<Program>
  LoadProgram(const std::string & binary) override
  {
    return std::make_unique<CudaProgram>(m_Context, binary);
  }

private:
  int
  GetAttribute(int attribute) const
  {
    int value = 0;
    Check(GetApi().DeviceGetAttribute(&value, attribute, m_Handle), "list its devices");
    return value;
  }

  int     m_Ordinal;
  int     m_Handle{ 0 };
  int     m_Architecture{ 0 };
  Nvrtc   m_Compiler;
  Context m_Context{ nullptr };
};
} // namespace
} // namespace cuda

Discovery
DiscoverCudaDevices()
{
  using namespace cuda;
  Discovery discovery;
  try
  {
    if (!GetApi().library.IsUsable())
    {
      accelThrow("CUDA needs NVIDIA's driver, which is not installed.");
    }
    int version = 0;
    Check(GetApi().DriverGetVersion(&version), "start");
    const Nvrtc compiler(version / 1000);
    if (!compiler.IsUsable())
    {
      accelThrow("CUDA needs NVRTC 12 or later, and no newer than the driver's CUDA ",
                 version / 1000,
                 ". Install the CUDA toolkit or conda-forge's cuda-nvrtc.");
    }
    int count = 0;
    Check(GetApi().Init(0), "start");
    Check(GetApi().DeviceGetCount(&count), "list its devices");

    // The driver's order, fastest first by default, is kept so that cuda:N is device N of every other library.
    for (int ordinal = 0; ordinal < count; ++ordinal)
    {
      discovery.devices.push_back(std::make_unique<CudaDevice>(ordinal, version, compiler));
    }
  }
  catch (const Error & error)
  {
    discovery.problem = error.GetDescription();
  }
  return discovery;
}

} // namespace itk::accel
