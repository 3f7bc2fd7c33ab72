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
// "canny" is ITK's algorithm from float to float, and "canny-uint8" writes bytes. "sobel-canny" blurs and detects on
// bytes. Their image has curved edges under noise. "-noise" is all noise, and "-spiral" one weak edge with a strong
// start. "canny-batch" is many planes, with their number as the last size and the number of threads as the mode.

#include "FilterWorkload.h"
#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelSobelCannyImageFilter.h"
#include "itkCastImageFilter.h"
#include "itkConvolutionImageFilter.h"
#include "itkImageRegionIteratorWithIndex.h"

#include <future>

namespace itk::accel::benchmark
{
namespace
{
/** From 0 to 1. */
using Pattern = double (*)(double x, double y, double z, double noise);

double
Waves(double x, double y, double z, double noise)
{
  return 0.4 + 0.1 * std::sin(x / 5 + 3 * std::sin(y / 37) + z / 11) +
         0.3 * std::sin(y / 17 + z / 23) * std::sin(x / 29) + 0.2 * noise;
}

double
OnlyNoise(double, double, double, double noise)
{
  return noise;
}

double
Spiral(double x, double y, double, double)
{
  const double radius = std::hypot(x, y);
  return 0.5 + (0.06 + 0.4 * std::exp(-radius / 20)) * std::sin(0.4 * radius - std::atan2(y, x));
}

/** Coordinates count from the middle. */
template <typename TImage>
typename TImage::Pointer
PatternImage(const Sizes & sizes, Pattern pattern, double scale)
{
  constexpr unsigned int dimension = TImage::ImageDimension;
  const auto             image = TImage::New();
  image->SetRegions(ToSize<dimension>(sizes));
  image->Allocate();
  const auto fill = [&](const ImageRegion<dimension> & part) {
    for (ImageRegionIteratorWithIndex<TImage> pixel(image, part); !pixel.IsAtEnd(); ++pixel)
    {
      const auto at = [&](unsigned int axis) {
        return axis < dimension ? static_cast<double>(pixel.GetIndex()[axis]) - 0.5 * static_cast<double>(sizes[axis])
                                : 0.0;
      };
      pixel.Set(scale * pattern(at(0), at(1), at(2), Noise(image->ComputeOffset(pixel.GetIndex()))));
    }
  };
  MultiThreaderBase::New()->ParallelizeImageRegion<dimension>(image->GetBufferedRegion(), fill, nullptr);
  return image;
}

/** Serves any region from one result for the whole image. Stock Canny cannot make a part, and takes long. */
template <typename TImage>
class WholeImageSource : public ImageSource<TImage>
{
public:
  using Self = WholeImageSource;
  using Pointer = SmartPointer<Self>;
  itkSimpleNewMacro(Self);

  typename TImage::RegionType               region;
  std::function<typename TImage::Pointer()> compute;

protected:
  void
  GenerateOutputInformation() override
  {
    this->GetOutput()->SetLargestPossibleRegion(region);
  }

  void
  GenerateData() override
  {
    if (m_ResultTime != this->GetMTime())
    {
      m_Result = compute();
      m_ResultTime = this->GetMTime();
    }
    this->GraftOutput(m_Result);
  }

private:
  typename TImage::Pointer m_Result;
  ModifiedTimeType         m_ResultTime{ 0 };
};

template <typename TFilter, typename TConfigure, typename TCompute>
std::unique_ptr<Workload>
MakeWorkload(const typename TFilter::InputImageType::Pointer & input,
             const TConfigure &                                configure,
             const TCompute &                                  compute)
{
  const auto reference = WholeImageSource<typename TFilter::OutputImageType>::New();
  reference->region = input->GetBufferedRegion();
  reference->compute = compute;
  return std::make_unique<FilterWorkload<TFilter>>(input, configure, reference, 0.0);
}

constexpr auto ConfigureCanny = [](const auto & filter) {
  filter->SetVariance(2.0);
  filter->SetLowerThreshold(0.01);
  filter->SetUpperThreshold(0.03);
};

template <typename TOutputPixel, unsigned int VDimension>
std::unique_ptr<Workload>
MakeCanny(const Sizes & sizes, Pattern pattern)
{
  using ImageType = Image<float, VDimension>;
  using OutputImageType = Image<TOutputPixel, VDimension>;
  const auto input = PatternImage<ImageType>(sizes, pattern, 1.0);
  const auto runStock = [=]() -> typename OutputImageType::Pointer {
    const auto stock = CannyEdgeDetectionImageFilter<ImageType, ImageType>::New();
    const auto cast = CastImageFilter<ImageType, OutputImageType>::New();
    ConfigureCanny(stock);
    stock->SetInput(input);
    cast->SetInput(stock->GetOutput());
    cast->InPlaceOn();
    cast->Update();
    return cast->GetOutput();
  };
  return MakeWorkload<AccelCannyEdgeDetectionImageFilter<ImageType, OutputImageType>>(input, ConfigureCanny, runStock);
}

/** Each thread has a filter of its own, and takes the next image that is not done. */
class CannyBatch : public Workload
{
public:
  explicit CannyBatch(const Sizes & sizes)
    : m_Stack(PatternImage<Image<float, 3>>(sizes, Waves, 1.0))
  {
    const Size<2> size{ sizes[0], sizes[1] };
    for (std::size_t i = 0; i < sizes[2]; ++i)
    {
      const auto & plane = m_Planes.emplace_back(Plane::New());
      plane->SetRegions(size);
      plane->GetPixelContainer()->SetImportPointer(m_Stack->GetBufferPointer() + i * size[0] * size[1],
                                                   size[0] * size[1]);
    }
  }

  double
  Measure(const Request & request) override
  {
    AccelConfiguration::SetDevice(request.device);
    std::vector<Filter::Pointer> filters(std::stoul(request.mode));
    std::generate(filters.begin(), filters.end(), Filter::New);
    std::for_each(filters.begin(), filters.end(), ConfigureCanny);
    const double seconds = TimeOnHost([&] {
      std::atomic<std::size_t> next{ filters.size() };
      const auto               work = [&](std::size_t thread) {
        for (std::size_t i = thread; i < m_Planes.size(); i = next++)
        {
          filters[thread]->SetInput(m_Planes[i]);
          filters[thread]->Update();
        }
      };
      std::vector<std::future<void>> threads(filters.size());
      for (std::size_t thread = 0; thread < threads.size(); ++thread)
      {
        threads[thread] = std::async(std::launch::async, work, thread);
      }
      std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::future<void>::get));
    });

    for (const Filter::Pointer & filter : filters)
    {
      const auto stock = CannyEdgeDetectionImageFilter<Plane, Plane>::New();
      ConfigureCanny(stock);
      stock->SetInput(filter->GetInput());
      stock->Update();
      const ImageView expected = PortOf(stock->GetOutput()).view;
      if (std::memcmp(expected.host, filter->GetOutput()->GetBufferPointer(), expected.Bytes()) != 0)
      {
        throw std::runtime_error("The output differs from the reference.");
      }
    }
    return seconds;
  }

private:
  using Plane = Image<float, 2>;
  using Filter = AccelCannyEdgeDetectionImageFilter<Plane>;

  Image<float, 3>::Pointer    m_Stack;
  std::vector<Plane::Pointer> m_Planes;
};

using Bytes = Image<std::uint8_t, 2>;
constexpr int SobelLower = 20;
constexpr int SobelUpper = 60;

/** A stock convolution with the product of two lines. Integer taps keep it exact. */
template <typename TImage>
Image<int, 2>::Pointer
Convolve(const TImage * image, const std::vector<int> & alongX, const std::vector<int> & alongY)
{
  const auto kernel = Image<int, 2>::New();
  kernel->SetRegions(Size<2>{ alongX.size(), alongY.size() });
  kernel->Allocate();
  for (const auto & index : ImageRegionIndexRange<2>(kernel->GetBufferedRegion()))
  {
    kernel->SetPixel(index, alongX[index[0]] * alongY[index[1]]);
  }
  const auto filter = ConvolutionImageFilter<TImage, Image<int, 2>, Image<int, 2>>::New();
  filter->SetInput(image);
  filter->SetKernelImage(kernel);
  filter->Update();
  return filter->GetOutput();
}

/** The textbook's steps one by one on the host, for a sigma of 1 and the L2 norm. */
Bytes::Pointer
PlainSobelCanny(const Bytes * input)
{
  const ImageRegion<2> & region = input->GetBufferedRegion();
  const std::vector<int> taps{ 1, 14, 62, 102, 62, 14, 1 };
  const auto             blurred = Convolve(input, taps, taps);
  std::for_each_n(
    blurred->GetBufferPointer(), region.GetNumberOfPixels(), [](int & sum) { sum = (sum + 0x8000) >> 16; });
  const auto x = Convolve(blurred.GetPointer(), { 1, 0, -1 }, { 1, 2, 1 });
  const auto y = Convolve(blurred.GetPointer(), { 1, 2, 1 }, { 1, 0, -1 });

  const auto squared = [&](const Index<2> & at) {
    return region.IsInside(at) ? Math::sqr(x->GetPixel(at)) + Math::sqr(y->GetPixel(at)) : 0;
  };
  const auto isMaximumAbove = [&](const Index<2> & at, int threshold) {
    const int here = squared(at);
    if (here <= threshold * threshold)
    {
      return false;
    }
    const std::array<Offset<2>, 4> steps{ { { 1, 0 }, { 1, 1 }, { 0, 1 }, { -1, 1 } } };
    const auto direction = std::lround(std::atan2(y->GetPixel(at), x->GetPixel(at)) / Math::pi_over_4 + 4) % 4;
    return here > squared(at - steps[direction]) && here + (direction + 1) % 2 > squared(at + steps[direction]);
  };

  const auto edges = Bytes::New();
  edges->SetRegions(region);
  edges->Allocate(true);
  std::vector<Index<2>> open;
  const auto            visit = [&](const Index<2> & at, int threshold) {
    if (region.IsInside(at) && edges->GetPixel(at) == 0 && isMaximumAbove(at, threshold))
    {
      edges->SetPixel(at, 255);
      open.push_back(at);
    }
  };
  for (const auto & seed : ImageRegionIndexRange<2>(region))
  {
    for (visit(seed, SobelUpper); !open.empty();)
    {
      const Index<2> at = open.back();
      open.pop_back();
      for (int i = 0; i < 9; ++i)
      {
        visit(at + Offset<2>{ i % 3 - 1, i / 3 - 1 }, SobelLower);
      }
    }
  }
  return edges;
}

std::unique_ptr<Workload>
MakeSobelCanny(const Sizes & sizes, Pattern pattern)
{
  using FilterType = AccelSobelCannyImageFilter<Bytes>;
  const auto input = PatternImage<Bytes>(sizes, pattern, 255.0);
  const auto configure = [](FilterType * filter) {
    filter->SetSigma(1.0);
    filter->UseL2NormOn();
    filter->SetLowerThreshold(SobelLower);
    filter->SetUpperThreshold(SobelUpper);
  };
  return MakeWorkload<FilterType>(input, configure, [=] { return PlainSobelCanny(input); });
}

void
RegisterAll(const std::string & suffix, Pattern pattern)
{
  Registration("canny" + suffix, [=](const Sizes & sizes) {
    return sizes.size() == 2 ? MakeCanny<float, 2>(sizes, pattern) : MakeCanny<float, 3>(sizes, pattern);
  });
  Registration("canny-uint8" + suffix, [=](const Sizes & sizes) { return MakeCanny<std::uint8_t, 2>(sizes, pattern); });
  Registration("sobel-canny" + suffix, [=](const Sizes & sizes) { return MakeSobelCanny(sizes, pattern); });
}

const bool registered = [] {
  Registration("canny-batch", [](const Sizes & sizes) { return std::make_unique<CannyBatch>(sizes); });
  RegisterAll("", Waves);
  RegisterAll("-noise", OnlyNoise);
  RegisterAll("-spiral", Spiral);
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
