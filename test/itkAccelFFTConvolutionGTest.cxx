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
#include "Runtime/Tuning.h"
#include "Support/NeededBytes.h"
#include "Support/Reference.h"
#include "Support/Resilience.h"
#include "Support/StockComparison.h"
#include "itkAccelFFTConvolutionImageFilter.h"

#include <numeric>

namespace itk::accel::test
{
namespace
{
// Each instantiation brings ITK's whole pipeline with it, so there are few, and they differ in every way.
using Plane = Image<float, 2>;
using PlaneFilter = AccelFFTConvolutionImageFilter<Plane, Plane, Plane, float>;
using Volume = Image<std::uint8_t, 3>;
using VolumeFilter = AccelFFTConvolutionImageFilter<Volume, Image<float, 3>, Volume, float>;
using SeriesFilter = AccelFFTConvolutionImageFilter<Image<double, 4>>;

template <typename TFilter>
class Case
{
public:
  using ImageType = typename TFilter::InputImageType;
  using KernelType = typename TFilter::KernelImageType;
  using SizeType = typename ImageType::SizeType;
  static constexpr unsigned int Dimension = ImageType::ImageDimension;
  static constexpr double       Largest = 250.0;

  Case(const SizeType & imageSize, const SizeType & kernelSize, BoundaryKind boundary = BoundaryKind::Replicate)
    : m_Boundary(boundary)
    , m_Random(imageSize[0] * kernelSize[0])
  {
    const double weight = 2.0 / static_cast<double>(kernelSize.CalculateProductOfElements());
    input = RandomImage<ImageType>({ Index<Dimension>::Filled(-7), imageSize }, m_Random, 0, Largest);
    kernel = RandomImage<KernelType>({ Index<Dimension>::Filled(3), kernelSize }, m_Random, -weight / 4, weight);
    input->SetSpacing(1.5);
    filter->SetInput(input);
    filter->SetKernelImage(kernel);
    filter->SetBoundaryCondition(m_Boundaries.Get(boundary, 90.0));
  }

  /** Updates a region, or all, and compares it with SciPy, more tightly than the stated bound. */
  void
  Check(const Box * part = nullptr)
  {
    SCOPED_TRACE(testing::Message() << input->GetBufferedRegion().GetSize() << " * "
                                    << kernel->GetBufferedRegion().GetSize() << ", boundary "
                                    << static_cast<int>(m_Boundary) << (part != nullptr ? ", a part" : ""));
    ImageType * const output = filter->GetOutput();
    output->Initialize();
    filter->Modified();
    filter->UpdateOutputInformation();
    output->SetRequestedRegion(part != nullptr ? ToRegion<Dimension>(*part) : output->GetLargestPossibleRegion());
    DeviceTest::Update(filter);

    const auto   weights = MakeImageBufferRange(kernel.GetPointer());
    const double scale = filter->GetNormalize() ? 1 / std::accumulate(weights.cbegin(), weights.cend(), 0.0) : 1.0;
    const double reach = std::accumulate(
      weights.cbegin(), weights.cend(), 0.0, [](double sum, double weight) { return sum + std::abs(weight); });
    const bool   isFloat = std::is_same_v<typename TFilter::InternalImageType::PixelType, float>;
    const double bound = (isFloat ? 2e-6 : 1e-14) * Largest * reach * scale;

    constexpr bool rounds = std::is_integral_v<typename ImageType::PixelType>;
    const auto     sums = Reference<Image<double, Dimension>>(
      "fourier.convolve", "constant=90, boundary=" + std::to_string(static_cast<int>(m_Boundary)), input, kernel);
    const auto expected = MapImage<Image<double, Dimension>>(
      sums.GetPointer(), [&](double sum) { return rounds ? std::clamp(sum * scale, 0.0, 255.0) : sum * scale; });
    const auto actual = MapImage<Image<double, Dimension>>(output, [](double pixel) { return pixel; });
    EXPECT_TRUE(AreWithin(actual.GetPointer(), expected.GetPointer(), bound + (rounds ? 0.5 : 0.0)));
    EXPECT_EQ(output->GetSpacing(), input->GetSpacing());
  }

  void
  CheckWholeAndPart()
  {
    this->Check();
    const Box part = DrawPart(m_Random, ToBox(filter->GetOutput()->GetLargestPossibleRegion()), Dimension);
    this->Check(&part);
  }

  typename ImageType::Pointer  input;
  typename KernelType::Pointer kernel;
  typename TFilter::Pointer    filter{ TFilter::New() };

private:
  BoundaryKind          m_Boundary;
  Boundaries<ImageType> m_Boundaries;
  Random                m_Random;
};

constexpr std::array AllBoundaries{ BoundaryKind::Replicate, BoundaryKind::Constant, BoundaryKind::Periodic };

/** Each block size compiles a plan, so most tests share one. */
void
FixBlocks(const Target & target, std::map<std::string, int> tuning)
{
  tuning.insert({ { "RoundKiB", 8 }, { "SlabCostKiB", 1 } });
  if (target.emulatesGpu)
  {
    tuning["GpuShapes"] = 1;
  }
  OverrideTuning(tuning);
}
} // namespace

ACCEL_DEVICE_SUITE(FFTConvolution, WithFallback(Devices()));

TEST_P(FFTConvolution, EqualsSciPyOverSizesBoundariesAndRegions)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random random(3);
  for (int trial = 0; trial < 30; ++trial)
  {
    // The last trials take the library's way on a GPU too.
    std::map<std::string, int> tuning{ { "BlockX", 36 }, { "BlockY", 16 } };
    if (trial >= 24)
    {
      tuning["FusedFourier"] = 0;
    }
    FixBlocks(GetParam(), tuning);
    const auto        draw = [&](int most) { return static_cast<SizeValueType>(Draw(random, 1, most)); };
    const Size<2>     image{ draw(trial % 4 == 0 ? 5 : 130), draw(trial % 5 == 0 ? 3 : 70) };
    const Size<2>     kernel{ draw(24), draw(12) };
    Case<PlaneFilter> test(image, kernel, AllBoundaries[trial % 3]);
    test.filter->SetNormalize(trial % 2 == 0);
    if (trial % 7 < 2 && kernel[0] < image[0] && kernel[1] < image[1])
    {
      test.filter->SetOutputRegionModeToValid();
    }
    test.CheckWholeAndPart();
  }
}

TEST_P(FFTConvolution, EqualsSciPyWithItsOwnChoiceOfBlocks)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Case<PlaneFilter>({ 301, 203 }, { 31, 18 }).Check();
  Case<PlaneFilter>({ 2500, 1 }, { 700, 1 }).Check();
  Case<PlaneFilter>({ 301, 3 }, { 18, 1 }).Check();
}

TEST_P(FFTConvolution, EqualsSciPyWithLinesOfThreeStages)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  FixBlocks(GetParam(), { { "BlockX", 512 }, { "BlockY", 600 } });
  Case<PlaneFilter>({ 450, 90 }, { 129, 40 }).Check();
}

TEST_P(FFTConvolution, RoundsAndSaturatesIntegers)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  FixBlocks(GetParam(), { { "BlockX", 16 }, { "BlockY", 8 }, { "BlockZ", 8 } });
  Case<VolumeFilter> test({ 29, 17, 13 }, { 3, 4, 2 }, BoundaryKind::Periodic);
  test.kernel->GetBufferPointer()[0] = 2.0F;
  test.kernel->GetBufferPointer()[5] = -2.0F;
  test.CheckWholeAndPart();

  // Truncating the transforms' noise, as ITK does, would change a quarter of these pixels.
  test.kernel->FillBuffer(0.0F);
  test.kernel->SetPixel({ 4, 5, 4 }, 1.0F);
  test.filter->Modified();
  test.filter->GetOutput()->SetRequestedRegionToLargestPossibleRegion();
  Update(test.filter);
  EXPECT_TRUE(AreIdentical(test.filter->GetOutput(), test.input.GetPointer()));
}

TEST_P(FFTConvolution, EqualsSciPyInDoubleAndFourDimensions)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  FixBlocks(GetParam(), { { "BlockX", 8 }, { "BlockY", 4 }, { "BlockZ", 4 }, { "BlockT", 4 } });
  Case<SeriesFilter>({ 11, 7, 6, 5 }, { 3, 2, 1, 3 }, BoundaryKind::Constant).CheckWholeAndPart();
}

ACCEL_DEVICE_SUITE(FFTConvolutionOnce, WithFallback(DevicesOnce()));

TEST_P(FFTConvolutionOnce, NamesTheCauseOfBadInput)
{
  Case<PlaneFilter> test({ 9, 8 }, { 11, 3 });
  test.filter->SetOutputRegionModeToValid();
  ExpectError([&] { test.filter->Update(); }, { "VALID", "larger than the image" });
  test.filter->SetOutputRegionModeToSame();
  test.filter->NormalizeOn();
  test.kernel->FillBuffer(0.0F);
  ExpectError([&] { test.filter->Update(); }, { "Normalize", "zero" });
}

TEST_P(FFTConvolutionOnce, AUsersBoundaryRunsOnTheHost)
{
  class Own : public ZeroFluxNeumannBoundaryCondition<Plane>
  {};
  Own               own;
  Case<PlaneFilter> test({ 30, 20 }, { 5, 4 });
  test.filter->SetBoundaryCondition(&own);
  const auto stock = PlaneFilter::Superclass::New();
  stock->SetInput(test.input);
  stock->SetKernelImage(test.kernel);
  EXPECT_TRUE(AreWithin(ResultOf(test.filter).GetPointer(), ResultOf(stock).GetPointer(), 1e-3));
  EXPECT_EQ(test.filter->GetLastDevice(), "itk");
}

ACCEL_DEVICE_SUITE(FFTConvolutionOnDevice, DevicesOnce());

TEST_P(FFTConvolutionOnDevice, KeepsTheSpectrumUntilTheKernelChanges)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  FixBlocks(GetParam(), { { "BlockX", 36 }, { "BlockY", 16 } });
  Case<PlaneFilter> test({ 80, 50 }, { 9, 6 });
  const auto        countUploadedBytes = [&] {
    AccelConfiguration::ResetStatistics();
    test.Check();
    return AccelConfiguration::GetStatistics().bytesUploaded;
  };
  const std::uint64_t withKernel = countUploadedBytes();
  test.input->GetBufferPointer()[70] = 0.0F;
  test.filter->NormalizeOn();
  EXPECT_EQ(countUploadedBytes(), withKernel - 9 * 6 * sizeof(float));

  test.kernel->GetBufferPointer()[53] = 1.0F;
  EXPECT_EQ(countUploadedBytes(), withKernel);
  test.kernel->SetRegions(Size<2>{ 6, 9 });
  EXPECT_EQ(countUploadedBytes(), withKernel);
  AccelConfiguration::ReleaseMemory();
  EXPECT_EQ(countUploadedBytes(), withKernel);
}

TEST_P(FFTConvolutionOnDevice, WorksInAsLittleMemoryAsItAsksFor)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const BoundaryKind boundary : { BoundaryKind::Replicate, BoundaryKind::Periodic })
  {
    Case<PlaneFilter> test({ 301, 203 }, { 31, 18 }, boundary);
    ForceTiles(8192);
    const std::uint64_t needed = ExpectNeededBytes([&] { test.filter->Update(); });
    EXPECT_LT(needed, PortOf(test.input.GetPointer()).hostBytes / 3);
    ForceTiles(needed);
    AccelConfiguration::ResetStatistics();
    test.Check();
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, needed);
  }
}

TEST_P(FFTConvolutionOnDevice, KeepsWholeBlocksThatExceedTheUsualWorkspace)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  FixBlocks(GetParam(), { { "BlockX", 36 }, { "BlockY", 16 }, { "WorkspaceKiB", 1 } });
  Case<PlaneFilter> test({ 6 * 32, 2 * 14 }, { 5, 3 });
  test.Check();
  AccelConfiguration::ResetStatistics();
  test.Check();

  // Each of the twelve blocks takes at most a gather, two transforms, a product and a scatter.
  EXPECT_LE(AccelConfiguration::GetStatistics().kernelLaunches, 12U * 5);
}

TEST_P(FFTConvolutionOnDevice, IsResilient)
{
  const Case<PlaneFilter> test({ 301, 203 }, { 9, 6 });

  // A GPU takes so small an image in one round.
  ExpectResilient(test.filter, { 200 << 10, 5e-4, FindDevice(GetParam().device).GetProperties().isCPU });
}

TEST_P(FFTConvolutionOnDevice, NaNSpoilsEveryPixelThatItReaches)
{
  FixBlocks(GetParam(), { { "BlockX", 36 }, { "BlockY", 16 } });
  Case<PlaneFilter> test({ 80, 50 }, { 9, 7 });
  test.input->SetPixel({ 17, 13 }, std::numeric_limits<float>::quiet_NaN());
  Update(test.filter);
  for (const float pixel : ImageRegionRange(*test.filter->GetOutput(), ImageRegion<2>({ 13, 10 }, { 9, 7 })))
  {
    EXPECT_TRUE(std::isnan(pixel));
  }
}

} // namespace itk::accel::test
