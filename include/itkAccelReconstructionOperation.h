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
#ifndef itkAccelReconstructionOperation_h
#define itkAccelReconstructionOperation_h

#include "itkAccelExecutor.h"

#include <optional>

namespace itk::accel
{

/** The inputs of an MRI reconstruction. The mask has bytes, and no coil axis. */
struct ScanPorts
{
  ImagePort                kspace;
  std::optional<ImagePort> mask;
  std::optional<ImagePort> maps;
  unsigned int             coilAxis{ 2 };

  /** 0 if there is none. */
  unsigned int timeAxis{ 0 };
};

struct CalibrationSettings
{
  unsigned int regionSize{ 24 };
  unsigned int kernelSize{ 6 };
  double       threshold{ 0.001 };
  double       cropThreshold{ 0.8 };
};

struct SolverStatus
{
  unsigned int iterations{ 0 };
  double       residual{ 0.0 };

  /** Keeps the worse of each. */
  void
  Include(const SolverStatus & other)
  {
    iterations = std::max(iterations, other.iterations);
    residual = std::max(residual, other.residual);
  }
};

struct SolverSettings
{
  unsigned int maximumIterations{ 100 };
  double       tolerance{ 1e-4 };
  double       tikhonovWeight{ 0.001 };
  double       spatialWeight{ 0.0 };
  double       temporalWeight{ 0.0 };

  /** If set, the device waits for it after each iteration. */
  std::function<void(const SolverStatus &)> onIteration;
};

struct Reconstruction
{
  enum class Kind : std::uint8_t
  {
    Sensitivities,
    RootSumOfSquares,
    CoilCombination,
    Iterative
  };

  Kind                kind{ Kind::RootSumOfSquares };
  CalibrationSettings calibration;
  SolverSettings      solver;
};

/** A box with one more axis, of size 1. */
inline Box
InsertAxis(Box box, unsigned int axis)
{
  std::rotate(box.index.begin() + axis, box.index.end() - 1, box.index.end());
  std::rotate(box.size.begin() + axis, box.size.end() - 1, box.size.end());
  return box;
}

inline Box
RemoveAxis(Box box, unsigned int axis)
{
  box.index[axis] = 0;
  box.size[axis] = 1;
  std::rotate(box.index.begin() + axis, box.index.begin() + axis + 1, box.index.end());
  std::rotate(box.size.begin() + axis, box.size.begin() + axis + 1, box.size.end());
  return box;
}

/** Carries a part of one image over to another: the same place along axes of equal size, and else the whole axis. */
inline Box
MatchBox(const Box & part, const Box & from, const Box & to)
{
  Box box = to;
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    if (from.size[axis] == to.size[axis])
    {
      box.index[axis] += part.index[axis] - from.index[axis];
      box.size[axis] = part.size[axis];
    }
  }
  return box;
}

/** Sets the scan's axes from a filter's settings, in which -1 stands for the default. */
Accel_EXPORT void
ChooseScanAxes(ScanPorts & scan, int coilAxis, int timeAxis);

/** Notes which of BART's axes the output has, if the k-space came from a .cfl file. */
Accel_EXPORT void
LabelReconstruction(const ScanPorts & scan, const ImagePort & output);

/** Why the sizes, axes or settings cannot work, or empty. It reads no pixels. */
Accel_EXPORT std::string
FindReconstructionProblem(const ScanPorts & scan, const Reconstruction & method);

/** The output is complex, or real for the magnitude. Only the sensitivities have a coil axis. */
Accel_EXPORT SolverStatus
RunReconstruction(Executor & executor, ScanPorts scan, const Reconstruction & method, const ImagePort & output);

} // namespace itk::accel

#endif
