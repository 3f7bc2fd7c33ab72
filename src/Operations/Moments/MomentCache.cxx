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
#include "Operations/Moments/MomentCache.h"

#include "Runtime/Error.h"

#include <list>
#include <mutex>

namespace itk::accel
{
namespace
{
constexpr std::size_t MostSharedPlans = 4;

using TablesPointer = std::shared_ptr<const MomentTables>;

std::size_t
BytesOf(const MomentTables & tables)
{
  return tables.integers.size() * sizeof(Int32) + tables.reals.size();
}

std::string
KeyOf(const MomentTask & task, const std::string & variant)
{
  const MomentSettings & settings = task.settings;
  const Extent           size = PatchSizeOf(task.halo);
  return Text(variant, ' ', task.IsZernike(), ' ', settings.dimension, ' ', settings.order, ' ', NameOf(task.real)) +
         Text(' ', size[0], ' ', size[1], ' ', size[2], ' ', settings.sampling) +
         Text(std::hexfloat, ' ', settings.discRadius, ' ', settings.centerOffset[0], ' ', settings.centerOffset[1]);
}

TablesPointer
FindOrMake(const std::string & key, const MomentCache::Make & make)
{
  // Never destroyed, like the runtime's singletons.
  static auto &     recent = *new std::list<TablesPointer>;
  static std::mutex mutex;
  {
    const std::lock_guard lock(mutex);
    const auto            found = std::ranges::find_if(recent, [&](const auto & plan) { return plan->key == key; });
    if (found != recent.end())
    {
      recent.splice(recent.begin(), recent, found);
      return recent.front();
    }
  }
  const std::shared_ptr<MomentTables> made = make();
  made->key = key;
  if (BytesOf(*made) <= MomentCache::MostKeptBytes)
  {
    const std::lock_guard lock(mutex);
    recent.push_front(made);
    recent.resize(std::min(recent.size(), MostSharedPlans));
  }
  return made;
}
} // namespace

TablesPointer
MomentCache::Find(const MomentTask & task, const std::string & variant, const Make & make)
{
  const std::string key = KeyOf(task, variant);
  if (m_Plan && m_Plan->key == key)
  {
    return m_Plan;
  }
  m_Plan = nullptr;
  m_Integers.Exchange(nullptr);
  m_Reals.Exchange(nullptr);
  return FindOrMake(key, make);
}

DeviceTables
MomentCache::Load(Job & job, const TablesPointer & plan)
{
  DeviceTables tables{ m_Integers.Exchange(nullptr), m_Reals.Exchange(nullptr) };
  if (std::exchange(m_Plan, nullptr) == plan && tables.integers && tables.reals &&
      tables.reals->context == &job.GetContext())
  {
    job.Use(tables.integers);
    job.Use(tables.reals);
  }
  else
  {
    tables = { job.Upload(plan->integers), job.Upload(plan->reals) };
  }
  if (BytesOf(*plan) <= std::min(MostKeptBytes, job.GetContext().GetPool().GetLimit() / 256))
  {
    m_Plan = plan;
    m_Integers.Exchange(tables.integers);
    m_Reals.Exchange(tables.reals);
  }
  return tables;
}

} // namespace itk::accel
