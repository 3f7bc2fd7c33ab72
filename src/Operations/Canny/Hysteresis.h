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

namespace itk::accel
{

/** Follows the edges within one block of the image, which is on the device as three bits a pixel and a word for each
 * weak run. A detector marks the candidates, and Follow() does the rest. */
class Hysteresis
{
public:
  /** What the bit planes take for each word of a block. */
  static constexpr std::size_t BytesPerWord = 3 * sizeof(UInt32);

  /** With more, the runs could outnumber 32 bits. */
  static constexpr std::int64_t MostWords = (std::int64_t{ 1 } << 28) - 1;

  /** \param words The block, as a part of WordsOf(image). */
  Hysteresis(Job & job, const ImageView & image, const Box & words);

  const Box &
  GetWords() const
  {
    return m_Words;
  }

  const Box &
  GetPixels() const
  {
    return m_Pixels;
  }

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

  /** Adds to the edges all that connect to one. Of the other pending pixels, it keeps those that reach the border. */
  void
  Follow();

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

  Job &               m_Job;
  unsigned int        m_Dimension;
  Box                 m_Words;
  Box                 m_Pixels;
  PlaneShape          m_Shape{};
  DeviceMemoryPointer m_Edges;
  DeviceMemoryPointer m_Pending;
  DeviceMemoryPointer m_FirstNodes;
};

} // namespace itk::accel

#endif
