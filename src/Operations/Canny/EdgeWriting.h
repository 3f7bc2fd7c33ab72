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
#ifndef AccelEdgeWriting_h
#define AccelEdgeWriting_h

// Turns the bit plane of a whole image into pixels of 0 and `value`.

#include "Operations/Canny/CannyLayout.h"
#include "itkAccelCannyOperation.h"

namespace itk::accel
{

/** On the device, for an output anywhere. */
void
WriteEdges(Job & job, const DeviceMemoryPointer & edges, const ImageView & output, const PixelBytes & value);

/** On the host, so that only the bits have to cross the bus. */
void
WriteEdgesOnHost(const UInt32 * edges, const ImageView & output, const PixelBytes & value, unsigned int threads);

} // namespace itk::accel

#endif
