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
#include "Operations/Moments/Disc.h"

#include "Operations/Moments/Quadrature.h"

#include <cmath>

namespace itk::accel
{
namespace
{
double
OtherLeg(double hypotenuse, double leg)
{
  return std::sqrt(std::max((hypotenuse - leg) * (hypotenuse + leg), 0.0));
}

std::int64_t
FloorWithin(double value, std::int64_t most)
{
  return std::clamp<std::int64_t>(std::llround(std::floor(value)), 0, most);
}
} // namespace

Disc::Disc(const MomentSettings & settings, const Extent & patchSize)
  : m_Settings(settings)
  , m_Size(patchSize)
  , m_Radius(settings.discRadius > 0 ? settings.discRadius : 0.5 * std::min(patchSize[0], patchSize[1]))
{
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    m_Center[axis] = 0.5 * (patchSize[axis] - 1) + settings.centerOffset[axis];
  }
}

std::vector<Chord>
Disc::ListChordsThroughCenters() const
{
  std::vector<Chord> chords;
  for (std::int64_t row = 0; row < m_Size[1]; ++row)
  {
    // A centre on the rim is inside or not by the very rounding of mahotas's test.
    const double y = row - m_Center[1];
    const auto   isInside = [&](std::int64_t column) {
      const double u = (column - m_Center[0]) / m_Radius;
      const double v = y / m_Radius;
      return std::sqrt(u * u + v * v) <= 1;
    };
    const double halfLength = OtherLeg(m_Radius, y);
    std::int64_t begin = FloorWithin(m_Center[0] - halfLength, m_Size[0]);
    std::int64_t end = FloorWithin(m_Center[0] + halfLength + 2, m_Size[0]);
    while (begin < end && !isInside(begin))
    {
      ++begin;
    }
    while (begin < end && !isInside(end - 1))
    {
      --end;
    }
    if (begin < end)
    {
      chords.push_back({ row, begin, end, y, std::max({ halfLength, m_Center[0] - begin, end - 1 - m_Center[0] }), 1 });
    }
  }
  return chords;
}

std::vector<double>
Disc::ListCuts() const
{
  std::vector<double> cuts{ -m_Radius, 0.0, m_Radius };
  for (std::int64_t row = 0; row <= m_Size[1]; ++row)
  {
    cuts.push_back(row - 0.5 - m_Center[1]);
  }
  for (std::int64_t column = 0; column <= m_Size[0]; ++column)
  {
    const double y = OtherLeg(m_Radius, column - 0.5 - m_Center[0]);
    cuts.insert(cuts.end(), { -y, y });
  }
  const double top = std::max(-m_Radius, -0.5 - m_Center[1]);
  const double bottom = std::min(m_Radius, m_Size[1] - 0.5 - m_Center[1]);
  std::erase_if(cuts, [&](double y) { return y < top || y > bottom; });
  std::ranges::sort(cuts);
  const auto coincide = [&](double above, double below) { return below - above < 1e-13 * m_Radius; };
  cuts.erase(std::unique(cuts.begin(), cuts.end(), coincide), cuts.end());
  return cuts;
}

std::vector<Chord>
Disc::ListChords(ScalarType real) const
{
  if (m_Settings.sampling == MomentSettings::Sampling::PixelCenters)
  {
    return this->ListChordsThroughCenters();
  }

  // Between two cuts, the integrand is smooth in the angle of the rim's point.
  Quadrature                quadrature(real);
  const double              degree = m_Settings.order + 2.0;
  const std::vector<double> cuts = this->ListCuts();
  std::vector<Chord>        chords;
  for (std::size_t cut = 1; cut < cuts.size(); ++cut)
  {
    const double       top = cuts[cut - 1] / m_Radius;
    const double       bottom = cuts[cut] / m_Radius;
    const double       firstAngle = std::asin(top);
    const double       sweep = std::asin(bottom) - firstAngle;
    const std::int64_t row = FloorWithin((cuts[cut - 1] + cuts[cut]) / 2 + m_Center[1] + 0.5, m_Size[1] - 1);
    for (const auto & node :
         quadrature.GetRule(degree * sweep, degree * std::sqrt(std::abs(bottom * bottom - top * top))))
    {
      const double       angle = firstAngle + node.place * sweep;
      const double       halfLength = m_Radius * std::cos(angle);
      const std::int64_t begin = FloorWithin(m_Center[0] - halfLength + 0.5, m_Size[0]);
      const std::int64_t end = m_Size[0] - FloorWithin(m_Size[0] - 0.5 - m_Center[0] - halfLength, m_Size[0]);
      if (begin < end)
      {
        chords.push_back({ row, begin, end, m_Radius * std::sin(angle), halfLength, node.weight * sweep * halfLength });
      }
    }
  }
  return chords;
}

} // namespace itk::accel
