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
#ifndef AccelSampling_h
#define AccelSampling_h

#include "Operations/Reconstruction/ScanGrid.h"

namespace itk::accel::mri
{

/** The kernels of Sampling.cl. */
inline const ProgramSource &
GetSamplingProgram()
{
  // Never destroyed: filters may run after main.
  static const auto & source = *new ProgramSource("Sampling.cl", 256);
  return source;
}

constexpr const char * KSpaceIsNotFinite = "The k-space has a sample that is NaN or infinite, or too large to sum.";

} // namespace itk::accel::mri

#endif
