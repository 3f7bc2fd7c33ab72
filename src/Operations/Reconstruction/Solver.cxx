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
#include "Operations/Reconstruction/Solver.h"

#include "Runtime/Tuning.h"

#include <cmath>

namespace itk::accel::mri
{
namespace
{
constexpr int SumRows = 5;

/** Differences below this part of the typical magnitude cost their square, which keeps the problem well conditioned. */
constexpr double Smoothing = 0.01;

/** Each look at the residual leaves the device idle for a moment. */
constexpr unsigned int IterationsPerLook = 4;
} // namespace

Solver::Solver(Job &                  job,
               const SolverSettings & settings,
               const Grid &           grid,
               Int32                  coils,
               Int64                  mostFrames,
               bool                   isSeries,
               Reservation &          room)
  : m_Job(job)
  , m_Settings(settings)
  , m_Coils(coils)
  , m_IsSeries(isSeries)
  , m_Source("Solver.cl", job.UsesGpuShapes() ? 256 : 1)
{
  m_Source.Define("SPATIAL_AXES", settings.spatialWeight == 0 ? 0 : (grid.size[2] > 1 ? 3 : 2))
    .Define("IS_SERIES", isSeries);

  m_Problem.grid = grid;
  m_Problem.pixels = static_cast<Int32>(grid.volume * (isSeries ? mostFrames : 1));
  const Int64 run = std::max<Int64>(Tuned("SolverRun", 512), DivideRoundingUp(m_Problem.pixels, 1024 * 256) * 256);
  m_Problem.pixelsPerGroup = static_cast<Int32>(run);
  m_Problem.groups = DivideRoundingUp(m_Problem.pixels, run);
  m_Problem.tikhonovWeight = static_cast<float>(settings.tikhonovWeight);
  m_Problem.spatialWeight = static_cast<float>(settings.spatialWeight);
  m_Problem.temporalWeight = static_cast<float>(settings.temporalWeight);
  m_Problem.squaredSmoothing = static_cast<float>(Smoothing * Smoothing);
  m_Problem.squaredTolerance = static_cast<float>(settings.tolerance * settings.tolerance);

  const Int64 problems = isSeries ? 1 : mostFrames;
  for (DeviceMemoryPointer * image : { &m_Solution, &m_Residual, &m_Gradient, &m_Direction, &m_Response })
  {
    room.Add(*image, mostFrames * grid.volume * sizeof(Complex));
  }
  room.Add(m_IsSeen, mostFrames * grid.volume);
  room.Add(m_Shares, SumRows * problems * m_Problem.groups * sizeof(Complex));
  room.Add(m_States, problems * sizeof(ProblemState));
}

SolverStatus
Solver::Solve(Encoding & encoding, const Encoding::Setup & setup)
{
  std::vector<ProblemState> states(m_IsSeries ? 1 : setup.frames);
  const auto                launch = [&](const char * kernel, const auto &... arguments) {
    m_Job.Launch(m_Source, kernel, states.size() * m_Problem.groups, arguments..., m_Problem);
  };
  launch("Measure", m_Residual, setup.maps.memory, setup.maps.layout, m_Coils, m_IsSeen, m_Shares);
  launch("Start", m_Residual, m_Solution, m_Gradient, m_Direction, m_Shares, m_States);

  SolverStatus status;
  for (unsigned int iteration = 0;; ++iteration)
  {
    launch("FindGradient", m_Residual, m_Solution, m_IsSeen, m_Gradient, m_Shares);
    launch("ChooseDirection", m_Gradient, m_Direction, m_Shares, m_States, static_cast<Int32>(iteration));

    const bool isLast = iteration == m_Settings.maximumIterations;
    if (isLast || (iteration > 0 && (m_Settings.onIteration || iteration % IterationsPerLook == 0)))
    {
      m_Job.Download(states.data(), *m_States, states.size() * sizeof(ProblemState));
      status = {};
      for (const ProblemState & state : states)
      {
        const double ratio =
          state.firstGradientNorm > 0 ? state.gradientNorm[iteration % 2] / state.firstGradientNorm : 0;
        status.residual = std::max(status.residual, std::sqrt(ratio));
        status.iterations = std::max<unsigned int>(status.iterations, state.steps[iteration % 2]);
      }
      // The count includes the step that has just been chosen.
      const bool hasConverged = status.iterations <= iteration;
      status.iterations = std::min(status.iterations, iteration);
      if (m_Settings.onIteration)
      {
        m_Settings.onIteration(status);
      }
      if (isLast || hasConverged)
      {
        break;
      }
    }
    m_Job.ReportProgress(static_cast<float>(iteration) / static_cast<float>(m_Settings.maximumIterations));

    encoding.Normal(this->FramesOf(m_Direction), this->FramesOf(m_Response));
    launch("SurveyLine", m_Direction, m_Response, m_Solution, m_Gradient, m_Shares, m_States);
    launch("Step", m_Direction, m_Response, m_Solution, m_Residual, m_Shares, m_States);
  }
  launch("Unscale", m_Solution, m_States);
  return status;
}

} // namespace itk::accel::mri
