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
#ifndef AccelCopyTeam_h
#define AccelCopyTeam_h

// Threads that copy between images and pinned rings. One core moves a fifth of what the bus does.
// ITK's threaders do not serve here: they block the caller, which has to keep three queues fed meanwhile.

#include "Runtime/HostPool.h"
#include "Runtime/HostRegion.h"

#include <atomic>
#include <functional>

namespace itk::accel
{

struct StagingCopy
{
  const HostRegion * region{ nullptr };
  std::size_t        begin{ 0 };
  std::size_t        end{ 0 };

  /** Where the byte at `begin` lies in the ring. */
  std::byte * staging{ nullptr };
  Direction   direction{ Direction::Upload };

  /** Counts the bytes that are still to copy. */
  std::atomic<std::size_t> * remaining{ nullptr };
};

/** Queues a copy in pieces, and sees that up to `helpers` threads of the team are awake. */
void
SubmitCopy(const StagingCopy & copy, unsigned int helpers);

/** Calls a function with each number below a count, on this thread and on up to `helpers` others, and waits. */
void
RunOnTeam(std::size_t count, unsigned int helpers, const std::function<void(std::size_t)> & task);

/** Writes to each page of new memory, a huge page to a thread, and waits. */
void
TouchPages(std::byte * memory, std::size_t bytes, unsigned int helpers);

/** Copies one queued piece on this thread. Returns false if there was none. */
bool
HelpCopy();

} // namespace itk::accel

#endif
