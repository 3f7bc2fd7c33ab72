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
#ifndef AccelCudaQueue_h
#define AccelCudaQueue_h

#include "Backends/Cuda/CudaApi.h"
#include "Runtime/Device.h"

namespace itk::accel::cuda
{

struct CudaKernel : Kernel
{
  Function function{ nullptr };
};

std::unique_ptr<Queue>
CreateStream(Context context, bool timed);

std::unique_ptr<Queue>
BorrowStream(Context context, Stream stream);

} // namespace itk::accel::cuda

#endif
