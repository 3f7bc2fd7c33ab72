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
#ifndef AccelBoxSum_h
#define AccelBoxSum_h

// One small filter for the tests of the runtime, with stock ITK's answer.

#include "Support/StockComparison.h"

namespace itk::accel::test
{

using Volume = Image<float, 3>;
using BoxSum = AccelConvolutionImageFilter<Volume>;

/** Small whole numbers, whose sums are exact in any order. */
inline Volume::Pointer
WholeNumbers(const Size<3> & size, std::uint64_t seed = 1)
{
  Random random(seed);
  return GenerateImage<Volume>(size, [&] { return Draw(random, -1, 1); });
}

/** Sums each 3 x 3 x 3 neighbourhood. */
template <typename TFilter = BoxSum>
typename TFilter::Pointer
MakeBoxSum(const Volume * input)
{
  auto filter = TFilter::New();
  filter->SetInput(input);
  filter->SetKernelImage(FilledImage<Volume>(Size<3>{ 3, 3, 3 }, 1.0));
  return filter;
}

inline testing::AssertionResult
IsBoxSumOf(const Volume * actual, const Volume * input, int times = 1)
{
  Volume::ConstPointer expected = input;
  for (int time = 0; time < times; ++time)
  {
    expected = ResultOf(MakeBoxSum<ConvolutionImageFilter<Volume>>(expected));
  }
  return AreIdentical(actual, expected.GetPointer());
}

inline void
Rerun(const BoxSum::Pointer & filter)
{
  filter->Modified();
  DeviceTest::Update(filter);
}

} // namespace itk::accel::test

#endif
