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
// The MRI filters against NumPy, and as parts of a pipeline.

#include "Support/Resilience.h"
#include "Support/Scans.h"
#include "itkAccelCFLImageIO.h"
#include "itkAccelCoilSensitivityImageFilter.h"
#include "itkAccelDeviceImageExport.h"
#include "itkAccelDeviceImageImport.h"
#include "itkAccelRootSumOfSquaresReconstructionImageFilter.h"
#include "itkAccelTotalVariationReconstructionImageFilter.h"

namespace itk::accel::test
{
namespace
{
// Four axes: x, y, coils and frames, or x, y, z and coils.
using KSpace = ComplexImage<4>;
using Pictures = ComplexImage<3>;
using Magnitudes = Image<float, 3>;
using Mask = MaskImage<3>;
using RootSumOfSquares = AccelRootSumOfSquaresReconstructionImageFilter<KSpace>;
using Sensitivities = AccelCoilSensitivityImageFilter<KSpace>;
using Combination = AccelCoilCombinationImageFilter<KSpace>;
using Sense = AccelSENSEReconstructionImageFilter<KSpace>;
using TotalVariation = AccelTotalVariationReconstructionImageFilter<KSpace>;

// All cases share their sizes with those of the operators, so that few kernels are compiled.
constexpr SizeValueType Width = 40;
constexpr SizeValueType Height = 33;

struct RandomScan
{
  explicit RandomScan(SizeValueType frames, SizeValueType mapFrames = 1)
    : kspace(RandomImage<KSpace>(Size<4>{ Width, Height, 4, frames }, random, -1, 1))
    , maps(RandomImage<KSpace>(Size<4>{ Width, Height, 4, mapFrames }, random, -3, 3))
    , mask(RandomImage<Mask>(Size<3>{ Width, Height, frames }, random, 0, 4))
  {}

  template <typename TFilter>
  typename TFilter::Pointer
  Make() const
  {
    auto filter = FilterOn<TFilter>(kspace);
    filter->SetSensitivityMaps(maps);
    filter->SetMaskImage(mask);
    return filter;
  }

  Random          random{ 1 };
  KSpace::Pointer kspace;
  KSpace::Pointer maps;
  Mask::Pointer   mask;
};

KSpace::Pointer
Phantom(int frames)
{
  return Reference<KSpace>("mri.phantom", "size=(40, 33), coils=4, frames=" + std::to_string(frames));
}

KSpace::Pointer
Scaled(const KSpace * image, double factor)
{
  return MapImage<KSpace>(image, [&](float value) { return value * factor; });
}
} // namespace

ACCEL_DEVICE_SUITE(Reconstructions, WithoutOldPoCL(DevicesOnce()));
ACCEL_DEVICE_SUITE(Solvers, WithoutOldPoCL(Devices()));

TEST_P(Reconstructions, RootSumOfSquaresEqualsNumPyAtAnyScale)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const double scale : { 1e-25, 1.0, 1e25 })
  {
    const auto kspace = Scaled(RandomScan(3).kspace, scale);
    const auto expected = Reference<Magnitudes>("mri.root_sum_of_squares", "spatial=2", kspace);
    EXPECT_LT(RelativeError(ResultOf(FilterOn<RootSumOfSquares>(kspace)), expected), 1e-6) << scale;
  }
}

TEST_P(Reconstructions, CombinationEqualsNumPy)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const SizeValueType mapFrames : { 1, 3 })
  {
    RandomScan scan(3, mapFrames);
    for (const Size<3> & maskSize : { Size<3>{ Width, Height, 3 }, Size<3>{ 1, Height, 1 } })
    {
      scan.mask = RandomImage<Mask>(maskSize, scan.random, 0, 4);
      const auto expected = Reference<Pictures>("mri.adjoint", "spatial=2", scan.kspace, scan.maps, scan.mask);
      EXPECT_LT(RelativeError(ResultOf(scan.Make<Combination>()), expected), 1e-6);
      EXPECT_LT(MagnitudeError(ResultOf(scan.Make<AccelCoilCombinationImageFilter<KSpace, Magnitudes>>()), expected),
                1e-6);
    }
  }
}

TEST_P(Solvers, FindTheMinimumThatSciPyFinds)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto check = [](const RandomScan & scan, const Sense::Pointer & filter, const std::string & weights) {
    filter->SetTolerance(1e-6);
    filter->SetMaximumNumberOfIterations(1000);
    const auto expected = Reference<Pictures>("mri.minimise", weights, scan.kspace, scan.maps, scan.mask);
    EXPECT_LT(RelativeError(ResultOf(filter), expected), 1e-4) << weights;
    EXPECT_LE(filter->GetResidual(), 1e-6);
  };
  const RandomScan series(3);
  const auto       sense = series.Make<Sense>();
  sense->SetTikhonovWeight(0.1);
  check(series, sense, "spatial=2, tikhonov=0.1");

  const auto temporal = series.Make<TotalVariation>();
  temporal->SetTimeAxis(3);
  temporal->SetSpatialWeight(0.05);
  temporal->SetTemporalWeight(0.1);
  check(series, temporal.GetPointer(), "spatial=2, space=0.05, time=0.1");

  RandomScan volume(1);
  volume.kspace = RandomImage<KSpace>(Size<4>{ 9, 26, 7, 3 }, volume.random, -1, 1);
  volume.maps = RandomImage<KSpace>(Size<4>{ 9, 26, 7, 3 }, volume.random, -1, 1);
  volume.mask = RandomImage<Mask>(Size<3>{ 1, 26, 7 }, volume.random, 0, 4);
  const auto spatial = volume.Make<TotalVariation>();
  spatial->SetCoilAxis(-1);
  spatial->SetSpatialWeight(0.05);
  check(volume, spatial.GetPointer(), "spatial=3, space=0.05");
}

TEST_P(Reconstructions, ScaleWithTheDataAndAgainstTheMaps)
{
  RandomScan scan(1);
  const auto expected = ResultOf(scan.Make<TotalVariation>());
  scan.kspace = Scaled(scan.kspace, 0x1p60);
  scan.maps = Scaled(scan.maps, 0x1p20);
  const auto actual = ResultOf(scan.Make<TotalVariation>());
  EXPECT_LT(RelativeError(MapImage<Pictures>(actual.GetPointer(), [](float v) { return v * 0x1p-40F; }), expected),
            1e-4);
}

TEST_P(Reconstructions, TakeTheNonZeroSamplesAsTheMask)
{
  RandomScan scan(2);
  const auto expected = ResultOf(scan.Make<Sense>());
  scan.kspace = Undersample(scan.kspace, [&](const Index<4> & i) { return scan.mask->GetPixel({ i[0], i[1], i[3] }); });
  scan.mask = nullptr;
  EXPECT_TRUE(AreIdentical(ResultOf(scan.Make<Sense>()).GetPointer(), expected.GetPointer()));
}

TEST_P(Reconstructions, GiveTheSameInBatchesAndWhenStreamed)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto kspace =
    Undersample(Phantom(20), [](const Index<4> & i) { return (i[1] + i[3]) % 2 == 0 || std::abs(i[1] - 16) < 7; });
  for (const int timeAxis : { 0, 3 })
  {
    AccelConfiguration::SetMemoryLimit(0);
    const auto filter = FilterOn<Sense>(kspace);
    filter->SetTimeAxis(timeAxis);
    const auto expected = ResultOf(filter);

    ForceTiles(2 << 20);
    EXPECT_LT(RelativeError(ResultOf(filter), expected), 1e-4);

    filter->UpdateOutputInformation();
    filter->GetOutput()->SetRequestedRegion({ { 3, 4, 5 }, { 6, 7, 2 } });
    Update(filter);
    EXPECT_EQ(filter->GetOutput()->GetBufferedRegion().GetSize(2), timeAxis == 0 ? 2 : 20);
    EXPECT_TRUE(AreWithin(filter->GetOutput(), expected.GetPointer(), 1e-3));
  }
  const auto series = FilterOn<TotalVariation>(kspace);
  series->SetTimeAxis(3);
  ExpectError([&] { series->Update(); }, { "ties the frames", "bytes", "ITK_ACCEL_MEMORY_LIMIT" });
}

TEST_P(Reconstructions, TakeSeveralAxesAfterTheCoils)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random     random(1);
  const auto kspace = RandomImage<ComplexImage<5>>({ { 1, -2, 3, 4, -5 }, { Width, Height, 4, 2, 3 } }, random, -1, 1);
  const auto maps = RandomImage<ComplexImage<5>>(Size<5>{ Width, Height, 4, 1, 3 }, random, -1, 1);
  const auto mask = RandomImage<MaskImage<4>>(Size<4>{ Width, Height, 2, 1 }, random, 0, 2);
  kspace->SetSpacing(MakeVector(1.0, 2.0, 3.0, 4.0, 5.0));
  kspace->SetOrigin(MakePoint(6.0, 7.0, 8.0, 9.0, 10.0));
  const auto filter = FilterOn<AccelCoilCombinationImageFilter<ComplexImage<5>>>(kspace);
  filter->SetSensitivityMaps(maps);
  filter->SetMaskImage(mask);
  for (const int timeAxis : { 0, 3 })
  {
    filter->SetTimeAxis(timeAxis);
    const auto actual = ResultOf(filter);
    EXPECT_LT(RelativeError(actual, Reference<KSpace>("mri.adjoint", "spatial=2", kspace, maps, mask)), 1e-6);
    EXPECT_EQ(actual->GetLargestPossibleRegion(), ImageRegion<4>({ 1, -2, 4, -5 }, { Width, Height, 2, 3 }));
    EXPECT_EQ(actual->GetSpacing(), MakeVector(1.0, 2.0, 4.0, 5.0));
    EXPECT_EQ(actual->GetOrigin(), MakePoint(6.0, 7.0, 9.0, 10.0));
  }
}

TEST_P(Reconstructions, TakeTheirAxesFromBartsFiles)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto kspace = Phantom(3);
  AccelCFLImageIO::SetAxes(kspace->GetMetaDataDictionary(), { 0, 1, 3, 10 });
  const auto maps = ResultOf(FilterOn<Sensitivities>(kspace, -1));
  EXPECT_EQ(maps->GetLargestPossibleRegion().GetSize(), (Size<4>{ Width, Height, 4, 1 }));
  EXPECT_EQ(AccelCFLImageIO::GetCoilAxis(maps->GetMetaDataDictionary()), 2);
  const auto filter = FilterOn<Combination>(kspace, -1);
  filter->SetSensitivityMaps(maps);
  EXPECT_EQ(AccelCFLImageIO::GetAxes(ResultOf(filter)->GetMetaDataDictionary()),
            (std::vector<std::uint64_t>{ 0, 1, 10 }));

  const auto threeSets = Phantom(3);
  AccelCFLImageIO::SetAxes(threeSets->GetMetaDataDictionary(), { 0, 1, 3, 4 });
  filter->SetSensitivityMaps(threeSets);
  ExpectError([&] { filter->Update(); }, { "0 1 3 4", "ecalib" });
  AccelCFLImageIO::SetAxes(kspace->GetMetaDataDictionary(), { 0, 1, 2, 13 });
  ExpectError([&] { FilterOn<Combination>(kspace, -1)->Update(); }, { "no coil axis" });
}

TEST_P(Reconstructions, GiveEachSliceItsMapsWhenTimeIsCutIntoBatches)
{
  Random     random(1);
  const auto kspace = RandomImage<ComplexImage<5>>(Size<5>{ Width, Height, 4, 2, 20 }, random, 0, 1);
  for (SizeValueType i = 0; i < Width * Height * 4 * 2 * 20; ++i)
  {
    const Index<5> index = kspace->ComputeIndex(i);
    kspace->GetBufferPointer()[i] *= index[2] == index[3] ? 1.0F : 0.01F;
  }
  const auto filter = FilterOn<AccelCoilCombinationImageFilter<ComplexImage<5>>>(kspace);
  filter->SetTimeAxis(4);
  const auto expected = ResultOf(filter);
  ForceTiles(2 << 20);
  EXPECT_LT(RelativeError(ResultOf(filter), expected), 1e-6);
}

TEST_P(Reconstructions, GiveOneCoilAMapOfOne)
{
  Random     random(1);
  const auto kspace = Undersample(RandomImage<KSpace>(Size<4>{ Width, Height, 1, 2 }, random, -1, 1),
                                  [](const Index<4> & index) { return index[1] % 3 == 0; });
  EXPECT_LT(MagnitudeError(ResultOf(FilterOn<Combination>(kspace)), ResultOf(FilterOn<RootSumOfSquares>(kspace))),
            1e-6);
}

TEST_P(Reconstructions, WithstandLimitsListsAndFaults)
{
  const RandomScan scan(12);
  const auto       filter = scan.Make<TotalVariation>();
  filter->SetMaximumNumberOfIterations(2);
  ExpectResilient(filter, { 512 << 10, 1e-5 });
}

TEST_P(Reconstructions, KeepKSpaceAndMapsOnTheDevice)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto kspace = Phantom(3);
  const auto expected = ResultOf(FilterOn<Combination>(kspace));

  const auto exporter = AccelDeviceImageExport<KSpace>::New();
  exporter->SetInput(kspace);
  exporter->Update();
  const auto importOf = [&] {
    auto importer = AccelDeviceImageImport<KSpace>::New();
    importer->SetRegion(kspace->GetLargestPossibleRegion());
    importer->SetDeviceMemory(exporter->GetDeviceMemory().get(), nullptr, exporter->GetDeviceMemory());
    return importer;
  };
  const std::array importers{ importOf(), importOf() };
  const auto       maps = FilterOn<Sensitivities>(importers[0]->GetOutput());
  const auto       filter = FilterOn<Combination>(importers[1]->GetOutput());
  maps->ReleaseDataFlagOn();
  filter->SetSensitivityMaps(maps->GetOutput());
  AccelConfiguration::ResetStatistics();
  EXPECT_TRUE(AreIdentical(ResultOf(filter).GetPointer(), expected.GetPointer()));
  EXPECT_EQ(AccelConfiguration::GetStatistics().bytesUploaded, 0);
}

TEST_P(Reconstructions, ReportEachIterationAndCanBeAborted)
{
  const RandomScan scan(2);
  const auto       filter = scan.Make<Sense>();
  const auto       unobserved = ResultOf(filter);
  const auto       iterations = filter->GetElapsedIterations();

  std::vector<double> residuals;
  unsigned int        abortAt = 0;
  filter->AddObserver(IterationEvent(), [&](const EventObject &) {
    residuals.push_back(filter->GetResidual());
    EXPECT_EQ(filter->GetElapsedIterations(), residuals.size());
    filter->SetAbortGenerateData(residuals.size() == abortAt);
  });
  abortAt = 3;
  EXPECT_THROW(ResultOf(filter), ProcessAborted);
  EXPECT_EQ(residuals.size(), 3);

  abortAt = 0;
  residuals.clear();
  EXPECT_TRUE(AreIdentical(ResultOf(filter).GetPointer(), unobserved.GetPointer()));
  ASSERT_EQ(residuals.size(), iterations);
  EXPECT_LE(residuals.back(), filter->GetTolerance());
  EXPECT_GT(residuals[iterations - 2], filter->GetTolerance());
}

TEST_P(Reconstructions, GiveZerosForZeros)
{
  const auto kspace = FilledImage<KSpace>(Size<4>{ Width, Height, 4, 2 }, 0);
  const auto zeros = FilledImage<Pictures>(Size<3>{ Width, Height, 2 }, 0);
  EXPECT_TRUE(AreWithin(ResultOf(FilterOn<Sensitivities>(kspace)).GetPointer(), kspace.GetPointer(), 0));
  EXPECT_TRUE(AreWithin(ResultOf(FilterOn<Combination>(kspace)).GetPointer(), zeros.GetPointer(), 0));
  EXPECT_TRUE(AreWithin(ResultOf(FilterOn<TotalVariation>(kspace)).GetPointer(), zeros.GetPointer(), 0));
}

TEST_P(Reconstructions, NameWhatIsWrong)
{
  const auto expectError = [](const auto & spoil, const std::vector<std::string> & words) {
    RandomScan scan(2);
    const auto filter = scan.Make<TotalVariation>();
    spoil(*filter, scan);
    ExpectError([&] { filter->Update(); }, words);
  };
  expectError([](auto &, auto & scan) { scan.mask->FillBuffer(0); }, { "no sampled point" });
  expectError([](auto & filter, auto &) { filter.SetCoilAxis(1); }, { "CoilAxis is 1" });
  expectError([](auto & filter, auto &) { filter.SetTimeAxis(2); }, { "TimeAxis is 2" });
  expectError([](auto & filter, auto &) { filter.SetSpatialWeight(NAN); }, { "SpatialWeight" });
  expectError([](auto & filter, auto &) { filter.SetMaximumNumberOfIterations(0); }, { "MaximumNumberOfIterations" });
  expectError([](auto &, auto & scan) { scan.mask->SetRegions(Size<3>{ Width, 5, 2 }); },
              { "mask", "40x5x2", "40x33x4x2" });
  expectError([](auto &, auto & scan) { scan.maps->SetRegions(Size<4>{ Width, Height, 1, 1 }); },
              { "maps", "40x33x1x1" });
  expectError([](auto &, auto & scan) { scan.kspace->SetRegions(Size<4>{ 1 << 20, 9, 9, 9 }); }, { "limits" });
  expectError([](auto &, auto & scan) { scan.maps->SetPixel({ 1, 2, 3, 0 }, INFINITY); }, { "maps", "infinite" });
  expectError(
    [](auto &, auto & scan) {
      scan.mask->SetPixel({ 1, 2, 1 }, 1);
      scan.kspace->SetPixel({ 1, 2, 3, 1 }, NAN);
    },
    { "k-space", "NaN" });
  expectError([](auto & filter, auto &) { filter.SetSensitivityMaps(nullptr); },
              { "no calibration region", "at 0 on axis 3", "8x8", "TimeAxis" });

  const auto hollow = Undersample(RandomScan(1).kspace, [](const Index<4> & index) { return index[1] == 0; });
  ExpectError([&] { FilterOn<Sensitivities>(hollow)->Update(); }, { "no calibration region" });
  const auto maps = FilterOn<Sensitivities>(RandomScan(1).kspace);
  maps->SetThreshold(0);
  ExpectError([&] { maps->Update(); }, { "Threshold" });
}

} // namespace itk::accel::test
