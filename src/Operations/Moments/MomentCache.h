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
#ifndef AccelMomentCache_h
#define AccelMomentCache_h

#include "Operations/Moments/Patches.h"
#include "Runtime/KeptMemory.h"

namespace itk::accel
{

/** All that kernels read besides pixels, in two arrays. A plan derives from it, and never changes once it is made. */
struct MomentTables
{
  virtual ~MomentTables() = default;

  /** Equal for equal tables. */
  std::string key;

  std::vector<Int32>     integers;
  std::vector<std::byte> reals;
};

struct DeviceTables
{
  DeviceMemoryPointer integers;
  DeviceMemoryPointer reals;
};

/** Keeps a filter's last plan, with its tables on the device. All filters also share the last few plans on the host,
 * since Python's functions make a new filter for each call. */
class MomentCache
{
public:
  /** A larger plan is made again for each update. */
  static constexpr std::size_t MostKeptBytes = std::size_t{ 32 } << 20;

  using Make = std::function<std::shared_ptr<MomentTables>()>;

  /** `variant` tells apart the plans that `make` could give for one task. */
  std::shared_ptr<const MomentTables>
  Find(const MomentTask & task, const std::string & variant, const Make & make);

  DeviceTables
  Load(Job & job, const std::shared_ptr<const MomentTables> & plan);

private:
  std::shared_ptr<const MomentTables> m_Plan;
  KeptMemory                          m_Integers;
  KeptMemory                          m_Reals;
};

/** Works through the slabs of a task by a plan. */
template <typename TPlan>
class PlannedSlabs : public LocalOperation
{
public:
  /** Without a cache, as in a clone, the tables are uploaded anew. */
  PlannedSlabs(const MomentTask & task, std::shared_ptr<const MomentTables> plan, MomentCache * cache)
    : m_Task(task)
    , m_SharedPlan(std::move(plan))
    , m_Plan(static_cast<const TPlan &>(*m_SharedPlan))
    , m_Cache(cache)
  {}

  void
  Prepare(Job & job, const Images &) override
  {
    m_Tables = m_Cache != nullptr ? m_Cache->Load(job, m_SharedPlan) : MomentCache().Load(job, m_SharedPlan);
  }

  Halo
  GetHalo() const override
  {
    return m_Task.halo;
  }

  Demands
  GetDemands(const Images &) const override
  {
    Demands demands;
    demands.needsDouble = m_Task.real == ScalarType::Float64;
    demands.operationsPerPixel = std::max(this->CountOperations() * m_Task.channels, 1.0);
    return demands;
  }

protected:
  /** Multiply-adds for one channel of an output pixel. */
  virtual double
  CountOperations() const = 0;

  const MomentTask &                  m_Task;
  std::shared_ptr<const MomentTables> m_SharedPlan;
  const TPlan &                       m_Plan;
  DeviceTables                        m_Tables;

private:
  MomentCache * m_Cache;
};

} // namespace itk::accel

#endif
