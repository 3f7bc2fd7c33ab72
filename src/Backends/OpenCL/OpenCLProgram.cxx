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
#include "Backends/OpenCL/OpenCLProgram.h"

#include "Backends/OpenCL/OpenCLQueue.h"
#include "Runtime/Error.h"

#include <cstdlib>
#include <iomanip>

namespace itk::accel::opencl
{
namespace
{
class OpenCLProgram : public Program
{
public:
  OpenCLProgram(Owned<ProgramHandle> program, bool takesTurns)
    : m_Program(std::move(program))
    , m_TakesTurns(takesTurns)
  {}

  std::unique_ptr<Kernel>
  CreateKernel(const std::string & name) const override
  {
    auto kernel = std::make_unique<OpenCLKernel>();
    kernel->handle =
      Create("find a kernel", GetApi().ReleaseKernel, GetApi().CreateKernel, m_Program.get(), name.c_str());
    return kernel;
  }

  std::string
  GetBinary() const override
  {
    // PoCL loads a variant of each kernel for this, as it does for a launch.
    const auto pause = m_TakesTurns ? PauseTurns() : std::unique_lock<std::mutex>();

    std::string  binary(Query<Size>(GetApi().GetProgramInfo, m_Program.get(), ProgramBinarySizes), '\0');
    char *       data = binary.data();
    const Status status =
      GetApi().GetProgramInfo(m_Program.get(), ProgramBinaries, sizeof(data), static_cast<void *>(&data), nullptr);
    return status == Success ? binary : std::string();
  }

private:
  Owned<ProgramHandle> m_Program;
  bool                 m_TakesTurns;
};

/** NVIDIA's compiler ignores #line in its messages. This turns its <kernel>:N: into the file and line that are meant.
 */
std::string
ApplyLineDirectives(std::string log, const std::string & source)
{
  const std::string marker = "<kernel>:";
  for (std::size_t at = log.find(marker); at != std::string::npos; at = log.find(marker, at + 1))
  {
    char *             digitsEnd = nullptr;
    const long         physicalLine = std::strtol(&log[at + marker.size()], &digitsEnd, 10);
    std::istringstream lines(source);
    std::string        file = "program";
    long               number = 1;
    std::string        line;
    for (long count = 1; count < physicalLine && std::getline(lines, line); ++count)
    {
      std::istringstream words(line);
      std::string        first;
      ++number;
      if (words >> first && first == "#line")
      {
        words >> number >> std::quoted(file);
      }
    }
    log.replace(at, digitsEnd - &log[at], Text(file, ':', number));
  }
  return log;
}
} // namespace

std::unique_ptr<Program>
BuildProgram(Owned<ProgramHandle> program,
             DeviceId             device,
             const std::string &  options,
             const std::string &  source,
             bool                 takesTurns)
{
  if (GetApi().BuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != Success)
  {
    accelThrow(
      "The kernel did not compile:\n",
      ApplyLineDirectives(QueryText(GetApi().GetProgramBuildInfo, program.get(), device, ProgramBuildLog), source));
  }
  return std::make_unique<OpenCLProgram>(std::move(program), takesTurns);
}

} // namespace itk::accel::opencl
