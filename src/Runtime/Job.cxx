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

Job::Job(DeviceContext & context, ProcessObject * filter)
  : m_Context(context)
  , m_Filter(filter)
  , m_Lane(context.TakeLane())
{}

Job::~Job()
{
  try
  {
    if (std::uncaught_exceptions() > m_OuterExceptions)
    {
      this->Drain();
    }
    else if (!m_Used.empty())
    {
      const EventPointer end = m_Lane->compute->Record();
      for (const DeviceMemoryPointer & memory : m_Used)
      {
        memory->lastUse = end;
      }
    }
    m_Context.ReturnLane(std::move(m_Lane));
  }
  catch (const std::exception &)
  {
    this->Drain();
  }
}

void
Job::Drain() noexcept
{
  if (!m_Lane)
  {
    return;
  }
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

unsigned int
Job::GetThreads() const
{
  if (m_Filter == nullptr)
  {
    return MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  }
  return std::min(m_Filter->GetNumberOfWorkUnits(), m_Filter->GetMultiThreader()->GetMaximumNumberOfThreads());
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
  if (m_Filter == nullptr)
  {
    return;
  }
  constexpr float smallestStep = 0.01F;
  const float     progress = m_FirstProgress + fraction * (m_LastProgress - m_FirstProgress);
  if (progress >= m_ReportedProgress + smallestStep || (fraction >= 1.0F && progress > m_ReportedProgress))
  {
    m_ReportedProgress = progress;
    m_Filter->UpdateProgress(progress);
  }
  if (m_Filter->GetAbortGenerateData())
  {
    throw ProcessAborted(__FILE__, __LINE__);
  }
}

} // namespace itk::accel
