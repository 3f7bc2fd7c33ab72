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
#include "IO/MMP/Smoother.h"

#include <cmath>

namespace itk::accel::mmp
{
namespace
{
constexpr Int32 Reach = 2;

constexpr std::array<std::array<Int32, 2>, 6> Offsets{
  { { 1, 0 }, { 0, 1 }, { 1, 1 }, { -1, 1 }, { 2, 0 }, { 0, 2 } }
};
constexpr std::size_t Features = 2 * Offsets.size();

/** The rows around one of a plane, with the image's edges repeated. */
class Rows
{
public:
  explicit Rows(const Raster & image)
    : m_Image(image)
  {
    m_Rows.fill(std::vector<UInt16>(image.width + 2 * Reach));
  }

  void
  MoveTo(const Block & start)
  {
    for (m_Last = start, m_Last.top -= Reach + 1; m_Last.top < start.top + Reach;)
    {
      this->MoveDown();
    }
  }

  /** Reads no row above the new centre, so those may have been overwritten. */
  void
  MoveDown()
  {
    std::rotate(m_Rows.begin(), m_Rows.begin() + 1, m_Rows.end());
    Block row = m_Last;
    row.top = Clamp(++m_Last.top, 0, m_Image.height - 1);
    UInt16 * const first = &m_Rows.back()[Reach];
    m_Image.Read(row, 0, 0, m_Image.width, 1, first, 0);
    std::fill_n(first - Reach, Reach, *first);
    std::fill_n(first + m_Image.width, Reach, first[m_Image.width - 1]);
  }

  const UInt16 *
  At(Int32 x, Int32 y) const
  {
    return &m_Rows[Reach + y][Reach + x];
  }

  /** Calls visit(x, plain, clipped) with a pair's sums of differences, for each pixel of the row up to `end`. */
  template <typename TVisit>
  void
  ForEachPixel(std::size_t pair, Int32 clip, Int32 end, const TVisit & visit) const
  {
    const UInt16 * const centre = this->At(0, 0);
    const UInt16 * const after = this->At(Offsets[pair][0], Offsets[pair][1]);
    const UInt16 * const before = this->At(-Offsets[pair][0], -Offsets[pair][1]);
    for (Int32 x = 0; x < end; ++x)
    {
      const Int32 one = after[x] - centre[x];
      const Int32 other = before[x] - centre[x];
      visit(x, one + other, Clamp(one, -clip, clip) + Clamp(other, -clip, clip));
    }
  }

private:
  const Raster &                                 m_Image;
  std::array<std::vector<UInt16>, 2 * Reach + 1> m_Rows;
  Block                                          m_Last;
};

/** Normal equations, with the right side as the last column. */
using Equations = std::array<std::array<double, Features + 1>, Features>;

/** Sums the equations over some of the rows. */
Equations
SampleEquations(const Raster & decoded, const Raster & source, Int32 clip)
{
  // An odd step meets every row of a block.
  constexpr Int64 wantedSamples = 1 << 15;
  const Int32     width = min<Int32>(decoded.width, wantedSamples);
  const Int64     allRows = decoded.CountRows();
  const Int64     step = allRows / max<Int64>(wantedSamples / width, 64) | 1;

  Equations                                     equations{};
  Rows                                          rows(decoded);
  std::vector<UInt16>                           wanted(width);
  std::vector<std::array<double, Features + 1>> samples(width);
  for (Int64 row = step / 2; row < allRows; row += step)
  {
    const Block start = decoded.StartOfRow(row);
    rows.MoveTo(start);
    source.Read(start, 0, 0, width, 1, wanted.data(), 0);
    for (std::size_t pair = 0; pair < Offsets.size(); ++pair)
    {
      rows.ForEachPixel(pair, clip, width, [&](Int32 x, Int32 plain, Int32 clipped) {
        samples[x][2 * pair] = plain;
        samples[x][2 * pair + 1] = clipped;
      });
    }
    for (Int32 x = 0; x < width; ++x)
    {
      std::array<double, Features + 1> sample = samples[x];
      sample.back() = wanted[x] - *rows.At(x, 0);
      for (std::size_t i = 0; i < Features; ++i)
      {
        for (std::size_t j = 0; j <= Features; ++j)
        {
          equations[i][j] += sample[i] * sample[j];
        }
      }
    }
  }
  return equations;
}

/** Damping makes the equations positive definite, so they need no pivots. Their solution ends up in the last column.
 * Products that round are fused explicitly, as compilers differ in what they fuse. */
Equations
Solve(Equations equations, double plainDamping)
{
  for (std::size_t i = 0; i < Features; ++i)
  {
    equations[i][i] = std::fma(equations[i][i], 1.001, i % 2 == 0 ? plainDamping : 1.0);
  }
  for (std::size_t i = 0; i < Features; ++i)
  {
    for (std::size_t j = Features + 1; j-- > i;)
    {
      equations[i][j] /= equations[i][i];
    }
    for (std::size_t other = 0; other < Features; ++other)
    {
      for (std::size_t j = Features + 1; other != i && j-- > i;)
      {
        equations[other][j] = std::fma(-equations[other][i], equations[i][j], equations[other][j]);
      }
    }
  }
  return equations;
}

double
SquaredError(const std::vector<UInt16> & wanted, const UInt16 * row)
{
  UInt64 sum = 0;
  for (std::size_t x = 0; x < wanted.size(); ++x)
  {
    const auto error = static_cast<UInt32>(wanted[x] - row[x]);
    sum += error * error;
  }
  return static_cast<double>(sum);
}
} // namespace

Smoother::Smoother(const Header & header)
  : m_Highest(header.range)
  , m_Clip(header.pixelStep / 24)
{}

template <typename TVisit>
void
Smoother::ForEachRow(const Raster & decoded, const TVisit & visit) const
{
  const Int32         width = decoded.width;
  Rows                rows(decoded);
  std::vector<Int32>  sums(width);
  std::vector<UInt16> smoothed(width);
  for (Int32 plane = 0; plane < decoded.slices * decoded.channels; ++plane)
  {
    Block row{ 0, 0, plane / decoded.channels, plane % decoded.channels };
    for (rows.MoveTo(row); row.top < decoded.height; ++row.top, rows.MoveDown())
    {
      std::ranges::fill(sums, 128);
      for (std::size_t pair = 0; pair < Offsets.size(); ++pair)
      {
        rows.ForEachPixel(pair,
                          m_Clip,
                          width,
                          [sum = sums.data(), one = m_Weights[2 * pair], other = m_Weights[2 * pair + 1]](
                            Int32 x, Int32 plain, Int32 clipped) { sum[x] += one * plain + other * clipped; });
      }
      std::transform(sums.begin(), sums.end(), rows.At(0, 0), smoothed.begin(), [this](Int32 sum, Int32 centre) {
        return static_cast<UInt16>(Clamp(centre + (sum >> 8), 0, m_Highest));
      });
      visit(row, rows.At(0, 0), smoothed.data());
    }
  }
}

double
Smoother::Fit(const Raster & decoded, const Raster & source)
{
  const Equations     equations = SampleEquations(decoded, source, m_Clip);
  std::vector<UInt16> wanted(source.width);
  double              before = 0;

  // Plain weights blur any bright feature that the sample missed. The second try has only the clipped ones.
  for (const double plainDamping : { 1.0, 1e30 })
  {
    const Equations solved = Solve(equations, plainDamping);
    for (std::size_t i = 0; i < Features; ++i)
    {
      m_Weights[i] = std::lround(std::clamp<double>(256 * solved[i].back(), -LargestWeight, LargestWeight));
    }
    double after = 0;
    before = 0;
    this->ForEachRow(decoded, [&](const Block & row, const UInt16 * rough, const UInt16 * smoothed) {
      source.Read(row, 0, 0, source.width, 1, wanted.data(), 0);
      before += SquaredError(wanted, rough);
      after += SquaredError(wanted, smoothed);
    });
    if (after <= before)
    {
      return after;
    }
  }
  m_Weights = {};
  return before;
}

void
Smoother::Apply(const Raster & decoded) const
{
  this->ForEachRow(decoded, [&](const Block & row, const UInt16 *, const UInt16 * smoothed) {
    decoded.Write(row, smoothed, 0, decoded.width, 1);
  });
}

} // namespace itk::accel::mmp
