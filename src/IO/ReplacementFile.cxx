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
#include "IO/ReplacementFile.h"

#include "Runtime/Error.h"

#include <cerrno>
#include <random>

#ifdef _WIN32
#  include <io.h>
#else
#  include <unistd.h>
#endif

namespace itk::accel
{
namespace
{
namespace fs = std::filesystem;

std::error_code
LastErrorIf(bool hasFailed)
{
  return hasFailed ? std::error_code(errno != 0 ? errno : EIO, std::generic_category()) : std::error_code();
}

/** Without this, a power cut could keep the new name and lose the bytes. */
bool
Synchronize(std::FILE * file)
{
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  // Some file systems cannot.
  return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
#endif
}
} // namespace

ReplacementFile::ReplacementFile(const fs::path & target)
  : m_Target(target)
{
  std::error_code       error;
  const fs::file_status status = fs::status(target, error);
  if (fs::exists(status))
  {
    if (!fs::is_regular_file(status))
    {
      accelThrow("Cannot write ", target.string(), ": it is not a regular file.");
    }
    // Renaming would replace a write-protected file too.
    this->Check(LastErrorIf(!decltype(m_File)(std::fopen(target.string().c_str(), "ab"))));
  }

  // A loop of links is an error here, so the chain below ends.
  this->Check(fs::status_known(status) ? std::error_code() : error);
  while (fs::is_symlink(m_Target, error))
  {
    const fs::path next = fs::read_symlink(m_Target, error);
    this->Check(error);
    m_Target = m_Target.parent_path() / next;
  }

  std::random_device random;
  m_Temporary = m_Target.parent_path() / Text(".accel-", std::hex, random(), random(), ".tmp");
  m_File.reset(std::fopen(m_Temporary.string().c_str(), "wbx"));
  this->Check(LastErrorIf(!m_File));
  if (fs::exists(status))
  {
    // This fails only where files have no permissions to keep.
    fs::permissions(m_Temporary, status.permissions(), error);
  }
}

ReplacementFile::~ReplacementFile()
{
  m_File.reset();
  std::error_code ignored;
  fs::remove(m_Temporary, ignored);
}

void
ReplacementFile::Probe(const fs::path & target)
{
  const ReplacementFile discarded(target);
}

void
ReplacementFile::Append(const void * data, std::size_t bytes)
{
  this->Check(LastErrorIf(std::fwrite(data, 1, bytes, m_File.get()) != bytes));
}

void
ReplacementFile::Close()
{
  if (m_File)
  {
    this->Check(LastErrorIf(std::fflush(m_File.get()) != 0 || !Synchronize(m_File.get())));
    this->Check(LastErrorIf(std::fclose(m_File.release()) != 0));
  }
}

void
ReplacementFile::Commit()
{
  this->Close();
  std::error_code error;
  fs::rename(m_Temporary, m_Target, error);
  this->Check(error);
}

void
ReplacementFile::Check(const std::error_code & error) const
{
  if (error)
  {
    accelThrow("Cannot write ", m_Target.string(), ": ", error.message(), '.');
  }
}

} // namespace itk::accel
