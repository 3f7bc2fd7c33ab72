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
// A user's kernel, and a chain of five filters that hand off on the device.

#include "FilterWorkload.h"
#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelKernelImageFilter.h"
#include "itkUnaryGeneratorImageFilter.h"

namespace itk::accel::benchmark
{
namespace
{
using Plane = Image<float, 2>;

std::unique_ptr<Workload>
MakePointwise(const Sizes & sizes)
{
  using FilterType = AccelKernelImageFilter<Plane>;
  const auto input = NoiseImage<Plane>(ToSize<2>(sizes), 1.0);
  const auto stock = UnaryGeneratorImageFilter<Plane, Plane>::New();
  stock->SetInput(input);
  stock->SetFunctor([](float value) { return 1.5F * value + 1; });
  const auto configure = [](FilterType * filter) {
    filter->SetBody("return gain * in0 + 1;");
    filter->SetParameter("gain", 1.5);
  };
  return std::make_unique<FilterWorkload<FilterType>>(input, configure, stock, 0.0);
}

/** Five convolutions with 7 x 7 taps. Its only mode is "host". */
class Chain : public Workload
{
public:
  explicit Chain(const Sizes & sizes)
    : m_Input(NoiseImage<Plane>(ToSize<2>(sizes), 1.0))
  {}

  double
  Measure(const Request & request) override
  {
    AccelConfiguration::SetDevice(request.device);
    const auto   filters = this->Connect<AccelConvolutionImageFilter<Plane>>();
    const double seconds = TimeOnHost([&] {
      filters.front()->Modified();
      filters.back()->Update();
    });

    const auto stock = this->Connect<ConvolutionImageFilter<Plane>>();
    auto       strip = m_Input->GetLargestPossibleRegion();
    strip.SetSize(0, std::min<SizeValueType>(strip.GetSize(0), 4));
    stock.back()->UpdateOutputInformation();
    stock.back()->GetOutput()->SetRequestedRegion(strip);
    stock.back()->Update();
    for (const Index<2> & index : ImageRegionIndexRange<2>(strip))
    {
      const float expected = stock.back()->GetOutput()->GetPixel(index);
      if (!(std::abs(filters.back()->GetOutput()->GetPixel(index) - expected) <= 5e-5 * expected))
      {
        throw std::runtime_error("The output differs from the reference.");
      }
    }
    return seconds;
  }

private:
  template <typename TFilter>
  std::array<typename TFilter::Pointer, 5>
  Connect() const
  {
    std::array<typename TFilter::Pointer, 5> filters;
    const Plane *                            input = m_Input;
    for (auto & filter : filters)
    {
      filter = TFilter::New();
      filter->SetInput(input);
      filter->SetKernelImage(NoiseImage<Plane>({ 7, 7 }, 1.0 / 25));
      filter->SetReleaseDataFlag(&filter != &filters.back());
      input = filter->GetOutput();
    }
    return filters;
  }

  Plane::Pointer m_Input;
};

const Registration pointwise("pointwise", MakePointwise);
const Registration chain("chain", [](const Sizes & sizes) { return std::make_unique<Chain>(sizes); });
} // namespace
} // namespace itk::accel::benchmark
