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

// A user's program: reader, Accel filters on a device, writer. It fails unless the file equals stock ITK's result.

#include "itkAccelConfiguration.h"
#include "itkAccelConvolutionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <algorithm>
#include <iostream>
#include <random>
#include <stdexcept>

namespace
{
using ImageType = itk::Image<short, 2>;

ImageType::Pointer
MakeNoise(const ImageType::SizeType & size, unsigned int limit)
{
  auto image = ImageType::New();
  image->SetRegions(size);
  image->Allocate();
  std::mt19937 random;
  std::generate_n(
    image->GetBufferPointer(), size.CalculateProductOfElements(), [&] { return static_cast<short>(random() % limit); });
  return image;
}

template <typename TGaussian, typename TConvolution>
void
RunPipeline(TGaussian & gaussian, TConvolution & convolution, const std::string & input, const std::string & output)
{
  const auto reader = itk::ImageFileReader<ImageType>::New();
  reader->SetFileName(input);
  gaussian.SetInput(reader->GetOutput());
  gaussian.SetVariance(2.0);
  convolution.SetInput(gaussian.GetOutput());
  convolution.SetKernelImage(MakeNoise({ 5, 3 }, 4));
  itk::WriteImage(convolution.GetOutput(), output);
}

void
Check(const std::string & folder)
{
  const ImageType::SizeType size{ 67, 45 };
  itk::WriteImage(MakeNoise(size, 256), folder + "/input.mha");

  const std::string device = itk::AccelConfiguration::GetDevices().at(0).name;
  const auto        gaussian = itk::AccelDiscreteGaussianImageFilter<ImageType, ImageType>::New();
  const auto        convolution = itk::AccelConvolutionImageFilter<ImageType>::New();
  gaussian->SetDevice(device);
  convolution->SetDevice(device);
  RunPipeline(*gaussian, *convolution, folder + "/input.mha", folder + "/accel.mha");
  if (gaussian->GetLastDevice() != device || convolution->GetLastDevice() != device)
  {
    throw std::runtime_error("The filters did not run on " + device);
  }

  RunPipeline(*itk::DiscreteGaussianImageFilter<ImageType, ImageType>::New(),
              *itk::ConvolutionImageFilter<ImageType>::New(),
              folder + "/input.mha",
              folder + "/stock.mha");

  const auto          accel = itk::ReadImage<ImageType>(folder + "/accel.mha");
  const auto          stock = itk::ReadImage<ImageType>(folder + "/stock.mha");
  const short * const expected = stock->GetBufferPointer();
  if (accel->GetBufferedRegion() != stock->GetBufferedRegion() ||
      !std::equal(expected, expected + size.CalculateProductOfElements(), accel->GetBufferPointer()))
  {
    throw std::runtime_error("The result differs from stock ITK's");
  }
  // ITK throws here unless Accel's file formats have registered themselves.
  itk::WriteImage(accel, folder + "/accel.cfl");
  std::cout << "The consumer's result on " << device << " equals stock ITK's.\n";
}
} // namespace

int
main(int argc, char * argv[])
{
  if (argc != 2)
  {
    std::cerr << "Usage: Consumer OUTPUT_FOLDER\n";
    return EXIT_FAILURE;
  }
  try
  {
    Check(argv[1]);
  }
  catch (const std::exception & error)
  {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
