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
#include "Operations/Common/ScalarRange.h"
#include "Runtime/Error.h"
#include "Runtime/ProgramSource.h"
#include "itkAccelLocalBinaryPatternOperation.h"

#include <cmath>

namespace itk
{

std::ostream &
operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Neighborhood value)
{
  return accel::PrintEnum(out, value, "itk::AccelLocalBinaryPatternEnums::Neighborhood", { "Circle", "Square" });
}

std::ostream &
operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Method value)
{
  return accel::PrintEnum(out,
                          value,
                          "itk::AccelLocalBinaryPatternEnums::Method",
                          { "Default", "RotationInvariant", "Uniform", "NonRotationInvariantUniform", "Variance" });
}

std::ostream &
operator<<(std::ostream & out, AccelLocalBinaryPatternEnums::Planes value)
{
  return accel::PrintEnum(out, value, "itk::AccelLocalBinaryPatternEnums::Planes", { "Slices", "ThreeOrthogonal" });
}

namespace accel
{

std::string
PatternSettings::FindProblem(const ImageView & output) const
{
  // Offsets added to coordinates have to fit 32 bits.
  constexpr double largestRadius = 1e9;
  if (neighborhood > Neighborhood::Square || method > Method::Variance || planes > Planes::ThreeOrthogonal)
  {
    return Text("Neighborhood, Method or Planes has no valid value: ", neighborhood, ", ", method, ", ", planes, '.');
  }
  if (points < 1 || points > 32)
  {
    return Text("NumberOfPoints is ", points, ". It must be from 1 to 32.");
  }
  if (!(radius > 0 && radius <= largestRadius))
  {
    return Text("Radius is ", radius, ". It must be above 0, and at most ", largestRadius, '.');
  }
  if (neighborhood == Neighborhood::Square && (points != 8 || radius != 1))
  {
    return "The Square neighborhood is 3x3. Leave NumberOfPoints at 8 and Radius at 1, or use the Circle.";
  }
  if (planes == Planes::ThreeOrthogonal && output.dimension < 3)
  {
    return "Planes is ThreeOrthogonal, which needs an image of at least three dimensions.";
  }
  if (output.components != this->CountPlanes())
  {
    return Text("The output has ", output.components, " channels, and ", planes, " needs ", this->CountPlanes(), '.');
  }
  if (method == Method::Variance && !IsFloatingPoint(output.type))
  {
    return Text("The output type ", NameOf(output.type), " cannot hold the Variance. Use float or double.");
  }
  if (method != Method::Variance && this->CountCodes() - 1 > LargestWholeNumber(output.type))
  {
    return Text("The output type ", NameOf(output.type), " is too narrow for codes up to ", this->CountCodes() - 1) +
           ". Use a wider type, fewer points or a uniform method.";
  }
  return {};
}

std::uint64_t
PatternSettings::CountCodes() const
{
  switch (method)
  {
    case Method::Uniform:
      return points + 2;
    case Method::NonRotationInvariantUniform:
      return points * (points - 1) + 3;
    case Method::Variance:
      return 0;
    default:
      return std::uint64_t{ 1 } << points;
  }
}

Halo
PatternSettings::GetHalo() const
{
  Halo halo;
  std::fill_n(halo.radius.begin(), planes == Planes::Slices ? 2 : 3, std::llround(std::ceil(radius)));
  return halo;
}

} // namespace accel
} // namespace itk
