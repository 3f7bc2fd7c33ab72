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
#ifndef itkAccelFFTOperation_h
#define itkAccelFFTOperation_h

#include "AccelExport.h"
#include "itkAccelBoundary.h"
#include "itkAccelExecutor.h"

namespace itk::accel
{

/** Transforms a whole complex image. The inverse divides by the number of pixels. The fallback may be empty. */
Accel_EXPORT void
RunFFT(Executor &                 executor,
       bool                       isInverse,
       const ImagePort &          input,
       const ImagePort &          output,
       const Executor::Fallback & fallback);

/** The first object that the registered factories make for a class and that suits, or null. */
Accel_EXPORT LightObject::Pointer
             CreateFirstOverride(const char * className, const std::function<bool(const LightObject &)> & suits);

class KernelSpectra;

struct FFTConvolutionSettings
{
  /** Scalar pixels on the host, all buffered. */
  ImageView kernel;

  /** Multiplies the kernel. */
  double scale{ 1.0 };

  Boundary   boundary;
  ScalarType precision{ ScalarType::Float64 };
};

/** Convolves a scalar image. Integer outputs are rounded to nearest.
 * \param spectra Starts as null, and carries the kernel's transform from one call to the next. */
Accel_EXPORT void
RunFFTConvolution(Executor &                       executor,
                  const FFTConvolutionSettings &   settings,
                  std::shared_ptr<KernelSpectra> & spectra,
                  const ImagePort &                input,
                  const ImagePort &                output,
                  const Executor::Fallback &       fallback);

} // namespace itk::accel

#endif
