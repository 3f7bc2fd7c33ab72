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
#include "Runtime/DeviceRegistry.h"
#include "Support/NeededBytes.h"
#include "Support/Reference.h"
#include "itkAccelComplexToComplexFFTImageFilter.h"
#include "itkAccelDeviceImageExport.h"
#include "itkAccelDeviceImageImport.h"

namespace itk::accel::test
{
namespace
{
using Plane = Image<std::complex<float>, 2>;
using Direction = ComplexToComplexFFTImageFilterEnums::TransformDirection;

template <typename TImage>
auto
MakeFilter(const TImage * input, Direction direction = Direction::FORWARD)
{
  auto filter = AccelComplexToComplexFFTImageFilter<TImage>::New();
  filter->SetInput(input);
  filter->SetTransformDirection(direction);
  return filter;
}

/** The root mean square of the difference, relative to that of `expected`. */
template <typename TImage, typename TExpected>
double
RelativeError(const TImage * actual, const TExpected * expected)
{
  EXPECT_EQ(actual->GetBufferedRegion(), expected->GetBufferedRegion());
  double error = 0.0;
  double energy = 0.0;
  for (SizeValueType i = 0; i < actual->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    const std::complex<double> value = expected->GetBufferPointer()[i];
    error += std::norm(std::complex<double>(actual->GetBufferPointer()[i]) - value);
    energy += std::norm(value);
  }
  return std::sqrt(error / energy);
}

template <typename TReal, unsigned int VDimension>
void
ExpectSciPy(const Size<VDimension> & size, Direction direction)
{
  SCOPED_TRACE(testing::Message() << size << ' ' << direction);
  Random     random(size[0]);
  const auto input =
    RandomImage<Image<std::complex<TReal>, VDimension>>({ Index<VDimension>::Filled(-3), size }, random, -1, 2);
  input->SetSpacing(0.7);
  const auto filter = MakeFilter(input.GetPointer(), direction);
  DeviceTest::Update(filter);

  const auto expected = Reference<Image<std::complex<double>, VDimension>>(
    "fourier.transform", direction == Direction::INVERSE ? "inverse=True" : "inverse=False", input);
  EXPECT_TRUE(HaveSameGeometry(filter->GetOutput(), input.GetPointer()));
  EXPECT_LE(RelativeError(filter->GetOutput(), expected.GetPointer()), sizeof(TReal) == 4 ? 1e-6 : 1e-14);
}

Plane::Pointer
DrawPlane(const Size<2> & size = { 60, 48 })
{
  Random random(7);
  return RandomImage<Plane>(size, random, -1, 1);
}
} // namespace

ACCEL_DEVICE_SUITE(FFT, WithFallback(DevicesOnce()));

TEST_P(FFT, EqualsSciPyInEachDimension)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  ExpectSciPy<double>(Size<1>{ 1000 }, Direction::INVERSE);
  ExpectSciPy<float>(Size<2>{ 60, 48 }, Direction::FORWARD);
  ExpectSciPy<float>(Size<2>{ 60, 48 }, Direction::INVERSE);
  ExpectSciPy<float>(Size<2>{ 1, 1 }, Direction::INVERSE);
  ExpectSciPy<double>(Size<3>{ 1, 15, 8 }, Direction::FORWARD);
  ExpectSciPy<float>(Size<4>{ 4, 6, 5, 3 }, Direction::FORWARD);
}

TEST_P(FFT, APartOfTheOutputIsThatOfTheWholeTransform)
{
  const auto input = DrawPlane();
  const auto whole = MakeFilter(input.GetPointer(), Direction::INVERSE);
  const auto part = MakeFilter(input.GetPointer(), Direction::INVERSE);
  Update(whole);
  part->UpdateOutputInformation();
  part->GetOutput()->SetRequestedRegion({ { 5, 6 }, { 7, 8 } });
  Update(part);
  EXPECT_TRUE(AreIdentical(part->GetOutput(), whole->GetOutput()));
}

TEST_P(FFT, ARoundTripCrossesTheBusOnce)
{
  const auto input = DrawPlane();
  const auto forward = MakeFilter(input.GetPointer());
  const auto inverse = MakeFilter(forward->GetOutput(), Direction::INVERSE);
  forward->ReleaseDataFlagOn();
  Update(inverse);
  EXPECT_LE(RelativeError(inverse->GetOutput(), input.GetPointer()), 1e-6);
  EXPECT_TRUE(AreIdentical(input.GetPointer(), DrawPlane().GetPointer()));
  EXPECT_EQ(AccelConfiguration::GetStatistics().bytesUploaded, GetParam().device == "itk" ? 0 : 60 * 48 * 8);
}

TEST_P(FFT, RefusesAnEmptyImage)
{
  ExpectError([] { MakeFilter(DrawPlane({ 0, 4 }).GetPointer())->Update(); }, { "empty" });
}

ACCEL_DEVICE_SUITE(FFTOnDevice, DevicesOnce());

TEST_P(FFTOnDevice, EqualsSciPyAtPrimeAndLongSizes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  ExpectSciPy<float>(Size<2>{ 97, 13 }, Direction::FORWARD);
  ExpectSciPy<double>(Size<1>{ 227 }, Direction::INVERSE);
  ExpectSciPy<double>(Size<1>{ 1 << 16 }, Direction::FORWARD);
  if (!FindDevice(GetParam().device).GetProperties().isCPU)
  {
    ExpectSciPy<float>(Size<2>{ 1009, 521 }, Direction::FORWARD);
    ExpectSciPy<double>(Size<1>{ 100003 }, Direction::INVERSE);
  }
}

TEST_P(FFTOnDevice, TakesDeviceMemoryThatIsAlignedOnlyToAFloat)
{
  const auto        input = DrawPlane();
  const std::size_t bytes = PortOf(input.GetPointer()).hostBytes;
  Device &          device = FindDevice(GetParam().device).GetDevice();
  const auto        first = device.Allocate(bytes + sizeof(float));
  const auto        second = device.Allocate(bytes + sizeof(float));

  // Only CUDA's handles are addresses.
  const auto shifted = [](const Buffer & buffer) {
    return static_cast<char *>(buffer.GetNativeHandle()) + (buffer.GetAddress() != 0 ? sizeof(float) : 0);
  };
  const auto passThrough = [&](const Plane * image, const Buffer & buffer) {
    const auto exporter = AccelDeviceImageExport<Plane>::New();
    exporter->SetInput(image);
    exporter->SetDestination(shifted(buffer), nullptr);
    exporter->Update();
    auto importer = AccelDeviceImageImport<Plane>::New();
    importer->SetRegion(input->GetBufferedRegion());
    importer->SetDeviceMemory(shifted(buffer), nullptr);
    return importer;
  };
  const auto source = passThrough(input, *first);
  const auto filter = MakeFilter(source->GetOutput(), Direction::INVERSE);
  const auto result = passThrough(filter->GetOutput(), *second);
  const auto expected = MakeFilter(input.GetPointer(), Direction::INVERSE);
  result->Update();
  Update(expected);
  EXPECT_TRUE(AreIdentical(result->GetOutput(), expected->GetOutput()));
}

TEST_P(FFTOnDevice, SaysHowMuchMemoryItNeeds)
{
  const auto filter = MakeFilter(DrawPlane().GetPointer());
  AccelConfiguration::SetMemoryLimit(4096);
  AccelConfiguration::SetMemoryLimit(ExpectNeededBytes([&] { filter->Update(); }));
  Update(filter);
}

} // namespace itk::accel::test
