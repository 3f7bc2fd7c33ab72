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
#include "Runtime/WorkQueue.h"

#include "Runtime/Tiling.h"

#include <cmath>

namespace itk::accel
{
namespace
{
/** The part of its share that a worker gets before its speed is known, and the least that is worth a halo. */
constexpr double SmallBand = 1.0 / 32;

/** A worker with less of the best speed costs the others more, in cores and bandwidth, than it adds. */
constexpr double LeastUsefulSpeed = 0.05;

/** Keeps rates finite where a clock has not ticked. */
constexpr double ShortestSeconds = 1e-9;

/** The highest axis that can be cut finely, which keeps bands contiguous. Without one, the longest. */
unsigned int
ChooseAxis(const Extent & size)
{
  const std::int64_t enough = std::min<std::int64_t>(128, *std::ranges::max_element(size));
  unsigned int       axis = MaximumDimension - 1;
  while (size[axis] < enough)
  {
    --axis;
  }
  return axis;
}
} // namespace

double
WorkQueue::Worker::GetRate(double time) const
{
  if (hasLeft)
  {
    return 0.0;
  }
  if (takenPixels == 0)
  {
    return guessedRate;
  }
  // What it has not finished by now bounds its speed.
  const double bound = static_cast<double>(takenPixels) / std::max(time - startTime, ShortestSeconds);
  return takenPixels == donePixels ? measuredRate : std::min(donePixels > 0 ? measuredRate : guessedRate, bound);
}

WorkQueue::WorkQueue(const Box & box, const std::vector<double> & guessedRates)
  : m_Rest(box)
  , m_Pixels(box.Pixels())
  , m_Axis(ChooseAxis(box.size))
{
  for (const double rate : guessedRates)
  {
    m_Workers.emplace_back().guessedRate = rate;
  }
}

std::optional<Box>
WorkQueue::Take(std::size_t worker, const Extent & granule, double time)
{
  const std::lock_guard lock(m_Mutex);
  const std::int64_t    layers = m_Rest.size[m_Axis];
  if (layers == 0)
  {
    return std::nullopt;
  }
  Worker &     self = m_Workers[worker];
  const double rate = self.GetRate(time);
  double       totalRate = 0.0;
  double       bestRate = 0.0;
  for (const Worker & other : m_Workers)
  {
    totalRate += other.GetRate(time);
    bestRate = std::max(bestRate, other.GetRate(time));
  }

  const double share = rate / totalRate;
  const double layerPixels = static_cast<double>(m_Rest.Pixels()) / static_cast<double>(layers);
  const double quota =
    share * static_cast<double>(m_Pixels - m_DonePixels) - static_cast<double>(self.takenPixels - self.donePixels);
  const bool isMeasured = self.donePixels > 0;
  if (rate < bestRate && (quota < layerPixels || (isMeasured && rate < LeastUsefulSpeed * bestRate)))
  {
    return std::nullopt;
  }
  const double small = std::min(SmallBand * share * static_cast<double>(m_Pixels), quota);
  const double pixels = isMeasured ? std::max(quota / 2, small) : small;
  const auto   wanted = std::max<std::int64_t>(std::llround(pixels / layerPixels), 1);
  const auto   step = granule[m_Axis];

  Box band = m_Rest;
  band.size[m_Axis] = std::min(step > 1 ? DivideRoundingUp(wanted, step) * step : RoundDownForKernels(wanted), layers);
  m_Rest.index[m_Axis] += band.size[m_Axis];
  m_Rest.size[m_Axis] -= band.size[m_Axis];
  self.startTime = self.takenPixels == 0 ? time : self.startTime;
  self.takenPixels += band.Pixels();
  return band;
}

void
WorkQueue::Finish(std::size_t worker, std::int64_t pixels, double time)
{
  const std::lock_guard lock(m_Mutex);
  Worker &              self = m_Workers[worker];
  m_DonePixels += pixels;
  self.donePixels += pixels;
  self.measuredRate = static_cast<double>(self.donePixels) / std::max(time - self.startTime, ShortestSeconds);
}

bool
WorkQueue::Leave(std::size_t worker)
{
  const std::lock_guard lock(m_Mutex);
  m_Workers[worker].hasLeft = true;
  return m_Workers[worker].takenPixels == 0;
}

bool
WorkQueue::IsEmpty() const
{
  const std::lock_guard lock(m_Mutex);
  return m_Rest.size[m_Axis] == 0;
}

float
WorkQueue::GetFractionDone() const
{
  const std::lock_guard lock(m_Mutex);
  return static_cast<float>(m_DonePixels) / static_cast<float>(m_Pixels);
}

double
WorkQueue::GetMeasuredRate(std::size_t worker) const
{
  const std::lock_guard lock(m_Mutex);
  return m_Workers[worker].measuredRate;
}

} // namespace itk::accel
