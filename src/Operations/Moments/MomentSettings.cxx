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
#include "Operations/Moments/ZernikeBasis.h"
#include "Runtime/Error.h"

#include <cmath>

namespace itk
{

std::ostream &
operator<<(std::ostream & out, AccelZernikeMomentsEnums::Form value)
{
  return accel::PrintEnum(out, value, "itk::AccelZernikeMomentsEnums::Form", { "Magnitude", "Complex" });
}

std::ostream &
operator<<(std::ostream & out, AccelZernikeMomentsEnums::Normalization value)
{
  return accel::PrintEnum(out, value, "itk::AccelZernikeMomentsEnums::Normalization", { "Area", "Mass" });
}

std::ostream &
operator<<(std::ostream & out, AccelZernikeMomentsEnums::Sampling value)
{
  return accel::PrintEnum(out, value, "itk::AccelZernikeMomentsEnums::Sampling", { "PixelAreas", "PixelCenters" });
}

namespace accel
{
namespace
{
/** Floats tell the pixels of a patch this long apart, with some bits to spare. */
constexpr std::int64_t LongestPatch = std::int64_t{ 1 } << 20;

std::string
FindZernikeProblem(const MomentSettings & settings, const Extent & size, bool isWindow)
{
  if (settings.form > MomentSettings::Form::Complex || settings.normalization > MomentSettings::Normalization::Mass ||
      settings.sampling > MomentSettings::Sampling::PixelCenters)
  {
    return Text("One of ", settings.form, ", ", settings.normalization, " and ", settings.sampling, " is not valid.");
  }
  if (!(settings.discRadius == 0 || (settings.discRadius >= 0.5 && settings.discRadius <= LongestPatch)))
  {
    return Text("The DiscRadius is ", settings.discRadius, ". It must be 0, or from 0.5 to ", LongestPatch, " pixels.");
  }
  for (const double offset : settings.centerOffset)
  {
    if (!(std::abs(offset) <= LongestPatch))
    {
      return Text("The CenterOffset has ", offset, ". It must be within ", LongestPatch, " pixels.");
    }
    if (isWindow && offset != 0)
    {
      return "The CenterOffset is not zero, and a window's disc is centred on its pixel.";
    }
  }
  if (isWindow && CountWeights(settings, size) > MostWeights)
  {
    return Text("Windows of this Radius and Order need ",
                CountWeights(settings, size),
                " weights, and the limit is ",
                MostWeights,
                ". Lower either, or use tiles.");
  }
  return {};
}
} // namespace

std::string
MomentSettings::FindProblem(const TextureScope & scope, const Box & whole, unsigned int channels) const
{
  // Above 200, the powers of a chord's length underflow a float where they matter, and a volume has millions.
  const unsigned int mostOrder = basis == Basis::Legendre && dimension == 2 ? 1000 : 200;
  if (order > mostOrder)
  {
    return Text("The Order is ", order, ", and the limit is ", mostOrder, '.');
  }
  if (constexpr unsigned int mostValues = 1U << 26; channels > mostValues / this->CountValues())
  {
    return Text("The Order gives ", channels, " channels over ", mostValues, " values a pixel, which is the limit.");
  }
  const Extent size = PatchSizeOf(scope.GetHalo(whole));
  if (const std::int64_t longest = *std::ranges::max_element(size); longest > LongestPatch)
  {
    return Text("Moments span at most ", LongestPatch, " pixels, not ", longest, ". Use smaller tiles or windows.");
  }
  return basis == Basis::Zernike ? FindZernikeProblem(*this, size, scope.kind == TextureScope::Kind::Windows) : "";
}

unsigned int
MomentSettings::CountMoments() const
{
  return basis == Basis::Zernike ? CountZernikeMomentsBelow(order + 1)
                                 : CountLegendreMomentsBelow(order + 1, dimension);
}

unsigned int
MomentSettings::CountValues() const
{
  return this->CountMoments() * (basis == Basis::Zernike && form == Form::Complex ? 2 : 1);
}

} // namespace accel
} // namespace itk
