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
#ifndef AccelMMPDecoder_h
#define AccelMMPDecoder_h

#include "IO/MMP/Header.h"

namespace itk::accel::mmp
{

/** Decodes a whole file, whose header ReadHeader() has given, into a buffer of the image's size. */
void
Decode(const Header & header, const Bytes & file, void * samples);

} // namespace itk::accel::mmp

#endif
