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
#include "Program.h"

#include "itkAccelConfiguration.h"

#include <cmath>
#include <iostream>
#include <stdexcept>

namespace example
{
int
RunProgram(const std::string & name,
           const std::string & usage,
           void (*run)(const Arguments &),
           const Arguments & arguments)
{
  try
  {
    run(arguments);
    return EXIT_SUCCESS;
  }
  catch (const itk::ExceptionObject & error)
  {
    std::cerr << name << ": " << error.GetDescription() << '\n';
  }
  catch (const std::invalid_argument & error)
  {
    std::cerr << name << ": " << error.what() << "\nUsage: " << name << ' ' << usage << '\n';
  }
  catch (const std::exception & error)
  {
    std::cerr << name << ": " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}

double
ParseNumber(const std::string & name, const std::string & text)
{
  char *       end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(number))
  {
    throw std::invalid_argument(name + " has to be a number, and not \"" + text + "\".");
  }
  return number;
}

std::string
ChooseDevice()
{
  const char * const requested = std::getenv("ITK_ACCEL_DEVICE");
  if (requested != nullptr && *requested != '\0' && requested != std::string("auto"))
  {
    return requested;
  }
  const auto devices = itk::AccelConfiguration::GetDevices();
  if (devices.empty())
  {
    throw std::runtime_error("There is no CUDA or OpenCL device. scripts/env installs one that runs on the CPU.");
  }
  return devices.front().name;
}
} // namespace example
