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

/** A plan with its tables on a job's device. */
template <typename TPlan>
struct LoadedPlan
{
  std::shared_ptr<const TPlan> plan;
  DeviceMemoryPointer          integers;
  DeviceMemoryPointer          reals;
};

/** Keeps a filter's last plan on the device. All filters also share the last few plans on the host, since Python's
 * functions make a new filter for each call. */
class MomentCache
{
public:
  /** `variant` tells apart the plans that `make` could give for one task. */
  template <typename TPlan, typename TMake>
  LoadedPlan<TPlan>
  Load(Job & job, const MomentTask & task, const std::string & variant, const TMake & make)
  {
    const auto loaded = this->LoadTables(job, task, variant, [&] { return std::make_shared<TPlan>(make()); });
    return { std::static_pointer_cast<const TPlan>(loaded.plan), loaded.integers, loaded.reals };
  }

private:
  LoadedPlan<MomentTables>
  LoadTables(Job &                                                  job,
             const MomentTask &                                     task,
             const std::string &                                    variant,
             const std::function<std::shared_ptr<MomentTables>()> & make);

  LoadedPlan<MomentTables> m_Last;
};

} // namespace itk::accel

#endif
