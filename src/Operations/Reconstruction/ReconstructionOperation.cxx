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
#include "itkAccelReconstructionOperation.h"

#include "Operations/Reconstruction/Reconstructor.h"
#include "Operations/Reconstruction/ScanAxes.h"
#include "Runtime/Error.h"
#include "Runtime/Transfer.h"
#include "Runtime/WorkSharing.h"

namespace itk::accel
{
namespace
{
constexpr unsigned int MostIterations = 1000000;

using Kind = Reconstruction::Kind;

void
VerifyNotBlank(const ImageView & mask)
{
  const auto * const first = static_cast<const std::uint8_t *>(mask.host);
  if (mask.buffered == mask.whole &&
      std::none_of(first, first + mask.Bytes(), [](std::uint8_t value) { return value; }))
  {
    accelThrow("The mask has no sampled point. ITK reads a complex file into real pixels as the product of the two "
               "parts, so read a .cfl mask as complex, and take its modulus.");
  }
}

void
VerifyCompilers(const std::vector<DeviceContext *> & devices)
{
  if (std::ranges::any_of(devices, [](const DeviceContext * device) { return device->GetProperties().isOldPoCL; }))
  {
    accelThrow("PoCL before version 7 compiles the MRI kernels wrongly. Install a later one, such as conda-forge's "
               "pocl-cpu, or choose other devices with ITK_ACCEL_DEVICE.");
  }
}

void
VerifySolver(const ScanPorts & scan, const SolverSettings & solver)
{
  for (const auto & [name, value] : { std::pair{ "Tolerance", solver.tolerance },
                                      std::pair{ "TikhonovWeight", solver.tikhonovWeight },
                                      std::pair{ "SpatialWeight", solver.spatialWeight },
                                      std::pair{ "TemporalWeight", solver.temporalWeight } })
  {
    if (!(value >= 0 && value <= 1e6))
    {
      accelThrow(name, " is ", value, ", and must be from 0 to 1e6.");
    }
  }
  if (solver.maximumIterations < 1 || solver.maximumIterations > MostIterations)
  {
    accelThrow(
      "MaximumNumberOfIterations is ", solver.maximumIterations, ", and must be from 1 to ", MostIterations, '.');
  }
  const Extent & size = scan.kspace.view.whole.size;
  if (solver.temporalWeight > 0 && scan.timeAxis != 0 &&
      size[scan.timeAxis] > MostScanPixels / mri::GridOf(size, scan.coilAxis).volume)
  {
    accelThrow("Temporal variation takes a series of at most ", MostScanPixels, " pixels.");
  }
}

class ReconstructionOperation : public Operation
{
public:
  ReconstructionOperation(const ScanPorts & ports, const Reconstruction & method)
    : m_Ports(ports)
    , m_Method(method)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    const double transforms = m_Method.kind == Kind::Iterative ? 2.0 * m_Method.solver.maximumIterations : 1.0;
    return { false, 50 * transforms * images.inputs.front().whole.size[m_Ports.coilAxis], 0.0, "Reconstruction" };
  }

  void
  Run(Job & job, const Images & images) override
  {
    VerifyCompilers(job.GetDevices().listed);
    const mri::Scan scan(m_Ports, images);
    m_Status = {};
    if (scan.mask)
    {
      VerifyNotBlank(*scan.mask);
    }
    if (mri::Reconstructor::EstimatesMaps(m_Ports, m_Method))
    {
      m_Calibrations = mri::ReadCalibrations(job, scan, m_Method.calibration.regionSize);
    }

    // Devices share whole slices. Observers are called on the filter's own thread, so with one a device works alone.
    const Extent sliceSize = scan.SizeOfSlice();
    Box          slices = scan.region;
    std::transform(slices.size.begin(), slices.size.end(), sliceSize.begin(), slices.size.begin(), std::divides());
    if (slices.Pixels() == 1 || m_Method.solver.onIteration)
    {
      this->Reconstruct(job, scan);
      return;
    }
    ShareWork(job, *this, images, slices, [&](Job & deviceJob, Share & share) {
      for (Idler idler; !share.IsExhausted();)
      {
        deviceJob.ReportProgress(0.0F);
        const std::optional<Box> band = share.Take(Box{}.size);
        if (band)
        {
          mri::Scan part = scan;
          part.region = *band;
          std::transform(
            band->size.begin(), band->size.end(), sliceSize.begin(), part.region.size.begin(), std::multiplies());
          this->Reconstruct(deviceJob, part);
          share.Finish(band->Pixels());
        }
        idler.Pass(band.has_value());
      }
    });
  }

  const SolverStatus &
  GetStatus() const
  {
    return m_Status;
  }

private:
  void
  Reconstruct(Job & job, const mri::Scan & scan)
  {
    const Job::MemoryScope scope(job);
    SolverStatus           status;
    mri::RunInBatches(job,
                      scan,
                      mri::Reconstructor::IsSeries(scan, m_Method),
                      [&](const mri::BatchSize & size, mri::Reservation & room) {
                        return std::make_unique<mri::Reconstructor>(
                          job, scan, m_Method, m_Calibrations, size, status, room);
                      });
    const std::lock_guard lock(m_Mutex);
    m_Status.Include(status);
  }

  const ScanPorts &      m_Ports;
  const Reconstruction & m_Method;
  mri::Calibrations      m_Calibrations;
  std::mutex             m_Mutex;
  SolverStatus           m_Status;
};
} // namespace

std::string
FindReconstructionProblem(const ScanPorts & scan, const Reconstruction & method)
{
  try
  {
    VerifyScanAxes(scan);
    if (method.kind == Kind::Iterative)
    {
      VerifySolver(scan, method.solver);
    }
    if (mri::Reconstructor::EstimatesMaps(scan, method))
    {
      const Extent & size = scan.kspace.view.whole.size;
      mri::MapEstimator::Verify(mri::GridOf(size, scan.coilAxis), size[scan.coilAxis], method.calibration);
    }
    return {};
  }
  catch (const Error & error)
  {
    return error.GetDescription();
  }
}

SolverStatus
RunReconstruction(Executor & executor, ScanPorts scan, const Reconstruction & method, const ImagePort & output)
{
  Executor::Ports inputs{ scan.kspace };
  if (scan.mask)
  {
    // The calibration reads it there.
    executor.BringToHost(*scan.mask);
    inputs.push_back(*scan.mask);
  }
  if (scan.maps)
  {
    inputs.push_back(*scan.maps);
  }
  ReconstructionOperation operation(scan, method);
  executor.Run(operation, inputs, { output });
  return operation.GetStatus();
}

} // namespace itk::accel
