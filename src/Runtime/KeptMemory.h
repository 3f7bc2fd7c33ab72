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
#ifndef AccelKeptMemory_h
#define AccelKeptMemory_h

#include "Runtime/DevicePool.h"

namespace itk::accel
{

/** Device memory whose contents a filter keeps between updates, and can compute again.
 * All filters together keep at most an eighth of the memory limit. */
class KeptMemory
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(KeptMemory);
  KeptMemory() = default;
  ~KeptMemory() { this->Exchange(nullptr); }

  /** Keeps other memory, or none. Returns what was kept, or null if that has been dropped. */
  DeviceMemoryPointer
  Exchange(DeviceMemoryPointer memory);

  /** For when the user asks for memory back or changes the limit, and when an update lacks memory. */
  static void
  DropAll();
};

} // namespace itk::accel

#endif
