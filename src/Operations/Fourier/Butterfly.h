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
#ifndef AccelButterfly_h
#define AccelButterfly_h

#include <string>

namespace itk::accel
{

/** A block of straight-line code, on one line, that replaces v[0] to v[radix - 1] by their forward transform.
 * It calls the functions of Complex.cl. */
const std::string &
GetButterfly(int radix);

} // namespace itk::accel

#endif
