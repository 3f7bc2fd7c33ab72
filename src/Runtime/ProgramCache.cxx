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
#include "Runtime/ProgramCache.h"

#include "Runtime/Counters.h"
#include "Runtime/DiskCache.h"
#include "Runtime/Error.h"

namespace itk::accel
{

const Kernel &
ProgramCache::GetKernel(const ProgramSource & source, const std::string & name)
{
  std::unique_lock cacheLock(m_Mutex);
  Entry &          entry = m_Entries.try_emplace(source.GetKey(), source).first->second;
  cacheLock.unlock();

  const std::lock_guard entryLock(entry.mutex);
  if (!entry.program)
  {
    entry.program = this->Build(source);
  }
  std::unique_ptr<Kernel> & kernel = entry.kernels[name];
  if (!kernel)
  {
    kernel = entry.program->CreateKernel(name);
  }
  return *kernel;
}

std::unique_ptr<Program>
ProgramCache::Build(const ProgramSource & source) const
{
  const std::string text = source.Assemble();
  const std::string key = m_Device.GetProperties().toolchain + '\n' + text;
  const DiskCache   disk(AccelConfiguration::GetCacheDirectory());

  if (const std::string binary = disk.Load(key); !binary.empty())
  {
    try
    {
      auto program = m_Device.LoadProgram(binary);
      ++counters.programsLoadedFromDisk;
      return program;
    }
    catch (const Error &) // NOLINT(bugprone-empty-catch): compiling replaces a binary that the driver rejects.
    {}
  }
  auto program = m_Device.CompileProgram(text);
  ++counters.programsCompiled;
  disk.Store(key, program->GetBinary());
  return program;
}

std::vector<std::string>
ProgramCache::GetSources()
{
  const std::lock_guard    cacheLock(m_Mutex);
  std::vector<std::string> sources;
  for (auto & [key, entry] : m_Entries)
  {
    const std::lock_guard entryLock(entry.mutex);
    if (entry.program)
    {
      sources.push_back(entry.source.Assemble());
    }
  }
  return sources;
}

} // namespace itk::accel
