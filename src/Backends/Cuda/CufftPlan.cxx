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
#include "Backends/Cuda/CudaApi.h"
#include "Backends/FourierPlan.h"
#include "Runtime/Error.h"

#include <algorithm>
#include <list>

namespace itk::accel
{
namespace cuda
{
namespace
{
using Handle = int;
using Long = long long;

constexpr Result AllocationFailed = 2;
constexpr int    ComplexFloat = 0x29;
constexpr int    ComplexDouble = 0x69;

int
DriverMajorVersion()
{
  int version = 0;
  Check(GetApi().DriverGetVersion(&version), "start");
  return version / 1000;
}

#define accelCufftFunction(name, ...) \
  Result (*const name)(__VA_ARGS__) = library.Find<Result(__VA_ARGS__)>("cufft" #name)

struct CufftApi
{
  SharedLibrary library{ CufftFiles(DriverMajorVersion()) };

  accelCufftFunction(Create, Handle *);
  accelCufftFunction(Destroy, Handle);
  accelCufftFunction(SetAutoAllocation, Handle, int);
  accelCufftFunction(MakePlanMany64, Handle, int, Long *, Long *, Long, Long, Long *, Long, Long, int, Long, size_t *);
  accelCufftFunction(SetStream, Handle, Stream);
  accelCufftFunction(SetWorkArea, Handle, Pointer);
  accelCufftFunction(ExecC2C, Handle, Pointer, Pointer, int);
  accelCufftFunction(ExecZ2Z, Handle, Pointer, Pointer, int);
};

const CufftApi &
GetCufft()
{
  static const CufftApi api;
  if (!api.library.IsUsable())
  {
    accelThrow("An FFT on CUDA needs the cuFFT of CUDA 12 or later, and no newer than the driver's CUDA ",
               DriverMajorVersion(),
               ". Install the CUDA toolkit, conda-forge's libcufft or Python's itk-accel[cuda], or choose an OpenCL "
               "device with ITK_ACCEL_DEVICE.");
  }
  return api;
}

void
CheckCufft(Result result, const char * action)
{
  if (result == AllocationFailed)
  {
    accelThrowAs(DeviceMemoryError, "cuFFT had no memory to ", action, ". Free memory on the device.");
  }
  if (result != Success)
  {
    accelThrow("cuFFT could not ", action, " (error ", result, "). Choose another device with ITK_ACCEL_DEVICE.");
  }
}

/** One of cuFFT's plans. It transforms up to three neighbouring axes. */
class Stage : public Resource
{
public:
  explicit Stage(Context context)
    : m_Context(context)
  {
    CheckCufft(GetCufft().Create(&m_Handle), "plan a transform");
  }

  ~Stage() override
  {
    const ContextScope scope(m_Context);
    m_Api.Destroy(m_Handle);
  }

  /** Returns the scratch bytes. */
  std::size_t
  Plan(const FourierProblem & problem, std::size_t begin, std::size_t end)
  {
    std::vector<Long> lengths;
    for (std::size_t axis = end; axis-- > begin;)
    {
      lengths.push_back(problem.axes[axis].length);
    }

    // cuFFT batches along one axis. With numbers both below and above the transform, a loop covers the fewer.
    const Long below = problem.Span(0, begin);
    const Long through = problem.Span(0, end);
    const Long above = problem.Span(end, problem.axes.size());
    const bool batchesAbove = above >= below;
    const Long distance = batchesAbove ? through : 1;
    m_Calls = std::min(above, below);
    m_CallBytes = (batchesAbove ? 1 : through) * problem.NumberBytes();

    std::size_t  scratchBytes = 0;
    Long * const size = lengths.data();

    // cuFFT keeps its quickest kernels for plans that name no layout.
    Long * const layout = below == 1 ? nullptr : size;
    CheckCufft(m_Api.SetAutoAllocation(m_Handle, 0), "plan a transform");
    CheckCufft(m_Api.MakePlanMany64(m_Handle,
                                    static_cast<int>(lengths.size()),
                                    size,
                                    layout,
                                    below,
                                    distance,
                                    layout,
                                    below,
                                    distance,
                                    problem.type == ScalarType::Float32 ? ComplexFloat : ComplexDouble,
                                    std::max(above, below),
                                    &scratchBytes),
               "plan a transform");
    return scratchBytes;
  }

  void
  Run(const FourierProblem & problem, Stream stream, Pointer from, Pointer to, const Buffer * scratch) const
  {
    CheckCufft(m_Api.SetStream(m_Handle, stream), "use the stream");
    if (scratch != nullptr)
    {
      CheckCufft(m_Api.SetWorkArea(m_Handle, scratch->GetAddress()), "use its scratch memory");
    }
    const auto execute = problem.type == ScalarType::Float32 ? m_Api.ExecC2C : m_Api.ExecZ2Z;
    for (Long call = 0; call < m_Calls; ++call)
    {
      const Pointer offset = call * m_CallBytes;
      CheckCufft(execute(m_Handle, from + offset, to + offset, problem.isInverse ? 1 : -1), "run a transform");
    }
  }

private:
  const CufftApi & m_Api{ GetCufft() };
  Context          m_Context;
  Handle           m_Handle{ 0 };
  Long             m_Calls{ 1 };
  Pointer          m_CallBytes{ 0 };
};

class CufftPlan : public FourierPlan
{
public:
  CufftPlan(Context context, const FourierProblem & problem)
    : m_Context(context)
    , m_Problem(problem)
  {
    constexpr std::size_t highestRank = 3;
    const ContextScope    scope(context);
    for (std::size_t begin = 0; begin < problem.axes.size();)
    {
      std::size_t end = begin;
      while (end < std::min(begin + highestRank, problem.axes.size()) && problem.axes[end].isTransformed)
      {
        ++end;
      }
      if (end > begin)
      {
        m_ScratchBytes = std::max(m_ScratchBytes, m_Stages.emplace_back(context).Plan(problem, begin, end));
      }
      begin = std::max(end, begin + 1);
    }
  }

  void
  Run(Queue & queue, const Buffer & from, const Buffer & to, const Buffer * scratch) override
  {
    const ContextScope scope(m_Context);
    Pointer            source = from.GetAddress();
    for (const Stage & stage : m_Stages)
    {
      stage.Run(m_Problem, static_cast<Stream>(queue.GetNativeHandle()), source, to.GetAddress(), scratch);
      source = to.GetAddress();
    }
  }

private:
  Context          m_Context;
  FourierProblem   m_Problem;
  std::list<Stage> m_Stages;
};
} // namespace
} // namespace cuda

std::unique_ptr<FourierPlan>
CreateCufftPlan(Device & device, const FourierProblem & problem)
{
  return std::make_unique<cuda::CufftPlan>(static_cast<cuda::Context>(device.GetNativeContext()), problem);
}

} // namespace itk::accel
