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
#include "Runtime/WorkSharing.h"

#include "Runtime/CrewHistory.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"
#include "Runtime/WorkQueue.h"

#include <chrono>
#include <cmath>
#include <future>
#include <typeinfo>

namespace itk::accel
{
namespace
{
using Devices = std::vector<DeviceContext *>;

double
Now()
{
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class QueuedShare : public Share
{
public:
  QueuedShare(WorkQueue & queue, std::size_t worker, const Box & box)
    : m_Queue(queue)
    , m_Worker(worker)
    , m_TileSize(box.size)
  {
    m_TileSize[queue.GetAxis()] = RoundDownForKernels(DivideRoundingUp(box.size[queue.GetAxis()], 4));
  }

  bool
  IsWhole() const override
  {
    return false;
  }

  Extent
  GetTileSize() const override
  {
    return m_TileSize;
  }

  std::optional<Box>
  Take(const Extent & granule) override
  {
    return m_Queue.Take(m_Worker, granule, Now());
  }

  bool
  IsExhausted() const override
  {
    return m_Queue.IsEmpty();
  }

  void
  Finish(std::int64_t pixels) override
  {
    m_Queue.Finish(m_Worker, pixels, Now());
  }

private:
  WorkQueue & m_Queue;
  std::size_t m_Worker;
  Extent      m_TileSize;
};

/** Several devices at work on one box, each driven by a thread. The calling thread keeps the filter's observers. */
class Teamwork
{
public:
  Teamwork(Job & job, const Box & box, const std::vector<double> & guessedRates, const ShareWorker & worker)
    : m_Job(job)
    , m_Box(box)
    , m_Worker(worker)
    , m_Queue(box, guessedRates)
  {}

  /** Returns the rate that each device has shown. */
  std::vector<double>
  Run(const Devices & devices)
  {
    // These wait for their threads when they die.
    std::vector<std::future<void>> threads;
    try
    {
      for (std::size_t i = 0; i < devices.size(); ++i)
      {
        threads.push_back(std::async(std::launch::async, [this, i, &devices] { this->Work(i, *devices[i]); }));
      }
      for (const auto & thread : threads)
      {
        while (thread.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
        {
          m_Job.ReportProgress(m_Queue.GetFractionDone());
        }
      }
    }
    catch (...)
    {
      m_Stops = true;
      throw;
    }
    if (m_Stops || !m_Queue.IsEmpty())
    {
      std::rethrow_exception(m_Failure);
    }
    m_Job.ReportProgress(1.0F);

    std::vector<double> rates(devices.size());
    for (std::size_t i = 0; i < devices.size(); ++i)
    {
      rates[i] = m_Queue.GetMeasuredRate(i);
    }
    return rates;
  }

private:
  void
  Work(std::size_t worker, DeviceContext & device) noexcept
  {
    try
    {
      Job         job(device, m_Job.GetThreads(), [this](float) {
        if (m_Stops)
        {
          throw ProcessAborted(__FILE__, __LINE__);
        }
      });
      QueuedShare share(m_Queue, worker, m_Box);
      m_Worker(job, share);
    }
    catch (const DeviceMemoryError &)
    {
      // A device without room for any band leaves them to the others.
      this->Fail(device, !m_Queue.Leave(worker));
    }
    catch (...)
    {
      this->Fail(device, true);
    }
  }

  /** Keeps the current exception, unless an earlier one is its cause. */
  void
  Fail(DeviceContext & device, bool isFatal)
  {
    const std::lock_guard lock(m_Mutex);
    if (!m_Stops)
    {
      m_Failure = std::current_exception();
      m_Job.GetDevices().used = { &device };
    }
    if (isFatal)
    {
      m_Stops = true;
    }
  }

  Job &               m_Job;
  Box                 m_Box;
  const ShareWorker & m_Worker;
  WorkQueue           m_Queue;
  std::atomic<bool>   m_Stops{ false };
  std::mutex          m_Mutex;
  std::exception_ptr  m_Failure;
};

/** Calls a function with the history of a kind of work, under a lock. */
void
WithHistory(const std::string & kind, std::size_t devices, const std::function<void(CrewHistory &)> & use)
{
  struct Histories
  {
    std::mutex                         mutex;
    std::map<std::string, CrewHistory> ofKind;
  };
  // Never destroyed: filters may run after main.
  static auto * const   histories = new Histories;
  constexpr std::size_t mostKinds = 1024;
  const std::lock_guard lock(histories->mutex);
  if (histories->ofKind.size() > mostKinds)
  {
    histories->ofKind.clear();
  }
  use(histories->ofKind.try_emplace(kind, devices).first->second);
}

/** Equal for work that takes about the same time. */
std::string
KindOf(const Operation & operation, const Images & images, const Devices & devices)
{
  const Demands demands = operation.GetDemands(images);
  std::string   kind = Text(typeid(operation).name(), ' ', demands.variant, ' ', demands.operationsPerPixel);
  for (const auto * views : { &images.inputs, &images.outputs })
  {
    for (const ImageView & view : *views)
    {
      kind += Text(' ', NameOf(view.type), 'x', std::lround(4 * std::log2(view.Bytes())));
    }
  }
  return kind + ' ' + JoinNames(devices);
}

bool
CanShare(const Devices & devices, const Operation & operation, const Images & images)
{
  const auto isOnDevice = [](const ImageView & view) { return view.device != nullptr; };

  // Inside another filter's pass, the other threads could wait for that pass's memory for ever.
  if (devices.size() < 2 || DevicePool::IsThisThreadInPass() || std::ranges::any_of(images.inputs, isOnDevice) ||
      std::ranges::any_of(images.outputs, isOnDevice))
  {
    return false;
  }
  const ImageView & output = images.outputs.front();
  const double      seconds = EstimateSeconds(devices.front()->GetProperties(), operation.GetDemands(images), output);
  return seconds >= 1e-6 * Tuned("SharedMicroseconds", 200);
}

/** A CPU has little to add to a much larger GPU, and takes the cores that keep it fed. */
Devices
WithoutOutclassed(Devices devices)
{
  unsigned int gpuUnits = 0;
  for (const DeviceContext * device : devices)
  {
    gpuUnits += device->GetProperties().isCPU ? 0 : device->GetProperties().computeUnits;
  }
  const auto isOutclassed = [gpuUnits](const DeviceContext * device) {
    return device->GetProperties().isCPU && 4 * device->GetProperties().computeUnits <= gpuUnits;
  };
  std::erase_if(devices, isOutclassed);
  return devices;
}

void
WorkAlone(Job & job, DeviceContext & device, const Box & box, const ShareWorker & worker)
{
  WholeShare share(box);
  job.GetDevices().used = { &device };
  if (&device == &job.GetContext())
  {
    worker(job, share);
    return;
  }
  Job other(device, job.GetThreads(), [&job](float progress) { job.ReportProgress(progress); });
  worker(other, share);
}
} // namespace

void
ShareWork(Job &                         job,
          const Operation &             operation,
          const Images &                images,
          const Box &                   box,
          const ShareWorker &           worker,
          const std::function<void()> & finish)
{
  // Tests and benchmarks turn the learning off, so that every update has all devices.
  const bool    learns = Tuned("LearnsCrews", 1) != 0;
  const Devices listed = learns ? WithoutOutclassed(job.GetDevices().listed) : job.GetDevices().listed;
  if (!CanShare(listed, operation, images))
  {
    WorkAlone(job, job.GetContext(), box, worker);
    finish ? finish() : void();
    return;
  }

  const std::string kind = KindOf(operation, images, listed);
  Crew              crew = CrewHistory(listed.size()).Choose();
  if (learns)
  {
    WithHistory(kind, listed.size(), [&](const CrewHistory & history) { crew = history.Choose(); });
  }

  const Demands       demands = operation.GetDemands(images);
  Devices             devices;
  std::vector<double> rates;
  for (const std::size_t place : crew)
  {
    const double seconds = EstimateSeconds(listed[place]->GetProperties(), demands, images.outputs.front());
    devices.push_back(listed[place]);
    rates.push_back(static_cast<double>(box.Pixels()) / seconds);
  }

  const double start = Now();
  if (devices.size() == 1)
  {
    WorkAlone(job, *devices.front(), box, worker);
  }
  else
  {
    rates = Teamwork(job, box, rates, worker).Run(devices);
    job.GetDevices().used.clear();
    for (std::size_t i = 0; i < devices.size(); ++i)
    {
      if (rates[i] > 0.0)
      {
        job.GetDevices().used.push_back(devices[i]);
      }
    }
  }
  finish ? finish() : void();
  if (learns)
  {
    WithHistory(kind, listed.size(), [&](CrewHistory & history) { history.Record(crew, Now() - start, rates); });
  }
}

} // namespace itk::accel
