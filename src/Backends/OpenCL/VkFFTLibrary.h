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
#ifndef AccelVkFFTLibrary_h
#define AccelVkFFTLibrary_h

// Includes VkFFT, with the OpenCL names that it uses bound to the loader that Accel opens at run time.
// The build gives it an empty <CL/cl.h>.

#include "Backends/OpenCL/OpenCLApi.h"
#include "itkAccelImageView.h"

#include <array>
#include <cinttypes>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming)
using cl_int = itk::accel::opencl::Status;
using cl_uint = itk::accel::opencl::Count;
using cl_ulong = std::uint64_t;
using cl_platform_id = itk::accel::opencl::Platform;
using cl_device_id = itk::accel::opencl::DeviceId;
using cl_context = itk::accel::opencl::Context;
using cl_command_queue = itk::accel::opencl::CommandQueue;
using cl_mem = itk::accel::opencl::Memory;
using cl_program = itk::accel::opencl::ProgramHandle;
using cl_kernel = itk::accel::opencl::KernelHandle;

#define CL_TRUE 1
#define CL_SUCCESS itk::accel::opencl::Success
#define CL_DEVICE_VENDOR_ID itk::accel::opencl::DeviceVendorId
#define CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS 0x1003
#define CL_DEVICE_MAX_WORK_GROUP_SIZE itk::accel::opencl::DeviceMaximumThreads
#define CL_DEVICE_MAX_WORK_ITEM_SIZES 0x1005
#define CL_DEVICE_LOCAL_MEM_SIZE itk::accel::opencl::DeviceLocalMemory
#define CL_MEM_READ_WRITE itk::accel::opencl::MemoryReadWrite
#define CL_MEM_READ_ONLY itk::accel::opencl::MemoryReadOnly
#define CL_MEM_COPY_HOST_PTR (1 << 5)
#define CL_PROGRAM_BINARY_SIZES itk::accel::opencl::ProgramBinarySizes
#define CL_PROGRAM_BINARIES itk::accel::opencl::ProgramBinaries
#define CL_PROGRAM_BUILD_LOG itk::accel::opencl::ProgramBuildLog

#define clCreateBuffer itk::accel::opencl::GetApi().CreateBuffer
#define clCreateCommandQueue itk::accel::opencl::GetApi().CreateCommandQueue
#define clEnqueueNDRangeKernel itk::accel::opencl::GetApi().EnqueueNDRangeKernel
#define clEnqueueReadBuffer itk::accel::opencl::GetApi().EnqueueReadBuffer
#define clEnqueueWriteBuffer itk::accel::opencl::GetApi().EnqueueWriteBuffer
#define clFinish itk::accel::opencl::GetApi().Finish
#define clGetDeviceInfo itk::accel::opencl::GetApi().GetDeviceInfo
#define clGetProgramBuildInfo itk::accel::opencl::GetApi().GetProgramBuildInfo
#define clGetProgramInfo itk::accel::opencl::GetApi().GetProgramInfo
#define clReleaseCommandQueue itk::accel::opencl::GetApi().ReleaseCommandQueue
#define clReleaseKernel itk::accel::opencl::GetApi().ReleaseKernel
#define clReleaseMemObject itk::accel::opencl::GetApi().ReleaseMemObject
#define clReleaseProgram itk::accel::opencl::GetApi().ReleaseProgram
#define clSetKernelArg itk::accel::opencl::GetApi().SetKernelArg
#define clCreateProgramWithBinary(context, count, devices, sizes, binaries, ...) \
  itk::accel::opencl::GetApi().CreateProgramWithBinary(                          \
    context, count, devices, sizes, reinterpret_cast<const char **>(binaries), __VA_ARGS__)

// These three throw on failure, after which VkFFT would free its source twice.

inline cl_program
clCreateProgramWithSource(cl_context context, cl_uint, const char ** text, const size_t *, cl_int * status)
{
  // PoCL 7 repeats a load after later barriers instead of keeping its value, unless the memory is volatile.
  std::array<const char *, 2> texts{ "#ifdef IS_CPU\n#define __local volatile __local\n#endif\n", *text };

  cl_program program = itk::accel::opencl::GetApi().CreateProgramWithSource(context, 2, texts.data(), nullptr, status);
  itk::accel::opencl::Check(*status, "create VkFFT's program");
  return program;
}

inline cl_int
clBuildProgram(cl_program program, cl_uint count, const cl_device_id * devices, const char *, void *, void *)
{
  using namespace itk::accel::opencl;
  const bool isCPU = (Query<Flags>(GetApi().GetDeviceInfo, *devices, DeviceType) & DeviceTypeCPU) != 0;
  Check(GetApi().BuildProgram(program, count, devices, isCPU ? "-w -DIS_CPU" : "-w", nullptr, nullptr),
        "compile VkFFT's kernel");
  return Success;
}

inline cl_kernel
clCreateKernel(cl_program program, const char * name, cl_int * status)
{
  cl_kernel kernel = itk::accel::opencl::GetApi().CreateKernel(program, name, status);
  itk::accel::opencl::Check(*status, "find VkFFT's kernel");
  return kernel;
}

#define printf(...) static_cast<void>(0)
// NOLINTEND(readability-identifier-naming)

#define VKFFT_BACKEND 3
#define VKFFT_MAX_FFT_DIMENSIONS 8
#include <vkFFT.h>
#undef printf

static_assert(VKFFT_MAX_FFT_DIMENSIONS == itk::accel::MaximumDimension);

#endif
