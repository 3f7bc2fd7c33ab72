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
#ifndef AccelDiskCache_h
#define AccelDiskCache_h

#include "AccelExport.h"

#include <cstdint>
#include <filesystem>
#include <string>

namespace itk::accel
{

/** Compiled programs on disk, one file each: the MD5 of key and binary in hexadecimal, then the binary.
 * Every failure is a miss, so a damaged or read-only cache costs only time. */
class Accel_EXPORT DiskCache
{
public:
  /** An empty path, or a folder that other users can write, gives a cache that stays empty. */
  explicit DiskCache(const std::filesystem::path & directory, std::uintmax_t limitBytes = std::uintmax_t{ 256 } << 20);

  /** Returns an empty string on a miss. */
  std::string
  Load(const std::string & key) const;

  void
  Store(const std::string & key, const std::string & binary) const;

private:
  std::filesystem::path
  PathOf(const std::string & key) const;

  void
  EvictOldest() const;

  std::filesystem::path m_Directory;
  std::uintmax_t        m_LimitBytes;
};

} // namespace itk::accel

#endif
