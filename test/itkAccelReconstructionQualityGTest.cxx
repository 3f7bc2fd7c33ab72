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
// How good the MRI filters' images are with their default settings.

#include "Support/Scans.h"
#include "itkAccelCoilSensitivityImageFilter.h"
#include "itkAccelTotalVariationReconstructionImageFilter.h"

namespace itk::accel::test
{
namespace
{
using Slice = ComplexImage<3>;
using Series = ComplexImage<4>;

template <typename TKSpace>
auto
FullySampled(const SmartPointer<TKSpace> & kspace, int spatialAxes = 2)
{
  return Reference<Image<float, TKSpace::ImageDimension - 1>>(
    "mri.root_sum_of_squares", "spatial=" + std::to_string(spatialAxes), kspace);
}
} // namespace

ACCEL_DEVICE_SUITE(ReconstructionQuality, WithoutOldPoCL(DevicesOnce()));

TEST_P(ReconstructionQuality, IsWithinFivePercentOfBart)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  if (Reference<MaskImage<1>>("mri.has_bart")->GetBufferPointer()[0] == 0)
  {
    GTEST_SKIP() << "BART is not on the PATH. Debian's package is called bart.";
  }
  const auto full = Reference<Slice>("mri.bart", "name='full'");
  const auto truth = FullySampled(full);
  for (const std::string mask : { "lines", "poisson" })
  {
    const auto arguments = [&](const std::string & name) { return "name='" + name + "', mask='" += mask + '\''; };
    const auto kspace = Reference<Slice>("mri.bart", arguments("sampled"));
    const auto compare = [&](const std::string & method, const ComplexImage<2>::Pointer & image) {
      const double own = MagnitudeError(image, truth);
      const double barts = MagnitudeError(Reference<ComplexImage<2>>("mri.bart", arguments(method)), truth);
      std::cout << mask << ", " << method << ": NRMSE " << own << ", BART's " << barts << '\n';
      EXPECT_LE(own, 1.05 * barts);
    };
    compare("sense", ResultOf(FilterOn<AccelSENSEReconstructionImageFilter<Slice>>(kspace)));
    compare("tv", ResultOf(FilterOn<AccelTotalVariationReconstructionImageFilter<Slice>>(kspace)));

    const auto unexplained = [&](const Slice::Pointer & maps) {
      return Reference<Image<double, 1>>("mri.unexplained", "", full, maps)->GetBufferPointer()[0];
    };
    EXPECT_LE(unexplained(ResultOf(FilterOn<AccelCoilSensitivityImageFilter<Slice>>(kspace))),
              1.05 * unexplained(Reference<Slice>("mri.bart", arguments("maps"))));
  }
}

TEST_P(ReconstructionQuality, MapsEqualThoseOfAFullEigendecomposition)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto kspace = Reference<Series>("mri.phantom", "size=(40, 33), coils=4");
  const auto maps = ResultOf(FilterOn<AccelCoilSensitivityImageFilter<Series>>(kspace));
  const auto errors = Reference<Image<double, 1>>("mri.compare_with_espirit", "", kspace, maps);
  EXPECT_LT(errors->GetBufferPointer()[0], 0.01) << "the largest distance between two vectors inside the object";
  EXPECT_EQ(errors->GetBufferPointer()[1], 0) << "the largest vector outside it";
}

TEST_P(ReconstructionQuality, MapsFollowTheCoilsThroughThinVolumes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const int partitions : { 2, 4, 7 })
  {
    const auto kspace = Reference<Series>("mri.phantom", "size=(20, 18, " + std::to_string(partitions) + "), coils=4");
    const auto filter = FilterOn<AccelCoilSensitivityImageFilter<Series>>(kspace, 3);
    filter->SetKernelSize(4);
    const auto part = Reference<Image<double, 1>>("mri.unexplained", "spatial=3", kspace, ResultOf(filter));
    EXPECT_LT(part->GetBufferPointer()[0], 0.05) << partitions;
  }
}

TEST_P(ReconstructionQuality, HoldsAtOddSizesAndInVolumes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto check = [](const std::string & phantom, int coilAxis, const auto & isSampled) {
    const auto full = Reference<Series>("mri.phantom", phantom);
    const auto image =
      ResultOf(FilterOn<AccelSENSEReconstructionImageFilter<Series>>(Undersample(full, isSampled), coilAxis));
    const double error = MagnitudeError(image, FullySampled(full, coilAxis));
    std::cout << phantom << ": NRMSE " << error << '\n';
    EXPECT_LT(error, 0.04);
  };
  check("size=(187, 187), coils=8", 2, [](const auto & i) { return i[1] % 3 == 0 || std::abs(i[1] - 93) < 12; });
  check("size=(40, 33, 7), coils=4", 3, [](const auto & i) { return i[1] % 2 == 0 || std::abs(i[1] - 16) < 7; });
}

TEST_P(ReconstructionQuality, TemporalVariationBeatsSenseOnAMovingPhantom)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  const auto full = Reference<Series>("mri.phantom", "size=(160, 160), coils=8, frames=16");
  const auto truth = FullySampled(full);
  // One line in six, another in each frame, so that only the frames together fill the centre.
  const auto kspace =
    Undersample(full, [](const Index<4> & i) { return (i[1] + i[3]) % 6 == 0 || std::abs(i[1] - 80) < 3; });
  const auto errorOf = [&](const auto & filter) {
    filter->SetTimeAxis(3);
    return MagnitudeError(ResultOf(filter), truth);
  };
  const auto spatial = FilterOn<AccelTotalVariationReconstructionImageFilter<Series>>(kspace);
  spatial->SetTemporalWeight(0);

  const double sense = errorOf(FilterOn<AccelSENSEReconstructionImageFilter<Series>>(kspace));
  const double spatialOnly = errorOf(spatial);
  const double temporal = errorOf(FilterOn<AccelTotalVariationReconstructionImageFilter<Series>>(kspace));
  std::cout << "NRMSE: SENSE " << sense << ", spatial " << spatialOnly << ", with time " << temporal << '\n';
  EXPECT_LT(temporal, 0.5 * sense);
  EXPECT_LT(temporal, spatialOnly);
}

} // namespace itk::accel::test
