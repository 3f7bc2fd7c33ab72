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
#ifndef AccelReservation_h
#define AccelReservation_h

#include "Runtime/Job.h"

#include <optional>

namespace itk::accel::mri
{

/** Gathers the buffers that the parts of a reconstruction need, so that all can be weighed before any is taken. */
class Accel_EXPORT Reservation
{
public:
  /** Acquire() fills the pointer, which must stay where it is. */
  void
  Add(DeviceMemoryPointer & buffer, std::size_t bytes)
  {
    m_Buffers.push_back(&buffer);
    m_Sizes.push_back(bytes);
  }

  /** Leaves room for what a library takes from the pool by itself. */
  void
  Spare(std::size_t bytes)
  {
    m_SpareBytes = std::max(m_SpareBytes, bytes);
  }

  /** Returns false if the buffers do not fit. */
  bool
  Acquire(Job & job);

  /** Throws an error that says what is needed. */
  [[noreturn]] void
  Refuse(Job & job, const char * subject) const;

private:
  std::size_t
  GetBytes() const;

  std::size_t
  GetLargestBytes() const;

  std::vector<DeviceMemoryPointer *>   m_Buffers;
  std::vector<std::size_t>             m_Sizes;
  std::size_t                          m_SpareBytes{ 0 };
  std::optional<DevicePool::Workspace> m_Workspace;
};

} // namespace itk::accel::mri

#endif
