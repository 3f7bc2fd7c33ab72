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
#include "Operations/Fourier/LineFourier.h"

#include "Operations/Fourier/Butterfly.h"

#include <algorithm>
#include <complex>

namespace itk::accel
{
namespace
{
constexpr int LargestRadix = 32;
constexpr int LongestLine = 1536;

/** Every OpenCL GPU takes a work-group of this size. */
constexpr int MostThreads = 256;

/** Each stage costs an exchange, unequal radices leave threads idle, and large ones run out of registers. */
double
EstimateCost(int stages, int smallest, int largest)
{
  return (stages + 1.0) * (1.0 + static_cast<double>(largest) / smallest) + 0.3 * std::max(largest - 20, 0);
}
} // namespace

std::optional<LineFourier>
LineFourier::Plan(std::int64_t length)
{
  std::optional<LineFourier> best;
  double                     bestCost = 0;
  for (int low = 1; low <= LargestRadix && length <= LongestLine; ++low)
  {
    for (int middle = low; middle <= LargestRadix; ++middle)
    {
      const int high = static_cast<int>(length) / (low * middle);
      if (low * middle * high != length || high < middle || high > LargestRadix)
      {
        continue;
      }
      const int unused = int{ low == 1 } + int{ middle == 1 };
      Radices   radices{ low, middle, high };
      std::rotate(radices.begin(), radices.begin() + unused, radices.end());
      const double cost = EstimateCost(3 - unused, radices[0], high);
      if (radices[1] * radices[2] <= MostThreads && (!best || cost < bestCost))
      {
        best = LineFourier(radices);
        bestCost = cost;
      }
    }
  }
  return best;
}

int
LineFourier::GetPitch() const
{
  const auto padded = [&](int stage) {
    return m_Radices[stage + 1] == 1 ? 0 : this->GetLength() / m_Radices[stage] * (m_Radices[stage] | 1);
  };
  return std::max(padded(0), padded(1));
}

int
LineFourier::FitLines(int wantedThreads, const DeviceProperties & device) const
{
  const int         mostThreads = std::min(wantedThreads, device.maximumThreads);
  const std::size_t localBytes = std::min<std::size_t>(device.localMemoryBytes, 47 << 10);
  const auto        fits = [&](int lines) {
    const std::size_t slots = this->GetLength() + lines * this->GetPitch();
    return lines * this->GetThreadsPerLine() <= mostThreads && slots * sizeof(std::complex<float>) <= localBytes;
  };
  int lines = 1;
  while (fits(2 * lines))
  {
    lines *= 2;
  }
  return lines;
}

ProgramSource
LineFourier::MakeSource(const std::string & file, int lines, bool isContiguous) const
{
  ProgramSource source(file, lines * this->GetThreadsPerLine());
  source.Define("LENGTH", this->GetLength())
    .Define("LINES", lines)
    .Define("LINE_PITCH", this->GetPitch())
    .Define("IS_CONTIGUOUS", isContiguous);
  for (std::size_t stage = 0; stage < m_Radices.size(); ++stage)
  {
    const std::string suffix = '_' + std::to_string(stage);
    source.Define(("RADIX" + suffix).c_str(), m_Radices[stage])
      .DefineText(("BUTTERFLY" + suffix + "(v)").c_str(), GetButterfly(m_Radices[stage]));
  }
  return source;
}

} // namespace itk::accel
