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
// The textbook Canny: a blur, Sobel.cl or PackedSobel.cl, and the hysteresis.

#include "Operations/Canny/EdgeTracing.h"
#include "Operations/Canny/PackedSobel.h"
#include "Operations/Canny/SmoothedStage.h"
#include "Operations/Common/CopyToDevice.h"
#include "Runtime/Tiling.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace itk::accel
{
namespace
{
/** OpenCV's Gaussian: sampled out to four sigma, or for 8-bit images to three, in steps of 1/256 that sum to 1. */
std::vector<double>
BlurTaps(double sigma, bool isFixedPoint)
{
  const auto          radius = static_cast<std::size_t>(std::lrint(sigma * (isFixedPoint ? 6 : 8) + 1) / 2);
  std::vector<double> side;
  for (std::size_t distance = radius; distance > 0; --distance)
  {
    side.push_back(std::exp(-0.5 * std::pow(static_cast<double>(distance) / sigma, 2)));
  }
  const auto   sumOfSides = [&] { return 2 * std::accumulate(side.begin(), side.end(), 0.0); };
  const double total = 1 + sumOfSides();
  double       carried = 0.0;
  for (double & tap : side)
  {
    const double wanted = tap / total + carried;
    tap = isFixedPoint ? std::nearbyint(256 * wanted) / 256 : wanted;
    carried = wanted - tap;
  }
  side.erase(side.begin(), std::ranges::find_if(side, [](double tap) { return tap != 0.0; }));

  std::vector<double> taps = side;
  taps.push_back(1 - sumOfSides());
  taps.insert(taps.end(), side.rbegin(), side.rend());
  return taps;
}

/** One quantile's progress through a radix selection. */
struct Selection
{
  /** Appends the digit in which the wanted value lies. */
  void
  Narrow(const std::uint64_t * counts)
  {
    std::uint64_t digit = 0;
    for (; digit + 1 < Bins && rank >= counts[digit]; ++digit)
    {
      rank -= counts[digit];
    }
    prefix = prefix * Bins + digit;
  }

  static constexpr std::size_t Bins = 1 << CANNY_DIGIT_BITS;

  std::uint64_t prefix{ 0 };

  /** The wanted value's place among those with the prefix. */
  std::uint64_t rank{ 0 };
};

class SobelCannyOperation : public Operation
{
public:
  SobelCannyOperation(const SobelCannyParameters & parameters, ScalarType inputType)
    : m_Parameters(parameters)
    , m_Real(SizeOf(inputType) <= 2 || inputType == ScalarType::Float32 ? ScalarType::Float32 : ScalarType::Float64)
  {
    for (const double sigma : parameters.sigma)
    {
      m_Taps.push_back(BlurTaps(sigma, inputType == ScalarType::UInt8));
    }
    m_Smoothing = MakeSmoothing(m_Taps);
  }

  Demands
  GetDemands(const Images & images) const override
  {
    const ImageView & input = images.inputs.front();
    const bool        isPacked = CanMarkPacked(input, m_Taps) && !m_Parameters.useQuantiles;
    return SmoothedStage::DemandsOf(isPacked ? std::vector<Stencil>{} : m_Smoothing, input, m_Real);
  }

  void
  Run(Job & job, const Images & images) override
  {
    ImageView             input = images.inputs.front();
    std::array<double, 2> thresholds{ std::min(m_Parameters.lower, m_Parameters.upper),
                                      std::max(m_Parameters.lower, m_Parameters.upper) };
    if (m_Parameters.useQuantiles)
    {
      KeepOnDevice(job, input);
      thresholds = this->SelectQuantiles(job, input, thresholds);
    }
    else
    {
      thresholds = { this->ToMagnitude(thresholds[0]), this->ToMagnitude(thresholds[1]) };
    }

    const auto detect = [&](Job & deviceJob, const Hysteresis & block) {
      this->Detect(deviceJob, input, thresholds, block);
    };
    job.BeginStage(m_Parameters.useQuantiles ? QuantileProgress : 0.0F, DetectorProgress);
    TraceEdges(job, *this, { { input }, images.outputs }, detect, m_Parameters.edgeValue);
  }

private:
  static constexpr float QuantileProgress = 0.6F;

  void
  Detect(Job & job, const ImageView & input, const std::array<double, 2> & thresholds, const Hysteresis & block) const
  {
    if (CanMarkPacked(input, m_Taps))
    {
      MarkPacked(job, input, m_Taps, m_Parameters.isL2, thresholds[0], thresholds[1], block);
      return;
    }
    const TiledProgram detector = this->MakeProgram(job, input, "MarkCandidates.cl");
    const auto         mark = [&](const ImageView & source, const ImageView & strengths, const Box & region) {
      block.Mark(detector, source, strengths, region, thresholds[0], thresholds[1]);
    };
    SmoothedStage(m_Smoothing, input, m_Real, SmoothedStage::DetectorRadius, mark)
      .RunInto(job, block.GetEdges(), block.GetPixels());
  }

  /** Uploads an input that several passes will read, if there is room. Otherwise each pass streams it. */
  static void
  KeepOnDevice(Job & job, ImageView & input)
  {
    const std::size_t spareBytes =
      std::min(job.GetContext().GetPool().GetAvailableBytes(), job.GetProperties().maximumAllocationBytes) / 2;
    if (!input.device && !job.GetProperties().isCPU && input.Bytes() <= spareBytes)
    {
      input = CopyToDevice(job, input);
    }
  }

  /** What a kernel's magnitude exceeds exactly when the true one exceeds the threshold. No maximum has magnitude 0. */
  double
  ToMagnitude(double threshold) const
  {
    const double positive = std::max(threshold, 0.0);
    const double magnitude = m_Parameters.isL2 ? positive * positive : positive;
    if (m_Real == ScalarType::Float64)
    {
      return magnitude;
    }
    const auto nearest = static_cast<float>(magnitude);
    return nearest > magnitude ? std::nextafter(nearest, 0.0F) : nearest;
  }

  TiledProgram
  MakeProgram(const Job & job, const ImageView & input, const char * kernelFile) const
  {
    const bool   blurs = !m_Smoothing.empty();
    TiledProgram program =
      MakeDetector(job, "Sobel.cl", kernelFile, blurs ? m_Real : input.type, m_Real, input.dimension);
    program.source.Define("ROUNDS_SOURCE", blurs && input.type == ScalarType::UInt8).Define("IS_L2", m_Parameters.isL2);
    program.source.Define("KEY", m_Real == ScalarType::Float32 ? ScalarType::UInt32 : ScalarType::UInt64);
    return program;
  }

  /** The magnitudes at two quantiles. Each pass computes the gradient anew, which keeps no image on the device. */
  std::array<double, 2>
  SelectQuantiles(Job & job, const ImageView & input, const std::array<double, 2> & quantiles) const
  {
    const TiledProgram         program = this->MakeProgram(job, input, "CountDigits.cl");
    std::vector<std::uint64_t> counts(2 * Selection::Bins);
    const std::size_t          countBytes = counts.size() * sizeof(counts[0]);
    const DeviceMemoryPointer  totals = job.Allocate(countBytes);
    const auto                 passes = static_cast<int>(DivideRoundingUp(8 * SizeOf(m_Real), CANNY_DIGIT_BITS));

    Selection lower;
    Selection upper;
    for (int pass = 0; pass < passes; ++pass)
    {
      const Int32 shift = (passes - 1 - pass) * CANNY_DIGIT_BITS;
      const auto  count = [&](const ImageView & source, const ImageView & output, const Box & region) {
        CannyGeometry      geometry = DescribeRegion(source, output, region, WordsOf(source));
        const std::int64_t tiles = program.Cut(geometry);
        job.Launch(
          program.source, "CountDigits", tiles, source.device, totals, geometry, lower.prefix, upper.prefix, shift);
      };
      const float share = QuantileProgress / static_cast<float>(passes);
      job.BeginStage(share * static_cast<float>(pass), share * static_cast<float>(pass + 1));
      job.GetLane().compute->Zero(*totals->buffer, countBytes);
      SmoothedStage(m_Smoothing, input, m_Real, SmoothedStage::DetectorRadius, count).RunInto(job, totals, input.whole);
      job.Download(counts.data(), *totals, countBytes);

      if (pass == 0)
      {
        const double last = std::max(std::accumulate(counts.begin(), counts.end(), 0.0) - 1, 0.0);
        lower.rank = static_cast<std::uint64_t>(quantiles[0] * last);
        upper.rank = static_cast<std::uint64_t>(quantiles[1] * last);
      }
      // While the prefixes are equal, the two share the first histogram.
      upper.Narrow(&counts[upper.prefix == lower.prefix ? 0 : Selection::Bins]);
      lower.Narrow(counts.data());
    }
    const auto valueOf = [&](const Selection & selection) {
      return m_Real == ScalarType::Float32 ? std::bit_cast<float>(static_cast<UInt32>(selection.prefix))
                                           : std::bit_cast<double>(selection.prefix);
    };
    return { valueOf(lower), valueOf(upper) };
  }

  SobelCannyParameters             m_Parameters;
  ScalarType                       m_Real;
  std::vector<std::vector<double>> m_Taps;
  std::vector<Stencil>             m_Smoothing;
};
} // namespace

void
RunSobelCanny(Executor &                   executor,
              const SobelCannyParameters & parameters,
              const ImagePort &            input,
              const ImagePort &            output)
{
  SobelCannyOperation operation(parameters, input.view.type);
  executor.Run(operation, { input }, { output });
}

} // namespace itk::accel
