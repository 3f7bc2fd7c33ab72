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
#include "Runtime/Job.h"

#include "Runtime/Counters.h"
#include "Runtime/Tuning.h"
#include "itkMultiThreaderBase.h"

#include <algorithm>

namespace itk::accel
{
namespace
{
Job::Observer
ObserverOf(ProcessObject * filter)
{
  return [filter, reported = 0.0F](float progress) mutable {
    constexpr float smallestStep = 0.01F;
    if (filter != nullptr && progress > reported && progress >= std::min(reported + smallestStep, 1.0F))
    {
      reported = progress;
      filter->UpdateProgress(progress);
    }
    if (filter != nullptr && filter->GetAbortGenerateData())
    {
      throw ProcessAborted(__FILE__, __LINE__);
    }
  };
}
} // namespace

unsigned int
CountThreads(const ProcessObject * filter)
{
  if (filter == nullptr)
  {
    return MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  }
  return std::min(filter->GetNumberOfWorkUnits(), filter->GetMultiThreader()->GetMaximumNumberOfThreads());
}

Job::MemoryScope::~MemoryScope()
{
  std::vector<DeviceMemoryPointer> & used = m_Job.m_Used;
  try
  {
    if (std::uncaught_exceptions() > m_OuterExceptions)
    {
      m_Job.Drain();
    }
    else if (used.size() > m_KeptCount)
    {
      const EventPointer end = m_Job.m_Lane->compute->Record();
      for (std::size_t i = m_KeptCount; i < used.size(); ++i)
      {
        used[i]->lastUse = end;
      }
    }
  }
  catch (const std::exception &)
  {
    m_Job.Drain();
  }
  used.resize(m_KeptCount);
}

Job::Job(DeviceContext & context, ProcessObject * filter)
  : Job(context, CountThreads(filter), ObserverOf(filter))
{}

Job::Job(DeviceContext & context, unsigned int threads, Observer observer)
  : m_Context(context)
  , m_Threads(threads)
  , m_Observer(std::move(observer))
  , m_Lane(context.TakeLane())
{}

Job::~Job()
{
  m_Scope.reset();
  m_Context.ReturnLane(std::move(m_Lane));
}

void
Job::Drain() noexcept
{
  for (Queue * queue : { m_Lane->upload.queue.get(), m_Lane->compute.get(), m_Lane->download.queue.get() })
  {
    try
    {
      queue->Finish();
    }
    catch (const std::exception &)
    {
      continue;
    }
  }
}

bool
Job::UsesGpuShapes() const
{
  return Tuned("GpuShapes", this->GetProperties().isCPU ? 0 : 1) != 0;
}

void
Job::Await(const DeviceMemory & memory)
{
  if (memory.lastUse && !memory.lastUse->IsDone())
  {
    m_Lane->upload.queue->WaitFor(*memory.lastUse);
    m_Lane->compute->WaitFor(*memory.lastUse);
  }
}

void
Job::Use(const DeviceMemoryPointer & memory)
{
  this->Await(*memory);
  m_Used.push_back(memory);
}

DeviceMemoryPointer
Job::Allocate(std::size_t bytes)
{
  DeviceMemoryPointer memory = m_Context.GetPool().Acquire(bytes);
  this->Use(memory);
  return memory;
}

DeviceMemoryPointer
Job::UploadBytes(const void * data, std::size_t bytes)
{
  DeviceMemoryPointer memory = this->Allocate(bytes);
  if (bytes > 0)
  {
    m_Lane->upload.queue->Upload(*memory->buffer, 0, data, bytes);
    m_Lane->upload.queue->Finish();
  }
  return memory;
}

void
Job::Download(void * to, const DeviceMemory & from, std::size_t bytes)
{
  m_Lane->compute->Download(to, *from.buffer, 0, bytes);
  m_Lane->compute->Finish();
}

void
Job::LaunchWithList(const ProgramSource &         source,
                    const char *                  kernel,
                    std::int64_t                  groups,
                    const std::vector<Argument> & arguments)
{
  m_Lane->compute->Launch(m_Context.GetPrograms().GetKernel(source, kernel), groups, source.GetThreads(), arguments);
  ++counters.kernelLaunches;
}

void
Job::BeginStage(float firstProgress, float lastProgress)
{
  m_FirstProgress = firstProgress;
  m_LastProgress = lastProgress;
}

void
Job::ReportProgress(float fraction)
{
  m_Observer(fraction >= 1.0F ? m_LastProgress : m_FirstProgress + fraction * (m_LastProgress - m_FirstProgress));
}

} // namespace itk::accel
