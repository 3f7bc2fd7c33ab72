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
#ifndef itkAccelConvolutionOperation_h
#define itkAccelConvolutionOperation_h

#include "AccelExport.h"
#include "itkAccelBoundary.h"
#include "itkAccelExecutor.h"
#include "itkAccelHalo.h"

namespace itk::accel
{

/** Weights for the pixels around an output pixel, from -radius to +radius with x fastest. */
struct Stencil
{
  Extent              radius{};
  std::vector<double> weights;
  Boundary            boundary;
};

/** Mirrors a convolution kernel. Like ITK, it gives an axis of even size a zero tap, which spreads NaN. */
Accel_EXPORT Stencil
MakeStencil(const std::vector<double> & kernel, const Extent & kernelSize, const Boundary & boundary);

/** Takes an odd number of weights. */
Accel_EXPORT Stencil
MakeLineStencil(const std::vector<double> & weights, unsigned int axis, const Boundary & boundary);

/** Applies the stencils in turn, each result converted to the output type. No two may span the same axis.
 * \param exact Whether a float output has to equal ITK's bit for bit, as all others do. */
Accel_EXPORT void
RunConvolution(Executor &                   executor,
               const std::vector<Stencil> & stencils,
               bool                         exact,
               const ImagePort &            input,
               const ImagePort &            output,
               const Executor::Fallback &   fallback);

Accel_EXPORT Halo
HaloOf(const std::vector<Stencil> & stencils);

/** The taps of ITK's GaussianOperator for a variance in pixels squared, and correct taps where that one overflows. */
Accel_EXPORT std::vector<double>
             GaussianWeights(double variance, double maximumError, unsigned int maximumKernelWidth);

} // namespace itk::accel

#endif
