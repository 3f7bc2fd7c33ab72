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
#include "itkAccelTextureScope.h"

#include "Operations/Common/EnumNames.h"
#include "Runtime/Error.h"
#include "Runtime/Tiling.h"

namespace itk
{

std::ostream &
operator<<(std::ostream & out, AccelTextureEnums::Scope value)
{
  return accel::PrintEnum(out, value, "itk::AccelTextureEnums::Scope", { "WholeImage", "Tiles", "Windows" });
}

namespace accel
{

std::string
TextureScope::FindProblem(const ImageView & input) const
{
  if (kind > Kind::Windows)
  {
    return Text("The Scope is ", kind, '.');
  }
  const auto isTooLong = [](std::int64_t length) { return length < 0 || length > LongestDeviceAxis; };
  if (kind == Kind::Windows && std::ranges::any_of(radius, isTooLong))
  {
    return Text("The Radius is above ", LongestDeviceAxis, " pixels.");
  }
  if (toGray && (input.components == 2 || input.components > 4))
  {
    return Text("ConvertToGray is on, and the input has ", input.components, " channels. It needs 1, 3 or 4.");
  }
  return {};
}

Halo
TextureScope::GetHalo(const Box & whole) const
{
  Halo halo;
  if (kind == Kind::Windows)
  {
    halo.radius = radius;
  }
  else
  {
    halo.block = FitTileSize(kind == Kind::Tiles ? tileSize : Extent{}, whole);
    halo.anchor = whole.index;
  }
  return halo;
}

Box
TextureScope::GetOutputBox(const Box & whole) const
{
  if (kind == Kind::Windows)
  {
    return whole;
  }
  const Extent tile = this->GetHalo(whole).block;
  Box          grid;
  std::transform(whole.size.begin(), whole.size.end(), tile.begin(), grid.size.begin(), DivideRoundingUp);
  return grid;
}

} // namespace accel
} // namespace itk
