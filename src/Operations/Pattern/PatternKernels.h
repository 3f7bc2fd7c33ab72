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
#ifndef AccelPatternKernels_h
#define AccelPatternKernels_h

#include "Runtime/Job.h"
#include "itkAccelLocalBinaryPatternOperation.h"

namespace itk::accel
{

/** Launches the kernel that suits the settings and the images, for a box of up to four axes. */
void
LaunchPatterns(Job &                   job,
               const PatternSettings & settings,
               const ImageView &       input,
               const ImageView &       output,
               const Box &             box);

} // namespace itk::accel

#endif
