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
#include "Runtime/Error.h"
#include "itkAccelConvolutionOperation.h"
#include "itkGaussianOperator.h"

#include <cmath>

namespace itk::accel
{
namespace
{
constexpr std::size_t LargestRadius = 1 << 20;

/** exp(-variance) times the Bessel function I of an order, by Debye's expansion. From 700 on it has 12 digits. */
double
ScaledBessel(double order, double variance)
{
  const double root = std::hypot(order, variance);
  const double p = (order / root) * (order / root);
  const double first = (3 - 5 * p) / 24;
  const double second = (81 + p * (-462 + p * 385)) / 1152;
  const double third = (30375 + p * (-369603 + p * (765765 - p * 425425))) / 414720;
  const double exponent = order * order / (root + variance) - order * std::asinh(order / variance);
  return std::exp(exponent) / std::sqrt(root) * Math::one_over_sqrt2pi *
         (1 + (first + (second + third / root) / root) / root);
}

/** Grows and normalises the taps by the rules of ITK's operator. */
std::vector<double>
WideGaussianWeights(double variance, double maximumError, unsigned int maximumKernelWidth)
{
  std::vector<double> half{ ScaledBessel(0, variance), ScaledBessel(1, variance) };
  double              sum = half[0] + 2 * half[1];
  while (sum < 1.0 - maximumError && half.back() > 0.0 && (half.size() <= maximumKernelWidth || half.size() == 2))
  {
    if (half.size() > LargestRadius)
    {
      accelThrow("A variance of ",
                 variance,
                 " pixels squared needs a radius above ",
                 LargestRadius,
                 ". Lower MaximumKernelWidth.");
    }
    half.push_back(ScaledBessel(static_cast<double>(half.size()), variance));
    sum += 2 * half.back();
  }
  std::vector<double> weights(half.rbegin(), half.rend() - 1);
  weights.insert(weights.end(), half.begin(), half.end());
  std::for_each(weights.begin(), weights.end(), [sum](double & weight) { weight /= sum; });
  return weights;
}
} // namespace

std::vector<double>
GaussianWeights(double variance, double maximumError, unsigned int maximumKernelWidth)
{
  if (!(variance >= 0.0) || std::isinf(variance))
  {
    accelThrow("The variance must be finite and not negative, but is ", variance, " pixels squared.");
  }
  if (!(maximumError > 0.0 && maximumError < 1.0))
  {
    accelThrow("MaximumError must lie between 0 and 1, but is ", maximumError, '.');
  }
  // ITK multiplies exp(-variance) by exp(variance).
  if (std::isinf(std::exp(variance)))
  {
    return WideGaussianWeights(variance, maximumError, maximumKernelWidth);
  }
  GaussianOperator<double, 1> stock;
  stock.SetVariance(variance);
  stock.SetMaximumError(maximumError);
  stock.SetMaximumKernelWidth(maximumKernelWidth);
  stock.CreateDirectional();
  return { stock.Begin(), stock.End() };
}

} // namespace itk::accel
