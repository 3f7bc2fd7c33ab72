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
#ifndef AccelEncoding_h
#define AccelEncoding_h

#include "Operations/Reconstruction/Reservation.h"
#include "Operations/Reconstruction/ScanGrid.h"

namespace itk::accel::mri
{

/** The operator from an image to its coils' sampled k-space: maps, a centred unitary transform, and a mask. */
class Accel_EXPORT Encoding
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Encoding);

  /** What a batch of frames was measured with. */
  struct Setup
  {
    Int64  frames{ 1 };
    Frames maps;

    /** Bytes of 0 or 1. Without memory, everything was sampled. */
    Frames mask;

    /** Bit a is set if the mask may vary along axis a. The normal operator skips the others. */
    unsigned int varyingAxes{ 7 };
  };

  /** Coils' images in transit take about `mostScratchBytes`, and at least one coil's. */
  Encoding(Job &         job,
           const Grid &  grid,
           Int32         coils,
           Int64         mostFrames,
           std::size_t   mostScratchBytes,
           Reservation & room);
  ~Encoding();

  static std::size_t
  GetBestScratchBytes(const Job & job);

  void
  Bind(const Setup & setup);

  void
  Forward(const Frames & image, const Frames & kspace);

  /** A real image gets the magnitude. */
  void
  Adjoint(const Frames & kspace, const Frames & image, bool isReal = false);

  /** The adjoint of the forward operator's result, without the steps that cancel. */
  void
  Normal(const Frames & image, const Frames & result);

  /** Needs no maps. The image is real. */
  void
  RootSumOfSquares(const Frames & kspace, const Frames & image);

  /** Copies complex images, or their magnitudes. */
  void
  Copy(const Frames & from, const Frames & to, bool isReal);

  /** Device memory with a Findings, in which the operators note results that are not finite. */
  const DeviceMemoryPointer &
  GetFindings() const
  {
    return m_Findings;
  }

private:
  struct Pass;
  using Passes = std::vector<Pass>;

  /** How SumParts() finishes a pixel. */
  struct Finish
  {
    bool  squares{ false };
    bool  isReal{ false };
    int   phase{ 0 };
    float scale{ 1.0F };
  };

  /** The first pass does the steps of `outer`, and the last those of `inner`. */
  Passes
  Plan(unsigned int axes, unsigned int outer, unsigned int inner) const;

  Pass
  MakePass(int axis, unsigned int steps) const;

  /** How many parts the coils are split into, so that the device is full. */
  Int32
  CountParts(const Pass & pass, Int64 frames) const;

  void
  Run(const Passes & passes, const Frames & source, const Frames & target, const Finish & finish);

  void
  SumParts(const Frames & source, Int32 parts, const Frames & target, Int64 frames, const Finish & finish);

  Job &               m_Job;
  Grid                m_Grid;
  Int32               m_Coils;
  Int32               m_CoilsAtOnce;
  Int64               m_FramesAtOnce;
  Int64               m_MostPartImages;
  Setup               m_Setup;
  Passes              m_NormalPasses;
  DeviceMemoryPointer m_CoilImages;
  DeviceMemoryPointer m_Parts;
  DeviceMemoryPointer m_Findings;
};

} // namespace itk::accel::mri

#endif
