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
// Codes raw 8-bit samples as real MMP files, for scripts/compare-mmp.
//
//   AccelMMPRoundTrip INPUT WIDTH HEIGHT SLICES CHANNELS BITS_PER_PIXEL
//
// It writes INPUT.mmp, and that file decoded again as INPUT.raw. A rate of 0 is lossless.

#include "itkAccelMMPImageIO.h"

#include <fstream>
#include <iostream>

int
main(int argc, char * argv[])
try
{
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto                     io = itk::AccelMMPImageIO::New();
  io->SetNumberOfDimensions(arguments.at(3) == "1" ? 2 : 3);
  for (unsigned int axis = 0; axis < io->GetNumberOfDimensions(); ++axis)
  {
    io->SetDimensions(axis, std::stoul(arguments[1 + axis]));
  }
  io->SetComponentType(itk::IOComponentEnum::UCHAR);
  io->SetNumberOfComponents(std::stoul(arguments.at(4)));
  io->SetPixelType(io->GetNumberOfComponents() == 1 ? itk::IOPixelEnum::SCALAR : itk::IOPixelEnum::RGB);

  const std::streamsize bytes = io->GetImageSizeInBytes();
  std::vector<char>     samples(bytes);
  if (!std::ifstream(arguments[0], std::ios::binary).read(samples.data(), bytes))
  {
    throw std::runtime_error("The input is shorter than its size says.");
  }
  io->SetFileName(arguments[0] + ".mmp");
  io->SetTargetBitsPerPixel(std::stod(arguments.at(5)));
  io->Write(samples.data());
  io->ReadImageInformation();
  samples.assign(bytes, 0);
  io->Read(samples.data());
  std::ofstream(arguments[0] + ".raw", std::ios::binary).write(samples.data(), bytes);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
