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
#ifndef AccelOpenCLQueue_h
#define AccelOpenCLQueue_h

#include "Backends/OpenCL/OpenCLApi.h"
#include "Runtime/Device.h"

#include <mutex>

namespace itk::accel::opencl
{

struct OpenCLKernel : Kernel
{
  Owned<KernelHandle> handle;

  /** A kernel's arguments are state that all threads share until it is enqueued. */
  mutable std::mutex mutex;
};

/** A shared queue also gets commands that Accel does not see. */
std::unique_ptr<Queue>
MakeQueue(Owned<CommandQueue> queue, bool isShared, bool takesTurns);

/** Waits for the kernels of all queues that take turns, and holds back further ones while the lock lives. */
std::unique_lock<std::mutex>
PauseTurns();

} // namespace itk::accel::opencl

#endif
