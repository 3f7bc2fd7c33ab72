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
// Convolution over the scalar pixel types, and where an integer output overflows.

#include "Support/StockComparison.h"

namespace itk::accel::test
{
namespace
{
using Bytes = Image<std::uint8_t, 2>;
using Plane = Image<float, 2>;
using Doubles = Image<double, 2>;

template <typename TInput, typename TOutput = TInput, typename TKernel = float>
void
CheckType(Random & random)
{
  SCOPED_TRACE(typeid(TInput).name());
  const Size<2> size{ SizeValueType(Draw(random, 10, 20) * 4 + Draw(random, 0, 1)),
                      SizeValueType(Draw(random, 10, 40)) };
  ExpectStockConvolution<Image<TInput, 2>, Image<TOutput, 2>, TKernel>(size, { 3, 2 }, DrawOptions(random), random);
}

template <typename TOutput>
void
CheckSaturation()
{
  SCOPED_TRACE(typeid(TOutput).name());
  using Limits = std::numeric_limits<TOutput>;
  constexpr double          infinity = std::numeric_limits<double>::infinity();
  const std::vector<double> values{ 1e30, -1e30, infinity, -infinity, std::nan(""), 100.9, -0.9, Limits::max() + 1.0 };

  const auto filter = AccelConvolutionImageFilter<Doubles, Doubles, Image<TOutput, 2>>::New();
  filter->SetInput(GenerateImage<Doubles>(Size<2>{ 8, 1 }, [next = values.begin()]() mutable { return *next++; }));
  filter->SetKernelImage(FilledImage<Doubles>(Size<2>{ 1, 1 }, 1.0));
  DeviceTest::Update(filter);

  const TOutput * const result = filter->GetOutput()->GetBufferPointer();
  EXPECT_EQ(std::vector<TOutput>(result, result + 8),
            (std::vector<TOutput>{
              Limits::max(), Limits::lowest(), Limits::max(), Limits::lowest(), 0, 100, 0, Limits::max() }));
}
} // namespace

ACCEL_DEVICE_SUITE(ConvolutionTypes, WithFallback(DevicesOnce()));

TEST_P(ConvolutionTypes, EqualsStockForEveryScalar)
{
  Random random(1);
  CheckType<std::int8_t>(random);
  CheckType<std::uint8_t>(random);
  CheckType<std::int16_t>(random);
  CheckType<std::uint16_t>(random);
  CheckType<std::int32_t>(random);
  CheckType<std::uint32_t>(random);
  CheckType<std::int64_t>(random);
  CheckType<std::uint64_t>(random);
  CheckType<double, double, double>(random);
}

TEST_P(ConvolutionTypes, EqualsStockForMixedTypes)
{
  Random random(2);
  CheckType<std::int16_t, float>(random);
  CheckType<double, std::int16_t, double>(random);
}

TEST_P(ConvolutionTypes, EqualsStockForEachConstantUnderANormalisedBox)
{
  // Whether 9 * (c / 9) truncates to c or to c - 1 depends on every rounding.
  Random     random(3);
  const auto blocks = GenerateImage<Bytes>(Size<2>{ 256 * 3, 3 }, [n = 0]() mutable { return n++ / 3 % 256; });
  ExpectStockConvolution<Bytes>(
    blocks, FilledImage<Plane>(Size<2>{ 3, 3 }, 1.0), { BoundaryKind::Replicate, false, false, true }, random);
}

TEST_P(ConvolutionTypes, SaturatesAndTurnsNaNIntoZero)
{
  CheckSaturation<std::uint8_t>();
  CheckSaturation<std::int16_t>();
  CheckSaturation<std::uint32_t>();
  CheckSaturation<std::int64_t>();
}

TEST_P(ConvolutionTypes, LeavesLongDoubleToITK)
{
  using Exotic = Image<long double, 2>;
  const auto image = FilledImage<Exotic>(Size<2>{ 5, 4 }, 1.5);
  const auto filter = AccelConvolutionImageFilter<Exotic, Plane>::New();
  filter->SetInput(image);
  filter->SetKernelImage(FilledImage<Plane>(Size<2>{ 5, 4 }, 1.5));
  filter->Update();
  EXPECT_EQ(filter->GetLastDevice(), "itk");
  EXPECT_EQ(filter->GetOutput()->GetPixel({ 2, 2 }), 45.0L);
}

} // namespace itk::accel::test
