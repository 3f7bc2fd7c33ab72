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
#ifndef AccelMMPLosslessCoder_h
#define AccelMMPLosslessCoder_h

#include "IO/MMP/Raster.h"
#include "IO/MMP/RangeCoder.h"

namespace itk::accel::mmp
{

/** Codes an image's tones exactly. Only an equal pattern is of use here, and a table finds that without a device.
 * It gives up once the coder holds more than `mostBytes`. */
void
EncodeExactly(RangeEncoder & coder, const Raster & image, Int32 highest, std::size_t mostBytes);

void
DecodeExactly(RangeDecoder & coder, const Raster & image, Int32 highest);

} // namespace itk::accel::mmp

#endif
