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
#include "Operations/Reconstruction/Reservation.h"

#include "Runtime/Error.h"

#include <algorithm>

namespace itk::accel::mri
{

std::size_t
Reservation::GetBytes() const
{
  std::size_t total = DevicePool::RoundedSize(m_SpareBytes);
  for (const std::size_t bytes : m_Sizes)
  {
    total += DevicePool::RoundedSize(bytes);
  }
  return total;
}

std::size_t
Reservation::GetLargestBytes() const
{
  return DevicePool::RoundedSize(*std::ranges::max_element(m_Sizes));
}

void
Reservation::Refuse(Job & job, const char * subject) const
{
  if (const std::size_t most = job.GetProperties().maximumAllocationBytes; this->GetLargestBytes() > most)
  {
    accelThrow(subject,
               " needs a buffer of ",
               this->GetLargestBytes(),
               " bytes, and the device's largest has ",
               most,
               ". Choose another device.");
  }
  accelThrowAs(
    DeviceMemoryError,
    Text(subject, " needs ", this->GetBytes(), " bytes, and ", job.GetContext().GetPool().GetAvailableBytes()),
    " are available. Raise ITK_ACCEL_MEMORY_LIMIT, or free memory on the device.");
}

bool
Reservation::Acquire(Job & job)
{
  DevicePool & pool = job.GetContext().GetPool();
  if (this->GetBytes() > pool.GetAvailableBytes() ||
      this->GetLargestBytes() > job.GetProperties().maximumAllocationBytes)
  {
    return false;
  }
  m_Workspace.emplace(pool, m_Sizes);
  for (std::size_t i = 0; i < m_Buffers.size(); ++i)
  {
    *m_Buffers[i] = (*m_Workspace)[i];
    if (*m_Buffers[i])
    {
      job.Use(*m_Buffers[i]);
    }
  }
  return true;
}

} // namespace itk::accel::mri
