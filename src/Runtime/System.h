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
#ifndef AccelSystem_h
#define AccelSystem_h

// The only calls that differ between operating systems or processors.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace itk::accel
{

/** A library loaded at run time. It is never unloaded, since images may outlive main. */
class SharedLibrary
{
public:
  /** Loads the first of the files that exists. */
  explicit SharedLibrary(const std::vector<std::string> & candidates);

  /** Whether the library was found, and had every function asked for so far. */
  bool
  IsUsable() const
  {
    return m_Handle != nullptr && m_HasAllFunctions;
  }

  template <typename TFunction>
  TFunction *
  Find(const char * name)
  {
    return reinterpret_cast<TFunction *>(this->FindAddress(name));
  }

private:
  using Address = void (*)();

  Address
  FindAddress(const char * name);

  void * m_Handle{ nullptr };
  bool   m_HasAllFunctions{ true };
};

std::vector<std::string>
CudaDriverFiles();

/** The files of an NVRTC whose output a driver of that major version can run, newest first. */
std::vector<std::string>
NvrtcFiles(int driverMajorVersion);

std::vector<std::string>
CufftFiles(int driverMajorVersion);

std::vector<std::string>
OpenCLLoaderFiles();

/** While it lives, the C library writes and reads numbers with a decimal point on this thread, in any locale. */
class NumericLocaleScope
{
public:
  NumericLocaleScope();

private:
  std::shared_ptr<void> m_Restorer;
};

/** Whether this process is a fork of one that had already loaded a device driver, which it then must not call. */
bool
IsForkOfDriverProcess();

void
NoteDriverLoaded();

constexpr std::size_t HugePageBytes = std::size_t{ 2 } << 20;

/** Asks for huge pages, which make the first touch of a large buffer several times faster. */
void
AdviseHugePages(void * memory, std::size_t bytes);

std::uint64_t
PhysicalMemoryBytes();

/** The user's cache folder, or empty if there is none. */
std::filesystem::path
UserCacheDirectory();

/** Creates the folder if needed, and says whether no other user can put files there. */
bool
MakePrivateDirectory(const std::filesystem::path & directory);

/** A file's content. Empty unless it is a regular file that only this user can write. */
std::string
ReadPrivateFile(const std::filesystem::path & path);

/** Creates a file that no other user can read or write. Returns false if it exists, or was not written whole. */
bool
WritePrivateFile(const std::filesystem::path & path, const std::string & content);

/** Like memcpy, but writes to memory without first reading the target into the cache. */
void
CopyPastCache(std::byte * to, const std::byte * from, std::size_t bytes);

/** Eases a spinning loop's load on the core. */
void
RelaxProcessor();

} // namespace itk::accel

#endif
