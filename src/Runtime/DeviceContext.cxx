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
#include "Runtime/DeviceContext.h"

namespace itk::accel
{

Device &
DeviceContext::GetDevice()
{
  if (!m_IsOpen)
  {
    const std::lock_guard lock(m_Mutex);
    if (!m_IsOpen)
    {
      m_Device->Open();
      m_IsOpen = true;
    }
  }
  return *m_Device;
}

std::unique_ptr<Lane>
DeviceContext::TakeLane()
{
  Device &              device = this->GetDevice();
  const std::lock_guard lock(m_Mutex);
  if (m_IdleLanes.empty())
  {
    auto lane = std::make_unique<Lane>();
    lane->upload.queue = device.CreateQueue(false);
    lane->compute = device.CreateQueue(false);
    lane->download.queue = device.CreateQueue(false);
    return lane;
  }
  auto lane = std::move(m_IdleLanes.back());
  m_IdleLanes.pop_back();
  return lane;
}

void
DeviceContext::ReturnLane(std::unique_ptr<Lane> lane)
{
  for (Channel * channel : { &lane->upload, &lane->download })
  {
    channel->ringBytes = channel->isPinned ? channel->ringBytes : 0;
  }
  const std::lock_guard lock(m_Mutex);
  m_IdleLanes.push_back(std::move(lane));
}

void
DeviceContext::ReleaseIdleMemory()
{
  m_Pool.FreeIdle();
  const std::lock_guard lock(m_Mutex);
  m_IdleLanes.clear();
}

} // namespace itk::accel
