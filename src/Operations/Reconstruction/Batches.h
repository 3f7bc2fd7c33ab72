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
#ifndef AccelBatches_h
#define AccelBatches_h

#include "Operations/Reconstruction/Encoding.h"
#include "Operations/Reconstruction/Scan.h"
#include "Runtime/Error.h"

namespace itk::accel::mri
{

/** How much of a scan is on the device at once. */
struct BatchSize
{
  Int64       frames;
  std::size_t scratchBytes;
};

/** Works through a scan in the largest batches of frames that fit the device.
 *
 * `makeWorker(size, room)` returns a pointer to something that has asked `room` for its buffers. Its `Run(batch)` gets
 * each batch's box of k-space in turn. A batch has at least `leastFrames` frames. */
template <typename TMakeWorker>
void
RunInBatches(Job & job, const Scan & scan, Int64 leastFrames, const TMakeWorker & makeWorker)
{
  // Larger batches are no faster, and would take memory from other users of the device.
  constexpr std::size_t mostBatchBytes = std::size_t{ 2 } << 30;
  const std::size_t     imageBytes = scan.grid.volume * sizeof(Complex);
  const Int64           frames = scan.region.size[scan.frameAxis];

  BatchSize size{ std::clamp<Int64>(mostBatchBytes / imageBytes / scan.coils, leastFrames, frames),
                  Encoding::GetBestScratchBytes(job) };
  for (;;)
  {
    size.scratchBytes = std::min(size.scratchBytes, size.frames * scan.coils * imageBytes);
    Reservation room;
    const auto  worker = makeWorker(size, room);
    if (room.Acquire(job))
    {
      Extent extent = Box{}.size;
      std::copy_n(scan.region.size.begin(), scan.coilAxis + 1, extent.begin());
      extent[scan.frameAxis] = size.frames;
      const Int64 batches = CountParts(scan.region, extent);
      for (Int64 batch = 0; batch < batches; ++batch)
      {
        job.BeginStage(static_cast<float>(batch) / batches, static_cast<float>(batch + 1) / batches);
        worker->Run(GetPart(scan.region, extent, batch));
        job.ReportProgress(1.0F);
      }
      return;
    }
    if (size.frames > leastFrames)
    {
      size.frames = std::max(DivideRoundingUp(size.frames, 2), leastFrames);
    }
    else if (size.scratchBytes > imageBytes)
    {
      size.scratchBytes /= 2;
    }
    else
    {
      accelThrowAs(DeviceMemoryError,
                   leastFrames > 1 ? "Temporal variation ties the frames together, and they need " : "One frame needs ",
                   room.GetBytes(),
                   " bytes on the device. Raise ITK_ACCEL_MEMORY_LIMIT, or free memory on the device.");
    }
  }
}

} // namespace itk::accel::mri

#endif
