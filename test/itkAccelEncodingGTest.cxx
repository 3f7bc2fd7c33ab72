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
// The forward, adjoint and normal operators under the MRI filters.

#include "Operations/Reconstruction/Encoding.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Transfer.h"
#include "Support/Scans.h"

namespace itk::accel::test
{
namespace
{
// The axes are x, y, z, the coils if there are any, and the frames.
using KSpace = ComplexImage<5>;
using Picture = ComplexImage<4>;
using mri::Encoding;

template <typename TImage>
std::complex<double>
InnerProduct(const SmartPointer<TImage> & a, const SmartPointer<TImage> & b)
{
  std::complex<double> sum;
  for (SizeValueType i = 0; i < a->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    sum += std::conj(std::complex<double>(a->GetBufferPointer()[i])) * std::complex<double>(b->GetBufferPointer()[i]);
  }
  return sum;
}

template <typename TImage>
mri::Frames
Upload(Job & job, const SmartPointer<TImage> & image)
{
  const ImageView onHost = PortOf(image.GetPointer()).view;
  ImageView       onDevice = onHost;
  onDevice.device = job.Allocate(onHost.Bytes());
  TransferImage(job, onHost, onDevice, Direction::Upload);
  const unsigned int last = TImage::ImageDimension - 1;
  return { onDevice.device, { 0, onHost.whole.size[last] > 1 ? onHost.Stride(last) / onHost.components : 0 } };
}

/** Runs operate(source, target) on the device, for a target like that image. */
template <typename TSource, typename TTarget, typename TOperate>
SmartPointer<TTarget>
Apply(Job & job, const SmartPointer<TSource> & source, const SmartPointer<TTarget> & like, TOperate operate)
{
  auto              result = FilledImage<TTarget>(like->GetBufferedRegion(), NAN);
  const mri::Frames target = Upload(job, result);
  operate(Upload(job, source), target);
  job.Download(result->GetBufferPointer(), *target.memory, PortOf(result.GetPointer()).view.Bytes());
  return result;
}

/** \param imagesAtOnce How many coils' images fit the scratch buffer. */
void
CheckOperators(const Size<3> & size, SizeValueType coils, unsigned int varyingAxes, int imagesAtOnce)
{
  SCOPED_TRACE(testing::Message() << size << ", axes " << varyingAxes << ", images " << imagesAtOnce);
  constexpr SizeValueType frames = 3;
  Random                  random(size[0]);
  const Size<4>           pictureSize{ size[0], size[1], size[2], frames };
  const auto              x = RandomImage<Picture>(pictureSize, random, -1, 1);
  const auto              z = RandomImage<Picture>(pictureSize, random, -1, 1);
  const auto              y = RandomImage<KSpace>(Size<5>{ size[0], size[1], size[2], coils, frames }, random, -1, 1);
  const auto              maps =
    RandomImage<KSpace>(Size<5>{ size[0], size[1], size[2], coils, coils % 2 ? frames : 1 }, random, -1, 1);

  const auto    noise = RandomImage<MaskImage<4>>(pictureSize, random, 0, 2);
  SizeValueType next = 0;
  const auto    mask = GenerateImage<MaskImage<4>>(pictureSize, [&] {
    Index<4> index = noise->ComputeIndex(next++);
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      index[axis] *= varyingAxes >> axis & 1;
    }
    return varyingAxes == 0 ? 1 : noise->GetPixel(index);
  });

  Job              job(FindDevice(DeviceTest::GetParam().device), nullptr);
  const mri::Grid  grid = mri::GridOf(PortOf(x.GetPointer()).view.whole.size, 3);
  mri::Reservation room;
  Encoding         encoding(job, grid, coils, frames, imagesAtOnce * grid.volume * sizeof(mri::Complex), room);
  ASSERT_TRUE(room.Acquire(job));
  encoding.Bind({ frames, Upload(job, maps), Upload(job, mask), varyingAxes });

  const auto normal = [&](const auto & from, const auto & to) { encoding.Normal(from, to); };
  const auto ax = Apply(job, x, y, [&](const auto & from, const auto & to) { encoding.Forward(from, to); });
  const auto ay = Apply(job, y, x, [&](const auto & from, const auto & to) { encoding.Adjoint(from, to); });
  const auto nx = Apply(job, x, x, normal);
  const auto nz = Apply(job, z, x, normal);

  EXPECT_LT(RelativeError(ax, Reference<KSpace>("mri.forward", "spatial=3", x, maps, mask)), 1e-6);
  EXPECT_LT(RelativeError(ay, Reference<Picture>("mri.adjoint", "spatial=3", y, maps, mask)), 1e-6);
  EXPECT_LT(RelativeError(nx, Reference<Picture>("mri.adjoint", "spatial=3", ax, maps, mask)), 1e-6);

  const double scale = std::abs(InnerProduct(ax, ax));
  EXPECT_LT(std::abs(InnerProduct(ax, y) - InnerProduct(x, ay)), 1e-6 * scale);
  EXPECT_LT(std::abs(InnerProduct(nx, z) - InnerProduct(x, nz)), 1e-6 * scale);
  EXPECT_LT(std::abs(InnerProduct(x, nx) - InnerProduct(ax, ax)), 1e-6 * scale);
}
} // namespace

ACCEL_DEVICE_SUITE(Encodings, WithoutOldPoCL(DevicesOnce()));

TEST_P(Encodings, AreAdjointForEachKindOfMaskAndBatch)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  for (const unsigned int varyingAxes : { 0, 2, 3 })
  {
    for (const int imagesAtOnce : { 1, 3, 10, 100 })
    {
      CheckOperators({ 40, 33, 1 }, 4 + imagesAtOnce % 2, varyingAxes, imagesAtOnce);
    }
  }
}

TEST_P(Encodings, TakeVolumes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  CheckOperators({ 9, 26, 7 }, 3, 6, 100);
}

TEST_P(Encodings, TakeLinesOfThreeStagesAndOfLargeRadices)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  CheckOperators({ 640, 368, 1 }, 2, 3, 100);
}

TEST_P(Encodings, UseALibraryForLargePrimes)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  CheckOperators({ 37, 33, 1 }, 3, 3, 100);
  CheckOperators({ 6, 41, 1 }, 3, 2, 2);
}

TEST_P(Encodings, TakeRandomLengths)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  Random random(1);
  // A CPU driver compiles each length for seconds.
  const int cases = FindDevice(GetParam().device).GetProperties().isCPU ? 1 : 6;
  for (int i = 0; i < cases; ++i)
  {
    const auto length = [&] { return static_cast<SizeValueType>(Draw(random, 1, 32) * Draw(random, 1, 24)); };
    CheckOperators({ length(), length(), 1 }, 2, 3, 100);
  }
}

} // namespace itk::accel::test
