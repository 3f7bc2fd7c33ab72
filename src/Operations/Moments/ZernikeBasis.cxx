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
#include "Operations/Moments/ZernikeBasis.h"

#include "Operations/Moments/Disc.h"
#include "Operations/Moments/Quadrature.h"
#include "itkMultiThreaderBase.h"

namespace itk::accel
{
namespace
{
/** Evaluates all polynomials up to an order at a point. */
class ZernikePolynomials
{
public:
  explicit ZernikePolynomials(unsigned int order)
    : m_Order(order)
    , m_Radial(order + 2)
    , m_Angular(order + 1, 1.0)
  {}

  /** Adds the point's share of each moment, by R(n,m) = rho (R(n-1,|m-1|) + R(n-1,m+1)) - R(n-2,m). */
  void
  Add(double x, double y, double area, std::complex<double> * moments)
  {
    const double rho = std::sqrt(x * x + y * y);
    for (unsigned int m = 1; m <= m_Order; ++m)
    {
      m_Angular[m] = rho > 0 ? m_Angular[m - 1] * std::complex(x / rho, -y / rho) : 0;
    }

    // The m of one n are all even or all odd, so one array holds the last two n.
    std::ranges::fill(m_Radial, 0.0);
    for (unsigned int n = 0; n <= m_Order; ++n)
    {
      const double factor = area * (n + 1) / Math::pi;
      for (unsigned int m = n % 2; m <= n; m += 2)
      {
        m_Radial[m] = n == 0 ? 1 : rho * (m_Radial[m == 0 ? 1 : m - 1] + m_Radial[m + 1]) - m_Radial[m];
        *moments++ += factor * m_Radial[m] * m_Angular[m];
      }
    }
  }

private:
  unsigned int                      m_Order;
  std::vector<double>               m_Radial;
  std::vector<std::complex<double>> m_Angular;
};

/** Adds the right half of a chord to the taps of its row, the first of which is in the given column. */
void
AddChord(const MomentSettings & settings,
         const Disc &           disc,
         const Chord &          chord,
         std::int64_t           firstColumn,
         Quadrature &           quadrature,
         std::vector<Tap> &     taps)
{
  ZernikePolynomials polynomials(settings.order);
  const double       radius = disc.GetRadius();
  for (std::int64_t column = firstColumn; column < chord.end; ++column)
  {
    if (column - firstColumn == static_cast<std::int64_t>(taps.size()))
    {
      taps.push_back({ column, chord.row, std::vector<std::complex<double>>(settings.CountMoments()) });
    }
    const auto add = [&](double x, double area) {
      polynomials.Add(
        x / radius, chord.y / radius, area / (radius * radius), taps[column - firstColumn].weights.data());
    };
    const double x = column - disc.GetCenter(0);
    if (settings.sampling == MomentSettings::Sampling::PixelCenters)
    {
      add(x, (x == 0 ? 0.5 : 1) * (chord.y == 0 ? 0.5 : 1));
      continue;
    }
    const double low = std::clamp(x - 0.5, 0.0, chord.halfLength);
    const double high = std::min(x + 0.5, chord.halfLength);
    const double sweep = std::asin(high / chord.halfLength) - std::asin(low / chord.halfLength);
    for (const auto & node : quadrature.GetRule(settings.order * sweep))
    {
      add(low + node.place * (high - low), node.weight * (high - low) * chord.height);
    }
  }
}
} // namespace

std::vector<Tap>
ComputeZernikeBasis(const MomentSettings & settings, const Extent & patchSize, ScalarType real, unsigned int threads)
{
  const Disc                    disc(settings, patchSize);
  const std::vector<Chord>      chords = disc.ListChords(real);
  std::vector<std::vector<Tap>> rows(patchSize[1]);
  const auto                    fillRow = [&](std::int64_t row) {
    Quadrature quadrature(real);
    auto       chord =
      std::partition_point(chords.begin(), chords.end(), [&](const Chord & c) { return c.row < row || c.y < 0; });
    for (; chord != chords.end() && chord->row == row; ++chord)
    {
      AddChord(settings, disc, *chord, patchSize[0] / 2, quadrature, rows[row]);
    }
  };
  const auto threader = MultiThreaderBase::New();
  threader->SetNumberOfWorkUnits(threads);
  threader->ParallelizeArray(patchSize[1] / 2, patchSize[1], fillRow, nullptr);

  std::vector<Tap> taps;
  for (std::vector<Tap> & row : rows)
  {
    std::move(row.begin(), row.end(), std::back_inserter(taps));
  }
  return taps;
}

} // namespace itk::accel
