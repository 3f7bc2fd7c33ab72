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
#include "Operations/Fourier/KnownAnswer.h"

#include "Operations/Common/RealArgument.h"
#include "Runtime/Tiling.h"

#include <cmath>

namespace itk::accel
{

bool
GivesKnownAnswer(Job &                         job,
                 const FourierProblem &        problem,
                 const DeviceMemoryPointer &   data,
                 const std::function<void()> & transform)
{
  // If n + b is even, exp(i pi (k + b) k / n) has the transform sqrt(n) exp(i pi (n - (b -+ 2k)^2) / 4n): a Gauss sum.
  // With b = 0 the two directions would agree.
  std::vector<std::int64_t> signal;
  std::vector<std::int64_t> answer;
  double                    halfTurns = 0.0;
  double                    scale = 1.0;
  for (const auto [length, isTransformed] : problem.axes)
  {
    const std::int64_t b = 2 + length % 2;
    signal.insert(signal.end(), { length, 1, b });
    if (isTransformed)
    {
      answer.insert(answer.end(), { length, -1, problem.isInverse ? -b : b });
      halfTurns += static_cast<double>(length - b * b) / static_cast<double>(4 * length);
      scale /= std::sqrt(static_cast<double>(length));
    }
    else
    {
      answer.insert(answer.end(), { length, 1, b });
    }
  }

  // The rounding of a number depends on its angle, so the errors have a mean. Its transform grows as the size's root.
  const double roundoff = problem.type == ScalarType::Float32 ? 1e-6 : 2e-15;
  const double tolerance = std::min(roundoff * (100 + 1 / scale), 0.25);

  constexpr int       threads = 256;
  const ProgramSource source = ProgramSource("KnownAnswer.cl", threads).Define("Real", problem.type);
  const std::int64_t  count = problem.Numbers();
  const std::int64_t  groups = DivideRoundingUp(count, threads);
  const auto          axisCount = static_cast<std::int32_t>(problem.axes.size());
  const auto          isWrong = job.Upload(std::vector<std::uint32_t>{ 0 });

  job.Launch(source, "FillChirp", groups, data, count, job.Upload(signal), axisCount);
  transform();
  job.Launch(source,
             "CompareChirp",
             groups,
             data,
             count,
             job.Upload(answer),
             axisCount,
             RealArgument(problem.type, halfTurns).Get(),
             RealArgument(problem.type, scale).Get(),
             RealArgument(problem.type, tolerance).Get(),
             isWrong);
  std::uint32_t verdict = 1;
  job.Download(&verdict, *isWrong, sizeof(verdict));
  return verdict == 0;
}

} // namespace itk::accel
