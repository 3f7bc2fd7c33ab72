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
// Work that is long or large enough to meet a watchdog or a 32-bit offset.

#include "Support/BoxSum.h"

namespace itk::accel::test
{

ACCEL_DEVICE_SUITE(Large, DevicesOnce());

TEST_P(Large, BoundsEachLaunch)
{
  const std::vector<AccelDeviceInfo> devices = AccelConfiguration::GetDevices();
  const auto                         isThisCPU = [](const AccelDeviceInfo & device) {
    return device.name == GetParam().device && device.isCPU;
  };
  const auto size = Size<3>::Filled(std::any_of(devices.begin(), devices.end(), isThisCPU) ? 48 : 256);

  // Exact sums rule out separable passes.
  const auto filter = MakeBoxSum(FilledImage<Volume>(size, 1.0));
  filter->SetKernelImage(FilledImage<Volume>(Size<3>::Filled(31), 1.0));
  filter->ExactOn();
  Update(filter);
  EXPECT_TRUE(AreIdentical(filter->GetOutput(), FilledImage<Volume>(size, 29791.0).GetPointer()));
  EXPECT_GT(AccelConfiguration::GetStatistics().kernelLaunches, 1U);

  const auto small = MakeBoxSum(WholeNumbers({ 8, 8, 8 }));
  Update(small);
  EXPECT_TRUE(IsBoxSumOf(small->GetOutput(), small->GetInput()));
}

TEST_P(Large, AnswersAnImpulsePastElementTwoToThe31)
{
  using Bytes = Image<std::uint8_t, 2>;
  using Kernel = Image<float, 2>;
  const Size<2>  size{ 65536, 32772 };
  const Index<2> centre{ 1000, 32770 };
  const auto     image = Bytes::New();
  image->SetRegions(size);
  image->Allocate(true);
  image->SetPixel(centre, 10);

  const auto filter = AccelConvolutionImageFilter<Bytes, Kernel>::New();
  filter->SetInput(image);
  filter->SetKernelImage(GenerateImage<Kernel>(Size<2>{ 1, 3 }, [n = 0]() mutable { return ++n; }));
  Update(filter);

  const Bytes * const output = filter->GetOutput();
  for (const int step : { -1, 0, 1 })
  {
    EXPECT_EQ(output->GetPixel({ centre[0], centre[1] + step }), 20 + 10 * step);
  }
  const std::int64_t pixels = size.CalculateProductOfElements();
  EXPECT_EQ(std::count(output->GetBufferPointer(), output->GetBufferPointer() + pixels, 0), pixels - 3);
}

} // namespace itk::accel::test
