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
// A program that was built with stock ITK alone. It prints a digest of what three pipelines compute.

#include "itkCannyEdgeDetectionImageFilter.h"
#include "itkConvolutionImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"

#include <iostream>
#include <random>
#include <string_view>

namespace
{
template <typename TImage>
typename TImage::Pointer
MakeNoise(itk::SizeValueType side, double scale)
{
  auto image = TImage::New();
  image->SetRegions(TImage::SizeType::Filled(side));
  image->Allocate();
  std::mt19937 random(1);
  std::generate_n(image->GetBufferPointer(), image->GetPixelContainer()->Size(), [&] {
    return static_cast<typename TImage::PixelType>(scale * random() / std::mt19937::max());
  });
  return image;
}

template <typename TFilter>
void
PrintDigest(const itk::SmartPointer<TFilter> & filter)
{
  filter->Update();
  auto * const           pixels = filter->GetOutput()->GetPixelContainer();
  const std::string_view bytes(reinterpret_cast<const char *>(pixels->GetBufferPointer()),
                               pixels->Size() * sizeof((*pixels)[0]));
  std::cout << std::hash<std::string_view>()(bytes) << '\n';
}
} // namespace

int
main()
{
  using Plane = itk::Image<float, 2>;
  using Volume = itk::Image<short, 3>;

  const auto convolution = itk::ConvolutionImageFilter<Plane>::New();
  convolution->SetInput(MakeNoise<Plane>(200, 100.0));
  convolution->SetKernelImage(MakeNoise<Plane>(5, 1.0));
  convolution->NormalizeOn();
  PrintDigest(convolution);

  const auto gaussian = itk::DiscreteGaussianImageFilter<Volume>::New();
  gaussian->SetInput(MakeNoise<Volume>(40, 3000.0));
  gaussian->SetVariance(2.0);
  PrintDigest(gaussian);

  // Stock Canny smooths through New(), and a difference in the last bit would move its edges.
  const auto canny = itk::CannyEdgeDetectionImageFilter<Plane, Plane>::New();
  canny->SetInput(MakeNoise<Plane>(200, 100.0));
  canny->SetVariance(2.0);
  canny->SetLowerThreshold(1.0);
  canny->SetUpperThreshold(3.0);
  PrintDigest(canny);
  return EXIT_SUCCESS;
}
