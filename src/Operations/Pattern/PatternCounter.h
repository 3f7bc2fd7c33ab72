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
#ifndef AccelPatternCounter_h
#define AccelPatternCounter_h

#include "Runtime/Job.h"
#include "itkAccelLocalBinaryPatternOperation.h"

namespace itk::accel
{

/** The histograms of an image of codes, which stay on the device while it is counted box by box. */
class PatternCounter
{
public:
  PatternCounter(Job & job, const PatternSettings & settings, const ImageView & codes, const Extent & tileSize);

  /** Counts a box of up to four axes. The mask may be null. */
  void
  Count(const ImageView & codes, const ImageView * mask, const Box & box) const;

  /** Adds its counts to those of other devices. */
  void
  AddTo(PatternHistograms & histograms) const;

private:
  Job &               m_Job;
  std::int64_t        m_Bins;
  Extent              m_TileSize{};
  Extent              m_Tiles{};
  Extent              m_Stride{};
  std::int64_t        m_Counts;
  DeviceMemoryPointer m_Memory;
};

} // namespace itk::accel

#endif
