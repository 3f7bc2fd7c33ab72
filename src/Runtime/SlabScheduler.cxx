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
// Runs a local operation slab by slab, with upload, kernels and download overlapping.

#include "Runtime/Error.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"
#include "Runtime/Tuning.h"
#include "Runtime/WorkSharing.h"

#include <numeric>
#include <optional>

namespace itk::accel
{
namespace
{
/** The offset in an image's memory just past the last pixel of a box. */
std::size_t
EndByteOf(const ImageView & image, const Box & box)
{
  Extent last{};
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    last[axis] = box.End(axis) - 1;
  }
  return image.Offset(last) * SizeOf(image.type) + image.PixelBytes();
}

std::size_t
HostBytesOf(const std::vector<ImageView> & images)
{
  std::size_t bytes = 0;
  for (const ImageView & image : images)
  {
    bytes += image.device ? 0 : image.Bytes();
  }
  return bytes;
}

class SlabScheduler
{
public:
  SlabScheduler(Job &                         job,
                LocalOperation &              operation,
                const Images &                images,
                const Box &                   region,
                Share &                       share,
                const Tiling &                tiling,
                const DevicePool::Workspace & workspace)
    : m_Job(job)
    , m_Operation(operation)
    , m_Images(images)
    , m_Output(images.outputs.front())
    , m_Share(share)
    , m_Pixels(region.Pixels())
    , m_Tiling(tiling)
    , m_Workspace(workspace)
    , m_Halo(operation.GetHalo())
    , m_Uploads(job, Direction::Upload, HostBytesOf(images.inputs))
    , m_Downloads(job, Direction::Download, HostBytesOf(images.outputs))
  {
    const Box firstTile = GetPart(region, tiling.tile, 0);
    for (const ImageView & input : images.inputs)
    {
      const Box box = StagedBox(firstTile, tiling.slab, m_Halo, input.whole);
      m_InputIsPinned.push_back(!input.device && IsWorthCopyingDirectly(job, input, box, Direction::Upload));
    }
    m_OutputIsPinned = !m_Output.device && IsWorthCopyingDirectly(job, m_Output, firstTile, Direction::Download);
  }

  void
  Run()
  {
    for (Idler idler; m_NextTile < m_TilesOfBand || !m_Steps.empty() || !m_Share.IsExhausted();)
    {
      if (m_TilesInFlight < m_Tiling.sets)
      {
        this->BeginNextTile();
      }
      bool hasAdvanced = m_Uploads.Advance();
      hasAdvanced |= this->LaunchNext();
      hasAdvanced |= m_Downloads.Advance();
      hasAdvanced |= this->RetireNext();
      if (!hasAdvanced && m_Uploads.IsIdle() && m_Downloads.IsIdle() && !m_Running.empty())
      {
        m_Running.front()->Wait();
        hasAdvanced = true;
      }
      idler.Pass(hasAdvanced);
    }
  }

private:
  /** A tile's buffers, in the form that its slabs are launched with. */
  struct Tile
  {
    Slab                              slab;
    std::shared_ptr<const HostRegion> hostOutput;
  };

  struct Step
  {
    std::shared_ptr<Tile> tile;
    Box                   region;
    bool                  endsTile{ false };
    Transfer::Ticket      uploads{ 0 };
    Transfer::Ticket      downloads{ 0 };
  };

  static ImageView
  Stage(ImageView image, const Box & box, const DeviceMemoryPointer & memory)
  {
    if (!image.device)
    {
      image.buffered = box;
      image.host = nullptr;
      image.device = memory;
    }
    return image;
  }

  void
  BeginNextTile()
  {
    if (m_NextTile == m_TilesOfBand)
    {
      const std::optional<Box> band = m_Share.Take(m_Operation.GetGranule());
      if (!band)
      {
        // A device that waits for a band has to hear of an abort too.
        this->ReportProgress();
        return;
      }
      m_Band = *band;
      m_TilesOfBand = CountParts(m_Band, m_Tiling.tile);
      m_NextTile = 0;
    }
    if (m_NextTile < m_TilesOfBand)
    {
      this->BeginTile(GetPart(m_Band, m_Tiling.tile, m_NextTile++));
    }
  }

  void
  BeginTile(const Box & box)
  {
    const std::size_t inputs = m_Images.inputs.size();
    const std::size_t firstBuffer = m_TilesBegun++ % m_Tiling.sets * (inputs + 1);

    const auto                                     tile = std::make_shared<Tile>();
    std::vector<std::shared_ptr<const HostRegion>> hostInputs;
    for (std::size_t i = 0; i < inputs; ++i)
    {
      const ImageView & input = m_Images.inputs[i];
      const Box         staged = StagedBox(box, m_Tiling.slab, m_Halo, input.whole);
      tile->slab.inputs.push_back(Stage(input, staged, m_Workspace[firstBuffer + i]));
      hostInputs.push_back(input.device ? nullptr : std::make_shared<HostRegion>(input, staged));
    }
    tile->slab.output = Stage(m_Output, box, m_Workspace[firstBuffer + inputs]);
    tile->hostOutput = m_Output.device ? nullptr : std::make_shared<HostRegion>(m_Output, box);
    for (std::size_t i = m_Tiling.sets * (inputs + 1); i < m_Tiling.bufferBytes.size(); ++i)
    {
      tile->slab.scratch.push_back(m_Workspace[i]);
    }

    std::vector<std::size_t> sentBytes(inputs);
    const std::int64_t       slabs = CountParts(box, m_Tiling.slab);
    for (std::int64_t slab = 0; slab < slabs; ++slab)
    {
      const Box region = GetPart(box, m_Tiling.slab, slab);
      for (std::size_t i = 0; i < inputs; ++i)
      {
        const ImageView & staged = tile->slab.inputs[i];
        const std::size_t neededBytes =
          hostInputs[i] ? EndByteOf(staged, Footprint(region, m_Halo, staged.buffered)) : 0;
        m_Uploads.Add(hostInputs[i], m_InputIsPinned[i], *staged.device->buffer, sentBytes[i], neededBytes);
        sentBytes[i] = std::max(sentBytes[i], neededBytes);
      }
      m_Steps.push_back({ tile, region, slab + 1 == slabs, m_Uploads.GetTicket() });
    }
    ++m_TilesInFlight;
  }

  bool
  LaunchNext()
  {
    // A short queue keeps the device busy, and keeps progress true and an abort quick.
    const std::size_t mostRunning = m_Job.GetProperties().isCPU ? 2 : Tuned("MostRunning", 4);
    while (!m_Running.empty() && (m_Running.size() >= mostRunning || m_Launched == m_Steps.size()) &&
           m_Running.front()->IsDone())
    {
      m_Running.pop_front();
    }
    Queue & compute = *m_Job.GetLane().compute;
    if (m_Launched == m_Steps.size() || m_Running.size() >= mostRunning ||
        !m_Uploads.OrderBefore(m_Steps[m_Launched].uploads, compute))
    {
      return false;
    }

    Step & step = m_Steps[m_Launched++];
    Slab & slab = step.tile->slab;
    slab.region = step.region;
    m_Operation.Launch(m_Job, slab);
    m_Running.push_back(compute.Record());
    if (step.tile->hostOutput)
    {
      m_Downloads.Add(step.tile->hostOutput,
                      m_OutputIsPinned,
                      *slab.output.device->buffer,
                      slab.output.Offset(slab.region.index) * SizeOf(slab.output.type),
                      EndByteOf(slab.output, slab.region),
                      m_Running.back());
    }
    step.downloads = m_Downloads.GetTicket();
    return true;
  }

  /** A step whose output stays on the device retires while its kernels run, so the next filter can queue behind them.
   */
  bool
  RetireNext()
  {
    if (m_Launched == 0 || !m_Uploads.IsFinished(m_Steps.front().uploads) ||
        !m_Downloads.IsFinished(m_Steps.front().downloads))
    {
      return false;
    }
    const Step & step = m_Steps.front();
    if (step.endsTile)
    {
      if (m_Tiling.sets > 1 && !m_Running.empty() && !step.tile->hostOutput)
      {
        // The next tile's upload overwrites what these kernels read.
        m_Job.GetLane().upload.queue->WaitFor(*m_Running.back());
      }
      --m_TilesInFlight;
    }
    m_PixelsDone += step.region.Pixels();
    m_Share.Finish(step.region.Pixels());
    m_Steps.pop_front();
    --m_Launched;
    this->ReportProgress();
    return true;
  }

  void
  ReportProgress()
  {
    m_Job.ReportProgress(static_cast<float>(m_PixelsDone) / static_cast<float>(m_Pixels));
  }

  Job &                         m_Job;
  LocalOperation &              m_Operation;
  const Images &                m_Images;
  const ImageView &             m_Output;
  Share &                       m_Share;
  std::int64_t                  m_Pixels;
  const Tiling &                m_Tiling;
  const DevicePool::Workspace & m_Workspace;
  Halo                          m_Halo;
  std::vector<bool>             m_InputIsPinned;
  bool                          m_OutputIsPinned{ false };
  Transfer                      m_Uploads;
  Transfer                      m_Downloads;

  Box          m_Band;
  std::int64_t m_TilesOfBand{ 0 };
  std::int64_t m_NextTile{ 0 };
  std::size_t  m_TilesBegun{ 0 };

  /** The slabs not yet retired, of which the first m_Launched have been launched. */
  std::deque<Step>         m_Steps;
  std::size_t              m_Launched{ 0 };
  std::deque<EventPointer> m_Running;
  std::size_t              m_TilesInFlight{ 0 };
  std::int64_t             m_PixelsDone{ 0 };
};

/** Lets a CPU device work in a host image's own memory. Returns false if the image has to go in tiles. */
bool
ShareWithDevice(Job & job, ImageView & image, bool writable)
{
  DeviceContext &   context = job.GetContext();
  const std::size_t mostBytes = std::min(context.GetPool().GetLimit() / 2, job.GetProperties().maximumAllocationBytes);
  if (!job.GetProperties().isCPU || image.device || image.Bytes() > mostBytes || HasTooLongAxis(image))
  {
    return false;
  }
  image.device = std::make_shared<DeviceMemory>();
  image.device->context = &context;
  image.device->buffer = context.GetDevice().ShareHostMemory(image.host, image.Bytes(), writable);
  image.device->bytes = image.Bytes();
  return true;
}

/** Plans and takes the buffers. If the device has less room than the limit says, it tries smaller tiles. */
Tiling
Reserve(Job &                                  job,
        const LocalOperation &                 operation,
        Images                                 images,
        const Box &                            region,
        const Extent &                         largestTile,
        std::optional<DevicePool::Workspace> & workspace)
{
  images.outputs.front().buffered = region;
  DevicePool & pool = job.GetContext().GetPool();
  for (std::size_t budget = pool.GetAvailableBytes();;)
  {
    Tiling tiling = PlanTiling(job, operation, images, largestTile, budget);
    try
    {
      workspace.emplace(pool, tiling.bufferBytes);
      return tiling;
    }
    catch (const DeviceMemoryError &)
    {
      budget = std::accumulate(tiling.bufferBytes.begin(), tiling.bufferBytes.end(), std::size_t{ 0 }) / 2;
    }
  }
}

void
RunShare(Job & job, LocalOperation & operation, const Images & images, const Box & region, Share & share)
{
  // A driver may keep a copy of shared memory, and would write all of it back over what other devices have computed.
  Images     placed = images;
  const bool outputIsShared =
    share.IsWhole() && region == images.outputs.front().buffered && ShareWithDevice(job, placed.outputs.front(), true);
  bool inputIsShared = false;
  for (ImageView & input : placed.inputs)
  {
    inputIsShared |= ShareWithDevice(job, input, false);
  }
  operation.Prepare(job, placed);

  std::optional<DevicePool::Workspace> workspace;
  const Tiling                         tiling = Reserve(job, operation, placed, region, share.GetTileSize(), workspace);
  const auto                           forEachBuffer = [&](const auto & visit) {
    for (std::size_t i = 0; i < tiling.bufferBytes.size(); ++i)
    {
      if ((*workspace)[i])
      {
        visit(*(*workspace)[i]);
      }
    }
  };

  Queue & compute = *job.GetLane().compute;
  try
  {
    forEachBuffer([&](const DeviceMemory & memory) { job.Await(memory); });
    SlabScheduler(job, operation, placed, region, share, tiling, *workspace).Run();
    if (outputIsShared)
    {
      compute.Publish(*placed.outputs.front().device->buffer, placed.outputs.front().Bytes());
    }
    if (outputIsShared || inputIsShared)
    {
      compute.Finish();
    }
    const EventPointer end = images.outputs.front().device ? compute.Record() : nullptr;
    forEachBuffer([&](DeviceMemory & memory) { memory.lastUse = end; });
  }
  catch (...)
  {
    job.Drain();
    throw;
  }
}
} // namespace

void
LocalOperation::RunOver(Job & job, const Images & images, const Box & region)
{
  WholeShare share(region);
  RunShare(job, *this, images, region, share);
  this->Conclude(job);
}

void
LocalOperation::Run(Job & job, const Images & images)
{
  const Box & region = images.outputs.front().buffered;
  if (job.GetDevices().listed.size() == 1 || !this->Clone())
  {
    this->RunOver(job, images, region);
    return;
  }
  std::mutex turn;
  ShareWork(job, *this, images, region, [&](Job & deviceJob, Share & share) {
    const std::unique_ptr<LocalOperation> clone = &deviceJob == &job ? nullptr : this->Clone();
    LocalOperation &                      operation = clone ? *clone : *this;
    RunShare(deviceJob, operation, images, region, share);
    const std::lock_guard lock(turn);
    operation.Conclude(deviceJob);
  });
}

} // namespace itk::accel
