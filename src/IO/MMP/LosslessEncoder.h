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
#ifndef AccelMMPLosslessEncoder_h
#define AccelMMPLosslessEncoder_h

#include "IO/MMP/Header.h"

#include <optional>

namespace itk::accel::mmp
{

/** A whole lossless file. The header needs only the pixel type and the geometry. */
Bytes
EncodeWithoutLoss(const Header & header, const void * samples);

/** The same, but it gives up as soon as the file turns out to be larger than that. */
std::optional<Bytes>
EncodeWithoutLossWithin(Header header, const void * samples, std::size_t mostBytes);

} // namespace itk::accel::mmp

#endif
