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
#ifndef AccelJob_h
#define AccelJob_h

#include "Runtime/DeviceContext.h"
#include "itkProcessObject.h"

#include <functional>
#include <optional>

namespace itk::accel
{

/** The host threads that a filter may use. Without a filter, ITK's default. */
unsigned int
CountThreads(const ProcessObject * filter);

/** One update on one device: its queues, its memory, its launches, progress and abort.
 * Kernels may still be running when it ends. The memory that they use carries an event that says so. */
class Accel_EXPORT Job
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Job);

  /** Gives back, when it ends, the memory that the job has taken meanwhile. For work that goes part by part. */
  class Accel_EXPORT MemoryScope
  {
  public:
    ITK_DISALLOW_COPY_AND_MOVE(MemoryScope);

    explicit MemoryScope(Job & job)
      : m_Job(job)
      , m_KeptCount(job.m_Used.size())
    {}

    ~MemoryScope();

  private:
    Job &       m_Job;
    std::size_t m_KeptCount;
    int         m_OuterExceptions{ std::uncaught_exceptions() };
  };

  /** The devices that the user has listed, and those that have worked. Each starts with only the job's own. */
  struct DeviceList
  {
    std::vector<DeviceContext *> listed;
    std::vector<DeviceContext *> used;
  };

  /** Gets the progress, and throws to stop the job. */
  using Observer = std::function<void(float)>;

  /** The filter gets the progress and gives the abort flag and the thread count. It may be null. */
  Job(DeviceContext & context, ProcessObject * filter);
  Job(DeviceContext & context, unsigned int threads, Observer observer);
  ~Job();

  DeviceContext &
  GetContext() const
  {
    return m_Context;
  }

  const DeviceProperties &
  GetProperties() const
  {
    return m_Context.GetProperties();
  }

  Lane &
  GetLane() const
  {
    return *m_Lane;
  }

  DeviceList &
  GetDevices()
  {
    return m_Devices;
  }

  /** Whether to pick tile shapes for a GPU. Tests can make a CPU device run those too. */
  bool
  UsesGpuShapes() const;

  /** Host threads that may copy for this job, its own included. */
  unsigned int
  GetThreads() const
  {
    return m_Threads;
  }

  /** Orders the job after the work pending on the memory, and keeps the memory until the job ends. */
  void
  Use(const DeviceMemoryPointer & memory);

  /** Only orders the job after the work pending on the memory. */
  void
  Await(const DeviceMemory & memory);

  /** Memory for the rest of the job. */
  DeviceMemoryPointer
  Allocate(std::size_t bytes);

  /** Puts a small table on the device for the rest of the job. */
  template <typename T>
  DeviceMemoryPointer
  Upload(const std::vector<T> & values)
  {
    return this->UploadBytes(values.data(), values.size() * sizeof(T));
  }

  /** Reads a small result, once the kernels launched so far are done. */
  void
  Download(void * to, const DeviceMemory & from, std::size_t bytes);

  /** Launches a one-dimensional grid of work-groups. An argument is device memory, an Argument, or a plain value. */
  template <typename... TArguments>
  void
  Launch(const ProgramSource & source, const char * kernel, std::int64_t groups, const TArguments &... arguments)
  {
    this->LaunchWithList(source, kernel, groups, { ToArgument(arguments)... });
  }

  void
  LaunchWithList(const ProgramSource &         source,
                 const char *                  kernel,
                 std::int64_t                  groups,
                 const std::vector<Argument> & arguments);

  /** Maps later progress onto a part of the filter's, for an operation with several stages. */
  void
  BeginStage(float firstProgress, float lastProgress);

  std::pair<float, float>
  GetStage() const
  {
    return { m_FirstProgress, m_LastProgress };
  }

  /** Takes the part of the stage that is done. Throws ProcessAborted if the filter was told to stop. */
  void
  ReportProgress(float fraction);

  /** Waits for all queues and ignores their errors, so that memory can be freed while an exception unwinds. */
  void
  Drain() noexcept;

private:
  static Argument
  ToArgument(const DeviceMemoryPointer & memory)
  {
    return { memory ? memory->buffer.get() : nullptr };
  }

  static Argument
  ToArgument(const Argument & argument)
  {
    return argument;
  }

  template <typename T>
  static Argument
  ToArgument(const T & value)
  {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, bool>);
    return { nullptr, &value, sizeof(T) };
  }

  DeviceMemoryPointer
  UploadBytes(const void * data, std::size_t bytes);

  DeviceContext &                  m_Context;
  unsigned int                     m_Threads;
  Observer                         m_Observer;
  DeviceList                       m_Devices{ { &m_Context }, { &m_Context } };
  std::unique_ptr<Lane>            m_Lane;
  std::vector<DeviceMemoryPointer> m_Used;
  std::optional<MemoryScope>       m_Scope{ *this };
  float                            m_FirstProgress{ 0.0F };
  float                            m_LastProgress{ 1.0F };
};

} // namespace itk::accel

#endif
