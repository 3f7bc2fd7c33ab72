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

namespace itk::accel
{
namespace
{
constexpr std::int64_t LongestAxis = 1 << 15;
constexpr std::int64_t MostPixels = 1 << 30;
constexpr unsigned int MostIterations = 1000000;

using Kind = Reconstruction::Kind;

std::string
Describe(const ImageView & image)
{
  std::string text;
  for (unsigned int axis = 0; axis < image.dimension; ++axis)
  {
    text += Text(axis == 0 ? "" : "x", image.whole.size[axis]);
  }
  return text;
}

/** Whether an image has the size of k-space along each axis, or 1 along those from `firstShared` on. */
bool
Fits(const Box & image, const Box & kspace, unsigned int firstShared)
{
  bool fits = true;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    fits &= image.size[axis] == kspace.size[axis] || (axis >= firstShared && image.size[axis] == 1);
  }
  return fits;
}

void
VerifyAxes(const ScanPorts & scan)
{
  const ImageView & kspace = scan.kspace.view;
  if (scan.coilAxis < 2 || scan.coilAxis > 3 || scan.coilAxis >= kspace.dimension)
  {
    accelThrow("CoilAxis is ",
               scan.coilAxis,
               " in k-space of size ",
               Describe(kspace),
               ". It must be an axis that follows two or three spatial ones.");
  }
  if (scan.timeAxis != 0 && (scan.timeAxis <= scan.coilAxis || scan.timeAxis >= kspace.dimension))
  {
    accelThrow("TimeAxis is ",
               scan.timeAxis,
               " in k-space of size ",
               Describe(kspace),
               ". It must be an axis after CoilAxis, which is ",
               scan.coilAxis,
               '.');
  }
  const Extent & size = kspace.whole.size;
  if (*std::max_element(size.begin(), size.begin() + scan.coilAxis + 1) > LongestAxis ||
      size[0] * size[1] * (scan.coilAxis == 3 ? size[2] : 1) > MostPixels)
  {
    accelThrow("The k-space has size ",
               Describe(kspace),
               ". The limits are ",
               LongestAxis,
               " along a spatial or coil axis, and ",
               MostPixels,
               " samples for a coil's frame.");
  }
  if (scan.mask && !Fits(InsertAxis(scan.mask->view.whole, scan.coilAxis), kspace.whole, 0))
  {
    accelThrow("The mask has size ",
               Describe(scan.mask->view),
               ", and the k-space ",
               Describe(kspace),
               ". The mask needs the same sizes, or 1, without the coil axis ",
               scan.coilAxis,
               '.');
  }
  if (scan.maps && !Fits(scan.maps->view.whole, kspace.whole, scan.coilAxis + 1))
  {
    accelThrow("The sensitivity maps have size ",
               Describe(scan.maps->view),
               ", and the k-space ",
               Describe(kspace),
               ". They need the same sizes, or 1 after the coil axis ",
               scan.coilAxis,
               '.');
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
      size[scan.timeAxis] > MostPixels / mri::GridOf(size, scan.coilAxis).volume)
  {
    accelThrow("Temporal variation takes a series of at most ", MostPixels, " pixels.");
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
    const mri::Scan scan(m_Ports, images);
    const bool      needsAllFrames =
      mri::Reconstructor::IsSeries(scan, m_Method) || (m_Method.kind == Kind::Sensitivities && scan.framesAreTimes);
    mri::RunInBatches(job,
                      scan,
                      needsAllFrames ? scan.region.size[scan.frameAxis] : 1,
                      [&](const mri::BatchSize & size, mri::Reservation & room) {
                        return std::make_unique<mri::Reconstructor>(job, scan, m_Method, size, m_Status, room);
                      });
  }

  const SolverStatus &
  GetStatus() const
  {
    return m_Status;
  }

private:
  const ScanPorts &      m_Ports;
  const Reconstruction & m_Method;
  SolverStatus           m_Status;
};
} // namespace

std::string
FindReconstructionProblem(const ScanPorts & scan, const Reconstruction & method)
{
  try
  {
    VerifyAxes(scan);
    if (method.kind == Kind::Iterative)
    {
      VerifySolver(scan, method.solver);
    }
    if (method.kind != Kind::RootSumOfSquares && !scan.maps)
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
