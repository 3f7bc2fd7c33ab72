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
#include "Operations/Reconstruction/Encoding.h"

#include "Operations/Common/Counts.h"
#include "Operations/Fourier/Fourier.h"
#include "Operations/Fourier/LineFourier.h"
#include "Runtime/Tuning.h"

#include <cmath>

namespace itk::accel::mri
{
namespace
{
/** The steps of CoilPass.cl. */
enum Step : unsigned int
{
  Expands = 1,
  Transforms = 2,
  Masks = 4,
  Centres = 8,
  Inverts = 16,
  Combines = 32,
  Squares = 64
};
constexpr std::array StepNames{ "EXPANDS", "TRANSFORMS", "MASKS", "CENTRES", "INVERTS", "COMBINES", "SQUARES" };

constexpr unsigned int AllAxes = 7;
constexpr int          NoAxis = -1;
constexpr int          MostThreads = 256;

/** Pixels that keep a device busy. */
Int64
FillingPixels(const Job & job)
{
  return Int64{ Tuned("CoilFill", 8192) } * job.GetProperties().computeUnits;
}

bool
NeedsLibrary(Int32 length)
{
  return length > 1 && (Tuned("FusedFourier", 1) == 0 || !LineFourier::Plan(length));
}

/** The axes up to the last of these that the passes cannot transform. A library is slow if it has to skip any. */
unsigned int
FindLibraryAxes(const Grid & grid, unsigned int axes)
{
  unsigned int found = 0;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    found |= (axes >> axis & 1) != 0 && NeedsLibrary(grid.size[axis]) ? (2U << axis) - 1 : 0;
  }
  return found;
}

FourierShape
ShapeOf(const Grid & grid, Int64 images, unsigned int axes)
{
  return { { grid.size[0], grid.size[1], grid.size[2], images, 1, 1, 1, 1 }, axes };
}
} // namespace

struct Encoding::Pass
{
  ProgramSource source;
  UInt32        tiles;
  bool          sums;

  /** What a library transforms after this pass. */
  unsigned int     libraryAxes{ 0 };
  FourierDirection libraryDirection{ FourierDirection::Forward };
};

Encoding::Encoding(Job &         job,
                   const Grid &  grid,
                   Int32         coils,
                   Int64         mostFrames,
                   std::size_t   mostScratchBytes,
                   Reservation & room)
  : m_Job(job)
  , m_Grid(grid)
  , m_Coils(coils)
{
  const std::size_t imageBytes = grid.volume * sizeof(Complex);
  const Int64       images = std::max<Int64>(mostScratchBytes / imageBytes, 1);

  m_CoilsAtOnce = static_cast<Int32>(EvenShare(coils, images));
  m_FramesAtOnce = EvenShare(mostFrames, images / coils);
  m_MostPartImages =
    std::clamp(DivideRoundingUp(FillingPixels(job), grid.volume), m_FramesAtOnce, m_FramesAtOnce * m_CoilsAtOnce);

  room.Add(m_CoilImages, m_FramesAtOnce * m_CoilsAtOnce * imageBytes);
  room.Add(m_Parts, m_MostPartImages * imageBytes);
  room.Add(m_Findings, sizeof(Findings));
  if (FindLibraryAxes(grid, AllAxes) != 0)
  {
    // A new plan's check takes one copy of the data, and Bluestein's method up to four.
    room.Spare(5 * m_FramesAtOnce * m_CoilsAtOnce * imageBytes);
  }
}

Encoding::~Encoding() = default;

std::size_t
Encoding::GetBestScratchBytes(const Job & job)
{
  // On a GPU, batches that fit the cache lose more in their short kernels than they save in traffic.
  return static_cast<std::size_t>(Tuned("CoilScratchMiB", job.GetProperties().isCPU ? 16 : 512)) << 20;
}

void
Encoding::Bind(const Setup & setup)
{
  m_Setup = setup;
  m_NormalPasses.clear();
}

Encoding::Pass
Encoding::MakePass(int axis, unsigned int steps) const
{
  const LineFourier fourier = *LineFourier::Plan(axis == NoAxis ? 1 : m_Grid.size[axis]);
  const int threads = axis == NoAxis ? MostThreads : Tuned(axis == 0 ? "RowThreads" : "ColumnThreads", MostThreads);
  const int lines = fourier.FitLines(threads, m_Job.GetProperties());

  ProgramSource source = fourier.MakeSource("CoilPass.cl", lines, axis == 0);
  const bool    sums = (steps & (Combines | Squares)) != 0;
  const bool    needsAllRegisters = sums && fourier.GetLength() >= 16 * fourier.GetThreadsPerLine();
  source.Define("AXIS", std::max(axis, 0)).Define("RESIDENT_GROUPS", Tuned("CoilResidents", needsAllRegisters ? 1 : 2));

  // A lone group has no other to cover its waits for memory, but has the registers for two more arrays of this size.
  const bool hasSpareRegisters = needsAllRegisters && fourier.GetThreadsPerLine() <= 23;
  source.Define("FETCHES_AHEAD", hasSpareRegisters && (steps & Expands) == 0);
  for (std::size_t step = 0; step < StepNames.size(); ++step)
  {
    source.Define(StepNames[step], steps >> step & 1);
  }
  const auto tiles = static_cast<UInt32>(DivideRoundingUp(m_Grid.volume / fourier.GetLength(), lines));
  return { source, tiles, sums };
}

Encoding::Passes
Encoding::Plan(unsigned int axes, unsigned int outer, unsigned int inner) const
{
  // From the image's side to that of k-space. A library's transform needs a pass on either side of it.
  const unsigned int libraryAxes = FindLibraryAxes(m_Grid, axes);
  std::vector<int>   path;
  for (int axis = 2; axis >= 0; --axis)
  {
    if (((axes & ~libraryAxes) >> axis & 1) != 0 && m_Grid.size[axis] > 1)
    {
      path.push_back(axis);
    }
  }
  path.resize(std::max<std::size_t>(path.size(), libraryAxes != 0 ? 2 : 1), NoAxis);

  const std::size_t last = path.size() - 1;
  Passes            passes;
  for (std::size_t i = 0; i < last && (inner & Transforms) != 0; ++i)
  {
    passes.push_back(this->MakePass(path[i], Transforms | (i == 0 ? outer & Expands : 0)));
    passes.back().libraryAxes = i + 1 == last ? libraryAxes : 0;
  }
  passes.push_back(this->MakePass(path[last], inner | (last == 0 ? outer : 0) | (m_Setup.mask.memory ? Masks : 0U)));
  if ((inner & Inverts) != 0)
  {
    passes.back().libraryAxes = libraryAxes;
    passes.back().libraryDirection = FourierDirection::Inverse;
    for (std::size_t i = last; i-- > 0;)
    {
      passes.push_back(this->MakePass(path[i], Inverts | (i == 0 ? outer & ~Expands : 0)));
    }
  }
  return passes;
}

Int32
Encoding::CountParts(const Pass & pass, Int64 frames) const
{
  // A pass that stores its coils gains nothing from long loops but the set-up's cost.
  const Int64 wanted = pass.sums
                         ? m_MostPartImages / frames
                         : DivideRoundingUp(Tuned("CoilWaves", 4) * FillingPixels(m_Job), frames * m_Grid.volume);
  return static_cast<Int32>(EvenShare(m_CoilsAtOnce, wanted));
}

void
Encoding::Run(const Passes & passes, const Frames & source, const Frames & target, const Finish & finish)
{
  const Int64 volume = m_Grid.volume;
  const bool  sums = passes.back().sums;
  const bool  expands = !sums || finish.phase == 0;
  for (Int64 frame = 0; frame < m_Setup.frames; frame += m_FramesAtOnce)
  {
    const Int64  frames = std::min(m_FramesAtOnce, m_Setup.frames - frame);
    const Int32  parts = this->CountParts(passes.back(), frames);
    const Frames partImages{ m_Parts, { 0, parts * volume } };
    const bool   needsFinish = sums && (parts > 1 || finish.phase != 0);
    if (!sums)
    {
      this->SumParts(source.Skip(frame), 1, { m_Parts, { 0, volume } }, frames, finish);
    }
    for (Int32 coil = 0; coil < m_Coils; coil += m_CoilsAtOnce)
    {
      PassGeometry geometry{};
      geometry.grid = m_Grid;
      geometry.coils = std::min(m_CoilsAtOnce, m_Coils - coil);
      geometry.maps = m_Setup.maps.Skip(frame, coil * volume).layout;
      geometry.mask = m_Setup.mask.Skip(frame).layout;
      geometry.accumulates = coil > 0;
      geometry.scale = needsFinish ? 1.0F : finish.scale;

      const Frames coilImages{ m_CoilImages, { 0, geometry.coils * volume } };
      const Frames first = sums ? source.Skip(frame, expands ? 0 : coil * volume) : Frames{ m_Parts, { 0, volume } };
      const Frames last = needsFinish ? partImages : target.Skip(frame, sums ? 0 : coil * volume);
      for (const Pass & pass : passes)
      {
        const Frames & from = &pass == &passes.front() ? first : coilImages;
        const Frames & to = &pass == &passes.back() ? last : coilImages;
        geometry.source = from.layout;
        geometry.target = to.layout;
        geometry.tiles = pass.tiles;
        geometry.parts = this->CountParts(pass, frames);
        geometry.coilsPerPart = static_cast<Int32>(DivideRoundingUp(m_CoilsAtOnce, geometry.parts));
        m_Job.Launch(pass.source,
                     "PassOverCoils",
                     frames * geometry.parts * pass.tiles,
                     from.memory,
                     m_Setup.maps.memory,
                     m_Setup.mask.memory,
                     to.memory,
                     geometry);
        if (pass.libraryAxes != 0)
        {
          Transform(
            m_Job, ShapeOf(m_Grid, frames * geometry.coils, pass.libraryAxes), pass.libraryDirection, to.memory);
        }
      }
    }
    if (needsFinish)
    {
      this->SumParts(partImages, parts, target.Skip(frame), frames, finish);
    }
  }
}

void
Encoding::SumParts(const Frames & source, Int32 parts, const Frames & target, Int64 frames, const Finish & finish)
{
  ProgramSource program("CoilSums.cl", MostThreads);
  program.Define("SQUARES", finish.squares).Define("IS_REAL", finish.isReal).Define("PHASE", finish.phase);
  LaunchOverPixels(m_Job,
                   program,
                   "SumParts",
                   m_Grid,
                   frames,
                   source.memory,
                   source.layout,
                   parts,
                   target.memory,
                   target.layout,
                   m_Grid,
                   finish.scale,
                   m_Findings);
}

void
Encoding::Forward(const Frames & image, const Frames & kspace)
{
  const Finish start{ false, false, 1, 1.0F / std::sqrt(static_cast<float>(m_Grid.volume)) };
  this->Run(this->Plan(AllAxes, Expands, Transforms | Centres), image, kspace, start);
}

void
Encoding::Adjoint(const Frames & kspace, const Frames & image, bool isReal)
{
  const Finish finish{ false, isReal, -1, 1.0F / std::sqrt(static_cast<float>(m_Grid.volume)) };
  this->Run(this->Plan(AllAxes, Combines, Centres | Inverts), kspace, image, finish);
}

void
Encoding::RootSumOfSquares(const Frames & kspace, const Frames & image)
{
  const Finish finish{ true, true, -1, 1.0F / std::sqrt(static_cast<float>(m_Grid.volume)) };
  this->Run(this->Plan(AllAxes, Squares, Centres | Inverts), kspace, image, finish);
}

void
Encoding::Normal(const Frames & image, const Frames & result)
{
  const unsigned int axes = m_Setup.varyingAxes | FindLibraryAxes(m_Grid, m_Setup.varyingAxes);
  if (m_NormalPasses.empty())
  {
    m_NormalPasses = this->Plan(axes, Expands | Combines, Transforms | Inverts);
  }
  Finish finish;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    finish.scale /= (axes >> axis & 1) != 0 ? m_Grid.size[axis] : 1;
  }
  this->Run(m_NormalPasses, image, result, finish);
}

void
Encoding::Copy(const Frames & from, const Frames & to, bool isReal)
{
  this->SumParts(from, 1, to, m_Setup.frames, { false, isReal });
}

} // namespace itk::accel::mri
