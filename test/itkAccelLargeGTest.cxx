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

#include "Runtime/DeviceRegistry.h"
#include "Support/BoxSum.h"
#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelSobelCannyImageFilter.h"

namespace itk::accel::test
{

namespace
{
bool
IsOnCPU()
{
  return FindDevice(DeviceTest::GetParam().device).GetProperties().isCPU;
}

/** Calls a function with the number of each slice, on all cores. */
void
ForEachSlice(SizeValueType slices, const std::function<void(SizeValueType)> & visit)
{
  MultiThreaderBase::New()->ParallelizeArray(0, slices, visit, nullptr);
}
} // namespace

ACCEL_DEVICE_SUITE(Large, DevicesOnce());

TEST_P(Large, BoundsEachLaunch)
{
  const auto size = Size<3>::Filled(IsOnCPU() ? 48 : 256);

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

TEST_P(Large, AnswersAnImpulsePastThe32BitOffsets)
{
  using Bytes = Image<std::uint8_t, 2>;
  using Kernel = Image<float, 2>;

  // Past 2^32 pixels on a GPU, and past 2^31 on the machines that have none.
  const Size<2>  size{ 65536, IsOnCPU() ? 32772U : 65540U };
  const Index<2> centre{ 1000, static_cast<IndexValueType>(size[1]) - 2 };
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

TEST_P(Large, FollowsOneWeakEdgeThroughAVolume)
{
  // A weak step in every slice, which is strong only in the last. On a GPU that lies past 2^32 pixels.
  using Bytes = Image<std::uint8_t, 3>;
  const Size<3>     size = IsOnCPU() ? Size<3>{ 128, 64, 260 } : Size<3>{ 2048, 2048, 1028 };
  const std::size_t slicePixels = size[0] * size[1];
  const auto        image = Bytes::New();
  image->SetRegions(size);
  image->Allocate();
  ForEachSlice(size[2], [&](SizeValueType z) {
    std::uint8_t * const slice = image->GetBufferPointer() + z * slicePixels;
    const int            height = z + 1 < size[2] ? 10 : 14;
    std::fill_n(slice, slicePixels / 2, 100 - height);
    std::fill_n(slice + slicePixels / 2, size[0], 100);
    std::fill(slice + slicePixels / 2 + size[0], slice + slicePixels, 100 + height);
  });

  const auto expectEdge = [&](const auto & filter, double lower, double upper) {
    filter->SetInput(image);
    filter->SetLowerThreshold(lower);
    filter->SetUpperThreshold(upper);
    for (const std::uint64_t limit : { std::size_t{ 0 }, slicePixels * size[2] / 4 })
    {
      AccelConfiguration::SetMemoryLimit(limit);
      filter->Modified();
      Update(filter);
      std::atomic<int> wrongSlices{ 0 };
      ForEachSlice(size[2], [&](SizeValueType z) {
        std::uint8_t * const      slice = filter->GetOutput()->GetBufferPointer() + z * slicePixels;
        std::vector<std::uint8_t> expected(slicePixels);
        std::fill_n(&expected[slicePixels / 2], size[0], 1);
        wrongSlices += std::equal(expected.begin(), expected.end(), slice) ? 0 : 1;
        std::fill_n(slice, slicePixels, 7);
      });
      EXPECT_EQ(wrongSlices, 0) << filter->GetNameOfClass() << ", limit " << limit;
    }
  };
  expectEdge(AccelCannyEdgeDetectionImageFilter<Bytes>::New(), 5, 12);
  const auto sobel = AccelSobelCannyImageFilter<Bytes>::New();
  sobel->SetEdgeValue(1);
  expectEdge(sobel, 200, 400);
}

} // namespace itk::accel::test
