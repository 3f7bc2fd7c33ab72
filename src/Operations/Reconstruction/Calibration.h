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

#include <map>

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

/** The calibration of each slice, under the index of its first sample. */
using Calibrations = std::map<Extent, Calibration>;

/** Averages a slice's frames where each was sampled. Throws if one has no region, or that is not finite. */
Calibrations
ReadCalibrations(Job & job, const Scan & scan, unsigned int mostSize);

} // namespace itk::accel::mri

#endif
