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
#include "Runtime/CrewHistory.h"

#include <algorithm>
#include <numeric>

namespace itk::accel
{

CrewHistory::CrewHistory(std::size_t devices)
{
  Crew all(devices);
  std::iota(all.begin(), all.end(), 0);

  // The first update compiles, and the second pins the output.
  m_Candidates.push_back({ all, 3 });
}

Crew
CrewHistory::Choose() const
{
  const auto costOf = [](const Candidate & candidate) {
    // A gain within the noise is not worth another device.
    const double handicap = candidate.crew.size() > 1 ? 1.05 : 1.0;
    return candidate.trialsLeft > 0 ? 0.0 : handicap * std::min(candidate.seconds[0], candidate.seconds[1]);
  };
  return std::ranges::min_element(m_Candidates, {}, costOf)->crew;
}

void
CrewHistory::Record(const Crew & crew, double seconds, const std::vector<double> & rates)
{
  for (Candidate & candidate : m_Candidates)
  {
    if (candidate.crew == crew)
    {
      candidate.seconds = { candidate.seconds[1], seconds };
      candidate.trialsLeft = std::max(candidate.trialsLeft - 1, 0);
    }
  }
  if (m_Candidates.size() > 1 || m_Candidates.front().trialsLeft > 0 || m_Candidates.front().crew != crew)
  {
    return;
  }

  const auto best = std::ranges::max_element(rates);
  Crew       strong;
  std::ranges::copy_if(crew, std::back_inserter(strong), [&](std::size_t place) { return rates[place] >= *best / 4; });
  m_Candidates.push_back({ { static_cast<std::size_t>(best - rates.begin()) }, 2 });
  if (strong.size() > 1 && strong != crew)
  {
    m_Candidates.push_back({ strong, 2 });
  }
}

} // namespace itk::accel
