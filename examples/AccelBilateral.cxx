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
// AccelBilateral INPUT OUTPUT SIGMA: smooths an image and keeps its edges, with a kernel body of its own.
// Values that differ by much more than SIGMA are not mixed, nor are channels or frames.
#include "Common/ImageFile.h"
#include "Common/Program.h"

#include "itkAccelKernelImageFilter.h"

namespace
{
void
Run(const example::Arguments & arguments)
{
  if (arguments.size() != 3)
  {
    throw std::invalid_argument("It takes two file names and a number.");
  }
  const double sigma = example::ParseNumber("SIGMA", arguments[2]);
  if (sigma <= 0)
  {
    throw std::invalid_argument("SIGMA has to be positive.");
  }
  example::ImageFile file = example::ReadImageFile(arguments[0]);

  const auto filter = itk::AccelKernelImageFilter<itk::VectorImage<float, 4>>::New();
  filter->SetInput(file.image);
  filter->SetParameter("sigma", sigma);
  filter->SetRadius(itk::Size<4>{ 1, 1, 1, 0 });
  filter->SetBody(R"(Real sum = 0, total = 0;
                     for (int i = 0; i < 27; ++i) {
                       Real value = Input0(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1, 0);
                       Real weight = exp(-(value - in0) * (value - in0) / (2 * sigma * sigma));
                       sum += weight * value;
                       total += weight;
                     }
                     return sum / total;)");
  filter->Update();

  file.image = filter->GetOutput();
  example::WriteImageFile(file, arguments[1]);
}
} // namespace

int
main(int argc, char * argv[])
{
  return example::RunProgram("AccelBilateral", "INPUT OUTPUT SIGMA", Run, { argv + 1, argv + argc });
}
