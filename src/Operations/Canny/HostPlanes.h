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
#ifndef AccelHostPlanes_h
#define AccelHostPlanes_h

#include "Operations/Canny/Hysteresis.h"
#include "Runtime/HostPool.h"

namespace itk::accel
{

/** The bit planes of a whole image on the host. It collects the devices' blocks, and follows the edges across them. */
class HostPlanes
{
public:
  explicit HostPlanes(const ImageView & image);

  /** Downloads a block. Several threads may call it at once. */
  void
  Receive(Job & job, const Hysteresis & block);

  /** Floods from the edges on the blocks' borders. That visits only the weak pixels which it turns into edges. */
  void
  JoinBlocks(unsigned int threads);

  /** Null if no block has come. */
  const UInt32 *
  GetEdges() const
  {
    return static_cast<const UInt32 *>(m_Edges.get());
  }

private:
  ImageView        m_Plane;
  std::mutex       m_Mutex;
  PooledHostMemory m_Edges;
  PooledHostMemory m_Pending;

  /** The layers of words that touch another block. */
  std::vector<Box> m_Borders;
};

} // namespace itk::accel

#endif
