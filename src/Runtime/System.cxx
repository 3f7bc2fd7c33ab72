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
#include "Runtime/System.h"

#include "itksys/DynamicLoader.hxx"
#include "itksys/SystemInformation.hxx"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <array>
#include <atomic>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <memory>

#ifndef _WIN32
#  include <fcntl.h>
#  include <pthread.h>
#  include <sys/mman.h>
#  include <sys/stat.h>
#  include <unistd.h>
#endif
#if defined(__x86_64__) || defined(_M_X64)
#  include <immintrin.h>
#endif

namespace itk::accel
{
namespace
{
std::atomic<bool> isForkOfDriverProcess{ false };

std::string
EnvironmentValue(const char * name)
{
  std::string value;
  itksys::SystemTools::GetEnv(name, value);
  return value;
}

/** The files of one of the CUDA toolkit's libraries, newest first. */
std::vector<std::string>
ToolkitFiles(const std::string & name, int newest, int oldest, [[maybe_unused]] const char * windowsSuffix)
{
  const std::string        toolkit = EnvironmentValue("CUDA_PATH");
  std::vector<std::string> files;
  for (int major = newest; major >= oldest; --major)
  {
#ifdef _WIN32
    files.push_back(name + "64_" + std::to_string(major) + windowsSuffix + ".dll");
#else
    files.push_back("lib" + name + ".so." + std::to_string(major));
    files.push_back((toolkit.empty() ? "/usr/local/cuda" : toolkit) + "/lib64/" + files.back());
#endif
  }
  return files;
}

#ifndef _WIN32
bool
IsPrivate(const struct stat & status)
{
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}
#endif

struct FileCloser
{
  void
  operator()(std::FILE * file) const
  {
    std::fclose(file);
  }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

File
OpenPrivateFile(const std::filesystem::path & path, bool creates)
{
#ifdef _WIN32
  return File(_wfopen(path.c_str(), creates ? L"wbx" : L"rb"));
#else
  // What counts is the file that was opened, whoever may have swapped the folder since it was checked.
  const int flags = (creates ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY | O_NONBLOCK) | O_CLOEXEC | O_NOFOLLOW;
  const int descriptor = open(path.c_str(), flags, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
  {
    return nullptr;
  }
  struct stat status = {};
  const bool  isTrusted = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && IsPrivate(status);
  File        file(isTrusted ? fdopen(descriptor, creates ? "wb" : "rb") : nullptr);
  if (!file)
  {
    close(descriptor);
  }
  return file;
#endif
}
} // namespace

SharedLibrary::SharedLibrary(const std::vector<std::string> & candidates)
{
  for (auto file = candidates.begin(); file != candidates.end() && m_Handle == nullptr; ++file)
  {
    m_Handle = itksys::DynamicLoader::OpenLibrary(*file);
  }
}

SharedLibrary::Address
SharedLibrary::FindAddress(const char * name)
{
  using Loader = itksys::DynamicLoader;
  const Address address =
    m_Handle != nullptr ? Loader::GetSymbolAddress(static_cast<Loader::LibraryHandle>(m_Handle), name) : nullptr;
  m_HasAllFunctions = m_HasAllFunctions && address != nullptr;
  return address;
}

std::vector<std::string>
CudaDriverFiles()
{
  return { "libcuda.so.1", "nvcuda.dll" };
}

std::vector<std::string>
NvrtcFiles(int driverMajorVersion)
{
  return ToolkitFiles("nvrtc", driverMajorVersion, 12, "0_0");
}

std::vector<std::string>
CufftFiles(int driverMajorVersion)
{
  // cuFFT's number is one below its toolkit's.
  return ToolkitFiles("cufft", driverMajorVersion - 1, 11, "");
}

std::vector<std::string>
OpenCLLoaderFiles()
{
  return { "libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL" };
}

NumericLocaleScope::NumericLocaleScope()
{
#ifdef _WIN32
  const int         mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  const std::string name = std::setlocale(LC_NUMERIC, nullptr);
  m_Restorer.reset(this, [mode, name](void *) {
    std::setlocale(LC_NUMERIC, name.c_str());
    _configthreadlocale(mode);
  });
  std::setlocale(LC_NUMERIC, "C");
#else
  static auto * const plain = newlocale(LC_ALL_MASK, "C", nullptr);
  m_Restorer.reset(uselocale(plain), uselocale);
#endif
}

bool
IsForkOfDriverProcess()
{
  return isForkOfDriverProcess;
}

void
NoteDriverLoaded()
{
#ifndef _WIN32
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { isForkOfDriverProcess = true; });
#endif
}

void
AdviseHugePages([[maybe_unused]] void * memory, [[maybe_unused]] std::size_t bytes)
{
#ifdef MADV_HUGEPAGE
  if (std::align(HugePageBytes, HugePageBytes, memory, bytes) != nullptr)
  {
    madvise(memory, bytes / HugePageBytes * HugePageBytes, MADV_HUGEPAGE);
  }
#endif
}

std::uint64_t
PhysicalMemoryBytes()
{
  itksys::SystemInformation information;
  information.RunMemoryCheck();
  return std::uint64_t{ information.GetTotalPhysicalMemory() } << 20;
}

std::filesystem::path
UserCacheDirectory()
{
  for (const char * variable : { "XDG_CACHE_HOME", "LOCALAPPDATA" })
  {
    if (std::string folder = EnvironmentValue(variable); !folder.empty())
    {
      return folder;
    }
  }
  std::filesystem::path home = EnvironmentValue("HOME");
  return home.empty() ? home : home / ".cache";
}

bool
MakePrivateDirectory(const std::filesystem::path & directory)
{
  std::error_code error;
  if (std::filesystem::create_directories(directory, error))
  {
    std::filesystem::permissions(directory, std::filesystem::perms::owner_all, error);
  }
#ifdef _WIN32
  return !error;
#else
  struct stat status = {};
  return stat(directory.c_str(), &status) == 0 && IsPrivate(status);
#endif
}

std::string
ReadPrivateFile(const std::filesystem::path & path)
{
  std::string content;
  if (const File file = OpenPrivateFile(path, false))
  {
    std::array<char, 1 << 14> block{};
    for (std::size_t bytes = block.size(); bytes == block.size(); content.append(block.data(), bytes))
    {
      bytes = std::fread(block.data(), 1, block.size(), file.get());
    }
  }
  return content;
}

bool
WritePrivateFile(const std::filesystem::path & path, const std::string & content)
{
  const File file = OpenPrivateFile(path, true);
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

void
CopyPastCache(std::byte * to, const std::byte * from, std::size_t bytes)
{
  std::size_t done = 0;
#if defined(__x86_64__) || defined(_M_X64)
  constexpr std::size_t lineBytes = 64;
  done = std::min(bytes, (lineBytes - reinterpret_cast<std::uintptr_t>(to) % lineBytes) % lineBytes);
  std::memcpy(to, from, done);
  for (; done + lineBytes <= bytes; done += lineBytes)
  {
    for (std::size_t part = 0; part < lineBytes / sizeof(__m128i); ++part)
    {
      _mm_stream_si128(reinterpret_cast<__m128i *>(to + done) + part,
                       _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + done) + part));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

void
RelaxProcessor()
{
#if defined(__x86_64__) || defined(_M_X64)
  _mm_pause();
#endif
}

} // namespace itk::accel
