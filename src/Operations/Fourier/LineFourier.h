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
#ifndef AccelLineFourier_h
#define AccelLineFourier_h

#include "Runtime/Device.h"
#include "Runtime/ProgramSource.h"

#include <optional>

namespace itk::accel
{

/** The stages in which LineFourier.cl transforms lines of one length. */
class Accel_EXPORT LineFourier
{
public:
  /** Gives nothing for a length with a prime factor above 31, or too long for three stages and 32 KiB. */
  static std::optional<LineFourier>
  Plan(std::int64_t length);

  int
  GetLength() const
  {
    return m_Radices[0] * m_Radices[1] * m_Radices[2];
  }

  int
  GetThreadsPerLine() const
  {
    return m_Radices[1] * m_Radices[2];
  }

  /** The most lines, a power of two, of which a work-group fits these limits. At least 1. */
  int
  FitLines(int wantedThreads, const DeviceProperties & device) const;

  /** A program whose file includes LineFourier.cl. A line is contiguous if its points are neighbours in memory. */
  ProgramSource
  MakeSource(const std::string & file, int lines, bool isContiguous) const;

private:
  using Radices = std::array<int, 3>;

  explicit LineFourier(const Radices & radices)
    : m_Radices(radices)
  {}

  /** Slots of local memory for one line, gaps included. */
  int
  GetPitch() const;

  /** In rising order, followed by 1 for each unused stage. */
  Radices m_Radices;
};

} // namespace itk::accel

#endif
