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
#include "Operations/Cooccurrence/Quantizer.h"

#include "Operations/Common/ScalarRange.h"

namespace itk::accel
{
namespace
{
/** Goes through an image that has one axis, and gives each work-group the range of what it saw. */
class RangeStage : public LocalOperation
{
public:
  RangeStage(const ProgramSource & program, std::int64_t channels, std::int64_t groupsPerChannel)
    : m_Program(program)
    , m_Channels(channels)
    , m_GroupsPerChannel(groupsPerChannel)
  {}

  Demands
  GetDemands(const Images & images) const override
  {
    Demands demands;
    demands.operationsPerPixel = 8.0 * images.inputs.front().components;
    return demands;
  }

  Halo
  GetHalo() const override
  {
    return {};
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const ImageView & input = slab.inputs.front();
    job.Launch(m_Program,
               "WidenRanges",
               m_Channels * m_GroupsPerChannel,
               input.device,
               slab.output.device,
               WindowOf(input, slab.region),
               static_cast<UInt32>(m_GroupsPerChannel));
  }

private:
  const ProgramSource & m_Program;
  std::int64_t          m_Channels;
  std::int64_t          m_GroupsPerChannel;
};

struct Range
{
  double minimum;
  double maximum;
};

/** A channel without a finite value gets a minimum above its maximum. */
template <typename TValue>
std::vector<Range>
FindRanges(Job & job, const ProgramSource & program, ImageView row, std::int64_t channels)
{
  row.dimension = 1;
  row.whole = Box{};
  row.whole.size[0] = row.buffered.Pixels();
  row.buffered = row.whole;

  constexpr TValue   infinity = std::numeric_limits<TValue>::infinity();
  const std::int64_t groups =
    std::min(DivideRoundingUp(row.whole.size[0], QUANTIZER_PIXELS),
             DivideRoundingUp(std::int64_t{ 8 } * job.GetProperties().computeUnits, channels));
  std::vector<std::array<TValue, 2>> seen(channels * groups, { infinity, -infinity });
  const DeviceMemoryPointer          memory = job.Upload(seen);
  RangeStage(program, channels, groups).Run(job, { { row }, { StandInOutput(row.whole, 1, memory) } });
  job.Download(seen.data(), *memory, seen.size() * sizeof(seen.front()));

  std::vector<Range> ranges(channels, { infinity, -infinity });
  for (std::size_t i = 0; i < seen.size(); ++i)
  {
    Range & range = ranges[i / groups];
    range = { std::min<double>(range.minimum, seen[i][0]), std::max<double>(range.maximum, seen[i][1]) };
  }
  return ranges;
}

/** The least value of a type that is not below a bound. It is infinite only if no finite one will do. */
template <typename TValue>
TValue
RoundUp(double bound)
{
  using Limits = std::numeric_limits<TValue>;
  const auto nearest = static_cast<TValue>(std::clamp<double>(bound, Limits::lowest(), Limits::max()));
  return nearest < bound ? std::nextafter(nearest, Limits::infinity()) : nearest;
}

/** Appends the first value of each bin, and the last value of all. A range of one value has only the first bin. */
template <typename TValue>
void
AppendEdges(std::vector<TValue> & edges, const Range & range, unsigned int bins)
{
  // Scaling by a power of two keeps the width finite, and changes no digit.
  const double scale = std::isfinite((range.maximum - range.minimum) * bins) ? 1 : 1024;
  const double width = range.maximum / scale - range.minimum / scale;
  edges.push_back(RoundUp<TValue>(range.minimum));
  for (unsigned int bin = 1; bin < bins; ++bin)
  {
    edges.push_back(width > 0 ? RoundUp<TValue>(scale * (range.minimum / scale + width * bin / bins))
                              : std::numeric_limits<TValue>::infinity());
  }
  edges.push_back(-RoundUp<TValue>(-range.maximum));
}

template <typename TValue>
std::vector<TValue>
FindEdges(Job & job, const ProgramSource & program, const CooccurrenceSettings & settings, const ImageView & input)
{
  const unsigned int  channels = settings.scope.CountChannels(input);
  std::vector<TValue> edges;
  for (const Range & own :
       settings.NeedsOwnRange() ? FindRanges<TValue>(job, program, input, channels) : std::vector<Range>(channels))
  {
    const Range range{ std::isinf(settings.minimum) ? own.minimum : settings.minimum,
                       std::isinf(settings.maximum) ? own.maximum : settings.maximum };
    AppendEdges(edges, range, settings.bins);
  }
  return edges;
}
} // namespace

Quantizer::Quantizer(Job & job, const CooccurrenceSettings & settings, const ImageView & input)
  : m_Type(input.type)
  , m_ToGray(settings.scope.toGray && input.components > 1)
  , m_Bins(static_cast<Int32>(settings.bins))
{
  if (FitsFloat(m_Type))
  {
    m_Edges = FindEdges<float>(job, this->MakeProgram(job), settings, input);
  }
  else
  {
    m_Edges = FindEdges<double>(job, this->MakeProgram(job), settings, input);
  }
}

ProgramSource
Quantizer::MakeProgram(const Job & job) const
{
  ProgramSource program("Quantize.cl", job.UsesGpuShapes() ? 256 : 1);
  program.Define("INPUT", m_Type)
    .Define("VALUE", FitsFloat(m_Type) ? ScalarType::Float32 : ScalarType::Float64)
    .Define("GRAY", m_ToGray);
  return program;
}

void
Quantizer::Prepare(Job & job)
{
  m_EdgesOnDevice = std::visit([&](const auto & edges) { return job.Upload(edges); }, m_Edges);
}

void
Quantizer::Launch(Job &                          job,
                  const std::vector<ImageView> & inputs,
                  unsigned int                   channel,
                  const Box &                    box,
                  const PairPlan &               plan,
                  const DeviceMemoryPointer &    bins) const
{
  Halo margin;
  std::copy_n(plan.margin, 3, margin.radius.begin());
  const Box  source = Footprint(box, margin, inputs.front().whole);
  PairOffset shift{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    shift.along[axis] = static_cast<Int32>(source.index[axis] - box.index[axis] + plan.margin[axis]);
  }
  job.Launch(this->MakeProgram(job),
             "Quantize",
             DivideRoundingUp(CountPlaces(plan), QUANTIZER_PIXELS),
             inputs.front().device,
             inputs.back().device,
             m_EdgesOnDevice,
             bins,
             WindowOf(inputs.front(), source),
             WindowOf(inputs.back(), source),
             Int32{ inputs.size() > 1 },
             plan,
             shift,
             static_cast<Int32>(channel),
             m_Bins);
}

ImageView
StandInOutput(const Box & box, unsigned int dimension, const DeviceMemoryPointer & memory)
{
  return { ScalarType::UInt8, 1, dimension, box, box, nullptr, memory };
}

} // namespace itk::accel
