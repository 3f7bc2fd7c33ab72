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
#include "Operations/Moments/LinePlan.h"

#include "Operations/Moments/Disc.h"
#include "Runtime/Tiling.h"
#include "itkMath.h"

#include <numeric>

namespace itk::accel
{
namespace
{
/** Kernels read the terms of two polynomials past the last. */
constexpr int SpareTerms = 2;

/** The degrees, along the axes so far, of each component of the array after that many passes. */
std::vector<std::array<int, 3>>
ListDegrees(unsigned int passes, int order)
{
  std::vector<std::array<int, 3>> degrees;
  for (int total = 0; total <= (passes > 0 ? order : 0); ++total)
  {
    for (int rest = 0; rest <= (passes > 1 ? total : 0); ++rest)
    {
      degrees.push_back({ total - rest, rest, 0 });
    }
  }
  return degrees;
}
} // namespace

std::shared_ptr<const MomentTables>
LinePlan::Find(MomentCache & cache, const MomentTask & task, bool rebuilds)
{
  return cache.Find(task, rebuilds ? "rebuild" : "lines", [&] { return std::make_shared<LinePlan>(task, rebuilds); });
}

LinePlan::LinePlan(const MomentTask & task, bool rebuilds)
  : passes(task.settings.dimension)
  , m_Order(static_cast<int>(task.settings.order))
{
  for (unsigned int axis = 0; axis < passes.size(); ++axis)
  {
    this->AddPlaces(passes[axis], axis);
    if (!task.IsZernike())
    {
      const std::int64_t length = PatchSizeOf(task.halo)[axis];
      passes[axis].isFolded = !rebuilds;
      this->AddLines(passes[axis], { { 0, 0, length, 0.0, 0.5 * length, 1.0 } }, 0.5 * (length - 1), length);
      this->AddLegendreTerms(passes[axis], !rebuilds);
    }
  }
  if (task.IsZernike())
  {
    this->AddDisc(task, rebuilds);
  }
  reals = ToReals(std::exchange(m_Reals, {}), task.real);
}

void
LinePlan::AddPlaces(Pass & pass, unsigned int axis)
{
  std::vector<Int32> places;
  pass.tables.firsts = integers.size();
  for (std::array<int, 3> degrees : ListDegrees(axis, m_Order))
  {
    integers.push_back(places.size());
    for (; degrees[0] + degrees[1] + degrees[2] <= m_Order; ++degrees[axis])
    {
      Int32 place = 0;
      for (unsigned int first = 0; first <= axis; ++first)
      {
        place +=
          CountLegendreMomentsBelow(std::accumulate(degrees.begin() + first, degrees.end(), 0), axis + 1 - first);
      }
      places.push_back(place);
    }
  }
  pass.tables.nearValues = integers.size() - pass.tables.firsts;
  pass.tables.farValues = places.size();
  integers.push_back(places.size());
  pass.tables.places = integers.size();
  integers.insert(integers.end(), places.begin(), places.end());
}

void
LinePlan::AddLines(Pass & pass, const std::vector<Chord> & chords, double center, double unitArea)
{
  pass.tables.chords = chords.size();
  pass.tables.spans = integers.size();
  pass.tables.shapes = m_Reals.size();
  const auto twiceCenter = static_cast<Int32>(std::lround(2 * center));
  for (const Chord & chord : chords)
  {
    const Int32 first = pass.isFolded ? (twiceCenter + 1) / 2 : chord.begin;
    const Int32 count = std::max<Int32>(chord.end - first, 0);
    integers.insert(integers.end(), { static_cast<Int32>(chord.row), first, count, twiceCenter });
    const double inverse = chord.halfLength > 1e-30 ? 1 / chord.halfLength : 0;
    m_Reals.insert(m_Reals.end(), { chord.halfLength, inverse, center - 0.5 * twiceCenter, chord.height / unitArea });
    pass.samples = std::max<std::int64_t>(pass.samples, count);
  }

  pass.tables.rowChords = integers.size();
  integers.push_back(0);
  for (auto chord = chords.begin(); integers.size() - pass.tables.rowChords <= static_cast<std::size_t>(m_PatchRows);)
  {
    const std::int64_t row = integers.size() - pass.tables.rowChords - 1;
    const auto         end = std::find_if(chord, chords.end(), [&](const Chord & next) { return next.row > row; });
    mostChordsInRow = std::max<std::int64_t>(mostChordsInRow, end - chord);
    integers.push_back(end - chords.begin());
    chord = end;
  }
}

void
LinePlan::AddLegendreTerms(Pass & pass, bool normalizes)
{
  // The integrals obey (k + 2) Q[k+1] = (2k + 1) u Q[k] - (k - 1) Q[k-1].
  pass.tables.terms = m_Reals.size();
  std::vector<double> scales{ 1.0 };
  for (int k = 0; k <= m_Order + SpareTerms; ++k)
  {
    scales.push_back(k < 2 ? 1.0 : scales[k - 1] * (k - 1) / (k + 2));
    m_Reals.push_back((2.0 * k + 1) / (k + 2) * scales[k] / scales[k + 1]);
    m_Reals.push_back(scales[k] * (normalizes ? 2 * k + 1 : 1));
  }
}

void
LinePlan::AddDisc(const MomentTask & task, bool rebuilds)
{
  const Extent       size = PatchSizeOf(task.halo);
  const Disc         disc(task.settings, size);
  std::vector<Chord> chords = disc.ListChords(task.real);

  // A disc that misses the patch gets an empty chord.
  chords.resize(std::max<std::size_t>(chords.size(), 1));
  m_PatchRows = size[1];
  passes[0].isFolded = !rebuilds && task.settings.centerOffset[0] == 0;
  this->AddLines(passes[0], chords, disc.GetCenter(0), Math::sqr(disc.GetRadius()));
  this->AddLegendreTerms(passes[0], false);

  Pass & across = passes[1];
  across.isAcross = true;
  across.samples = across.tables.chords = chords.size();
  across.tables.shapes = m_Reals.size();
  for (const Chord & chord : chords)
  {
    m_Reals.insert(m_Reals.end(), { chord.y / disc.GetRadius(), chord.halfLength / disc.GetRadius() });
  }
  this->AddGegenbauerTerms(across);
  this->AddRotation(across);
}

void
LinePlan::AddGegenbauerTerms(Pass & pass)
{
  // h[k,j] is sqrt(k + 1/2) w^k g[j], where the g are orthonormal under w^(2k+1): y g[j] = b[j+1] g[j+1] + b[j] g[j-1].
  pass.tables.terms = m_Reals.size();
  double totalWeight = Math::pi / 2;
  for (int k = 0; k <= m_Order; ++k)
  {
    const auto          b = [k](double j) { return std::sqrt(j * (j + 2 * k + 1) / ((j + k + 1) * (j + k))) / 2; };
    std::vector<double> scales{ std::sqrt((k + 0.5) / totalWeight) };
    for (int j = 0; j <= m_Order - k; ++j)
    {
      scales.push_back(j == 0 ? scales[0] : scales[j - 1] * b(j) / b(j + 1));
      m_Reals.insert(m_Reals.end(), { scales[j] / (scales[j + 1] * b(j + 1)), scales[j] });
    }
    totalWeight *= (2.0 * k + 3) / (2 * k + 4);
  }
  m_Reals.resize(m_Reals.size() + 2 * SpareTerms);
}

void
LinePlan::AddRotation(const Pass & across)
{
  // On the rim a Zernike polynomial is exp(i m theta), so the factors are Fourier coefficients of the other basis
  // there. By symmetry, points on a quarter of the rim give them exactly.
  const int  points = m_Order / 2 + 1;
  const auto angleOf = [&](int point) { return Math::pi_over_2 * (point + 0.5) / points; };

  std::vector<double> rim(across.tables.farValues * points);
  std::vector<double> waves(2 * (m_Order + 1) * points);
  for (int point = 0; point < points; ++point)
  {
    const double y = std::sin(angleOf(point));
    for (int k = 0, term = 0; k <= m_Order; ++k)
    {
      waves[2 * k * points + point] = std::cos(k * angleOf(point)) / points;
      waves[(2 * k + 1) * points + point] = -std::sin(k * angleOf(point)) / points;
      double value = std::pow(std::cos(angleOf(point)), k);
      for (double previous = 0; term < integers[across.tables.firsts + k + 1]; ++term)
      {
        const double * const factorAndScale = &m_Reals[across.tables.terms + 2 * term];
        rim[integers[across.tables.places + term] * points + point] = value * factorAndScale[1];
        previous = std::exchange(value, factorAndScale[0] * y * value - previous);
      }
    }
  }

  rotation = integers.size();
  for (int n = 0; n <= m_Order; ++n)
  {
    for (int m = n % 2; m <= n; m += 2)
    {
      integers.insert(integers.end(), { n, static_cast<Int32>(m_Reals.size()) });
      for (int j = 0; j <= n; ++j)
      {
        const double * const values = &rim[(CountLegendreMomentsBelow(n, 2) + j) * points];
        m_Reals.push_back(std::inner_product(values, values + points, &waves[(2 * m + j % 2) * points], 0.0));
      }
    }
  }
}

std::int64_t
LinePlan::FindChord(std::int64_t row) const
{
  const LineTables & tables = passes.front().tables;
  return row / m_PatchRows * tables.chords + integers[tables.rowChords + row % m_PatchRows];
}

double
LinePlan::CountOperations(const Extent & block) const
{
  double operations = 0;
  double lines = 1;
  for (unsigned int axis = passes.size(); axis-- > 0;)
  {
    operations += 6.0 * lines * static_cast<double>(passes[axis].samples) * passes[axis].tables.farValues;
    lines *= static_cast<double>(passes[axis].isAcross ? passes[axis].samples : block[axis]);
  }
  return operations;
}

LinePass
DescribePass(const MomentTask &     task,
             const LinePlan::Pass & pass,
             unsigned int           axis,
             const ImageView &      source,
             const ImageView &      target,
             const Box &            box)
{
  LinePass description{};
  for (unsigned int other = 0; other < 3; ++other)
  {
    description.sourceStride[other] = other == axis ? 0 : source.Stride(other);
    description.targetStride[other] = target.Stride(other);
    description.size[other] = box.size[other];

    // Chords lead to the source's y.
    const std::int64_t skipped = other == 1 ? 0 : box.index[other] - source.buffered.index[other];
    description.sourceOffset += skipped * description.sourceStride[other];
  }
  description.alongStride = source.Stride(axis);
  description.targetOffset = target.Offset(box.index);
  description.components = task.channels * pass.tables.nearValues;
  description.count = box.Pixels() * description.components;
  description.patchRows = 1;
  description.order = task.settings.order;
  description.tables = pass.tables;
  return description;
}

void
LaunchRotation(Job &                       job,
               const MomentTask &          task,
               const LinePlan &            plan,
               const DeviceTables &        tables,
               const char *                kernel,
               std::int64_t                threadsPerRow,
               const DeviceMemoryPointer & coefficients,
               const DeviceMemoryPointer & moments,
               const MomentGrid &          grid)
{
  ProgramSource program("RotateMoments.cl", 128);
  program.Define("REAL", task.real).Define("MASS", task.DividesByMass());
  const std::int64_t groups = DivideRoundingUp(grid.rows * threadsPerRow, program.GetThreads());
  const Int32        order = task.settings.order;
  job.Launch(program, kernel, groups, coefficients, moments, tables.integers, tables.reals, grid, plan.rotation, order);
}

} // namespace itk::accel
