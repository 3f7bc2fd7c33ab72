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
#ifndef AccelConvolutionOperation_h
#define AccelConvolutionOperation_h

#include "Runtime/Operation.h"
#include "itkAccelConvolutionOperation.h"

namespace itk::accel
{

/** What RunConvolution() runs, for operations that begin with a smoothing. */
std::unique_ptr<LocalOperation>
MakeConvolution(const std::vector<Stencil> & stencils, ScalarType inputType, ScalarType outputType, bool exact);

} // namespace itk::accel

#endif
