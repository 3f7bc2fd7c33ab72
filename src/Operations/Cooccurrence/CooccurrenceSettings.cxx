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
#include "Operations/Common/EnumNames.h"
#include "Operations/Cooccurrence/PairPlan.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"

#include <set>

namespace itk
{

std::ostream &
operator<<(std::ostream & out, AccelCooccurrenceEnums::Feature value)
{
  return accel::PrintEnum(out,
                          value,
                          "itk::AccelCooccurrenceEnums::Feature",
                          { "Contrast",
                            "Dissimilarity",
                            "Homogeneity",
                            "Energy",
                            "AngularSecondMoment",
                            "Entropy",
                            "Correlation",
                            "Mean",
                            "Variance",
                            "ClusterShade",
                            "ClusterProminence" });
}

std::ostream &
operator<<(std::ostream & out, AccelCooccurrenceEnums::Aggregation value)
{
  return accel::PrintEnum(out, value, "itk::AccelCooccurrenceEnums::Aggregation", { "Pooled", "Averaged" });
}

namespace accel
{
namespace
{
constexpr unsigned int MostBins = 256;
constexpr std::size_t  MostOffsets = 1024;
constexpr std::int64_t LongestOffset = 256;
constexpr std::int64_t LongestRadius = 100;
constexpr std::int64_t MostPairsInKernels = std::int64_t{ 1 } << 22;
constexpr std::int64_t MostValuesPerPixel = std::int64_t{ 1 } << 16;
constexpr std::int64_t MostCounts = std::int64_t{ 1 } << 28;

std::string
FindProblemWithOffsets(const std::vector<Extent> & offsets)
{
  if (offsets.empty() || offsets.size() > MostOffsets)
  {
    return Text("There are ", offsets.size(), " Offsets. Give from 1 to ", MostOffsets, '.');
  }
  const auto isTooLong = [](std::int64_t length) { return length < -LongestOffset || length > LongestOffset; };
  for (const Extent & offset : offsets)
  {
    if (offset == Extent{})
    {
      return "One of the Offsets is zero, and would pair each pixel with itself.";
    }
    if (std::ranges::any_of(offset, isTooLong))
    {
      return Text("One of the Offsets is longer than ", LongestOffset, " pixels along an axis.");
    }
  }
  return {};
}

std::string
FindProblemWithSizes(const CooccurrenceSettings & settings, const ImageView & input)
{
  const std::int64_t channels = settings.scope.CountChannels(input);
  if (channels * static_cast<std::int64_t>(settings.features.size()) > MostValuesPerPixel)
  {
    return Text("An output pixel would have over ", MostValuesPerPixel, " values. Use fewer channels or Features.");
  }
  if (settings.scope.kind == TextureScope::Kind::Windows)
  {
    const Extent radius = settings.GetHalo(input.whole).radius;
    if (*std::ranges::max_element(radius) > LongestRadius)
    {
      return Text("The Radius is above ", LongestRadius, " pixels.");
    }
    if (!settings.FitsKernels(input.whole))
    {
      return Text("A window's pixels times the Offsets are over ",
                  MostPairsInKernels,
                  ". Use a smaller Radius or fewer Offsets.");
    }
    return settings.keepsMatrices ? "ComputeMatrices is on, and needs the Scope WholeImage or Tiles." : "";
  }
  const std::int64_t countsPerTile = channels * settings.CountMatrices() * settings.bins * settings.bins;
  if (settings.keepsMatrices && settings.scope.GetOutputBox(input.whole).Pixels() > MostCounts / countsPerTile)
  {
    return Text("The matrices would have over ", MostCounts, " counts. Use fewer bins or a larger TileSize.");
  }
  return {};
}
} // namespace

std::vector<Extent>
CooccurrenceSettings::ListUnitOffsets(unsigned int dimension)
{
  Box neighbors;
  std::fill_n(neighbors.index.begin(), dimension, -1);
  std::fill_n(neighbors.size.begin(), dimension, 3);
  std::vector<Extent> offsets;
  for (std::int64_t number = neighbors.Pixels() / 2 + 1; number < neighbors.Pixels(); ++number)
  {
    offsets.push_back(GetPart(neighbors, Box{}.size, number).index);
  }
  return offsets;
}

std::vector<CooccurrenceSettings::Feature>
CooccurrenceSettings::ListFeatures()
{
  std::vector<Feature> all(FEATURES);
  std::generate(all.begin(), all.end(), [number = 0]() mutable { return static_cast<Feature>(number++); });
  return all;
}

std::string
CooccurrenceSettings::FindProblem(const ImageView & input) const
{
  if (bins < 2 || bins > MostBins)
  {
    return Text("The NumberOfBins is ", bins, ". It has to be from 2 to ", MostBins, '.');
  }
  if (!(minimum < maximum))
  {
    return Text("The HistogramMinimum, ", minimum, ", is not below the HistogramMaximum, ", maximum, '.');
  }
  if (aggregation > Aggregation::Averaged)
  {
    return Text("The Aggregation is ", aggregation, '.');
  }
  const std::set<Feature> distinct(features.begin(), features.end());
  if (features.empty() || distinct.size() < features.size() || *distinct.rbegin() > Feature::ClusterProminence)
  {
    return "The Features have to name at least one feature, and none twice.";
  }
  const std::string problem = FindProblemWithOffsets(offsets);
  return problem.empty() ? FindProblemWithSizes(*this, input) : problem;
}

Halo
CooccurrenceSettings::GetHalo(const Box & whole) const
{
  Halo halo = scope.GetHalo(whole);
  for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
  {
    halo.radius[axis] = std::min(halo.radius[axis], whole.size[axis] - 1);
  }
  return halo;
}

Extent
CooccurrenceSettings::GetExtent(const Box & whole) const
{
  return PatchSizeOf(this->GetHalo(whole));
}

bool
CooccurrenceSettings::FitsKernels(const Box & whole) const
{
  return Box{ {}, this->GetExtent(whole) }.Pixels() <= MostPairsInKernels / static_cast<std::int64_t>(offsets.size());
}

std::int64_t
CooccurrenceSettings::CountPairs(const Extent & size) const
{
  std::int64_t most = 0;
  for (const Extent & offset : offsets)
  {
    std::int64_t pairs = 1;
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      pairs *= std::max<std::int64_t>(size[axis] - std::abs(offset[axis]), 0);
    }
    most = aggregation == Aggregation::Pooled ? most + pairs : std::max(most, pairs);
  }
  return most;
}

std::size_t
CooccurrenceMatrices::Find(const Extent & tile, std::size_t channel, std::size_t matrix) const
{
  bool        exists = channel < channels && matrix < matrices;
  std::size_t number = 0;
  for (unsigned int axis = MaximumDimension; axis-- > 0;)
  {
    exists = exists && tile[axis] >= 0 && tile[axis] < tiles[axis];
    number = number * tiles[axis] + tile[axis];
  }
  return exists ? ((number * channels + channel) * matrices + matrix) * bins * bins : counts.size();
}

} // namespace accel
} // namespace itk
