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
#ifndef AccelHostPool_h
#define AccelHostPool_h

// The pool of output buffers. itkAccelPooledContainer.h declares how they are taken and returned.

#include "Runtime/Device.h"
#include "itkAccelPooledContainer.h"

namespace itk::accel
{

enum class Direction : std::uint8_t
{
  Upload,
  Download
};

/** Scratch memory on the host that returns to the pool. */
using PooledHostMemory = std::shared_ptr<void>;

inline PooledHostMemory
MakePooledHostMemory(std::size_t bytes)
{
  return { AcquireHostMemory(bytes), ReleaseHostMemory };
}

/** Notes a transfer of host memory, and says whether the device can copy it directly.
 *
 * Pinning costs about three staged copies, so a pooled buffer is pinned only when it travels the same way again. */
bool
PrepareDirectTransfer(Device & device, const void * memory, std::size_t bytes, Direction direction);

/** Whether this is a pooled buffer that nothing has used yet. It is true only once. */
bool
ClaimFirstUse(void * memory);

/** Frees idle buffers, oldest first, until at most that many bytes remain. */
void
ShrinkHostPool(std::size_t bytes);

} // namespace itk::accel

#endif
