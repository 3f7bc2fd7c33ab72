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
// The filters under little memory, on several devices, and with a failing back end.

#include "Support/Resilience.h"

#include "Runtime/Tuning.h"
#include "Support/BoxSum.h"
#include "Support/StandInDevice.h"
#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelColorConversionImageFilter.h"
#include "itkAccelComplexToComplexFFTImageFilter.h"
#include "itkAccelKernelImageFilter.h"
#include "itkAccelLegendreMomentsImageFilter.h"
#include "itkAccelLocalBinaryPatternImageFilter.h"
#include "itkAccelSobelCannyImageFilter.h"
#include "itkAccelZernikeMomentsImageFilter.h"
#include "itkAccelZernikeReconstructionImageFilter.h"
#include "itkRGBPixel.h"

#include <future>

namespace itk::accel::test
{
namespace
{
using Plane = Image<float, 2>;
using Bytes = Image<std::uint8_t, 2>;

ACCEL_DEVICE_SUITE(Resilience, DevicesOnce());

template <typename TFilter>
auto
MakeOnNoise(const typename TFilter::InputImageType::SizeType & size)
{
  Random random(1);
  auto   filter = TFilter::New();
  filter->SetInput(RandomImage<typename TFilter::InputImageType>({ { 3, -4 }, size }, random, 0, 255));
  return filter;
}

TEST_P(Resilience, OfConvolutionWithPlanesAboveTheLimit)
{
  PeriodicBoundaryCondition<Volume> periodic;
  const auto                        filter = MakeBoxSum(WholeNumbers({ 128, 160, 4 }));
  filter->SetBoundaryCondition(&periodic);
  ExpectResilient(filter, { 64 << 10 });
}

TEST_P(Resilience, OfTheGaussian)
{
  const auto filter = MakeOnNoise<AccelDiscreteGaussianImageFilter<Plane>>({ 160, 200 });
  filter->SetVariance(1.0);
  filter->ExactOn();
  ExpectResilient(filter, { 64 << 10 });
}

TEST_P(Resilience, OfAChainThatHandsOff)
{
  const auto first = MakeBoxSum(WholeNumbers({ 32, 32, 32 }));
  const auto second = MakeBoxSum(first->GetOutput());
  first->ReleaseDataFlagOn();
  ExpectResilient(second, { 200 << 10, 0.0, false });
}

TEST_P(Resilience, OfCanny)
{
  const auto filter = MakeOnNoise<AccelCannyEdgeDetectionImageFilter<Plane>>({ 203, 157 });
  filter->SetVariance(1.0);
  filter->SetLowerThreshold(5);
  filter->SetUpperThreshold(22);
  const Plane * const suppression = filter->GetNonMaximumSuppressionImage();
  const auto          getSuppression = [&] {
    return std::vector<double>(suppression->GetBufferPointer(), suppression->GetBufferPointer() + 203 * 157);
  };
  ExpectResilient(filter, { 30 << 10, 0.0, true, getSuppression });
}

TEST_P(Resilience, OfSobelCanny)
{
  const auto filter = MakeOnNoise<AccelSobelCannyImageFilter<Bytes>>({ 301, 257 });
  filter->SetLowerThreshold(500);
  filter->SetUpperThreshold(1000);
  ExpectResilient(filter, { 40 << 10 });
}

TEST_P(Resilience, OfLocalBinaryPatternsAndTheirHistograms)
{
  const auto filter = MakeOnNoise<AccelLocalBinaryPatternImageFilter<Bytes, Bytes>>({ 320, 256 });
  filter->ComputeHistogramsOn();
  const auto getCounts = [&] {
    const auto counts = filter->GetHistograms();
    return std::vector<double>(counts.begin(), counts.end());
  };
  ExpectResilient(filter, { 48 << 10, 0.0, true, getCounts });
}

TEST_P(Resilience, LeavesNoPartialHistograms)
{
  OverrideTuning({ { "SlabCostKiB", 1 }, { "SharedMicroseconds", 0 }, { "LearnsCrews", 0 } });
  StandInDevice & sound = StandInDevice::Create(GetParam().device);
  StandInDevice & faulty = StandInDevice::Create(GetParam().device);
  const auto      filter = MakeOnNoise<AccelLocalBinaryPatternImageFilter<Bytes, Bytes>>({ 320, 256 });
  filter->ComputeHistogramsOn();
  filter->SetDevice(sound.name + ',' + faulty.name);

  // The last copy of each device brings its counts, by when the other may have added its own.
  int failures = 0;
  for (int update = 0; update < 200; ++update)
  {
    faulty.Fail(Step::Copy, update % 20);
    filter->Modified();
    try
    {
      filter->Update();
    }
    catch (const ExceptionObject &)
    {
      ++failures;
      ExpectError([&] { filter->GetHistograms(); }, { "no histograms" });
    }
  }
  faulty.Heal();
  EXPECT_GT(failures, 0);
}

TEST_P(Resilience, OfColorConversion)
{
  using Filter = AccelColorConversionImageFilter<Image<RGBPixel<std::uint8_t>, 2>, Image<Vector<float, 3>, 2>>;
  const auto filter = MakeOnNoise<Filter>({ 100, 130 });
  filter->SetOutputColorSpace(AccelColorConversionEnums::ColorSpace::Lab);
  ExpectResilient(filter, { 48 << 10 });
}

TEST_P(Resilience, OfAUsersKernel)
{
  const auto filter = MakeOnNoise<AccelKernelImageFilter<Plane>>({ 150, 200 });
  filter->SetRadius(1);
  filter->SetBody("return Input0(-1, 1) - Input0(1, -1);");
  ExpectResilient(filter, { 48 << 10 });
}

TEST_P(Resilience, OfTheTransform)
{
  const auto filter = MakeOnNoise<AccelComplexToComplexFFTImageFilter<Image<std::complex<float>, 2>>>({ 64, 48 });
  ExpectResilient(filter, { 0, 0.0, false });
}

TEST_P(Resilience, OfZernikeTilesAndTheImageFromThem)
{
  const auto moments = MakeOnNoise<AccelZernikeMomentsImageFilter<Plane>>({ 256, 320 });
  moments->SetScope(AccelTextureEnums::Scope::Tiles);
  moments->SetTileSize(16);
  moments->SetOrder(4);
  moments->SetForm(AccelZernikeMomentsEnums::Form::Complex);
  ExpectResilient(moments, { 160 << 10, 2e-5 * 255 });

  const auto rebuilder = AccelZernikeReconstructionImageFilter<VectorImage<float, 2>>::New();
  rebuilder->SetInput(moments->GetOutput());
  rebuilder->SetTileSize(16);
  rebuilder->SetOrder(4);
  ExpectResilient(rebuilder, { 160 << 10 });
}

TEST_P(Resilience, OfLegendreMomentsOfTheWholeImage)
{
  const auto filter = MakeOnNoise<AccelLegendreMomentsImageFilter<Plane>>({ 256, 320 });
  filter->SetOrder(4);
  ExpectResilient(filter, { 160 << 10, 0.0, false });
}

TEST_P(Resilience, OfThreadsThatCompeteForTheLimit)
{
  using Filter = AccelCannyEdgeDetectionImageFilter<Plane>;
  std::vector<Filter::Pointer> filters(9);
  for (Filter::Pointer & filter : filters)
  {
    filter = MakeOnNoise<Filter>({ 512, 384 });
    filter->SetLowerThreshold(5);
    filter->SetUpperThreshold(22);
  }
  const Plane::Pointer expected = ResultOf(filters.back());
  filters.pop_back();

  // The bit planes of two images would leave no room for a tile.
  constexpr std::uint64_t limit = 160 << 10;
  AccelConfiguration::SetMemoryLimit(limit);
  AccelConfiguration::ResetStatistics();
  std::vector<std::future<void>> threads(filters.size());
  std::transform(filters.begin(), filters.end(), threads.begin(), [](Filter * filter) {
    return std::async(std::launch::async, [filter] { filter->Update(); });
  });
  for (std::size_t i = 0; i < filters.size(); ++i)
  {
    threads[i].get();
    EXPECT_TRUE(AreIdentical(filters[i]->GetOutput(), expected.GetPointer()));
  }
  EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, limit);
}
} // namespace
} // namespace itk::accel::test
