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
// The features of matrices that hold more pairs than the kernels' sums do. There are few of them, so the host does it.

#include "Operations/Cooccurrence/CooccurrenceStages.h"
#include "Runtime/Transfer.h"

#include <numeric>
#include <valarray>

namespace itk::accel
{
namespace
{
/** In the order of AccelCooccurrenceEnums::Feature. Empty for a matrix without pairs. */
std::valarray<double>
DescribeMatrix(const std::uint64_t * counts, std::size_t bins)
{
  std::uint64_t total = 0;
  std::uint64_t firsts = 0;
  std::uint64_t seconds = 0;
  for (std::size_t i = 0; i < bins; ++i)
  {
    for (std::size_t j = 0; j < bins; ++j)
    {
      total += counts[i * bins + j];
      firsts += i * counts[i * bins + j];
      seconds += j * counts[i * bins + j];
    }
  }
  if (total == 0)
  {
    return {};
  }
  const double firstMean = static_cast<double>(firsts) / static_cast<double>(total);
  const double secondMean = static_cast<double>(seconds) / static_cast<double>(total);

  struct
  {
    double contrast, dissimilarity, homogeneity, uniformity, entropy;
    double firstVariance, secondVariance, covariance, shade, prominence;
  } sum{};
  for (std::size_t i = 0; i < bins; ++i)
  {
    for (std::size_t j = 0; j < bins; ++j)
    {
      if (counts[i * bins + j] == 0)
      {
        continue;
      }
      const double share = static_cast<double>(counts[i * bins + j]) / static_cast<double>(total);
      const double distance = std::abs(static_cast<double>(i) - static_cast<double>(j));
      const double first = static_cast<double>(i) - firstMean;
      const double second = static_cast<double>(j) - secondMean;
      const double cube = (first + second) * (first + second) * (first + second);
      sum.contrast += share * distance * distance;
      sum.dissimilarity += share * distance;
      sum.homogeneity += share / (1 + distance * distance);
      sum.uniformity += share * share;
      sum.entropy -= share * std::log(share);
      sum.firstVariance += share * first * first;
      sum.secondVariance += share * second * second;
      sum.covariance += share * first * second;
      sum.shade += share * cube;
      sum.prominence += share * cube * (first + second);
    }
  }
  const double spreads = std::sqrt(sum.firstVariance * sum.secondVariance);
  return { sum.contrast,
           sum.dissimilarity,
           sum.homogeneity,
           std::sqrt(sum.uniformity),
           sum.uniformity,
           sum.entropy,
           spreads == 0 ? 1 : sum.covariance / spreads,
           firstMean,
           sum.firstVariance,
           sum.shade,
           sum.prominence };
}

/** The mean of the features of the matrices that have pairs. */
struct ChannelFeatures
{
  std::valarray<double> sums = std::valarray<double>(FEATURES);
  int                   matrices{ 0 };
};

template <typename TScalar>
void
Deliver(Job & job, const std::vector<double> & values, const ImageView & output)
{
  if (!output.device)
  {
    std::transform(values.begin(), values.end(), static_cast<TScalar *>(output.host), [](double value) {
      return static_cast<TScalar>(value);
    });
    return;
  }
  std::vector<TScalar> scalars(values.begin(), values.end());
  ImageView            onHost = output;
  onHost.device = nullptr;
  onHost.host = scalars.data();
  TransferImage(job, onHost, output, Direction::Upload);
}
} // namespace

void
DescribeLargeTiles(Job & job, const Pairing & pairing, const Images & images, CooccurrenceMatrices & matrices)
{
  const CooccurrenceSettings & settings = pairing.settings;
  const ImageView &            output = images.outputs.front();
  const Box &                  whole = images.inputs.front().whole;
  const std::size_t            cells = std::size_t{ settings.bins } * settings.bins;
  const std::size_t            perTile = pairing.channels * settings.CountMatrices();

  // Matrices that do not fit beside the pixels take further passes.
  const std::size_t budget = std::min<std::size_t>(job.GetContext().GetPool().GetAvailableBytes() / 4, 64 << 20);
  const std::size_t perPass = std::clamp<std::size_t>(budget / (cells * sizeof(std::uint64_t)), 1, perTile);
  std::vector<std::uint64_t> counts(perPass * cells);
  const DeviceMemoryPointer  memory = job.Allocate(counts.size() * sizeof(std::uint64_t));

  std::vector<double> values;
  const auto          tiles = static_cast<std::size_t>(output.buffered.Pixels());
  for (std::size_t number = 0; number < tiles; ++number)
  {
    const Box tile = Footprint(
      GetPart(output.buffered, Box{}.size, static_cast<std::int64_t>(number)), settings.GetHalo(whole), whole);
    std::vector<ChannelFeatures> channels(pairing.channels);
    for (std::size_t first = 0; first < perTile; first += perPass)
    {
      const std::size_t end = std::min(first + perPass, perTile);
      const auto        progressAt = [&](std::size_t matrix) {
        return RangeProgress + (1 - RangeProgress) * static_cast<float>(number * perTile + matrix) /
                                 static_cast<float>(tiles * perTile);
      };
      job.BeginStage(progressAt(first), progressAt(end));
      CountLargeTile(job, pairing, images.inputs, tile, first, end, memory);
      std::uint64_t * const to =
        matrices.counts.empty() ? counts.data() : &matrices.counts[(number * perTile + first) * cells];
      job.Download(to, *memory, (end - first) * cells * sizeof(std::uint64_t));
      for (std::size_t matrix = first; matrix < end; ++matrix)
      {
        if (const std::valarray<double> features = DescribeMatrix(to + (matrix - first) * cells, settings.bins);
            features.size() > 0)
        {
          ChannelFeatures & channel = channels[matrix / settings.CountMatrices()];
          channel.sums += features;
          ++channel.matrices;
        }
      }
    }
    for (const ChannelFeatures & channel : channels)
    {
      for (const CooccurrenceSettings::Feature feature : settings.features)
      {
        values.push_back(channel.sums[static_cast<std::size_t>(feature)] / std::max(channel.matrices, 1));
      }
    }
  }
  (output.type == ScalarType::Float32 ? Deliver<float> : Deliver<double>)(job, values, output);
}

} // namespace itk::accel
