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
#ifndef AccelHysteresis_h
#define AccelHysteresis_h

#include "Operations/Canny/CannyLayout.h"
#include "itkAccelCannyOperation.h"

namespace itk::accel
{

/** The part of Canny that needs the whole image on the device, as three bits a pixel and a word for each weak run.
 * A detector marks the candidates, and Finish() does the rest. */
class Hysteresis
{
public:
  /** The part of the filter's progress that is the detector's. */
  static constexpr float DetectorProgress = 0.8F;

  /** Throws DeviceMemoryError, with the bytes needed, if the bit planes do not fit. */
  Hysteresis(Job & job, const ImageView & image);

  /** The plane of the strong pixels. It starts empty. */
  const DeviceMemoryPointer &
  GetEdges() const
  {
    return m_Edges;
  }

  /** The plane of the pixels that are edges only if they connect to a strong one. It starts empty. */
  const DeviceMemoryPointer &
  GetPending() const
  {
    return m_Pending;
  }

  /** Runs a detector from MakeDetector() on a region. It also writes the strengths, if their view has memory. */
  void
  Mark(const TiledProgram & detector,
       const ImageView &    source,
       const ImageView &    strengths,
       const Box &          region,
       double               lower,
       double               upper) const;

  /** Follows the edges, and writes `edgeValue` on them and 0 elsewhere. */
  void
  Finish(const ImageView & output, const PixelBytes & edgeValue);

private:
  /** Launches SettleBlocks.cl. */
  void
  SettleBlocks();

  /** Launches Hysteresis.cl. */
  void
  FollowEdges();

  /** The nodes to make room for. Reads their number from the device only where the most possible would be too many. */
  std::size_t
  CountNodes(const DeviceMemory & counter) const;

  /** Throws unless that many more bytes are available. */
  void
  Require(std::size_t bytes) const;

  Job &               m_Job;
  unsigned int        m_Dimension;
  PlaneShape          m_Shape;
  std::size_t         m_PlaneBytes;
  DeviceMemoryPointer m_Edges;
  DeviceMemoryPointer m_Pending;
  DeviceMemoryPointer m_FirstNodes;
};

} // namespace itk::accel

#endif
