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
#ifndef itkAccelColorConversionOperation_h
#define itkAccelColorConversionOperation_h

#include "itkAccelColorConversionEnums.h"
#include "itkAccelExecutor.h"

namespace itk::accel
{

using ColorSpace = AccelColorConversionEnums::ColorSpace;

/** The channels of a space, without alpha. */
Accel_EXPORT unsigned int
CountChannels(ColorSpace space);

/** Why images with these channels cannot hold the two spaces, or empty. */
Accel_EXPORT std::string
FindChannelProblem(ColorSpace from, unsigned int inputChannels, ColorSpace to, unsigned int outputChannels);

Accel_EXPORT void
RunColorConversion(Executor &        executor,
                   ColorSpace        from,
                   const ImagePort & input,
                   ColorSpace        to,
                   const ImagePort & output);

} // namespace itk::accel

#endif
