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
#include "Runtime/DiskCache.h"

#include "Runtime/System.h"
#include "itksys/MD5.h"

#include <algorithm>
#include <memory>
#include <random>
#include <tuple>
#include <vector>

namespace itk::accel
{
namespace
{
namespace fs = std::filesystem;

constexpr std::size_t  DigestLength = 32;
constexpr const char * Extension = ".accelprogram";

std::string
Digest(const std::string & text)
{
  const std::unique_ptr<itksysMD5, decltype(&itksysMD5_Delete)> state(itksysMD5_New(), itksysMD5_Delete);
  std::string                                                   digest(DigestLength, '0');
  itksysMD5_Initialize(state.get());
  itksysMD5_Append(state.get(), reinterpret_cast<const unsigned char *>(text.data()), static_cast<int>(text.size()));
  itksysMD5_FinalizeHex(state.get(), digest.data());
  return digest;
}
} // namespace

DiskCache::DiskCache(const fs::path & directory, std::uintmax_t limitBytes)
  : m_Directory(!directory.empty() && MakePrivateDirectory(directory) ? directory : fs::path())
  , m_LimitBytes(limitBytes)
{}

fs::path
DiskCache::PathOf(const std::string & key) const
{
  return m_Directory / (Digest(key) + Extension);
}

std::string
DiskCache::Load(const std::string & key) const
{
  if (m_Directory.empty())
  {
    return {};
  }
  const fs::path    path = this->PathOf(key);
  const std::string content = ReadPrivateFile(path);
  std::string       binary = content.substr(std::min(DigestLength, content.size()));
  if (!content.starts_with(Digest(key + binary)))
  {
    return {};
  }
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return binary;
}

void
DiskCache::Store(const std::string & key, const std::string & binary) const
{
  if (m_Directory.empty() || binary.empty())
  {
    return;
  }
  // With the same extension, a file that a killed process leaves behind is evicted like any other.
  const fs::path  temporary = this->PathOf(key + std::to_string(std::random_device()()));
  std::error_code ignored;
  if (WritePrivateFile(temporary, Digest(key + binary) + binary))
  {
    fs::rename(temporary, this->PathOf(key), ignored);
  }
  fs::remove(temporary, ignored);
  this->EvictOldest();
}

void
DiskCache::EvictOldest() const
{
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code                                                       error;
  for (fs::directory_iterator entry(m_Directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
  {
    std::error_code      vanished;
    const std::uintmax_t bytes = entry->file_size(vanished);
    if (!vanished && entry->path().extension() == Extension)
    {
      files.emplace_back(entry->last_write_time(vanished), bytes, entry->path());
    }
  }
  std::sort(files.rbegin(), files.rend());
  std::uintmax_t total = 0;
  for (const auto & [time, bytes, path] : files)
  {
    total += bytes;
    if (total > m_LimitBytes)
    {
      fs::remove(path, error);
    }
  }
}

} // namespace itk::accel
