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
#ifndef AccelReconstructor_h
#define AccelReconstructor_h

#include "Operations/Reconstruction/Batches.h"
#include "Operations/Reconstruction/MapEstimator.h"
#include "Operations/Reconstruction/Solver.h"

namespace itk::accel::mri
{

/** Takes one batch of frames at a time from k-space to the output. */
class Reconstructor
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Reconstructor);

  /** The status is raised to that of each batch. */
  Reconstructor(Job &                  job,
                const Scan &           scan,
                const Reconstruction & method,
                const Calibrations &   calibrations,
                const BatchSize &      size,
                SolverStatus &         status,
                Reservation &          room);
  ~Reconstructor() = default;

  /** Whether the frames are one problem. */
  static bool
  IsSeries(const Scan & scan, const Reconstruction & method);

  static bool
  EstimatesMaps(const ScanPorts & scan, const Reconstruction & method);

  void
  Run(const Box & batch);

private:
  /** Writes the maps of each slice that begins in the batch. */
  void
  EstimateMaps(const Box & batch, const Frames & maps);

  Frames
  ProvideMaps(const Box & batch);

  Frames
  ProvideMask(const Box & batch, const Frames & kspace);

  /** Waits for the kernels. Throws if a result was not finite, and names the input that is to blame. */
  Findings
  ReadFindings(const Encoding::Setup & setup);

  Job &                       m_Job;
  const Scan &                m_Scan;
  const Reconstruction &      m_Method;
  const Calibrations &        m_Calibrations;
  SolverStatus &              m_Status;
  StagedImage                 m_Output;
  std::optional<StagedImage>  m_KSpace;
  std::optional<StagedImage>  m_GivenMask;
  std::optional<StagedImage>  m_GivenMaps;
  std::optional<MapEstimator> m_Estimator;
  std::optional<Encoding>     m_Encoding;
  std::optional<Solver>       m_Solver;
  DeviceMemoryPointer         m_Mask;
  DeviceMemoryPointer         m_Maps;
};

} // namespace itk::accel::mri

#endif
