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
#ifndef AccelCalibration_h
#define AccelCalibration_h

#include "Operations/Reconstruction/Scan.h"

namespace itk::accel::mri
{

/** The fully sampled middle of k-space. */
struct Calibration
{
  Grid grid{};

  /** Coil after coil, scaled so that the largest part is 1. Empty if all of k-space is 0. */
  std::vector<Complex> samples;

  /** The weights of the combination of coils that has the most signal. */
  std::vector<Complex> principal;
};

/** The size of the largest region that ReadCalibration() gives. */
Grid
GetLargestCalibration(const Grid & grid, unsigned int mostSize);

/** Averages some frames where each was sampled, and finds the region. Throws if there is none, or it is not finite. */
Calibration
ReadCalibration(Job & job, const Scan & scan, const Box & frames, unsigned int mostSize);

} // namespace itk::accel::mri

#endif
