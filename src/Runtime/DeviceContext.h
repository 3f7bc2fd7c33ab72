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
#ifndef AccelDeviceContext_h
#define AccelDeviceContext_h

#include "Runtime/Device.h"
#include "Runtime/DevicePool.h"
#include "Runtime/ProgramCache.h"

#include <atomic>

namespace itk::accel
{

/** One direction of the bus: its queue, and the pinned ring that ordinary memory passes through. */
struct Channel
{
  std::unique_ptr<Queue>        queue;
  std::unique_ptr<PinnedBuffer> ring;
  std::size_t                   ringBytes{ 0 };

  /** If not, the ring is ordinary memory, and the next update asks the device again. */
  bool isPinned{ false };
};

/** What one update needs to itself, so that updates on separate threads overlap. */
struct Lane
{
  Channel                upload;
  std::unique_ptr<Queue> compute;
  Channel                download;
};

/** A device with all that Accel keeps for it. It lives as long as the process. */
class Accel_EXPORT DeviceContext
{
public:
  explicit DeviceContext(std::unique_ptr<Device> device)
    : m_Device(std::move(device))
  {}

  const DeviceProperties &
  GetProperties() const
  {
    return m_Device->GetProperties();
  }

  /** Opens the device at the first call. */
  Device &
  GetDevice();

  bool
  IsOpen() const
  {
    return m_IsOpen;
  }

  DevicePool &
  GetPool()
  {
    return m_Pool;
  }

  ProgramCache &
  GetPrograms()
  {
    return m_Programs;
  }

  std::unique_ptr<Lane>
  TakeLane();

  void
  ReturnLane(std::unique_ptr<Lane> lane);

  void
  ReleaseIdleMemory();

private:
  std::unique_ptr<Device>            m_Device;
  DevicePool                         m_Pool{ *this };
  ProgramCache                       m_Programs{ *m_Device };
  std::atomic<bool>                  m_IsOpen{ false };
  std::mutex                         m_Mutex;
  std::vector<std::unique_ptr<Lane>> m_IdleLanes;
};

} // namespace itk::accel

#endif
