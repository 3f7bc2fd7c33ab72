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
#ifndef AccelWorkSharing_h
#define AccelWorkSharing_h

// Runs one piece of work on the devices of a list.

#include "Runtime/Operation.h"

namespace itk::accel
{

/** The parts of some work that fall to one device, as bands of a box. */
class Share
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Share);
  Share() = default;
  virtual ~Share() = default;

  /** Whether the one band is the whole box, with no other device at work. */
  virtual bool
  IsWhole() const = 0;

  /** A size for buffers that serve every band. Longer bands are to be cut. */
  virtual Extent
  GetTileSize() const = 0;

  /** The next band. There may be none now, and one later. */
  virtual std::optional<Box>
  Take(const Extent & granule) = 0;

  virtual bool
  IsExhausted() const = 0;

  /** Counts pixels that are done. */
  virtual void
  Finish(std::int64_t pixels) = 0;
};

/** The share of a device that works alone. */
class WholeShare : public Share
{
public:
  explicit WholeShare(const Box & box)
    : m_Box(box)
  {}

  bool
  IsWhole() const override
  {
    return true;
  }

  Extent
  GetTileSize() const override
  {
    return m_Box.size;
  }

  std::optional<Box>
  Take(const Extent &) override
  {
    return std::exchange(m_IsTaken, true) ? std::nullopt : std::optional(m_Box);
  }

  bool
  IsExhausted() const override
  {
    return m_IsTaken;
  }

  void
  Finish(std::int64_t) override
  {}

private:
  Box  m_Box;
  bool m_IsTaken{ false };
};

/** Does bands until the share is exhausted. It has to call the job's ReportProgress(), which throws to stop it. */
using ShareWorker = std::function<void(Job &, Share &)>;

/** Shares a box out among the job's listed devices, and waits for them.
 *
 * With several at work, each has a thread and a job of its own, and the progress is that of the box. One device works
 * alone if an image is on a device, if the work is small, or if it has proved quicker that way.
 * \param operation With the images, tells the cost and the kind of the work.
 * \param finish What follows on the host, and takes longer with more bands. It may be empty. */
Accel_EXPORT void
ShareWork(Job &                         job,
          const Operation &             operation,
          const Images &                images,
          const Box &                   box,
          const ShareWorker &           worker,
          const std::function<void()> & finish = {});

} // namespace itk::accel

#endif
