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
#ifndef AccelMMPLossyEncoder_h
#define AccelMMPLossyEncoder_h

#include "Operations/MMP/BlockPlanner.h"

namespace itk::accel::mmp
{

/** Encodes one image with loss, as often as a search for the right lambda needs. */
class LossyEncoder
{
public:
  /** Lambda, in sixteenths, lies between 1 and 2 to this power. */
  static constexpr Int32 LambdaOctaves = 40;

  /** The header must have its lowest sample and range. */
  LossyEncoder(DeviceContext & device, const Header & header, const void * samples);

  Bytes
  Encode(Int64 lambda);

  /** The sum of the squared errors that a reader of the last file gets. */
  double
  GetError() const
  {
    return m_Error;
  }

private:
  void
  CodeBlocks(RangeEncoder & encoder);

  Header              m_Header;
  std::vector<UInt16> m_Tones;
  Raster              m_Source;
  std::vector<UInt16> m_DecodedSamples;
  Raster              m_Decoded;
  bool                m_IsDrawing;
  double              m_Error{ 0 };

  /** After a failure, a copy may read these until the planner's destructor has drained the queue. */
  std::vector<BlockTask> m_Tasks;
  Job                    m_Job;
  BlockPlanner           m_Planner;
};

} // namespace itk::accel::mmp

#endif
