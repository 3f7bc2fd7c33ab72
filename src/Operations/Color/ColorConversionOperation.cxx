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
#include "itkAccelColorConversionOperation.h"

#include "Operations/Common/EnumNames.h"
#include "Operations/Common/ScalarRange.h"
#include "Operations/Common/Window.h"
#include "Runtime/Error.h"
#include "Runtime/Tuning.h"

namespace itk
{

std::ostream &
operator<<(std::ostream & out, AccelColorConversionEnums::ColorSpace value)
{
  return accel::PrintEnum(out,
                          value,
                          "itk::AccelColorConversionEnums::ColorSpace",
                          { "SRGB", "LinearRGB", "XYZ", "Lab", "Luv", "HSV", "CMYK", "Gray" });
}

namespace accel
{
namespace
{
/** Joins the rows of two windows into one for as long as they follow each other in both buffers. */
void
JoinRows(Window & source, Window & target)
{
  for (unsigned int axis = 1; axis < WindowAxes; ++axis)
  {
    const auto follows = [&](const Window & window) {
      return window.stride[axis] == window.size[0] * window.stride[0];
    };
    if (follows(source) && follows(target))
    {
      source.size[0] = target.size[0] *= target.size[axis];
      source.size[axis] = target.size[axis] = 1;
    }
  }
}

class ColorConversion : public LocalOperation
{
public:
  ColorConversion(ColorSpace from, const ImageView & input, ColorSpace to, const ImageView & output)
    : m_Clone([=] { return std::make_unique<ColorConversion>(from, input, to, output); })
    , m_Real(FitsFloat(input.type) && FitsFloat(output.type) ? ScalarType::Float32 : ScalarType::Float64)
    , m_Source("ColorConversion.cl", Tuned("ColorThreads", 128))
    , m_CanTabulateGamma(input.type == ScalarType::UInt8 && from == ColorSpace::SRGB && to >= ColorSpace::LinearRGB &&
                         to <= ColorSpace::Luv)
  {
    constexpr std::size_t mostLocalBytes = 28 << 10;
    const int             mostItems = static_cast<int>(mostLocalBytes / (m_Source.GetThreads() * output.PixelBytes()));
    const int             items = std::min(Tuned("ColorItems", 6), mostItems);
    m_RunPixels = items * m_Source.GetThreads();

    m_Source.Define("ITEMS", items).Define("REAL", m_Real);
    this->DefineImage("INPUT", from, input);
    this->DefineImage("OUTPUT", to, output);
  }

  std::unique_ptr<LocalOperation>
  Clone() const override
  {
    return m_Clone();
  }

  Demands
  GetDemands(const Images &) const override
  {
    return { m_Real == ScalarType::Float64, 100.0, 0.0, m_Source.GetKey() };
  }

  Halo
  GetHalo() const override
  {
    return {};
  }

  void
  Prepare(Job & job, const Images &) override
  {
    // A GPU computes a power sooner than it looks one up.
    m_Source.Define("GAMMA_TABLE", m_CanTabulateGamma && !job.UsesGpuShapes());
  }

  void
  Launch(Job & job, const Slab & slab) override
  {
    const ImageView & input = slab.inputs.front();
    ForEachWindowBox(slab.region, [&](const Box & box) {
      Window source = WindowOf(input, box);
      Window target = WindowOf(slab.output, box);
      JoinRows(source, target);
      const std::uint32_t runs = DivideRoundingUp(target.size[0], m_RunPixels);
      const std::int64_t  groups = runs * (box.Pixels() / target.size[0]);
      job.Launch(m_Source, "ConvertColors", groups, input.device, slab.output.device, source, target, runs);
    });
  }

private:
  void
  DefineImage(const std::string & name, ColorSpace space, const ImageView & image)
  {
    const std::uint64_t maximum = IsFloatingPoint(image.type) ? 0 : LargestWholeNumber(image.type);
    m_Source.Define(name.c_str(), image.type)
      .Define((name + "_SPACE").c_str(), static_cast<int>(space))
      .Define((name + "_COLORS").c_str(), CountChannels(space))
      .Define((name + "_CHANNELS").c_str(), image.components)
      .DefineText((name + "_MAXIMUM").c_str(), std::to_string(maximum) + 'U');
  }

  std::function<std::unique_ptr<LocalOperation>()> m_Clone;

  ScalarType    m_Real;
  ProgramSource m_Source;
  bool          m_CanTabulateGamma;
  int           m_RunPixels{ 0 };
};
} // namespace

unsigned int
CountChannels(ColorSpace space)
{
  return space == ColorSpace::CMYK ? 4 : (space == ColorSpace::Gray ? 1 : 3);
}

std::string
FindChannelProblem(ColorSpace from, unsigned int inputChannels, ColorSpace to, unsigned int outputChannels)
{
  const auto mismatch = [](const char * image, unsigned int channels, ColorSpace space, const char * alpha) {
    return Text("The ", image, " has ", channels, " channels, and ", space, " needs ", CountChannels(space), alpha);
  };
  if (std::max(from, to) > ColorSpace::Gray)
  {
    return from > to ? "InputColorSpace is not a colour space." : "OutputColorSpace is not a colour space.";
  }
  const bool hasAlpha = inputChannels == CountChannels(from) + 1;
  if (inputChannels != CountChannels(from) && !hasAlpha)
  {
    return mismatch("input", inputChannels, from, ", or one more for alpha. Check InputColorSpace.");
  }
  if (outputChannels != CountChannels(to) && outputChannels != CountChannels(to) + (hasAlpha ? 1 : 0))
  {
    return mismatch("output", outputChannels, to, ", or one more if the input has alpha. Check OutputColorSpace.");
  }
  return {};
}

void
RunColorConversion(Executor &        executor,
                   ColorSpace        from,
                   const ImagePort & input,
                   ColorSpace        to,
                   const ImagePort & output)
{
  ColorConversion operation(from, input.view, to, output.view);
  executor.Run(operation, { input }, { output });
}

} // namespace accel
} // namespace itk
