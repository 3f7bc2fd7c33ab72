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
#include "Operations/Convolution/PassLayout.h"

#include <cmath>

namespace itk::accel
{

PassLayout::PassLayout(const ImageView & input, const ImageView & output, const Box & region, const Extent & radius)
{
  geometry.outputOffset = output.Offset(region.index);
  geometry.outerTaps = 1;

  const auto components = static_cast<Int32>(input.components);
  if (input.components > MostInterleavedChannels)
  {
    geometry.axis[axes++] = { 1, 1, components, components, 0, 1, 1, 0, 0, 0 };
  }
  else
  {
    channels = components;
  }
  for (unsigned int imageAxis = 0; imageAxis < input.dimension || axes < 3; ++imageAxis, ++axes)
  {
    const Int32       scale = axes == 0 ? channels : 1;
    ConvolutionAxis & axis = geometry.axis[axes];
    axis.inputStride = input.Stride(imageAxis) / scale;
    axis.outputStride = output.Stride(imageAxis) / scale;
    axis.inputSize = input.buffered.size[imageAxis] * scale;
    axis.outputSize = region.size[imageAxis] * scale;
    axis.start = (region.index[imageAxis] - radius[imageAxis] - input.buffered.index[imageAxis]) * scale;
    axis.taps = 2 * radius[imageAxis] + 1;
    axis.groups = axis.outputSize;
  }
}

void
PassLayout::Finish(ProgramSource & source, const ImageView & input, const ImageView & output)
{
  bool outputIsAligned = IsAligned(output, geometry.outputOffset);
  for (int a = 1; a < axes; ++a)
  {
    outputIsAligned = outputIsAligned && (geometry.axis[a].outputStride % 4 == 0 || geometry.axis[a].outputSize == 1);
  }
  geometry.outputIsAligned = outputIsAligned ? 1 : 0;

  for (int a = 0; a < axes; ++a)
  {
    ConvolutionAxis & axis = geometry.axis[a];
    axis.reciprocalShift = 31 + (axis.groups > 1 ? std::ilogb(axis.groups - 1) + 1 : 0);
    axis.reciprocal = (std::uint64_t{ 1 } << axis.reciprocalShift) / axis.groups + 1;
  }

  source.Define("INPUT", input.type).Define("OUTPUT", output.type).Define("AXES", axes).Define("CHANNELS", channels);
}

std::int64_t
PassLayout::CountGroups() const
{
  std::int64_t groups = 1;
  for (int a = 0; a < axes; ++a)
  {
    groups *= geometry.axis[a].groups;
  }
  return groups;
}

DeviceMemoryPointer
UploadConstants(Job & job, const Boundary & boundary, std::size_t count, const Summation & summation)
{
  if (boundary.kind != BoundaryKind::Constant)
  {
    return nullptr;
  }
  return job.Upload(ToReals({ boundary.constant.begin(), boundary.constant.begin() + count }, summation.GetType()));
}

std::size_t
CountConstants(const Boundary & boundary)
{
  const std::vector<double> & values = boundary.constant;
  return std::ranges::adjacent_find(values, std::not_equal_to<>()) == values.end() ? 1 : values.size();
}

} // namespace itk::accel
