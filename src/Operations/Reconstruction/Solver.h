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
#ifndef AccelSolver_h
#define AccelSolver_h

#include "Operations/Reconstruction/Encoding.h"
#include "itkAccelReconstructionOperation.h"

namespace itk::accel::mri
{

/** Finds the regularised least-squares images of a batch of frames. Solver.cl has the method. */
class Solver
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Solver);

  /** If `isSeries`, each batch has `mostFrames` frames, which are one problem. */
  Solver(Job &                  job,
         const SolverSettings & settings,
         const Grid &           grid,
         Int32                  coils,
         Int64                  mostFrames,
         bool                   isSeries,
         Reservation &          room);
  ~Solver() = default;

  /** Where Solve() expects the adjoint of the data. */
  Frames
  GetRightSide() const
  {
    return this->FramesOf(m_Residual);
  }

  Frames
  GetSolution() const
  {
    return this->FramesOf(m_Solution);
  }

  /** The encoding must be bound to the setup. Returns the status of the problem that is furthest behind. */
  SolverStatus
  Solve(Encoding & encoding, const Encoding::Setup & setup);

private:
  Frames
  FramesOf(const DeviceMemoryPointer & memory) const
  {
    return { memory, { 0, m_Problem.grid.volume } };
  }

  Job &                  m_Job;
  const SolverSettings & m_Settings;
  Int32                  m_Coils;
  bool                   m_IsSeries;
  ProgramSource          m_Source;
  Problem                m_Problem{};
  DeviceMemoryPointer    m_Solution;
  DeviceMemoryPointer    m_Residual;
  DeviceMemoryPointer    m_Gradient;
  DeviceMemoryPointer    m_Direction;
  DeviceMemoryPointer    m_Response;
  DeviceMemoryPointer    m_IsSeen;
  DeviceMemoryPointer    m_Shares;
  DeviceMemoryPointer    m_States;
};

} // namespace itk::accel::mri

#endif
