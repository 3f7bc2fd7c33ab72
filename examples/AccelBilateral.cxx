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
// AccelBilateral INPUT OUTPUT SIGMA: smooths a volume and keeps its edges, with a kernel body of its own.
#include "itkAccelKernelImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

int
main(int argc, char * argv[])
try
{
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto                     filter = itk::AccelKernelImageFilter<itk::Image<float, 3>>::New();
  filter->SetParameter("sigma", std::stod(arguments.at(2)));
  filter->SetInput(itk::ReadImage<itk::Image<float, 3>>(arguments[0]));
  filter->SetRadius(1);
  filter->SetBody(R"(Real sum = 0, total = 0;
                     for (int i = 0; i < 27; ++i) {
                       Real value = Input0(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
                       Real weight = exp(-(value - in0) * (value - in0) / (2 * sigma * sigma));
                       sum += weight * value;
                       total += weight;
                     }
                     return sum / total;)");
  itk::WriteImage(filter->GetOutput(), arguments[1]);
}
catch (const std::exception & error)
{
  std::cerr << error.what() << "\nUsage: AccelBilateral INPUT OUTPUT SIGMA\n";
  return EXIT_FAILURE;
}
