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
#include "itkAccelFFTImageFilterFactory.h"

#include "Factories/Registration.h"
#include "itkVersion.h"

namespace itk
{
namespace
{
template <typename TReal, unsigned int... VDimensions>
void
OverrideTransforms()
{
  (AccelFFTImageFilterFactory::OverrideComplexToComplexFFT<Image<std::complex<TReal>, VDimensions>>(), ...);
}
} // namespace

const char *
AccelFFTImageFilterFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
AccelFFTImageFilterFactory::GetDescription() const
{
  return "Runs complex FFTs and FFT convolution on CUDA and OpenCL devices";
}

void
AccelFFTImageFilterFactory::RegisterOneFactory()
{
  OverrideTransforms<float, 1, 2, 3, 4>();
  OverrideTransforms<double, 1, 2, 3, 4>();
  OverrideFFTConvolution<Image<float, 2>>();
  OverrideFFTConvolution<Image<float, 3>>();
}

void
AccelFFTImageFilterFactory::UnRegisterOneFactory()
{
  accel::UnRegisterFactories<Self>();
}

void
AccelFFTImageFilterFactory::AddOverride(const char *               stockName,
                                        const char *               accelName,
                                        CreateObjectFunctionBase * creator)
{
  auto * const factory = accel::FindOrRegisterFactory<Self>(InsertionPositionEnum::INSERT_AT_FRONT);
  if (!factory->GetEnableFlag(stockName, accelName))
  {
    factory->RegisterOverride(stockName, accelName, "Accel FFT filter", true, creator);
  }
}

} // namespace itk
