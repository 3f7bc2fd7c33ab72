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
#ifndef AccelQuadrature_h
#define AccelQuadrature_h

#include "itkAccelImageView.h"

#include <map>
#include <vector>

namespace itk::accel
{

/** Gauss-Legendre rules with just enough points to integrate an oscillation within the rounding of a type. */
class Quadrature
{
public:
  /** A point between 0 and 1. The weights of a rule add up to 1. */
  struct Node
  {
    double place;
    double weight;
  };

  explicit Quadrature(ScalarType real);

  /** The rule for cos(phase t) + cos(rootPhase sqrt(t)) on [0, 1]. The second is how polynomials behave at the rim. */
  const std::vector<Node> &
  GetRule(double phase, double rootPhase = 0.0);

private:
  double                           m_Tolerance;
  std::map<int, std::vector<Node>> m_Rules;
};

} // namespace itk::accel

#endif
