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
#ifndef AccelProgramCache_h
#define AccelProgramCache_h

#include "Runtime/Device.h"
#include "Runtime/ProgramSource.h"

#include <map>
#include <mutex>
#include <unordered_map>

namespace itk::accel
{

/** One device's compiled programs: from memory, else from disk, else from the compiler. */
class Accel_EXPORT ProgramCache
{
public:
  explicit ProgramCache(Device & device)
    : m_Device(device)
  {}

  const Kernel &
  GetKernel(const ProgramSource & source, const std::string & name);

  /** The text of each program built so far, so that tests can give it to the other back end's compiler. */
  std::vector<std::string>
  GetSources();

private:
  /** With a lock of its own, a slow compile holds up only the threads that need its result. */
  struct Entry
  {
    explicit Entry(ProgramSource programSource)
      : source(std::move(programSource))
    {}

    const ProgramSource                            source;
    std::mutex                                     mutex;
    std::unique_ptr<Program>                       program;
    std::map<std::string, std::unique_ptr<Kernel>> kernels;
  };

  std::unique_ptr<Program>
  Build(const ProgramSource & source) const;

  Device &                               m_Device;
  std::mutex                             m_Mutex;
  std::unordered_map<std::string, Entry> m_Entries;
};

} // namespace itk::accel

#endif
