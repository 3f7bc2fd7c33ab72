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
#include "Operations/Fourier/Fourier.h"

#include "Operations/Fourier/KnownAnswer.h"
#include "Runtime/Counters.h"
#include "Runtime/Error.h"
#include "Runtime/Tuning.h"

#include <algorithm>
#include <list>
#include <map>
#include <optional>

namespace itk::accel
{

/** With a lock of its own, a slow plan holds up only the threads that need it. */
struct SharedFourierPlan
{
  std::mutex                   mutex;
  std::unique_ptr<FourierPlan> plan;

  /** Empty until the plan has been checked. A wrong plan stays, so that it is not compiled again. */
  std::optional<bool> isRight;
};

namespace
{
FourierProblem
ProblemOf(const FourierShape & shape, FourierDirection direction)
{
  FourierProblem problem{ {}, shape.type, direction == FourierDirection::Inverse };
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    const bool isTransformed = (shape.axes >> axis & 1U) != 0;
    if (!isTransformed && !problem.axes.empty() && !problem.axes.back().isTransformed)
    {
      problem.axes.back().length *= shape.size[axis];
    }
    else if (shape.size[axis] > 1)
    {
      problem.axes.push_back({ shape.size[axis], isTransformed });
    }
  }
  return problem;
}

/** Tells problems apart, in words that suit an error. Batch axes are in brackets. */
std::string
Describe(const FourierProblem & problem)
{
  std::string size;
  for (const auto [length, isTransformed] : problem.axes)
  {
    size += (size.empty() ? "" : "x") + (isTransformed ? std::to_string(length) : '[' + std::to_string(length) + ']');
  }
  return (problem.isInverse ? "inverse " : "forward ") + std::string(NameOf(problem.type)) + " FFT of size " + size;
}

std::shared_ptr<SharedFourierPlan>
FindPlan(const DeviceContext & device, const std::string & key)
{
  constexpr std::size_t mostPlans = 32;
  using Plans = std::list<std::pair<std::string, std::shared_ptr<SharedFourierPlan>>>;
  struct Cache
  {
    std::mutex                             mutex;
    std::map<const DeviceContext *, Plans> devices;
  };
  // Never destroyed: filters may run after main.
  static auto * const cache = new Cache;

  // Declared before the lock, since destroying a plan may wait for the device.
  Plans                 dropped;
  const std::lock_guard lock(cache->mutex);
  Plans &               plans = cache->devices[&device];
  const auto            match = std::ranges::find_if(plans, [&](const auto & entry) { return entry.first == key; });
  if (match != plans.end())
  {
    plans.splice(plans.begin(), plans, match);
  }
  else
  {
    plans.emplace_front(key, std::make_shared<SharedFourierPlan>());
  }
  if (plans.size() > mostPlans)
  {
    dropped.splice(dropped.begin(), plans, std::prev(plans.end()));
  }
  return plans.front().second;
}

/** The device's plan, which may not have been checked yet. Null if the transform changes nothing. */
std::shared_ptr<SharedFourierPlan>
FindOrMakePlan(Job & job, const FourierProblem & problem)
{
  if (std::ranges::none_of(problem.axes, [](const auto & axis) { return axis.isTransformed; }))
  {
    return nullptr;
  }
  auto                  shared = FindPlan(job.GetContext(), Describe(problem));
  const std::lock_guard lock(shared->mutex);
  if (!shared->plan)
  {
    const bool isCuda = job.GetProperties().toolchain.starts_with("CUDA");
    shared->plan = (isCuda ? CreateCufftPlan : CreateVkFFTPlan)(job.GetContext().GetDevice(), problem);
  }
  return shared;
}
} // namespace

std::size_t
GetScratchBytes(Job & job, const FourierShape & shape, FourierDirection direction)
{
  const auto shared = FindOrMakePlan(job, ProblemOf(shape, direction));
  return shared ? shared->plan->GetScratchBytes() : 0;
}

FourierTransform::FourierTransform(Job &                       job,
                                   const FourierShape &        shape,
                                   FourierDirection            direction,
                                   const DeviceMemoryPointer & spare)
  : m_Bytes(shape.Bytes())
  , m_Shared(FindOrMakePlan(job, ProblemOf(shape, direction)))
{
  const auto getVerdict = [this] {
    const std::lock_guard lock(m_Shared->mutex);
    return m_Shared->isRight;
  };
  if (!m_Shared || getVerdict() == true)
  {
    return;
  }

  // The check may wait for memory that another user of the plan holds, so it runs unlocked.
  const FourierProblem problem = ProblemOf(shape, direction);
  if (!getVerdict().has_value())
  {
    const Job::MemoryScope    scope(job);
    const DeviceMemoryPointer data = spare ? spare : job.Allocate(m_Bytes);
    const bool                isRight = GivesKnownAnswer(job, problem, data, [&] { this->Run(job, data, data); });
    const std::lock_guard     lock(m_Shared->mutex);
    m_Shared->isRight = isRight && Tuned("PlansPass", 1) != 0 && m_Shared->isRight != false;
  }
  if (getVerdict() == false)
  {
    accelThrow("The device gave a wrong answer in a test of the ",
               Describe(problem),
               ", so it is not used for that. Update its driver, or choose another device with ITK_ACCEL_DEVICE.");
  }
}

std::size_t
FourierTransform::GetScratchBytes() const
{
  return m_Shared ? m_Shared->plan->GetScratchBytes() : 0;
}

void
FourierTransform::Run(Job &                       job,
                      const DeviceMemoryPointer & from,
                      const DeviceMemoryPointer & to,
                      const DeviceMemoryPointer & scratch) const
{
  Queue & queue = *job.GetLane().compute;
  if (!m_Shared)
  {
    if (from != to)
    {
      queue.Copy(*to->buffer, *from->buffer, m_Bytes);
    }
    return;
  }
  const Job::MemoryScope    scope(job);
  const DeviceMemoryPointer room =
    scratch || this->GetScratchBytes() == 0 ? scratch : job.Allocate(this->GetScratchBytes());
  const std::lock_guard lock(m_Shared->mutex);
  m_Shared->plan->Run(queue, *from->buffer, *to->buffer, room ? room->buffer.get() : nullptr);
  ++counters.kernelLaunches;
}

} // namespace itk::accel
