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
#include "Support/Images.h"

#include "Runtime/Tiling.h"

#include <cmath>
#include <cstring>

namespace itk::accel::test
{
namespace
{
template <typename... TScalars>
double
ValueAs(const ImageView & image, std::int64_t offset)
{
  double value = 0.0;
  ((image.type == ScalarTypeOf<TScalars>() ? value = static_cast<const TScalars *>(image.host)[offset] : 0.0), ...);
  return value;
}

double
ValueAt(const ImageView & image, std::int64_t offset)
{
  using namespace std;
  return ValueAs<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>(image,
                                                                                                          offset);
}

const std::byte *
AddressOf(const ImageView & image, std::int64_t offset)
{
  return static_cast<const std::byte *>(image.host) + offset * SizeOf(image.type);
}
} // namespace

std::int64_t
Draw(Random & random, std::int64_t low, std::int64_t high)
{
  return low + static_cast<std::int64_t>(random() % (high - low + 1));
}

double
DrawReal(Random & random, double low, double high)
{
  return low + (high - low) * std::ldexp(static_cast<double>(random() >> 11), -53);
}

Box
DrawPart(Random & random, const Box & box, unsigned int dimension)
{
  Box part;
  for (unsigned int axis = 0; axis < dimension; ++axis)
  {
    part.size[axis] = Draw(random, (box.size[axis] + 2) / 3, box.size[axis]);
    part.index[axis] = Draw(random, box.index[axis], box.End(axis) - part.size[axis]);
  }
  return part;
}

testing::AssertionResult
Compare(const ImagePort & actual, const ImageView & expected, const ImageView * magnitude, double factor, double slack)
{
  const Box & region = actual.requested;
  if (region.Pixels() == 0 || actual.view.components != expected.components ||
      !(Footprint(region, {}, actual.view.buffered) == region) || !(Footprint(region, {}, expected.buffered) == region))
  {
    return testing::AssertionFailure() << "The images do not both buffer the requested region with equal channels.";
  }

  std::int64_t       differences = 0;
  std::ostringstream first;
  const Extent       rowSize = Box{ {}, { region.size[0], 1, 1, 1, 1, 1, 1, 1 } }.size;
  for (std::int64_t row = 0; row < CountParts(region, rowSize); ++row)
  {
    const Extent       index = GetPart(region, rowSize, row).index;
    const std::int64_t actualRow = actual.view.Offset(index);
    const std::int64_t expectedRow = expected.Offset(index);
    const std::int64_t magnitudeRow = magnitude != nullptr ? magnitude->Offset(index) : 0;
    for (std::int64_t i = 0; i < region.size[0] * expected.components; ++i)
    {
      const double got = ValueAt(actual.view, actualRow + i);
      const double want = ValueAt(expected, expectedRow + i);
      const bool   agrees =
        magnitude != nullptr
          ? got == want ||
              (std::isfinite(want) && std::abs(got - want) <= factor * ValueAt(*magnitude, magnitudeRow + i) + slack)
          : std::memcmp(
              AddressOf(actual.view, actualRow + i), AddressOf(expected, expectedRow + i), SizeOf(expected.type)) == 0;
      if (!agrees && !(std::isnan(got) && std::isnan(want)) && differences++ == 0)
      {
        first.precision(17);
        first << got << " instead of " << want << " at scalar " << i << " of the row at "
              << testing::PrintToString(index);
      }
    }
  }
  if (differences == 0)
  {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << differences << " of " << region.Pixels() * expected.components
                                     << " values differ. The first is " << first.str();
}

} // namespace itk::accel::test
