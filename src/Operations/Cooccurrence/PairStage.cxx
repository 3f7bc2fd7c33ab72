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
#include "Operations/Cooccurrence/PairStage.h"

#include "Runtime/Tuning.h"

namespace itk::accel
{
namespace
{
/** Rows are whole quads of bins. */
Extent
BufferSizeOf(const Extent & pixels, const Extent & margin)
{
  Extent size{};
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    size[axis] = pixels[axis] + 2 * margin[axis];
  }
  size[0] = 4 * DivideRoundingUp(size[0], 4);
  return size;
}
} // namespace

Pairing::Pairing(Job & job, const CooccurrenceSettings & allSettings, const Images & images)
  : settings(allSettings)
  , channels(settings.scope.CountChannels(images.inputs.front()))
  , quantizer(job, settings, images.inputs.front())
{
  for (const CooccurrenceSettings::Feature feature : settings.features)
  {
    features.digits |= static_cast<UInt64>(feature) << 4 * features.count++;
  }
  const Extent extent = settings.GetExtent(images.inputs.front().whole);
  for (const Extent & offset : settings.offsets)
  {
    // An offset that fits no window or tile still fits none, and cannot overflow an index.
    PairOffset & clamped = offsets.emplace_back();
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      clamped.along[axis] = static_cast<Int32>(std::clamp(offset[axis], -extent[axis], extent[axis]));
    }
  }
  if (settings.CountMatrices() == 1)
  {
    std::ranges::sort(
      offsets, [](const PairOffset & a, const PairOffset & b) { return std::abs(a.along[0]) < std::abs(b.along[0]); });
  }
}

PairStage::PairStage(const Pairing & pairing, const Halo & halo, const Extent & extent)
  : m_Pairing(pairing)
  , m_Halo(halo)
  , m_Extent(extent)
  , m_EndChannel(pairing.channels)
  , m_Quantizer(pairing.quantizer)
{}

void
PairStage::Prepare(Job & job, const Images &)
{
  m_Quantizer.Prepare(job);
  m_Offsets = job.Upload(m_Pairing.offsets);
}

Demands
PairStage::GetDemands(const Images &) const
{
  Demands demands;
  demands.operationsPerPixel = m_OperationsPerChannel * (m_EndChannel - m_FirstChannel);
  return demands;
}

std::vector<std::size_t>
PairStage::CountBytes(const Extent & size) const
{
  Extent pixels{};
  std::transform(size.begin(), size.end(), m_Halo.block.begin(), pixels.begin(), std::multiplies<>());
  const std::size_t bins = Box{ {}, BufferSizeOf(pixels, m_Halo.radius) }.Pixels();
  return { bins * sizeof(std::uint16_t),
           bins * m_ScratchBytesPerBin,
           Box{ {}, size }.Pixels() * m_ScratchBytesPerPixel };
}

std::size_t
PairStage::CountLargestBuffer(const Extent & size) const
{
  const std::vector<std::size_t> bytes = this->CountBytes(size);
  return *std::ranges::max_element(bytes);
}

std::size_t
PairStage::GetMostBytes() const
{
  // Larger pieces are no faster. These also keep the kernels' indices within 32 bits.
  return std::max(std::size_t{ 1024 } * Tuned("PieceKiB", 128 << 10), 4 * this->CountLargestBuffer(Box{}.size));
}

std::vector<std::size_t>
PairStage::GetScratchBytes(const Extent & slab, const Images &) const
{
  std::vector<std::size_t> buffers = this->CountBytes(slab);
  for (std::size_t & bytes : buffers)
  {
    bytes = std::min(bytes, this->GetMostBytes());
  }
  return buffers;
}

void
PairStage::Launch(Job & job, const Slab & slab)
{
  Extent size = slab.region.size;
  for (const std::size_t most = this->GetMostBytes(); this->CountLargestBuffer(size) > most;)
  {
    std::int64_t & longest = *std::max_element(size.rbegin(), size.rend());
    longest = DivideRoundingUp(longest, 2);
  }

  Halo blocks = m_Halo;
  blocks.radius = {};
  for (std::int64_t number = 0, pieces = CountParts(slab.region, size); number < pieces; ++number)
  {
    const Box    region = GetPart(slab.region, size, number);
    const Box    box = Footprint(region, blocks, slab.inputs.front().whole);
    const Extent buffer = BufferSizeOf(box.size, m_Halo.radius);
    PairPlan     plan{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      plan.stride[axis] = axis == 0 ? 1 : static_cast<Int32>(plan.stride[axis - 1] * buffer[axis - 1]);
      plan.size[axis] = static_cast<Int32>(box.size[axis]);
      plan.margin[axis] = static_cast<Int32>(m_Halo.radius[axis]);
      plan.extent[axis] = static_cast<Int32>(m_Extent[axis]);
    }
    plan.matrices = static_cast<Int32>(m_Pairing.settings.CountMatrices());
    plan.offsetsEach = m_Pairing.CountOffsetsEach();
    for (unsigned int channel = m_FirstChannel; channel < m_EndChannel; ++channel)
    {
      m_Quantizer.Launch(job, slab.inputs, channel, box, plan, slab.scratch[0]);
      this->LaunchPiece(job, { region, channel, plan, slab.output, slab.scratch[0], slab.scratch[1], slab.scratch[2] });
    }
  }
}

ProgramSource
PairStage::MakeProgram(const char * file, int threads) const
{
  ProgramSource program(file, threads);
  program.Define("SYMMETRIC", m_Pairing.settings.isSymmetric);
  return program;
}

Window
PairStage::TargetOf(const Piece & piece) const
{
  Window target = WindowOf(piece.output, piece.region);
  target.offset += std::int64_t{ piece.channel } * (piece.output.components / m_Pairing.channels);
  return target;
}

} // namespace itk::accel
