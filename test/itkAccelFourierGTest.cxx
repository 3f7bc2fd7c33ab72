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
// The libraries' plans, below the filters.

#include "Operations/Fourier/Fourier.h"
#include "Operations/Fourier/KnownAnswer.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Tuning.h"
#include "Support/DeviceTest.h"
#include "Support/Images.h"

#include <thread>

namespace itk::accel::test
{
namespace
{
using Signal = std::vector<std::complex<double>>;

Signal
DrawSignal(const FourierShape & shape, Random & random)
{
  Signal signal(Box{ {}, shape.size }.Pixels());
  for (auto & value : signal)
  {
    value = { static_cast<double>(Draw(random, -999, 999)), static_cast<double>(Draw(random, -999, 999)) };
  }
  return signal;
}

/** The definition, axis by axis. */
Signal
SumDirectly(Signal signal, const FourierShape & shape, FourierDirection direction)
{
  const double turn = (direction == FourierDirection::Forward ? -2 : 2) * Math::pi;
  std::size_t  stride = 1;
  for (unsigned int axis = 0; axis < MaximumDimension; stride *= shape.size[axis++])
  {
    if ((shape.axes >> axis & 1U) == 0)
    {
      continue;
    }
    const std::size_t length = shape.size[axis];
    Signal            roots(length);
    for (std::size_t n = 0; n < length; ++n)
    {
      roots[n] = std::polar(1.0, turn * static_cast<double>(n) / static_cast<double>(length));
    }
    Signal sums(signal.size());
    for (std::size_t i = 0; i < signal.size(); ++i)
    {
      const std::size_t k = i / stride % length;
      for (std::size_t n = 0; n < length; ++n)
      {
        sums[i] += signal[i + (n - k) * stride] * roots[n * k % length];
      }
    }
    signal = std::move(sums);
  }
  return signal;
}

template <typename TReal>
void
ExpectDefinition(const std::string & device, const Extent & size, unsigned int axes, FourierDirection direction)
{
  FourierShape shape{ size, axes, ScalarTypeOf<TReal>() };
  std::replace(shape.size.begin(), shape.size.end(), 0, 1);
  SCOPED_TRACE(testing::PrintToString(shape.size) + ", axes " + std::to_string(axes));
  Random                           random(axes);
  const Signal                     signal = DrawSignal(shape, random);
  std::vector<std::complex<TReal>> actual(signal.begin(), signal.end());

  Job        job(FindDevice(device), nullptr);
  const auto data = job.Upload(actual);
  Transform(job, shape, direction, data);
  job.Download(actual.data(), *data, shape.Bytes());

  const Signal expected = SumDirectly(signal, shape, direction);
  double       error = 0.0;
  double       energy = 0.0;
  for (std::size_t i = 0; i < expected.size(); ++i)
  {
    error += std::norm(std::complex<double>(actual[i]) - expected[i]);
    energy += std::norm(expected[i]);
  }
  EXPECT_LE(std::sqrt(error / energy), sizeof(TReal) == 4 ? 1e-6 : 1e-14);
}

ACCEL_DEVICE_SUITE(Fourier, DevicesOnce());

TEST_P(Fourier, TransformsAnyChoiceOfAxes)
{
  for (const unsigned int axes : { 0b0000U, 0b0010U, 0b0110U, 0b1001U })
  {
    ExpectDefinition<float>(GetParam().device, { 6, 5, 4, 7 }, axes, FourierDirection::Forward);
  }
  ExpectDefinition<double>(GetParam().device, { 9, 1, 8, 3 }, 0b0110, FourierDirection::Inverse);
}

TEST_P(Fourier, IsRightAtSizesThatPoCLMiscompiled)
{
  ExpectDefinition<float>(GetParam().device, { 320, 368 }, 0b11, FourierDirection::Forward);
  ExpectDefinition<float>(GetParam().device, { 640, 372 }, 0b11, FourierDirection::Inverse);
}

TEST_P(Fourier, ThreadsShareAPlan)
{
  std::vector<std::thread> threads(4);
  for (std::thread & thread : threads)
  {
    thread = std::thread([device = GetParam().device] {
      for (int repeat = 0; repeat < 20; ++repeat)
      {
        EXPECT_NO_THROW(ExpectDefinition<float>(device, { 12, 50 }, 0b01, FourierDirection::Inverse));
      }
    });
  }
  std::for_each(threads.begin(), threads.end(), [](std::thread & thread) { thread.join(); });
}

TEST_P(Fourier, TheCheckAllowsForTheRoundingOfALargeSignal)
{
  Job job(FindDevice(GetParam().device), nullptr);
  EXPECT_NO_THROW(FourierTransform(job, { { 1 << 24, 1, 1, 1, 1, 1, 1, 1 }, 0b1 }, FourierDirection::Forward));
}

TEST_P(Fourier, APlanThatFailedItsCheckIsNeverUsed)
{
  Job        job(FindDevice(GetParam().device), nullptr);
  const auto plan = [&] { FourierTransform(job, { { 14, 3, 1, 1, 1, 1, 1, 1 }, 0b1 }, FourierDirection::Forward); };
  for (const int passes : { 0, 1 })
  {
    OverrideTuning({ { "PlansPass", passes } });
    ExpectError(plan, { "wrong answer", "not used" });
  }
}

TEST_P(Fourier, TheCheckNoticesAWrongDirectionAndOneWrongNumber)
{
  const FourierShape   shape{ { 12, 50, 1, 1, 1, 1, 1, 1 }, 0b01, ScalarType::Float32 };
  const FourierProblem inverse{ { { 12, true }, { 50, false } }, shape.type, true };
  const FourierProblem forward{ inverse.axes, shape.type, false };
  Job                  job(FindDevice(GetParam().device), nullptr);
  const auto           data = job.Allocate(shape.Bytes());
  const auto           transform = [&] { Transform(job, shape, FourierDirection::Inverse, data); };

  EXPECT_TRUE(GivesKnownAnswer(job, inverse, data, transform));
  EXPECT_FALSE(GivesKnownAnswer(job, forward, data, transform));
  for (const float wrong : { 0.0F, std::numeric_limits<float>::quiet_NaN() })
  {
    const std::complex<float> number = wrong;
    EXPECT_FALSE(GivesKnownAnswer(job, inverse, data, [&] {
      transform();
      job.GetLane().compute->Upload(*data->buffer, shape.Bytes() - sizeof(number), &number, sizeof(number));
    }));
  }
}
} // namespace
} // namespace itk::accel::test
