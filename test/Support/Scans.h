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
#ifndef AccelTestScans_h
#define AccelTestScans_h

// What the tests of the MRI filters share.

#include "Runtime/DeviceRegistry.h"
#include "Support/DeviceTest.h"
#include "Support/Reference.h"

namespace itk::accel::test
{

template <unsigned int VDimension>
using ComplexImage = Image<std::complex<float>, VDimension>;
template <unsigned int VDimension>
using MaskImage = Image<unsigned char, VDimension>;

/** Leaves out the devices that the MRI filters refuse. If none remains, the tests skip. */
inline std::vector<Target>
WithoutOldPoCL(std::vector<Target> targets)
{
  for (const DeviceContext * device : ListDevices())
  {
    const DeviceProperties & properties = device->GetProperties();
    std::erase_if(targets,
                  [&](const Target & target) { return properties.isOldPoCL && target.device == properties.name; });
  }
  return targets.empty() ? std::vector<Target>(1) : targets;
}

/** The norm of the difference over that of the second image, after a function of each pixel. */
template <typename TActual, typename TExpected, typename TFunction>
double
RelativeError(const SmartPointer<TActual> & actual, const SmartPointer<TExpected> & expected, TFunction function)
{
  const SizeValueType pixels = expected->GetBufferedRegion().GetNumberOfPixels();
  if (actual->GetBufferedRegion().GetNumberOfPixels() != pixels)
  {
    throw std::runtime_error("The images differ in size.");
  }
  double difference = 0;
  double norm = 0;
  for (SizeValueType i = 0; i < pixels; ++i)
  {
    const auto wanted = function(std::complex<double>(expected->GetBufferPointer()[i]));
    difference += std::norm(function(std::complex<double>(actual->GetBufferPointer()[i])) - wanted);
    norm += std::norm(wanted);
  }
  return std::sqrt(difference / norm);
}

template <typename TActual, typename TExpected>
double
RelativeError(const SmartPointer<TActual> & actual, const SmartPointer<TExpected> & expected)
{
  return RelativeError(actual, expected, [](std::complex<double> z) { return z; });
}

template <typename TActual, typename TExpected>
double
MagnitudeError(const SmartPointer<TActual> & actual, const SmartPointer<TExpected> & expected)
{
  return RelativeError(actual, expected, [](std::complex<double> z) { return std::abs(z); });
}

/** Zeros the points of k-space at whose index isSampled() is false. */
template <typename TImage, typename TPredicate>
SmartPointer<TImage>
Undersample(const SmartPointer<TImage> & kspace, TPredicate isSampled)
{
  SizeValueType scalar = 0;
  return MapImage<TImage>(kspace.GetPointer(),
                          [&](float value) { return isSampled(kspace->ComputeIndex(scalar++ / 2)) ? value : 0.0F; });
}

/** A filter on some k-space, with the coils on axis 2 unless told otherwise. */
template <typename TFilter>
typename TFilter::Pointer
FilterOn(const typename TFilter::InputImageType * kspace, int coilAxis = 2)
{
  auto filter = TFilter::New();
  filter->SetInput(kspace);
  filter->SetCoilAxis(coilAxis);
  return filter;
}

template <typename TFilter>
typename TFilter::OutputImageType::Pointer
ResultOf(const SmartPointer<TFilter> & filter)
{
  filter->Modified();
  DeviceTest::Update(filter);
  typename TFilter::OutputImageType::Pointer output = filter->GetOutput();
  output->DisconnectPipeline();
  return output;
}

} // namespace itk::accel::test

#endif
