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
// Plans and launches UserKernel.cl.

#include "Operations/Common/Counts.h"
#include "Operations/Common/ScalarRange.h"
#include "Runtime/Error.h"
#include "Runtime/KernelArguments.h"
#include "Runtime/Operation.h"
#include "Runtime/Tiling.h"
#include "itkAccelKernelOperation.h"

#include <optional>
#include <set>

namespace itk::accel
{
namespace
{
#include "Operations/UserKernel/UserKernelGeometry.cl"

constexpr int RowsPerThread = 4;

UserKernelImage
Describe(const ImageView & image, const Box & region)
{
  UserKernelImage description{};
  for (unsigned int axis = 0; axis < UserKernel::MostDimensions; ++axis)
  {
    description.stride[axis] = image.Stride(axis);
    description.size[axis] = image.buffered.size[axis];
    description.start[axis] = region.index[axis] - image.buffered.index[axis];
  }
  return description;
}

/** Whether each row of a region starts on a vector of four scalars, and has whole vectors. */
bool
HasAlignedRows(const ImageView & image, const Box & region)
{
  return IsAligned(image, image.Offset(region.index)) && image.Stride(1) % 4 == 0 &&
         region.size[0] * image.components % 4 == 0;
}

class UserKernelOperation : public LocalOperation
{
public:
  explicit UserKernelOperation(const UserKernel & kernel)
    : m_Kernel(kernel)
  {}

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return std::make_unique<UserKernelOperation>(m_Kernel);
  }

  Demands
  GetDemands(const Images & images) const override
  {
    if (m_Kernel.body.find("return") == std::string::npos)
    {
      accelThrow("The body has no return statement. Set one with SetBody(), such as \"return 2 * in0;\".");
    }
    if (m_Kernel.boundary.kind == BoundaryKind::Other)
    {
      accelThrow("A device cannot call this boundary condition. Use ITK's replicate, constant or periodic one.");
    }
    if (m_Kernel.parameters.size() > UserKernel::MostParameters)
    {
      accelThrow(
        "There are ", m_Kernel.parameters.size(), " parameters, and the limit is ", UserKernel::MostParameters, '.');
    }

    // A guess at the work for each neighbour, which only bounds the length of a launch.
    constexpr double operationsPerNeighbour = 20.0;
    Demands          demands;
    demands.needsDouble = this->UsesDouble(images);
    demands.operationsPerPixel = operationsPerNeighbour * images.outputs.front().components;
    for (const std::int64_t radius : m_Kernel.radius)
    {
      demands.operationsPerPixel *= 2.0 * static_cast<double>(radius) + 1.0;
    }
    return demands;
  }

  Halo
  GetHalo() const override
  {
    Halo halo{ m_Kernel.radius, {} };
    for (unsigned int axis = 0; axis < MaximumDimension; ++axis)
    {
      halo.wraps[axis] = m_Kernel.radius[axis] > 0 && m_Kernel.boundary.kind == BoundaryKind::Periodic;
    }
    return halo;
  }

  void
  Prepare(Job & job, const Images & images) override
  {
    const ImageView & output = images.outputs.front();
    const ScalarType  real = this->UsesDouble(images) ? ScalarType::Float64 : ScalarType::Float32;

    std::vector<double> numbers;
    std::string         declarations;
    for (const auto & [name, value] : m_Kernel.parameters)
    {
      declarations +=
        "const Real " + name + " = accelContext->numbers->values[" + std::to_string(numbers.size()) + "];\n";
      numbers.push_back(value);
    }
    numbers.insert(numbers.end(), m_Kernel.boundary.constant.begin(), m_Kernel.boundary.constant.end());
    numbers.resize(std::max(numbers.size(), m_Kernel.parameters.size() + 1));
    m_Numbers = ToReals(numbers, real);

    m_Source.emplace("UserKernel.cl", job.UsesGpuShapes() ? 256 : 64);
    m_Source->Define("REAL", real).Define("OUTPUT", output.type).Define("CHANNELS", output.components);
    m_Source->Define("DIMENSION", output.dimension).Define("INPUTS", images.inputs.size());
    m_Source->Define("PARAMETERS", m_Kernel.parameters.size())
      .Define("CONSTANTS", numbers.size() - m_Kernel.parameters.size());
    m_Source->Define("BOUNDARY", static_cast<int>(m_Kernel.boundary.kind));

    std::string radii;
    std::string given;
    std::string shifts;
    for (unsigned int axis = 0; axis < UserKernel::MostDimensions; ++axis)
    {
      const std::string shift = "d" + std::to_string(axis);
      radii += std::to_string(m_Kernel.radius[axis]) + ',';
      given += axis < output.dimension ? ',' + shift : "";
      shifts += ',' + (axis < output.dimension ? shift : "0");
    }
    m_Source->DefineText("RADII", radii);

    std::string centres;
    for (std::size_t i = 0; i < UserKernel::MostInputs; ++i)
    {
      const std::string n = std::to_string(i);
      const ImageView & input = images.inputs[std::min(i, images.inputs.size() - 1)];
      m_Source->Define(("INPUT" + n).c_str(), input.type).Define(("CHANNELS" + n).c_str(), input.components);

      // The names of inputs that are not set stay undefined, so that using one is a compile error.
      centres += (i < images.inputs.size() ? ", const Real in" : ", const Real accelUnused") + n;
      if (i < images.inputs.size())
      {
        m_Source->Append(
          Text("#define Input", n, '(', given.substr(1), ") AccelRead", n, "(accelContext, channel", shifts, ")\n"));
        m_Source->Append(Text("#define Channel", n, "(c", given, ") AccelRead", n, "(accelContext, c", shifts, ")\n"));
      }
    }
    m_Source->Append("ACCEL_FUNCTION Real AccelBody(const AccelContext * accelContext, const Int32 channel" + centres +
                     ")\n{\n");
    m_Source->Append("#line 1 \"parameters\"\n" + declarations + "{\n#line 1 \"body\"\n" + m_Kernel.body +
                     "\n}\nreturn 0;\n}\n");
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const Box &        region = slab.region;
    UserKernelGeometry geometry{};
    geometry.output = Describe(slab.output, region);
    std::copy_n(region.index.begin(), UserKernel::MostDimensions, geometry.index);
    std::copy_n(region.size.begin(), UserKernel::MostDimensions, geometry.size);

    std::array<DeviceMemoryPointer, UserKernel::MostInputs> inputs;
    bool movesFours = m_Kernel.radius == Extent{} && HasAlignedRows(slab.output, region);
    for (std::size_t i = 0; i < slab.inputs.size(); ++i)
    {
      inputs[i] = slab.inputs[i].device;
      geometry.inputs[i] = Describe(slab.inputs[i], region);
      movesFours =
        movesFours && slab.inputs[i].components == slab.output.components && HasAlignedRows(slab.inputs[i], region);
    }

    const int          lanes = movesFours ? 4 : 1;
    const int          threads = m_Source->GetThreads();
    const std::int64_t threadsX = region.size[0] * slab.output.components / lanes;
    const std::int64_t threadsY = DivideRoundingUp(region.size[1], RowsPerThread);
    const int          widest = threadsY < 4 ? threads : 64;
    geometry.threadShift = BitsFor(std::min<std::int64_t>(threadsX, widest));
    geometry.groupsX = DivideRoundingUp(threadsX, 1 << geometry.threadShift);
    geometry.groupsY = DivideRoundingUp(threadsY, threads >> geometry.threadShift);
    const std::int64_t groups = region.Pixels() / region.size[0] / region.size[1] * geometry.groupsX * geometry.groupsY;

    ProgramSource source = *m_Source;
    source.Define("LANES", lanes).Define("ROWS", RowsPerThread);
    const Argument numbers{ nullptr, m_Numbers.data(), m_Numbers.size() };
    job.Launch(source,
               "RunUserKernel",
               groups,
               inputs[0],
               inputs[1],
               inputs[2],
               inputs[3],
               slab.output.device,
               geometry,
               numbers);
  }

private:
  bool
  UsesDouble(const Images & images) const
  {
    const auto isWide = [](const ImageView & image) { return !FitsFloat(image.type); };
    return m_Kernel.doublePrecision || isWide(images.outputs.front()) || std::ranges::any_of(images.inputs, isWide);
  }

  const UserKernel &           m_Kernel;
  std::optional<ProgramSource> m_Source;
  std::vector<std::byte>       m_Numbers;
};
} // namespace

void
VerifyParameterName(const std::string & name)
{
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (name.empty() || letters.find(name.front()) == std::string::npos ||
      name.find_first_not_of(std::string(letters) + "0123456789_") != std::string::npos)
  {
    accelThrow("The parameter name \"", name, "\" must be a letter followed by letters, digits and underscores.");
  }
  const std::set<std::string> taken{ "in0", "in1", "in2", "in3", "channel", "Real", "accelContext" };
  if (taken.contains(name))
  {
    accelThrow("The parameter name \"", name, "\" already has a meaning in the body. Choose another.");
  }
}

void
RunUserKernel(Executor & executor, const UserKernel & kernel, const Executor::Ports & inputs, const ImagePort & output)
{
  UserKernelOperation operation(kernel);
  executor.Run(operation, inputs, { output });
}

} // namespace itk::accel
