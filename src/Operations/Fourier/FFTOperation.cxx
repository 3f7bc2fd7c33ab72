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
#include "itkAccelFFTOperation.h"

#include "Operations/Common/RealArgument.h"
#include "Operations/Fourier/Fourier.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"

#include <cmath>

namespace itk::accel
{
namespace
{
/** Throws unless the device has room for the image, if that is not there yet, and for the library's scratch. */
void
VerifyRoom(Job & job, std::size_t imageBytes, std::size_t scratchBytes)
{
  // The tables of a new plan's check.
  constexpr std::size_t tableBytes = 1024;

  DevicePool &      pool = job.GetContext().GetPool();
  const std::size_t needed = DevicePool::RoundedSize(imageBytes) + DevicePool::RoundedSize(scratchBytes) + tableBytes;
  const std::size_t largest = job.GetProperties().maximumAllocationBytes;
  if (std::max(imageBytes, scratchBytes) > largest)
  {
    accelThrowAs(DeviceMemoryError,
                 Text("An FFT cannot be split, and this one needs a buffer of ", std::max(imageBytes, scratchBytes)),
                 Text(" bytes. The device's largest has ", largest, ". Choose another device with ITK_ACCEL_DEVICE."));
  }
  if (const std::size_t available = pool.GetAvailableBytes(); needed > available)
  {
    accelThrowAs(DeviceMemoryError,
                 Text("An FFT cannot be split, and this one needs ", needed, " bytes of device memory, of which "),
                 Text(available, " are available. Raise ITK_ACCEL_MEMORY_LIMIT, or free memory on the device."));
  }
}

/** At least one of the two is on the device. */
void
CopyImage(Job & job, const ImageView & from, const ImageView & to)
{
  if (from.device && to.device)
  {
    job.GetLane().compute->Copy(*to.device->buffer, *from.device->buffer, from.Bytes());
  }
  else
  {
    TransferImage(
      job, to.device ? from : to, to.device ? to : from, to.device ? Direction::Upload : Direction::Download);
  }
}

class FFTOperation : public Operation
{
public:
  explicit FFTOperation(FourierDirection direction)
    : m_Direction(direction)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    const ImageView & image = images.outputs.front();
    const double      doublings = std::log2(static_cast<double>(image.whole.Pixels()) + 1);
    Demands           demands;
    demands.needsDouble = image.type == ScalarType::Float64;
    demands.operationsPerPixel = 5 * doublings;
    demands.stockSecondsPerPixel = 1e-9 * doublings;
    demands.variant = Text("FFT ", NameOf(image.type), static_cast<int>(m_Direction));
    for (const std::int64_t length : image.whole.size)
    {
      demands.variant += Text(' ', length);
    }
    return demands;
  }

  void
  Run(Job & job, const Images & images) override
  {
    const ImageView &  input = images.inputs.front();
    const ImageView &  output = images.outputs.front();
    const FourierShape shape{ output.whole.size, ~0U, output.type };

    // The libraries need whole complex numbers aligned, which a user's device memory does not promise.
    const auto isUsable = [](const ImageView & image) {
      return image.device && image.device->buffer->GetAddress() % image.PixelBytes() == 0;
    };
    VerifyRoom(job, isUsable(output) ? 0 : shape.Bytes(), GetScratchBytes(job, shape, m_Direction));
    ImageView work = output;
    work.device = isUsable(output) ? output.device : job.Allocate(shape.Bytes());
    const FourierTransform transform(job, shape, m_Direction, work.device);

    if (!isUsable(input))
    {
      CopyImage(job, input, work);
    }
    job.ReportProgress(0.4F);
    transform.Run(job, isUsable(input) ? input.device : work.device, work.device);
    if (m_Direction == FourierDirection::Inverse)
    {
      DivideByCount(job, work);
    }
    job.ReportProgress(0.6F);
    if (!isUsable(output))
    {
      CopyImage(job, work, output);
    }
    job.ReportProgress(1.0F);
  }

private:
  static void
  DivideByCount(Job & job, const ImageView & image)
  {
    constexpr std::int64_t threads = 256;
    constexpr std::int64_t items = 4;
    const std::int64_t     count = image.whole.Pixels();
    job.Launch(ProgramSource("ScaleNumbers.cl", threads).Define("Real", image.type).Define("ITEMS", items),
               "ScaleNumbers",
               DivideRoundingUp(count, threads * items),
               image.device,
               count,
               RealArgument(image.type, 1.0 / static_cast<double>(count)).Get());
  }

  FourierDirection m_Direction;
};
} // namespace

void
RunFFT(Executor &                 executor,
       bool                       isInverse,
       const ImagePort &          input,
       const ImagePort &          output,
       const Executor::Fallback & fallback)
{
  FFTOperation operation(isInverse ? FourierDirection::Inverse : FourierDirection::Forward);
  executor.Run(operation, { input }, { output }, fallback);
}

} // namespace itk::accel
