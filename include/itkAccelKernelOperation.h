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
#ifndef itkAccelKernelOperation_h
#define itkAccelKernelOperation_h

#include "AccelExport.h"
#include "itkAccelBoundary.h"
#include "itkAccelExecutor.h"

#include <map>

namespace itk::accel
{

/** A function of a pixel's neighbourhood that a user wrote in the kernel dialect. */
struct UserKernel
{
  static constexpr unsigned int MostInputs = 4;
  static constexpr unsigned int MostDimensions = 6;
  static constexpr unsigned int MostParameters = 64;
  static constexpr unsigned int LargestRadius = 1 << 16;

  std::string                   body;
  Extent                        radius{};
  std::map<std::string, double> parameters;
  Boundary                      boundary;
  bool                          doublePrecision{ false };
};

/** Throws unless the name is a plain identifier that the body's own vocabulary leaves free. */
Accel_EXPORT void
VerifyParameterName(const std::string & name);

Accel_EXPORT void
RunUserKernel(Executor & executor, const UserKernel & kernel, const Executor::Ports & inputs, const ImagePort & output);

} // namespace itk::accel

#endif
