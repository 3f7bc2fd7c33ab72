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
#include "Backends/Cuda/Nvrtc.h"

#include "Runtime/Error.h"
#include "Runtime/System.h"

#include <array>
#include <numeric>

namespace itk::accel::cuda
{
namespace
{
using Handle = struct ProgramTag *;

// Exact results need every product rounded, unless the source says fma.
constexpr std::array Options{ "--std=c++17", "--fmad=false", "--disable-warnings" };

std::string
ReadText(Handle program, int (*getSize)(Handle, std::size_t *), int (*getText)(Handle, char *))
{
  std::size_t size = 0;
  getSize(program, &size);
  std::string text(size, '\0');
  getText(program, text.data());
  return text;
}
} // namespace

#define accelNvrtcFunction(name, ...) int (*const name)(__VA_ARGS__) = library.Find<int(__VA_ARGS__)>("nvrtc" #name)

struct Nvrtc::Api
{
  explicit Api(int driverMajorVersion)
    : library(NvrtcFiles(driverMajorVersion))
  {}

  SharedLibrary library;

  accelNvrtcFunction(Version, int *, int *);
  accelNvrtcFunction(GetNumSupportedArchs, int *);
  accelNvrtcFunction(GetSupportedArchs, int *);
  accelNvrtcFunction(CreateProgram,
                     Handle *,
                     const char *,
                     const char *,
                     int,
                     const char * const *,
                     const char * const *);
  accelNvrtcFunction(DestroyProgram, Handle *);
  accelNvrtcFunction(CompileProgram, Handle, int, const char * const *);
  accelNvrtcFunction(GetProgramLogSize, Handle, std::size_t *);
  accelNvrtcFunction(GetProgramLog, Handle, char *);
  accelNvrtcFunction(GetCUBINSize, Handle, std::size_t *);
  accelNvrtcFunction(GetCUBIN, Handle, char *);
  accelNvrtcFunction(GetPTXSize, Handle, std::size_t *);
  accelNvrtcFunction(GetPTX, Handle, char *);
};

Nvrtc::Nvrtc(int driverMajorVersion)
  : m_Api(std::make_shared<Api>(driverMajorVersion))
{}

bool
Nvrtc::IsUsable() const
{
  return m_Api->library.IsUsable();
}

std::string
Nvrtc::GetVersion() const
{
  int major = 0;
  int minor = 0;
  m_Api->Version(&major, &minor);
  return Text(major, '.', minor);
}

std::string
Nvrtc::GetIdentity() const
{
  return std::accumulate(Options.begin(), Options.end(), this->GetVersion());
}

int
Nvrtc::FindTarget(int architecture) const
{
  int count = 0;
  m_Api->GetNumSupportedArchs(&count);
  std::vector<int> known(count);
  m_Api->GetSupportedArchs(known.data());

  int target = 0;
  for (const int candidate : known)
  {
    target = candidate <= architecture ? std::max(target, candidate) : target;
  }
  return target;
}

bool
Nvrtc::Supports(int architecture) const
{
  return this->FindTarget(architecture) != 0;
}

std::string
Nvrtc::Compile(const std::string & source, int architecture, bool isDraft) const
{
  Handle program = nullptr;
  if (m_Api->CreateProgram(&program, source.c_str(), "program", 0, nullptr, nullptr) != 0)
  {
    accelThrow("NVRTC could not create a program. The host may be out of memory.");
  }
  const std::unique_ptr<Handle, int (*)(Handle *)> destroyer(&program, m_Api->DestroyProgram);

  const int         target = this->FindTarget(architecture);
  const bool        isKnown = target == architecture;
  const std::string targetOption = Text("--gpu-architecture=", isKnown ? "sm_" : "compute_", target);

  std::vector<const char *> options(Options.begin(), Options.end());
  options.push_back(targetOption.c_str());
  if (isDraft)
  {
    options.push_back("--Ofast-compile=max");
  }
  if (m_Api->CompileProgram(program, static_cast<int>(options.size()), options.data()) != 0)
  {
    accelThrow("The kernel did not compile:\n",
               ReadText(program, m_Api->GetProgramLogSize, m_Api->GetProgramLog).c_str());
  }
  return isKnown ? ReadText(program, m_Api->GetCUBINSize, m_Api->GetCUBIN)
                 : ReadText(program, m_Api->GetPTXSize, m_Api->GetPTX);
}

} // namespace itk::accel::cuda
