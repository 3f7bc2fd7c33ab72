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
// Plans and launches DirectConvolution.cl.

#include "Operations/Convolution/PassLayout.h"
#include "Runtime/Tiling.h"
#include "Runtime/Tuning.h"

#include <cmath>

namespace itk::accel
{
namespace
{
using Three = std::array<int, 3>;

/** What one thread computes, and how much of that is straight-line code. */
struct Shape
{
  Three items;
  int   unrolledAxes;
  int   threads;
  int   residentGroups;
};

/** The loop of each shape stays within 32 KiB of code, which is what an instruction cache holds. */
Shape
ChooseGpuShape(const Three & taps, bool hasSegments, std::int64_t rowLength, bool isExact)
{
  const std::int64_t planeTaps = std::int64_t{ taps[0] } * taps[1];

  // Unaligned rows are read a scalar at a time, and then wide blocks scatter a warp's reads.
  const bool isAligned = rowLength % 4 == 0;
  if (planeTaps > 81 || hasSegments)
  {
    if (isExact || !isAligned || hasSegments || taps[0] < 17)
    {
      return { { 8, isExact ? 2 : 4, 1 }, 1, 256, 2 };
    }
    // A short row would leave much of a warp of the widest blocks idle.
    return rowLength >= 3072 ? Shape{ { 20, 2, 1 }, 1, 128, 3 } : Shape{ { 16, 3, 1 }, 1, 128, 3 };
  }
  if (taps[2] > 1 && planeTaps * taps[2] <= 45)
  {
    // Where a warp spans many rows, they should be neighbours in memory.
    return rowLength < 16 ? Shape{ { 4, 1, 8 }, 3, 128, isExact ? 4 : 6 }
                          : Shape{ { 4, 4, isExact ? 2 : 4 }, 3, 128, 4 };
  }
  if (isExact)
  {
    return { { 4, 4, 1 }, 2, 128, 4 };
  }
  if (taps[2] > 1)
  {
    return isAligned && taps[0] > 1 ? Shape{ { 8, 4, 1 }, 2, 256, 2 } : Shape{ { 4, 8, 1 }, 2, 256, 2 };
  }
  if (!isAligned)
  {
    return { { 4, 8, 1 }, 2, 128, 4 };
  }
  return planeTaps <= 9 && taps[0] > 1 ? Shape{ { 4, 4, 1 }, 2, 128, 8 } : Shape{ { 4, 8, 1 }, 2, 128, 6 };
}

Shape
ChooseShape(const Job & job, const Three & taps, bool hasSegments, std::int64_t rowLength, bool isExact)
{
  const Shape shape = job.UsesGpuShapes() ? ChooseGpuShape(taps, hasSegments, rowLength, isExact)
                                          : Shape{ { isExact ? 8 : 16, 4, 1 }, 1, 8, 1 };
  return { { Tuned("ItemsX", shape.items[0]),
             Tuned("ItemsY", taps[1] > 1 ? shape.items[1] : 2),
             Tuned("ItemsZ", shape.items[2]) },
           Tuned("UnrolledAxes", shape.unrolledAxes),
           Tuned("Threads", shape.threads),
           Tuned("ResidentGroups", shape.residentGroups) };
}

/** After how many steps of which size a float sum moves into its total, and whether that total must be a double. */
struct Flush
{
  int          axes{ 0 };
  std::int64_t steps{ 1 };
  bool         needsDouble{ false };
};

Flush
ChooseFlush(const Three &     taps,
            std::int64_t      outerTaps,
            int               segmentTaps,
            const Shape &     shape,
            const Summation & summation)
{
  const std::int64_t planeTaps = std::int64_t{ taps[0] } * taps[1];
  if (summation.isExact || planeTaps * taps[2] * outerTaps <= summation.roundings)
  {
    return {};
  }
  const std::int64_t planes = outerTaps * (taps[2] + shape.items[2] - 1);
  const std::int64_t segments = planes * (taps[1] + shape.items[1] - 1) * DivideRoundingUp(taps[0], segmentTaps);

  const std::array<std::int64_t, 3> tapsPerStep{ segmentTaps, planeTaps, planeTaps * taps[2] };
  const std::array<std::int64_t, 3> steps{ segments, planes, outerTaps };
  int                               level = shape.unrolledAxes - 1;
  while (level > 0 && tapsPerStep[level] >= summation.roundings)
  {
    --level;
  }
  const std::int64_t mostSteps = std::max<std::int64_t>((summation.roundings - 1) / tapsPerStep[level], 1);
  for (std::int64_t count = mostSteps; count >= 1; --count)
  {
    if (count * tapsPerStep[level] + DivideRoundingUp(steps[level], count) <= summation.roundings)
    {
      return { level + 1, count, false };
    }
  }
  return { level + 1, mostSteps, true };
}

/** Whether every product of a pixel and a weight is exact in double, so that fusing it with the sum changes nothing. */
bool
AreProductsExact(const std::vector<double> & weights, ScalarType pixelType)
{
  const bool pixelsAreShort = pixelType == ScalarType::Float32 || SizeOf(pixelType) <= 2;
  return pixelsAreShort && std::ranges::all_of(weights, [](double weight) {
           return std::abs(weight) <= std::numeric_limits<float>::max() && static_cast<float>(weight) == weight;
         });
}

/** Joins leading axes without taps into longer rows, and moves the axes with taps to the front, in their order. */
void
ArrangeAxes(PassLayout & layout)
{
  ConvolutionAxis * const axis = layout.geometry.axis;
  ConvolutionAxis &       x = axis[0];
  for (int a = 1; a < layout.axes && x.taps == 1 && axis[a].taps == 1; ++a)
  {
    if (x.outputSize != x.inputSize || x.outputSize != axis[a].outputStride ||
        std::int64_t{ x.inputSize } * axis[a].inputSize > LongestDeviceAxis)
    {
      break;
    }
    x.start = axis[a].start * x.inputSize;
    x.inputSize *= axis[a].inputSize;
    x.outputSize *= axis[a].outputSize;
    axis[a] = { 0, 0, 1, 1, 0, 1, 1, 0, 0, 0 };
  }
  layout.channels = x.taps == 1 ? 1 : layout.channels;
  std::stable_partition(axis + 1, axis + layout.axes, [](const auto & a) { return a.taps > 1 || a.outputSize > 1; });
  std::stable_partition(axis + 1, axis + layout.axes, [](const auto & a) { return a.taps > 1; });
}

/** Spreads a group's threads over the first three axes: a warp along x if the rows are that long, then y, then z. */
void
SpreadThreads(ConvolutionGeometry & geometry, const Shape & shape)
{
  const Three preferredShift{ Tuned("ShiftX", 5), Tuned("ShiftY", geometry.axis[0].outputSize < 16 ? 5 : 2), 10 };
  std::array<std::int64_t, 3> threadsNeeded{};
  int                         threadsLeft = shape.threads;
  const auto                  grow = [&](int a, int mostShift) {
    for (Int32 & shift = geometry.axis[a].threadShift;
         threadsLeft > 1 && shift < mostShift && (1 << shift) < threadsNeeded[a];)
    {
      ++shift;
      threadsLeft /= 2;
    }
  };
  for (int a = 0; a < 3; ++a)
  {
    threadsNeeded[a] = DivideRoundingUp(geometry.axis[a].outputSize, shape.items[a]);
    grow(a, preferredShift[a]);
  }
  grow(1, 10);
  grow(0, 10);
  geometry.axis[0].threadShift += std::ilogb(threadsLeft);
  for (int a = 0; a < 3; ++a)
  {
    geometry.axis[a].groups = DivideRoundingUp(threadsNeeded[a], 1 << geometry.axis[a].threadShift);
  }
}

class DirectPass : public Pass
{
public:
  DirectPass(Job & job, const Stencil & stencil, const ImageView & input, const Summation & summation)
    : m_Radius(stencil.radius)
    , m_Source("DirectConvolution.cl", 1)
  {
    PassLayout layout(input, input, Box{ input.buffered.index }, stencil.radius);
    ArrangeAxes(layout);
    const ConvolutionAxis * const axis = layout.geometry.axis;
    const Three                   taps{ axis[0].taps, axis[1].taps, axis[2].taps };
    m_OuterTaps = stencil.weights.size() / taps[0] / taps[1] / taps[2];

    const int mostSegmentTaps =
      std::min<std::int64_t>(Tuned("SegmentTaps", summation.isExact || layout.channels > 1 ? 16 : 32),
                             summation.isExact ? 32 : (summation.roundings - 1) / 4 * 4);
    const int segments = DivideRoundingUp(taps[0] - 1, mostSegmentTaps);
    const int segmentTaps =
      segments <= 1 ? taps[0] : DivideRoundingUp(taps[0], 4 * DivideRoundingUp(taps[0], mostSegmentTaps)) * 4;
    m_Shape = ChooseShape(job, taps, segmentTaps < taps[0], input.Stride(1), summation.isExact);
    const Flush flush = ChooseFlush(taps, m_OuterTaps, segmentTaps, m_Shape, summation);

    const std::size_t constants = CountConstants(stencil.boundary);
    m_Constants = UploadConstants(job, stencil.boundary, constants, summation);

    m_Source = ProgramSource("DirectConvolution.cl", m_Shape.threads);
    m_Source.Define("SUM", summation.GetType())
      .Define("TOTAL", flush.needsDouble ? ScalarType::Float64 : summation.GetType());
    m_Source.Define("FUSE_PRODUCTS", !summation.isExact || AreProductsExact(stencil.weights, input.type));
    m_Source.Define("FLUSH_AXES", flush.axes).Define("FLUSH_STEPS", flush.steps);
    m_Source.Define("BOUNDARY", static_cast<int>(stencil.boundary.kind)).Define("CONSTANTS", constants);
    m_Source.Define("TAPS_X", taps[0]).Define("TAPS_Y", taps[1]).Define("TAPS_Z", taps[2]);
    m_Source.Define("SEGMENT_TAPS", segmentTaps).Define("HAS_OUTER_TAPS", m_OuterTaps > 1);
    m_Source.Define("ITEMS_X", m_Shape.items[0])
      .Define("ITEMS_Y", m_Shape.items[1])
      .Define("ITEMS_Z", m_Shape.items[2]);
    m_Source.Define("UNROLLED_AXES", m_Shape.unrolledAxes).Define("RESIDENT_GROUPS", m_Shape.residentGroups);
    this->PlaceWeights(job, stencil.weights, taps[0], summation);
  }

  void
  Launch(Job & job, const ImageView & input, const ImageView & output, const Box & region) const override
  {
    PassLayout layout(input, output, region, m_Radius);
    ArrangeAxes(layout);
    SpreadThreads(layout.geometry, m_Shape);
    layout.geometry.outerTaps = m_OuterTaps;

    ProgramSource source = m_Source;
    layout.Finish(source, input, output);

    // The input's strides are multiples of its row's length.
    const ConvolutionAxis & x = layout.geometry.axis[0];
    const bool              readsFours = IsAligned(input, 0) && x.inputSize % 4 == 0;
    source.Define("CHUNK", readsFours ? 4 : 1).Define("PHASE", readsFours ? x.start & 3 : 0);

    const Argument weights = m_WeightBuffer ? Argument{ m_WeightBuffer->buffer.get() }
                                            : Argument{ nullptr, m_Weights.data(), m_Weights.size() };
    job.Launch(source,
               "ConvolveDirect",
               layout.CountGroups(),
               input.device,
               output.device,
               m_Constants,
               layout.geometry,
               weights);
  }

private:
  void
  PlaceWeights(Job & job, const std::vector<double> & weights, std::size_t rowTaps, const Summation & summation)
  {
    const std::size_t rows = weights.size() / rowTaps;
    const std::size_t paddedTaps = DivideRoundingUp(rowTaps, 4) * 4;
    const std::size_t room = job.GetProperties().maximumArgumentBytes - sizeof(ConvolutionGeometry) - 64;
    const bool        isArgument = rows * paddedTaps * SizeOf(summation.GetType()) <= room &&
                                   Tuned("WeightsInArgument", job.UsesGpuShapes() ? 1 : 0) != 0;

    const std::size_t   pitch = isArgument && rowTaps == 1 ? 1 : paddedTaps;
    std::vector<double> padded(rows * pitch);
    for (std::size_t row = 0; row < rows; ++row)
    {
      std::copy_n(weights.begin() + row * rowTaps, rowTaps, padded.begin() + row * pitch);
    }
    m_Weights = ToReals(padded, summation.GetType());
    m_WeightBuffer = isArgument ? nullptr : job.Upload(m_Weights);
    m_Source.Define("WEIGHT_PITCH", pitch).Define("WEIGHTS_IN_ARGUMENT", isArgument ? padded.size() : 0);
  }

  Extent                 m_Radius;
  std::int64_t           m_OuterTaps{ 1 };
  Shape                  m_Shape{};
  ProgramSource          m_Source;
  std::vector<std::byte> m_Weights;
  DeviceMemoryPointer    m_WeightBuffer;
  DeviceMemoryPointer    m_Constants;
};
} // namespace

std::unique_ptr<Pass>
MakeDirectPass(Job & job, const Stencil & stencil, const ImageView & input, const Summation & summation)
{
  return std::make_unique<DirectPass>(job, stencil, input, summation);
}

} // namespace itk::accel
