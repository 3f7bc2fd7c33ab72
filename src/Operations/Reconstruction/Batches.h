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
 * each batch's box of k-space in turn, along the frame axis first. If `isSeries`, a batch has all of that axis. */
template <typename TMakeWorker>
void
RunInBatches(Job & job, const Scan & scan, bool isSeries, const TMakeWorker & makeWorker)
{
  // Larger batches are no faster, and would take memory from other users of the device.
  constexpr std::size_t mostBatchBytes = std::size_t{ 2 } << 30;
  const std::size_t     imageBytes = scan.grid.volume * sizeof(Complex);
  const Int64           frames = scan.region.size[scan.frameAxis];
  const Int64           leastFrames = isSeries ? frames : 1;

  BatchSize size{ std::clamp<Int64>(mostBatchBytes / imageBytes / scan.coils, leastFrames, frames),
                  Encoding::GetBestScratchBytes(job) };
  for (;;)
  {
    size.scratchBytes = std::min(size.scratchBytes, size.frames * scan.coils * imageBytes);
    Reservation room;
    const auto  worker = makeWorker(size, room);
    if (room.Acquire(job))
    {
      const Extent seriesSize = scan.SizeOfFrames(frames);
      const Extent batchSize = scan.SizeOfFrames(size.frames);
      const Int64  perSeries = DivideRoundingUp(frames, size.frames);
      const Int64  batches = CountParts(scan.region, seriesSize) * perSeries;
      for (Int64 batch = 0; batch < batches; ++batch)
      {
        job.BeginStage(static_cast<float>(batch) / batches, static_cast<float>(batch + 1) / batches);
        worker->Run(GetPart(GetPart(scan.region, seriesSize, batch / perSeries), batchSize, batch % perSeries));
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
      room.Refuse(job, isSeries ? "Temporal variation ties the frames together, so the series" : "One frame");
    }
  }
}

} // namespace itk::accel::mri

#endif
