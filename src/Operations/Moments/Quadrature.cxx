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
#include "Operations/Moments/Quadrature.h"

#include "itkMath.h"

#include <utility>

namespace itk::accel
{
namespace
{
std::vector<Quadrature::Node>
MakeRule(int points)
{
  std::vector<Quadrature::Node> rule;
  for (int i = 0; i < points; ++i)
  {
    double root = -std::cos(Math::pi * (i + 0.75) / (points + 0.5));
    double slope = 0;
    for (int newtonStep = 0; newtonStep < 6; ++newtonStep)
    {
      double value = 1;
      double previous = 0;
      for (int k = 0; k < points; ++k)
      {
        previous = std::exchange(value, ((2 * k + 1) * root * value - k * previous) / (k + 1));
      }
      slope = points * (previous - root * value) / (1 - root * root);
      root -= value / slope;
    }
    rule.push_back({ (1 + root) / 2, 1 / ((1 - root * root) * slope * slope) });
  }
  return rule;
}
} // namespace

Quadrature::Quadrature(ScalarType real)
  : m_Tolerance(real == ScalarType::Float64 ? 1e-14 : 2e-7)
{}

const std::vector<Quadrature::Node> &
Quadrature::GetRule(double phase, double rootPhase)
{
  // With g points, the error is Taylor coefficient 2g of the integrand, times g!^4 / (2g)!^2 / (2g + 1).
  int points = 0;
  for (double term = 1, rootTerm = 1; points == 0 || (term + rootTerm) / (2 * points + 1) > m_Tolerance;)
  {
    const double g = ++points;
    const double shrink = Math::sqr(g / (4 * g - 2));
    term *= shrink * Math::sqr(phase) / (2 * g * (2 * g - 1));
    rootTerm *= shrink * Math::sqr(Math::sqr(rootPhase)) / (4 * g * (4 * g - 1) * (4 * g - 2) * (4 * g - 3));
  }
  std::vector<Node> & rule = m_Rules[points];
  if (rule.empty())
  {
    rule = MakeRule(points);
  }
  return rule;
}

} // namespace itk::accel
