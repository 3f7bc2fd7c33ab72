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
#ifndef AccelCrewHistory_h
#define AccelCrewHistory_h

#include "AccelExport.h"

#include <array>
#include <cstddef>
#include <vector>

namespace itk::accel
{

/** The devices of a list that work on an update, as their places in the list. */
using Crew = std::vector<std::size_t>;

/** Learns which devices of a list do one kind of work soonest.
 *
 * Devices compete for the bus, the memory and the cores, so together they can be slower than one alone. Only the clock
 * can tell. The crews that it tries are all devices, those that were not much slower than the best, and the best. */
class Accel_EXPORT CrewHistory
{
public:
  explicit CrewHistory(std::size_t devices);

  Crew
  Choose() const;

  /** \param rates The speed that each of the crew has shown. */
  void
  Record(const Crew & crew, double seconds, const std::vector<double> & rates);

private:
  struct Candidate
  {
    Crew crew;
    int  trialsLeft;

    /** The last two. One slow update thus changes nothing, and a device that stays slow loses its place. */
    std::array<double, 2> seconds{};
  };

  std::vector<Candidate> m_Candidates;
};

} // namespace itk::accel

#endif
