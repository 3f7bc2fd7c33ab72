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
#include "Runtime/KeptMemory.h"

#include "Runtime/DeviceContext.h"

#include <map>
#include <utility>

namespace itk::accel
{
namespace
{
struct Registry
{
  std::mutex                                        mutex;
  std::map<const KeptMemory *, DeviceMemoryPointer> kept;
};

Registry &
GetRegistry()
{
  // Never destroyed: filters may outlive main.
  static auto * const registry = new Registry;
  return *registry;
}
} // namespace

DeviceMemoryPointer
KeptMemory::Exchange(DeviceMemoryPointer memory)
{
  Registry &            registry = GetRegistry();
  const std::lock_guard lock(registry.mutex);
  const auto            old = registry.kept.extract(this);
  if (memory)
  {
    std::size_t bytes = memory->bytes;
    for (const auto & [owner, other] : registry.kept)
    {
      bytes += other->context == memory->context ? other->bytes : 0;
    }
    if (bytes <= memory->context->GetPool().GetLimit() / 8)
    {
      registry.kept.emplace(this, std::move(memory));
    }
  }
  return old ? old.mapped() : nullptr;
}

void
KeptMemory::DropAll()
{
  const std::lock_guard lock(GetRegistry().mutex);
  GetRegistry().kept.clear();
}

} // namespace itk::accel
