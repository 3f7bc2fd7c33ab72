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
#ifndef AccelEdgeTracing_h
#define AccelEdgeTracing_h

// What both Canny filters do with their detector, on an image of any size and on any number of devices.

#include "Operations/Canny/Hysteresis.h"
#include "itkAccelCannyOperation.h"

namespace itk::accel
{

/** Where the job's stage has to end when TraceEdges() is called. The rest of the progress is for writing the output. */
constexpr float DetectorProgress = 0.8F;

/** Marks the candidates of a block. Each device of a list calls it on a thread of its own. */
using Detector = std::function<void(Job &, const Hysteresis &)>;

/** Fills the first output with `edgeValue` on the edges, and 0 elsewhere. The image is one block if that fits. */
void
TraceEdges(Job &              job,
           const Operation &  operation,
           const Images &     images,
           const Detector &   detect,
           const PixelBytes & edgeValue);

} // namespace itk::accel

#endif
