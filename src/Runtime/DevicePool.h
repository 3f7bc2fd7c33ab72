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
#ifndef AccelDevicePool_h
#define AccelDevicePool_h

#include "Runtime/Device.h"

#include <condition_variable>
#include <list>
#include <mutex>

namespace itk::accel
{

class DeviceContext;

/** A buffer on a device, and when the work queued on it ends. */
class DeviceMemory
{
public:
  DeviceContext *         context{ nullptr };
  std::unique_ptr<Buffer> buffer;
  std::size_t             bytes{ 0 };

  /** Null if no work is pending. Job::Use() waits for it, and renews it. */
  EventPointer lastUse;
};
using DeviceMemoryPointer = std::shared_ptr<DeviceMemory>;

/** Reuses one device's buffers, and keeps all of them within the memory limit. */
class Accel_EXPORT DevicePool
{
public:
  /** The buffers of one pass over an image. Since they return soon, other threads wait for them instead of failing. */
  class Workspace
  {
  public:
    ITK_DISALLOW_COPY_AND_MOVE(Workspace);

    /** A size of 0 gives a null buffer. */
    Workspace(DevicePool & pool, const std::vector<std::size_t> & sizes);
    ~Workspace();

    const DeviceMemoryPointer &
    operator[](std::size_t index) const
    {
      return m_Buffers[index];
    }

  private:
    DevicePool &                     m_Pool;
    std::vector<DeviceMemoryPointer> m_Buffers;
    std::size_t                      m_Bytes{ 0 };
  };

  /** While it lives, an allocation that the device refuses lowers the limit that this thread sees. So whatever plans by
   * GetAvailableBytes() finds the memory that is really free by trying again. */
  class Ceiling
  {
  public:
    ITK_DISALLOW_COPY_AND_MOVE(Ceiling);

    explicit Ceiling(DevicePool & pool);
    ~Ceiling();

    /** The total that the device last refused, or 0. */
    std::size_t
    GetRefusedBytes() const
    {
      return m_RefusedBytes;
    }

    /** Takes a quarter off what the refused work may hold. Returns false if there was no refusal since the last call.
     */
    bool
    Lower();

  private:
    friend DevicePool;

    DevicePool & m_Pool;
    Ceiling *    m_Outer;
    std::size_t  m_LimitBytes{ SIZE_MAX };
    std::size_t  m_RefusedBytes{ 0 };
    bool         m_HasNewRefusal{ false };
  };

  /** Whether this thread holds a workspace, as it does when an observer runs a filter. */
  static bool
  IsThisThreadInPass();

  explicit DevicePool(DeviceContext & context)
    : m_Context(context)
  {}

  /** What a request for that many bytes takes from the limit. Sizes are rounded so that similar images share them. */
  static std::size_t
  RoundedSize(std::size_t bytes);

  static std::size_t
  RoundedTotal(const std::vector<std::size_t> & sizes);

  std::size_t
  GetLimit() const;

  /** The bytes that this thread can get, once other threads have finished their passes. */
  std::size_t
  GetAvailableBytes();

  /** Throws DeviceMemoryError if the limit or the device has no room. */
  DeviceMemoryPointer
  Acquire(std::size_t bytes);

  void
  ShrinkToLimit();

  void
  FreeIdle();

private:
  using Lock = std::unique_lock<std::mutex>;

  std::vector<DeviceMemoryPointer>
  AcquireAll(const std::vector<std::size_t> & sizes, bool isWorkspace);

  std::unique_ptr<DeviceMemory>
  Allocate(std::size_t bytes);

  void
  Release(DeviceMemory * memory) noexcept;

  /** Frees idle buffers, oldest first, until at most that many bytes of them remain. */
  void
  ShrinkIdle(std::size_t bytes) noexcept;

  std::size_t
  GetUnleasedBytes() const;

  Ceiling *
  FindCeiling() const;

  DeviceContext &                          m_Context;
  std::mutex                               m_Mutex;
  std::condition_variable                  m_Released;
  std::list<std::unique_ptr<DeviceMemory>> m_Idle;
  std::size_t                              m_IdleBytes{ 0 };
  std::size_t                              m_LeasedBytes{ 0 };
  std::size_t                              m_WorkspaceBytes{ 0 };
};

} // namespace itk::accel

#endif
