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
#ifndef AccelReplacementFile_h
#define AccelReplacementFile_h

#include <cstdio>
#include <filesystem>
#include <memory>

namespace itk::accel
{

/** A file that is written beside its target, and takes its place only on Commit(). Without that, the target stays as
 * it was and nothing is left behind. A symbolic link is followed, even to a file yet to be made, and the
 * target's permissions are kept. Every failure throws an Error that names the target and the cause. */
class ReplacementFile
{
public:
  explicit ReplacementFile(const std::filesystem::path & target);
  ~ReplacementFile();

  ReplacementFile(const ReplacementFile &) = delete;
  ReplacementFile &
  operator=(const ReplacementFile &) = delete;

  /** Throws as the constructor would. Call it before long work, during which a killed process would leave a file. */
  static void
  Probe(const std::filesystem::path & target);

  void
  Append(const void * data, std::size_t bytes);

  /** Puts the bytes on the disk ahead of Commit(), for files that must be replaced together. */
  void
  Close();

  void
  Commit();

private:
  void
  Check(const std::error_code & error) const;

  struct Closer
  {
    void
    operator()(std::FILE * file) const
    {
      std::fclose(file);
    }
  };

  std::filesystem::path              m_Target;
  std::filesystem::path              m_Temporary;
  std::unique_ptr<std::FILE, Closer> m_File;
};

} // namespace itk::accel

#endif
