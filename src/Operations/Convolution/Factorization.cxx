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
#include "Operations/Convolution/Factorization.h"

#include <cmath>
#include <numeric>

namespace itk::accel
{

std::vector<Stencil>
Factorize(const Stencil & stencil)
{
  const std::vector<double> & weights = stencil.weights;
  const auto                  bySize = [](double a, double b) { return std::abs(a) < std::abs(b); };
  const std::size_t           pivot = std::ranges::max_element(weights, bySize) - weights.begin();
  if (!std::isnormal(weights[pivot]))
  {
    return {};
  }

  // The lines through the largest weight, each scaled so that no intermediate image outgrows the input.
  std::vector<Stencil> lines;
  std::vector<double>  product{ weights[pivot] };
  double               scale = weights[pivot];
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    const std::size_t stride = product.size();
    const std::size_t taps = 2 * stencil.radius[axis] + 1;
    if (taps == 1)
    {
      continue;
    }
    Stencil & line = *lines.insert(lines.begin(), Stencil{ {}, {}, stencil.boundary });
    line.radius[axis] = stencil.radius[axis];

    const std::vector<double> lowerProduct = std::exchange(product, {});
    double                    norm = 0.0;
    for (std::size_t tap = 0; tap < taps; ++tap)
    {
      const double factor = weights[pivot - pivot / stride % taps * stride + tap * stride] / weights[pivot];
      line.weights.push_back(factor);
      norm += std::abs(factor);
      std::transform(
        lowerProduct.begin(), lowerProduct.end(), std::back_inserter(product), [&](double p) { return p * factor; });
    }
    std::for_each(line.weights.begin(), line.weights.end(), [&](double & weight) { weight /= norm; });
    scale *= norm;
  }

  const double tolerance = std::ldexp(static_cast<double>(FactorizationRoundings), -24);
  const auto   isClose = [&](double weight, double p) { return std::abs(p - weight) <= tolerance * std::abs(weight); };
  if (lines.size() < 2 || !std::equal(weights.begin(), weights.end(), product.begin(), isClose))
  {
    return {};
  }
  std::for_each(lines.back().weights.begin(), lines.back().weights.end(), [&](double & weight) { weight *= scale; });

  // Outside the image, a later line sees the constant as the earlier lines have filtered it.
  double gain = 1.0;
  for (Stencil & line : lines)
  {
    std::for_each(line.boundary.constant.begin(), line.boundary.constant.end(), [&](double & value) { value *= gain; });
    gain *= std::accumulate(line.weights.begin(), line.weights.end(), 0.0);
  }
  return lines;
}

} // namespace itk::accel
