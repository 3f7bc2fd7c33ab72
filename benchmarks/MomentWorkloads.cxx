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
// "zernikeN" and "legendreN" are moments up to order N of the whole image, and "-tilesT" and "-windowsR" name other
// scopes. A tile or image is made of up to 16 flat cells along each axis, which makes the reference cheap.

#include "FilterWorkload.h"
#include "PixelwiseSource.h"
#include "itkAccelLegendreMomentsImageFilter.h"
#include "itkAccelLegendreReconstructionImageFilter.h"
#include "itkAccelZernikeMomentsImageFilter.h"

#include <numeric>

namespace itk::accel::benchmark
{
namespace
{
using Scope = AccelTextureEnums::Scope;

/** For each cell, with x fastest, its weight in each moment. */
using Basis = std::vector<std::vector<std::complex<double>>>;

struct Variant
{
  unsigned int order;
  Scope        scope{ Scope::WholeImage };

  /** A tile's side, or a window's radius. */
  long length{ 0 };

  std::string
  GetName() const
  {
    const std::string suffix = (scope == Scope::Tiles ? "-tiles" : "-windows") + std::to_string(length);
    return std::to_string(order) + (scope == Scope::WholeImage ? "" : suffix);
  }
};

/** By a fine grid of points, of which those near the rim count in part. */
Basis
IntegrateZernike(int order, long cells)
{
  const long points = 1024 / cells * cells;
  Basis      basis(cells * cells, Basis::value_type(CountZernikeMomentsBelow(order + 1)));
  const auto fillCell = [&](long cell) {
    for (long i = 0, side = points / cells; i < side * side; ++i)
    {
      const long                 row = cell / cells * side + i / side;
      const std::complex<double> z((2 * (cell % cells * side + i % side) + 1.0) / points - 1,
                                   1 - (2 * row + 1.0) / points);
      const double area = std::clamp(0.5 + (1 - std::abs(z)) * points / 2, 0.0, 1.0) * 4 / Math::sqr(1.0 * points);

      // V(n,m) = z V(n-1,m-1) + conj(z) V(n-1,m+1) - V(n-2,m), and V(n,-1) is the conjugate of V(n,1).
      std::vector<std::complex<double>> values(order + 2);
      auto                              weight = basis[cell].begin();
      for (int n = 0; n <= order && area > 0; ++n)
      {
        for (int m = n % 2; m <= n; m += 2)
        {
          const std::complex<double> lower = m == 0 ? std::conj(values[1]) : values[m - 1];
          values[m] = n == 0 ? 1 : z * lower + std::conj(z) * values[m + 1] - values[m];
          *weight++ += values[m] * (area * (n + 1) / Math::pi);
        }
      }
    }
  };
  MultiThreaderBase::New()->ParallelizeArray(0, basis.size(), fillCell, nullptr);
  return basis;
}

/** With `normalizes` the weights of moments, and otherwise the polynomials' means over each cell. */
Basis
IntegrateLegendre(int order, long cells, unsigned int dimension, bool normalizes = true)
{
  const auto along = [&](int k, long cell) {
    const auto integral = [&](long edge) {
      const double u = 2.0 * edge / cells - 1;
      double       value = 1;
      double       previous = 0;
      for (int i = 0; i < k; ++i)
      {
        previous = std::exchange(value, ((2 * i + 1) * u * value - i * previous) / (i + 1));
      }
      return (u * value - previous) / (k + 1);
    };
    return (integral(cell + 1) - integral(cell)) / 2 * (normalizes ? 2 * k + 1 : cells);
  };
  Basis basis(cells * cells * (dimension == 3 ? cells : 1));
  for (std::size_t cell = 0; cell < basis.size(); ++cell)
  {
    for (int total = 0; total <= order; ++total)
    {
      for (int rest = 0; rest <= total; ++rest)
      {
        for (int r = 0; r <= (dimension == 3 ? rest : 0); ++r)
        {
          const double inPlane = along(total - rest, cell % cells) * along(rest - r, cell / cells % cells);
          basis[cell].emplace_back(inPlane * (dimension == 3 ? along(r, cell / cells / cells) : 1));
        }
      }
    }
  }
  return basis;
}

template <typename TFilter>
std::unique_ptr<Workload>
MakeWorkload(const Variant & variant, const Sizes & sizes, bool isZernike)
{
  using InputType = typename TFilter::InputImageType;
  constexpr unsigned int dimension = InputType::ImageDimension;

  const auto size = ToSize<dimension>(sizes);
  const long radius = variant.scope == Scope::Windows ? variant.length : 0;
  const long step = variant.scope == Scope::WholeImage ? sizes[0] : (radius > 0 ? 1 : variant.length);
  const long side = step + 2 * radius;
  const long cells = radius > 0 ? side : std::min(side, 16L);
  const auto cellNoise = PixelwiseSource<InputType>::New(size, [=](const Index<dimension> & index) {
    const auto mix = [&](long sum, long place) { return sum * 100003 + (2 * place + 1) * cells / (2 * side); };
    return 256 * Noise(std::accumulate(index.begin(), index.end(), 0L, mix));
  });
  cellNoise->Update();
  const typename InputType::Pointer input = cellNoise->GetOutput();
  input->DisconnectPipeline();

  const Basis basis =
    isZernike ? IntegrateZernike(variant.order, cells) : IntegrateLegendre(variant.order, cells, dimension);
  const auto momentsAt = [=](const Index<dimension> & patch) {
    Basis::value_type sums(basis.front().size());
    for (std::size_t cell = 0; cell < basis.size(); ++cell)
    {
      Index<dimension> index{};
      for (long axis = 0, rest = cell; axis < dimension; ++axis, rest /= cells)
      {
        const long middle = patch[axis] * step - radius + (2 * (rest % cells) + 1) * side / (2 * cells);
        index[axis] = std::clamp<long>(middle, 0, size[axis] - 1);
      }
      const double value = input->GetPixel(index);
      std::transform(sums.begin(), sums.end(), basis[cell].begin(), sums.begin(), [&](auto sum, auto weight) {
        return sum + value * weight;
      });
    }
    VariableLengthVector<float> moments(sums.size());
    std::transform(
      sums.begin(), sums.end(), &moments[0], [&](auto sum) { return isZernike ? std::abs(sum) : sum.real(); });
    return moments;
  };
  auto patches = size;
  std::for_each(patches.begin(), patches.end(), [&](SizeValueType & length) { length = (length + step - 1) / step; });
  const auto reference = PixelwiseSource<typename TFilter::OutputImageType>::New(patches, momentsAt);
  reference->GetOutput()->SetNumberOfComponentsPerPixel(basis.front().size());

  const auto configure = [variant](TFilter * filter) {
    filter->SetOrder(variant.order);
    filter->SetScope(variant.scope);
    filter->SetTileSize(variant.length);
    filter->SetRadius(variant.length);
  };

  // Moments are about 20 here. The reference is rough at the rim, and where cells do not end between two pixels.
  const double tolerance = side % cells != 0 ? 2.0 : (isZernike ? 0.5 : 0.01);
  return std::make_unique<FilterWorkload<TFilter>>(input, configure, reference, tolerance);
}

/** The size is that of the image. */
std::unique_ptr<Workload>
MakeRebuildWorkload(const Variant & variant, const Sizes & sizes)
{
  using FilterType = AccelLegendreReconstructionImageFilter<VectorImage<float, 2>>;
  const long  side = variant.length;
  const Basis basis = IntegrateLegendre(variant.order, side, 2, false);
  const auto  moments = VectorImage<float, 2>::New();
  moments->SetRegions(Size<2>{ sizes.at(0) / side, sizes.at(1) / side });
  moments->SetNumberOfComponentsPerPixel(basis.front().size());
  moments->Allocate();
  std::generate_n(
    moments->GetBufferPointer(), moments->GetPixelContainer()->Size(), [i = 0]() mutable { return Noise(i++) - 0.5; });

  const auto reference = PixelwiseSource<Image<float, 2>>::New(ToSize<2>(sizes), [=](const Index<2> & index) {
    const auto & means = basis[index[1] % side * side + index[0] % side];
    const auto   tile = moments->GetPixel({ index[0] / side, index[1] / side });
    const auto   multiply = [](std::complex<double> mean, double moment) { return mean.real() * moment; };
    return std::inner_product(means.begin(), means.end(), &tile[0], 0.0, std::plus(), multiply);
  });
  const auto configure = [variant](FilterType * filter) {
    filter->SetOrder(variant.order);
    filter->SetTileSize(variant.length);
  };
  return std::make_unique<FilterWorkload<FilterType>>(moments, configure, reference, 1e-4);
}

const bool registered = [] {
  std::vector<Variant> variants;
  for (const unsigned int order : { 4, 8, 12, 20 })
  {
    variants.push_back({ order });
    for (const long length : { 4, 8, 16, 32, 64, 128, 256 })
    {
      variants.push_back({ order, Scope::Tiles, length });
      variants.push_back({ order, Scope::Windows, length / 2 });
    }
  }
  for (const Variant & variant : variants)
  {
    Registration("zernike" + variant.GetName(), [variant](const Sizes & sizes) {
      return MakeWorkload<AccelZernikeMomentsImageFilter<Image<float, 2>>>(variant, sizes, true);
    });
    Registration("zernike" + variant.GetName() + "-uint8", [variant](const Sizes & sizes) {
      return MakeWorkload<AccelZernikeMomentsImageFilter<Image<std::uint8_t, 2>>>(variant, sizes, true);
    });
    Registration("legendre" + variant.GetName(), [variant](const Sizes & sizes) {
      return sizes.size() == 3 ? MakeWorkload<AccelLegendreMomentsImageFilter<Image<float, 3>>>(variant, sizes, false)
                               : MakeWorkload<AccelLegendreMomentsImageFilter<Image<float, 2>>>(variant, sizes, false);
    });
    if (variant.scope == Scope::Tiles)
    {
      Registration("legendre" + variant.GetName() + "-rebuild",
                   [variant](const Sizes & sizes) { return MakeRebuildWorkload(variant, sizes); });
    }
  }
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
