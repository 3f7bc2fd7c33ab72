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
#ifndef AccelPackedSobel_h
#define AccelPackedSobel_h

#include "Operations/Canny/Hysteresis.h"

namespace itk::accel
{

/** Whether PackedSobel.cl can take this image, with these taps for each axis in steps of 1/256. */
bool
CanMarkPacked(const ImageView & input, const std::vector<std::vector<double>> & taps);

/** Blurs the input, and marks its candidates. The thresholds are not negative, and are squared for L2. */
void
MarkPacked(Job &                                    job,
           const ImageView &                        input,
           const std::vector<std::vector<double>> & taps,
           bool                                     isL2,
           double                                   lower,
           double                                   upper,
           const Hysteresis &                       hysteresis);

} // namespace itk::accel

#endif
