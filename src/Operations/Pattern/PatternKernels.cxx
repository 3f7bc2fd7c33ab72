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
#include "Operations/Pattern/PatternKernels.h"

#include "Operations/Common/ScalarRange.h"
#include "Operations/Common/Window.h"
#include "Runtime/Tuning.h"
#include "itkMath.h"

namespace itk::accel
{
namespace
{
/** A work-group has `lanes` threads along x, and each thread takes `columns` by `rows` pixels. */
struct Shape
{
  int threads;
  int lanes;
  int columns;
  int rows;
};

/** The table SAMPLES of SampledPatterns.cl. Like scikit-image, it rounds each point's place to five decimals. */
std::string
ListSamples(const PatternSettings & settings)
{
  constexpr std::int64_t steps = 100000;
  const auto             split = [&](double direction) {
    const bool         isSquare = settings.neighborhood == PatternSettings::Neighborhood::Square;
    const std::int64_t place = std::llrint((isSquare ? std::round(direction) : settings.radius * direction) * steps);
    const std::int64_t fraction = (place % steps + steps) % steps;
    return std::pair{ (place - fraction) / steps, fraction };
  };

  std::string table;
  for (unsigned int point = 0; point < settings.points; ++point)
  {
    const double angle = 2 * Math::pi * point / settings.points;
    const auto [column, right] = split(std::cos(angle));
    const auto [row, down] = split(-std::sin(angle));
    const std::int64_t left = steps - right;
    const std::int64_t up = steps - down;
    table += '{';
    for (const std::int64_t number : { column, row, up * left, up * right, down * left, down * right })
    {
      table.append(std::to_string(number)).push_back(',');
    }
    table += "},";
  }
  return table;
}

ScalarType
ChooseSumType(const PatternSettings & settings, ScalarType input, ScalarType output)
{
  const bool isVariance = settings.method == PatternSettings::Method::Variance;
  if (!FitsFloat(input) || (isVariance && !FitsFloat(output)))
  {
    return ScalarType::Float64;
  }
  return isVariance || IsFloatingPoint(input) ? ScalarType::Float32 : ScalarType::Int32;
}

Shape
ChooseSampledShape(const Job & job, const PatternSettings & settings, bool isAligned)
{
  // More rows share more reads, until the pixels that they keep no longer fit the registers.
  const int samples = static_cast<int>(settings.points * settings.CountPlanes());
  const int mostSamples = Tuned("PatternSamples", job.UsesGpuShapes() && settings.radius <= 4 ? 128 : 64);

  // With few samples, moving single pixels takes longer than comparing them.
  const bool takesFours = isAligned && job.UsesGpuShapes() && samples <= Tuned("PatternFoursUpTo", 8);
  const int  columns = takesFours ? 4 : 1;
  const int  rows = Tuned("PatternRows", std::clamp(mostSamples / samples / (takesFours ? 2 : 1), 1, 16));
  return { Tuned("PatternThreads", 128), Tuned("PatternLanes", takesFours ? 32 : 64), columns, rows };
}

bool
CanPack(const PatternSettings & settings, const ImageView & input, const ImageView & output)
{
  return settings.neighborhood == PatternSettings::Neighborhood::Square && settings.CountPlanes() == 1 &&
         input.type == ScalarType::UInt8 && SizeOf(output.type) == 1;
}

/** Whether each row of a window starts and ends on a multiple of that many scalars. */
bool
HasAlignedRows(const ImageView & image, const Window & window, int scalars)
{
  return IsAligned(image, window.offset, scalars) && (window.stride[1] | window.size[0]) % scalars == 0;
}
} // namespace

void
LaunchPatterns(Job &                   job,
               const PatternSettings & settings,
               const ImageView &       input,
               const ImageView &       output,
               const Box &             box)
{
  const Window source = WindowOf(input, box);
  const Window target = WindowOf(output, box);
  const bool   packs = CanPack(settings, input, output);
  const int    scalars = packs ? 16 : 4;
  const bool   isAligned = HasAlignedRows(input, source, scalars) && HasAlignedRows(output, target, scalars);
  const Shape shape = packs ? Shape{ Tuned("PackedThreads", 128), Tuned("PackedLanes", 16), 16, Tuned("PackedRows", 8) }
                            : ChooseSampledShape(job, settings, isAligned);

  ProgramSource program(packs ? "PackedPatterns.cl" : "SampledPatterns.cl", shape.threads);
  program.Define("LANES", shape.lanes)
    .Define("ROWS", shape.rows)
    .Define("POINTS", settings.points)
    .Define("METHOD", static_cast<int>(settings.method));
  if (packs)
  {
    program.Define("ALIGNED", isAligned).Define("RESIDENT_GROUPS", Tuned("PackedGroups", isAligned ? 5 : 4));
  }
  else
  {
    const ScalarType sum = ChooseSumType(settings, input.type, output.type);
    program.Define("RESIDENT_GROUPS", Tuned("PatternGroups", shape.columns > 1 && SizeOf(sum) == 4 ? 6 : 4))
      .Define("COLUMNS", shape.columns)
      .Define("INPUT", input.type)
      .Define("OUTPUT", output.type)
      .Define("SUM", sum)
      .Define("SUM_IS_REAL", IsFloatingPoint(sum))
      .Define("REACH", settings.GetHalo().radius[0])
      .Define("PLANES", settings.CountPlanes())
      .DefineText("SAMPLES", ListSamples(settings));
  }

  const std::uint32_t columns = DivideRoundingUp(box.size[0], shape.lanes * shape.columns);
  const std::uint32_t rows = DivideRoundingUp(box.size[1], shape.threads / shape.lanes * shape.rows);
  const std::int64_t  groups = box.size[2] * box.size[3] * columns * rows;
  job.Launch(program, "FindPatterns", groups, input.device, output.device, source, target, columns, rows);
}

} // namespace itk::accel
