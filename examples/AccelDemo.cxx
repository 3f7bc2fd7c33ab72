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

// Smooths an image and brings out its edges, with Accel and with stock ITK, and compares times and results.

#include "AccelDemo/Channels.h"
#include "AccelDemo/Picture.h"
#include "Common/Program.h"

#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelConfiguration.h"
#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"
#include "itkAccelLocalBinaryPatternImageFilter.h"
#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkIndexRange.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <numeric>
#include <stdexcept>

namespace
{
/** Any further axis is time, and is not smoothed along. */
constexpr unsigned int MaximumSpatialAxes = 3;

constexpr double PixelVariance = 2.25;

/** One filter's figures over all channels. Times are in milliseconds. */
struct Comparison
{
  double      stock{};
  double      firstRun{};
  double      nextRun{};
  double      largestDifference{};
  double      largestValue{};
  std::string device;
};

std::string
Describe(const std::string & name)
{
  for (const auto & device : itk::AccelConfiguration::GetDevices())
  {
    if (device.name == name)
    {
      return name + ", " + device.description;
    }
  }
  return name;
}

/** Each pixel less the mean of the ball around it. No product of 1-D kernels gives that. */
template <typename TImage>
typename TImage::Pointer
MakeEdgeKernel()
{
  constexpr itk::IndexValueType radius = 2;
  auto                          region = typename TImage::RegionType(TImage::SizeType::Filled(1));
  typename TImage::IndexType    centre{};
  for (unsigned int axis = 0; axis < std::min(TImage::ImageDimension, MaximumSpatialAxes); ++axis)
  {
    region.SetSize(axis, 2 * radius + 1);
    centre[axis] = radius;
  }

  std::vector<typename TImage::IndexType> ball;
  for (const auto & index : itk::ImageRegionIndexRange<TImage::ImageDimension>(region))
  {
    const auto offset = index - centre;
    if (std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0) <= radius * (radius + 1))
    {
      ball.push_back(index);
    }
  }

  auto kernel = TImage::New();
  kernel->SetRegions(region);
  kernel->Allocate(true);
  for (const auto & index : ball)
  {
    kernel->SetPixel(index, -1.0f / ball.size());
  }
  kernel->GetPixel(centre) += 1.0f;
  return kernel;
}

/** The Gaussian's variance in pixels, and thresholds that follow the image's range. */
template <typename TFilter>
void
ConfigureCanny(TFilter & filter)
{
  const auto * const image = filter.GetInput();
  auto               variance = TFilter::ArrayType::Filled(0.0);
  for (unsigned int axis = 0; axis < std::min(TFilter::ImageDimension, MaximumSpatialAxes); ++axis)
  {
    variance[axis] = PixelVariance * itk::Math::sqr(image->GetSpacing()[axis]);
  }
  const auto [lowest, highest] = example::FindRange(*image);
  filter.SetVariance(variance);
  filter.SetLowerThreshold(0.015f * (highest - lowest));
  filter.SetUpperThreshold(0.04f * (highest - lowest));
}

double
TimeUpdate(itk::ProcessObject & filter)
{
  filter.Modified();
  const auto start = std::chrono::steady_clock::now();
  filter.Update();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void
AddDifferences(const float * actual, const float * expected, size_t count, Comparison & comparison)
{
  for (size_t i = 0; i < count; ++i)
  {
    if (std::isfinite(actual[i]) && std::isfinite(expected[i]))
    {
      comparison.largestDifference =
        std::max(comparison.largestDifference, std::abs(double{ actual[i] } - expected[i]));
      comparison.largestValue = std::max<double>(comparison.largestValue, std::abs(expected[i]));
    }
    else if (std::isfinite(actual[i]) != std::isfinite(expected[i]))
    {
      comparison.largestDifference = HUGE_VAL;
    }
  }
}

template <typename TAccel>
void
TimeAccel(TAccel & accel, const std::string & device, Comparison & comparison)
{
  accel.SetDevice(device);
  comparison.firstRun += TimeUpdate(accel);
  comparison.nextRun += TimeUpdate(accel);
  comparison.device = accel.GetLastDevice();
}

/** Uniform local binary patterns, which stock ITK does not have. */
template <typename TImage>
typename TImage::Pointer
FindPatterns(const TImage * input, const std::string & device, Comparison & comparison)
{
  const auto filter = itk::AccelLocalBinaryPatternImageFilter<TImage, TImage>::New();
  filter->SetInput(input);
  filter->SetMethod(itk::AccelLocalBinaryPatternEnums::Method::Uniform);
  TimeAccel(*filter, device, comparison);
  return filter->GetOutput();
}

/** Runs both filters on the input and returns Accel's output. One `configure` serves both, as their API is the same. */
template <typename TAccel, typename TStock, typename TConfigure>
typename TAccel::OutputImageType::Pointer
Compare(const typename TAccel::InputImageType * input,
        const TConfigure &                      configure,
        const std::string &                     device,
        Comparison &                            comparison)
{
  const auto accel = TAccel::New();
  accel->SetInput(input);
  configure(*accel);
  TimeAccel(*accel, device, comparison);

  const auto stock = TStock::New();
  stock->SetInput(input);
  configure(*stock);
  comparison.stock += TimeUpdate(*stock);

  AddDifferences(accel->GetOutput()->GetBufferPointer(),
                 stock->GetOutput()->GetBufferPointer(),
                 input->GetBufferedRegion().GetNumberOfPixels(),
                 comparison);
  return accel->GetOutput();
}

void
PrintRow(const char * filter, const Comparison & comparison)
{
  std::printf("%-12s %9.1f ms %9.1f ms %9.1f ms %8.1fx   %.2g, in values up to %.4g\n",
              filter,
              comparison.stock,
              comparison.firstRun,
              comparison.nextRun,
              comparison.stock / comparison.nextRun,
              comparison.largestDifference,
              comparison.largestValue);
}

template <unsigned int VDimension>
void
RunDemo(const example::ImageFile & file, const std::filesystem::path & folder)
{
  using ImageType = itk::Image<float, VDimension>;

  const std::string device = example::ChooseDevice();
  const auto        input = demo::SplitChannels<VDimension>(*file.image);
  file.image->ReleaseData();
  std::cout << "Size:    " << input.front()->GetBufferedRegion().GetSize() << ", " << input.size()
            << (input.size() == 1 ? " channel\n" : " channels\n") << std::flush;

  const auto configureGaussian = [](auto & filter) {
    filter.SetVariance(PixelVariance);
    filter.SetUseImageSpacing(false);
    filter.SetFilterDimensionality(std::min(VDimension, MaximumSpatialAxes));
  };
  const auto configureConvolution = [](auto & filter) { filter.SetKernelImage(MakeEdgeKernel<ImageType>()); };

  Comparison                 gaussian;
  Comparison                 convolution;
  Comparison                 canny;
  Comparison                 texture;
  demo::Channels<VDimension> smoothed;
  demo::Channels<VDimension> edges;
  demo::Channels<VDimension> contours;
  demo::Channels<VDimension> patterns;
  for (const auto & channel : input)
  {
    smoothed.push_back(
      Compare<itk::AccelDiscreteGaussianImageFilter<ImageType, ImageType>, itk::DiscreteGaussianImageFilter<ImageType>>(
        channel, configureGaussian, device, gaussian));
    edges.push_back(Compare<itk::AccelConvolutionImageFilter<ImageType>, itk::ConvolutionImageFilter<ImageType>>(
      smoothed.back(), configureConvolution, device, convolution));
    contours.push_back(Compare<itk::AccelCannyEdgeDetectionImageFilter<ImageType>,
                               itk::CannyEdgeDetectionImageFilter<ImageType, ImageType>>(
      channel, [](auto & filter) { ConfigureCanny(filter); }, device, canny));
    patterns.push_back(FindPatterns<ImageType>(channel, device, texture));
  }

  std::cout << "Device:  " << Describe(convolution.device) << "\n\n"
            << "                stock ITK Accel, first  Accel, next  speed-up   largest difference\n";
  PrintRow("Gaussian", gaussian);
  PrintRow("Convolution", convolution);
  PrintRow("Canny", canny);
  std::printf("%-12s %12s %9.1f ms %9.1f ms\n", "LBP", "none", texture.firstRun, texture.nextRun);
  std::cout
    << "Accel's times include all transfers. Its first run also starts the device and prepares the kernels.\n\n";

  const std::string result = (folder / "result.mha").string();
  const std::string picture = (folder / "before-after.png").string();
  example::WriteImageFile({ demo::MergeChannels<VDimension>(edges), VDimension }, result);
  demo::WritePicture({ demo::MiddleSlice<VDimension>(input),
                       demo::MiddleSlice<VDimension>(smoothed),
                       demo::MiddleSlice<VDimension>(edges),
                       demo::MiddleSlice<VDimension>(contours),
                       demo::MiddleSlice<VDimension>(patterns) },
                     picture);
  std::cout << "Result:  " << result << "\nPicture: " << picture << " (input, smoothed, edges, Canny, LBP)\n";
}

void
Run(const example::Arguments & arguments)
{
  if (arguments.size() != 2)
  {
    throw std::invalid_argument("Name the image and a folder for the results.");
  }
  const example::ImageFile file = example::ReadImageFile(arguments[0]);
  std::filesystem::create_directories(arguments[1]);
  std::cout << "Image:   " << arguments[0] << '\n';
  constexpr std::array demos{ RunDemo<2>, RunDemo<3>, RunDemo<4> };
  demos.at(file.dimension - 2)(file, arguments[1]);
}
} // namespace

int
main(int argc, char * argv[])
{
  return example::RunProgram("AccelDemo", "IMAGE OUTPUT_FOLDER", Run, { argv + 1, argv + argc });
}
