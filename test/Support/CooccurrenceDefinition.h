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
#ifndef AccelCooccurrenceDefinition_h
#define AccelCooccurrenceDefinition_h

// Co-occurrence by its definition, pair by pair and in double. The tests and the benchmarks compare with it.

#include "itkIndexRange.h"

#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace itk::accel::test
{

using FeatureValues = std::array<double, 11>;

struct Cell
{
  int           i;
  int           j;
  std::uint64_t count;
};

/** The cells whose count is not zero. */
using SparseMatrix = std::vector<Cell>;

/** \param binAt Gives a pixel's bin, or a negative number if it has none. */
template <unsigned int VDimension, typename TBinAt>
std::vector<SparseMatrix>
CountPairs(const TBinAt &                          binAt,
           const ImageRegion<VDimension> &         region,
           const std::vector<Offset<VDimension>> & offsets,
           bool                                    isSymmetric,
           bool                                    isPooled)
{
  std::vector<SparseMatrix> matrices(isPooled ? 1 : offsets.size());
  for (std::size_t number = 0; number < matrices.size(); ++number)
  {
    // One more than the place of each cell in the matrix. It is all zeros again afterwards.
    thread_local std::vector<std::uint32_t> places(256 * 256);
    SparseMatrix &                          matrix = matrices[number];
    const auto                              count = [&, &places = places](int i, int j) {
      if (places[256 * i + j] == 0)
      {
        matrix.push_back({ i, j, 0 });
        places[256 * i + j] = matrix.size();
      }
      ++matrix[places[256 * i + j] - 1].count;
    };
    for (const Index<VDimension> & first : ImageRegionIndexRange<VDimension>(region))
    {
      const int i = binAt(first);
      for (std::size_t k = number; i >= 0 && k < offsets.size(); k += matrices.size())
      {
        if (const int j = region.IsInside(first + offsets[k]) ? binAt(first + offsets[k]) : -1; j >= 0)
        {
          count(i, j);
          if (isSymmetric)
          {
            count(j, i);
          }
        }
      }
    }
    for (const Cell & cell : matrix)
    {
      places[256 * cell.i + cell.j] = 0;
    }
  }
  return matrices;
}

inline FeatureValues
FeaturesOf(const SparseMatrix & matrix)
{
  const auto sum = [&](const auto & term) {
    return std::accumulate(matrix.begin(), matrix.end(), 0.0, [&](double total, const auto & cell) {
      const auto count = static_cast<double>(cell.count);
      return total + count * term(cell.i, cell.j, count);
    });
  };
  const double pairs = sum([](int, int, double) { return 1; });
  const auto   mean = [&](const auto & term) { return sum(term) / pairs; };
  const double meanI = mean([](int i, int, double) { return i; });
  const double meanJ = mean([](int, int j, double) { return j; });
  const double varianceI = mean([&](int i, int, double) { return (i - meanI) * (i - meanI); });
  const double varianceJ = mean([&](int, int j, double) { return (j - meanJ) * (j - meanJ); });
  const double covariance = mean([&](int i, int j, double) { return (i - meanI) * (j - meanJ); });
  const double secondMoment = mean([&](int, int, double count) { return count / pairs; });
  const auto   deviation = [&](int i, int j) { return i + j - meanI - meanJ; };
  return { mean([](int i, int j, double) { return (i - j) * (i - j); }),
           mean([](int i, int j, double) { return std::abs(i - j); }),
           mean([](int i, int j, double) { return 1.0 / (1 + (i - j) * (i - j)); }),
           std::sqrt(secondMoment),
           secondMoment,
           mean([&](int, int, double count) { return std::log(pairs / count); }),
           varianceI * varianceJ == 0 ? 1 : covariance / std::sqrt(varianceI * varianceJ),
           meanI,
           varianceI,
           mean([&](int i, int j, double) { return deviation(i, j) * deviation(i, j) * deviation(i, j); }),
           mean([&](int i, int j, double) { return std::pow(deviation(i, j) * deviation(i, j), 2); }) };
}

/** The mean over the matrices that have pairs, or zeros. */
inline FeatureValues
FeaturesOf(const std::vector<SparseMatrix> & matrices)
{
  const auto used =
    static_cast<double>(std::ranges::count_if(matrices, [](const SparseMatrix & matrix) { return !matrix.empty(); }));
  FeatureValues means{};
  for (const SparseMatrix & matrix : matrices)
  {
    if (!matrix.empty())
    {
      const FeatureValues values = FeaturesOf(matrix);
      std::transform(means.begin(), means.end(), values.begin(), means.begin(), [&](double mean, double value) {
        return mean + value / used;
      });
    }
  }
  return means;
}

/** The pixels that a filter's output pixel describes. */
template <typename TFilter>
ImageRegion<TFilter::ImageDimension>
DescribedRegion(const TFilter & filter, const Index<TFilter::ImageDimension> & index)
{
  const auto whole = filter.GetInput()->GetLargestPossibleRegion();
  auto       region = whole;
  for (unsigned int axis = 0; axis < TFilter::ImageDimension; ++axis)
  {
    if (filter.GetScope() == TFilter::ScopeEnum::Windows)
    {
      region.SetIndex(axis, index[axis] - filter.GetRadius()[axis]);
      region.SetSize(axis, 2 * filter.GetRadius()[axis] + 1);
    }
    else if (filter.GetScope() == TFilter::ScopeEnum::Tiles && filter.GetTileSize()[axis] > 0)
    {
      region.SetIndex(axis, whole.GetIndex(axis) + index[axis] * filter.GetTileSize()[axis]);
      region.SetSize(axis, filter.GetTileSize()[axis]);
    }
  }
  region.Crop(whole);
  return region;
}

} // namespace itk::accel::test

#endif
