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
#include "Backends/FourierPlan.h"
#include "Runtime/Error.h"
#include "Runtime/Tuning.h"

#ifdef ACCEL_HAS_VKFFT
#  include "Backends/OpenCL/VkFFTLibrary.h"

#  include <algorithm>

namespace itk::accel
{
namespace opencl
{
namespace
{
void
CheckVkFFT(VkFFTResult result, const char * action)
{
  if (result == VKFFT_ERROR_FAILED_TO_ALLOCATE || result == VKFFT_ERROR_MALLOC_FAILED)
  {
    accelThrowAs(DeviceMemoryError, "VkFFT had no memory to ", action, ". Free memory on the device.");
  }
  if (result != VKFFT_SUCCESS)
  {
    accelThrow(
      "VkFFT could not ", action, " (", getVkFFTErrorString(result), "). Choose another device with ITK_ACCEL_DEVICE.");
  }
}

void
Delete(VkFFTApplication * application)
{
  deleteVkFFT(application);
  delete application;
}

DeviceId
IdOf(Device & device)
{
  constexpr Count              queueDevice = 0x1091;
  const std::unique_ptr<Queue> queue = device.CreateQueue(false);
  return Query<DeviceId>(
    GetApi().GetCommandQueueInfo, static_cast<CommandQueue>(queue->GetNativeHandle()), queueDevice);
}

/** VkFFT keeps pointers to this object's members, and reads the buffers through them at each run. */
class VkFFTPlan : public FourierPlan
{
public:
  VkFFTPlan(Device & device, const FourierProblem & problem)
    : m_Context(static_cast<Context>(device.GetNativeContext()))
    , m_Device(IdOf(device))
    , m_IsInverse(problem.isInverse)
    , m_Bytes(problem.Numbers() * problem.NumberBytes())
  {
    VkFFTConfiguration configuration{};
    configuration.context = &m_Context;
    configuration.device = &m_Device;

    // VkFFT compiles kernels even for an axis that it is told to omit, but not for its batches.
    configuration.FFTdim = problem.axes.size() - (problem.axes.back().isTransformed ? 0 : 1);
    configuration.numberBatches = problem.Span(configuration.FFTdim, problem.axes.size());
    for (std::size_t axis = 0; axis < configuration.FFTdim; ++axis)
    {
      configuration.size[axis] = problem.axes[axis].length;
      configuration.omitDimension[axis] = problem.axes[axis].isTransformed ? 0 : 1;
    }
    configuration.doublePrecision = problem.type == ScalarType::Float64 ? 1 : 0;
    (m_IsInverse ? configuration.makeInversePlanOnly : configuration.makeForwardPlanOnly) = 1;
    configuration.bufferSize = &m_Bytes;
    configuration.userTempBuffer = 1;
    configuration.tempBufferSize = &m_AnyScratchBytes;

    // Padding for a prime length makes an array up to four times as large.
    configuration.useUint64 = problem.Numbers() >= std::int64_t{ 1 } << 29 ? 1 : 0;

    // Tabled twiddle factors are exact, where those of the hardware's sine lose a digit.
    configuration.useLUT = Tuned("VkLut", 1);

    configuration.aimThreads = Tuned("VkAim", 0);
    configuration.coalescedMemory = Tuned("VkCoalesced", 0);

    // VkFFT writes its kernels' constants with sprintf.
    const NumericLocaleScope locale;
    CheckVkFFT(initializeVkFFT(m_Application.get(), configuration), "plan a transform");

    const ::VkFFTPlan & plan = m_IsInverse ? *m_Application->localFFTPlan_inverse : *m_Application->localFFTPlan;
    for (std::size_t axis = 0; axis < problem.axes.size(); ++axis)
    {
      if (problem.axes[axis].isTransformed && plan.numAxisUploads[axis] > 1)
      {
        const std::size_t lines = m_Bytes / problem.axes[axis].length;
        m_ScratchBytes = std::max<std::size_t>(m_ScratchBytes, lines * plan.actualFFTSizePerAxis[axis][axis]);
      }
    }
  }

  void
  Run(Queue & queue, const Buffer & from, const Buffer & to, const Buffer * scratch) override
  {
    if (from.GetNativeHandle() != to.GetNativeHandle())
    {
      queue.Copy(to, from, m_Bytes);
    }

    m_Data = static_cast<Memory>(to.GetNativeHandle());
    m_Scratch = scratch != nullptr ? static_cast<Memory>(scratch->GetNativeHandle()) : nullptr;

    queue.LaunchForeign([this](void * nativeQueue) {
      auto *            handle = static_cast<CommandQueue>(nativeQueue);
      VkFFTLaunchParams launch{};
      launch.commandQueue = &handle;
      launch.buffer = &m_Data;
      launch.tempBuffer = &m_Scratch;
      CheckVkFFT(VkFFTAppend(m_Application.get(), m_IsInverse ? 1 : -1, &launch), "run a transform");
    });
  }

private:
  Context       m_Context;
  DeviceId      m_Device;
  bool          m_IsInverse;
  std::uint64_t m_Bytes;
  std::uint64_t m_AnyScratchBytes{ std::uint64_t{ 1 } << 48 };
  Memory        m_Data{ nullptr };
  Memory        m_Scratch{ nullptr };

  std::unique_ptr<VkFFTApplication, void (*)(VkFFTApplication *)> m_Application{ new VkFFTApplication{}, Delete };
};
} // namespace
} // namespace opencl

std::unique_ptr<FourierPlan>
CreateVkFFTPlan(Device & device, const FourierProblem & problem)
{
  return std::make_unique<opencl::VkFFTPlan>(device, problem);
}

} // namespace itk::accel

#else

std::unique_ptr<itk::accel::FourierPlan>
itk::accel::CreateVkFFTPlan(Device &, const FourierProblem &)
{
  accelThrow("An FFT on OpenCL needs VkFFT, and Accel was built without it. Build it with Accel_USE_VKFFT=ON.");
}

#endif
