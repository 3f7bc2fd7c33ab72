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
#ifndef AccelCrowding_h
#define AccelCrowding_h

// A lone update splits even a small image, to overlap its steps and to use idle cores. Where many threads update at
// once, they overlap each other, and what limits them is the number of calls, which a driver takes one at a time.

#include "itkMacro.h"

namespace itk::accel
{

/** Counts an update on a device while it lives. One that is to run alone waits for the others to end, and holds new
 * ones back. An update inside another, as from an observer, never waits. */
class RunningUpdate
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(RunningUpdate);
  explicit RunningUpdate(bool runsAlone);
  ~RunningUpdate();

private:
  bool m_OuterIsCrowded;
  bool m_RunsAlone;
};

/** Whether several other updates were running when this thread's began. */
bool
IsCrowded();

} // namespace itk::accel

#endif
