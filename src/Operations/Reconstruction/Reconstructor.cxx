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
#include "Operations/Reconstruction/Reconstructor.h"

#include "Operations/Reconstruction/Sampling.h"
#include "Runtime/Error.h"

namespace itk::accel::mri
{

using Kind = Reconstruction::Kind;

bool
Reconstructor::IsSeries(const Scan & scan, const Reconstruction & method)
{
  return method.kind == Kind::Iterative && method.solver.temporalWeight > 0 && scan.framesAreTimes &&
         scan.region.size[scan.frameAxis] > 1;
}

bool
Reconstructor::EstimatesMaps(const ScanPorts & scan, const Reconstruction & method)
{
  return method.kind != Kind::RootSumOfSquares && !scan.maps;
}

Reconstructor::Reconstructor(Job &                  job,
                             const Scan &           scan,
                             const Reconstruction & method,
                             const Calibrations &   calibrations,
                             const BatchSize &      size,
                             SolverStatus &         status,
                             Reservation &          room)
  : m_Job(job)
  , m_Scan(scan)
  , m_Method(method)
  , m_Calibrations(calibrations)
  , m_Status(status)
  , m_Output(job, scan, scan.output, size.frames, room)
{
  const Int64 volume = scan.grid.volume;
  if (scan.maps)
  {
    m_GivenMaps.emplace(job, scan, *scan.maps, size.frames, room);
  }
  else if (!calibrations.empty())
  {
    m_Estimator.emplace(job, scan, method.calibration, room);
  }
  if (method.kind == Kind::Sensitivities)
  {
    return;
  }

  m_KSpace.emplace(job, scan, scan.kspace, size.frames, room);
  m_Encoding.emplace(job, scan.grid, scan.coils, size.frames, size.scratchBytes, room);
  if (m_Estimator)
  {
    room.Add(m_Maps, (scan.framesAreTimes ? 1 : size.frames) * scan.coils * volume * sizeof(Complex));
  }
  if (scan.mask)
  {
    m_GivenMask.emplace(job, scan, *scan.mask, size.frames, room);
  }
  if (method.kind == Kind::Iterative)
  {
    m_Solver.emplace(job, method.solver, scan.grid, scan.coils, size.frames, IsSeries(scan, method), room);
  }
  if (m_GivenMask || m_Solver)
  {
    room.Add(m_Mask, size.frames * volume);
  }
}

void
Reconstructor::EstimateMaps(const Box & batch, const Frames & maps)
{
  Extent index = batch.index;
  for (Int64 frame = 0; frame < batch.size[m_Scan.frameAxis]; ++frame, ++index[m_Scan.frameAxis])
  {
    if (const auto found = m_Calibrations.find(index); found != m_Calibrations.end())
    {
      m_Estimator->Estimate(found->second, maps.Skip(frame));
    }
  }
}

Frames
Reconstructor::ProvideMaps(const Box & batch)
{
  if (!m_Estimator)
  {
    return m_GivenMaps ? m_GivenMaps->Upload(batch) : Frames{};
  }
  Frames maps{ m_Maps, { 0, m_Scan.framesAreTimes ? 0 : Int64{ m_Scan.coils } * m_Scan.grid.volume } };
  this->EstimateMaps(batch, maps);
  return maps;
}

Frames
Reconstructor::ProvideMask(const Box & batch, const Frames & kspace)
{
  const Grid & grid = m_Scan.grid;
  const auto   launch = [&](const char * kernel, const auto &... arguments) {
    LaunchOverPixels(m_Job, GetSamplingProgram(), kernel, grid, batch.size[m_Scan.frameAxis], arguments...);
  };
  if (m_GivenMask)
  {
    const Frames given = m_GivenMask->Upload(batch);
    launch("ExpandMask", given.memory, given.layout, GridOf(m_Scan.mask->whole.size, m_Scan.coilAxis), m_Mask, grid);
  }
  else if (m_Solver)
  {
    launch("FindSamples", kspace.memory, kspace.layout, m_Scan.coils, m_Mask, grid);
  }
  if (m_Solver)
  {
    launch("FindVariation", m_Mask, grid, m_Encoding->GetFindings());
  }
  return { m_Mask, { 0, grid.volume } };
}

Findings
Reconstructor::ReadFindings(const Encoding::Setup & setup)
{
  const DeviceMemoryPointer & onDevice = m_Encoding->GetFindings();
  Findings                    findings{};
  m_Job.Download(&findings, *onDevice, sizeof(findings));
  if (findings.isNotFinite == 0)
  {
    return findings;
  }
  if (m_GivenMaps)
  {
    const Grid &   grid = m_Scan.grid;
    const Frames & maps = setup.maps;
    m_Job.GetLane().compute->Zero(*onDevice->buffer, sizeof(findings));
    LaunchOverPixels(m_Job,
                     GetSamplingProgram(),
                     "CheckFinite",
                     grid,
                     setup.frames,
                     maps.memory,
                     maps.layout,
                     m_Scan.coils,
                     grid,
                     onDevice);
    m_Job.Download(&findings, *onDevice, sizeof(findings));
    if (findings.isNotFinite != 0)
    {
      accelThrow("The sensitivity maps have a value that is NaN or infinite.");
    }
  }
  accelThrow(KSpaceIsNotFinite);
}

void
Reconstructor::Run(const Box & batch)
{
  const Frames output = m_Output.Locate(batch);
  const bool   isReal = m_Scan.output.components == 1;
  if (m_Method.kind == Kind::Sensitivities)
  {
    this->EstimateMaps(batch, output);
    m_Output.Download(batch);
    return;
  }

  m_Job.GetLane().compute->Zero(*m_Encoding->GetFindings()->buffer, sizeof(Findings));
  Encoding::Setup setup{ batch.size[m_Scan.frameAxis], this->ProvideMaps(batch), {} };
  const Frames    kspace = m_KSpace->Upload(batch);
  setup.mask = this->ProvideMask(batch, kspace);
  m_Encoding->Bind(setup);
  if (m_Method.kind == Kind::RootSumOfSquares)
  {
    m_Encoding->RootSumOfSquares(kspace, output);
  }
  else
  {
    m_Encoding->Adjoint(kspace, m_Solver ? m_Solver->GetRightSide() : output, isReal && !m_Solver);
  }
  const Findings findings = this->ReadFindings(setup);

  if (m_Solver)
  {
    setup.varyingAxes = findings.maskVaries[0] | findings.maskVaries[1] << 1 | findings.maskVaries[2] << 2;
    m_Encoding->Bind(setup);
    m_Status.Include(m_Solver->Solve(*m_Encoding, setup));
    m_Encoding->Copy(m_Solver->GetSolution(), output, isReal);
  }
  m_Output.Download(batch);
}

} // namespace itk::accel::mri
