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
#ifndef AccelScanAxes_h
#define AccelScanAxes_h

#include "itkAccelReconstructionOperation.h"

namespace itk::accel
{

/** Kernels count the pixels of a frame or a series in 32 bits. */
constexpr std::int64_t MostScanPixels = 1 << 30;

/** Throws unless the coil and time axes are possible, and the mask and the maps fit the k-space. */
void
VerifyScanAxes(const ScanPorts & scan);

} // namespace itk::accel

#endif
