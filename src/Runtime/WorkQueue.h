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
#ifndef AccelWorkQueue_h
#define AccelWorkQueue_h

#include "AccelExport.h"
#include "itkAccelImageView.h"

#include <mutex>
#include <optional>
#include <vector>

namespace itk::accel
{

/** Deals a box out in bands to workers of different speeds, so that all finish together.
 *
 * A worker gets small bands until its speed is known, and then half of what it can do before the others have done the
 * rest. A worker that would hold the others up gets nothing. Times are seconds from any fixed moment. */
class Accel_EXPORT WorkQueue
{
public:
  /** \param guessedRates Pixels a second, for each worker. */
  WorkQueue(const Box & box, const std::vector<double> & guessedRates);

  /** The axis that bands cut. */
  unsigned int
  GetAxis() const
  {
    return m_Axis;
  }

  /** The worker's next band, as a multiple of the granule if it can be. While any is left, some worker gets one. */
  std::optional<Box>
  Take(std::size_t worker, const Extent & granule, double time);

  void
  Finish(std::size_t worker, std::int64_t pixels, double time);

  /** Takes a worker out. Returns whether it has never had a band. */
  bool
  Leave(std::size_t worker);

  bool
  IsEmpty() const;

  float
  GetFractionDone() const;

  /** The pixels a second that a worker has shown, or 0. */
  double
  GetMeasuredRate(std::size_t worker) const;

private:
  struct Worker
  {
    double
    GetRate(double time) const;

    double       guessedRate{ 0.0 };
    double       measuredRate{ 0.0 };
    double       startTime{ 0.0 };
    std::int64_t takenPixels{ 0 };
    std::int64_t donePixels{ 0 };
    bool         hasLeft{ false };
  };

  mutable std::mutex  m_Mutex;
  Box                 m_Rest;
  std::int64_t        m_Pixels;
  std::int64_t        m_DonePixels{ 0 };
  unsigned int        m_Axis;
  std::vector<Worker> m_Workers;
};

} // namespace itk::accel

#endif
