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
#ifndef AccelTestScratchFolder_h
#define AccelTestScratchFolder_h

#include "itkMacro.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace itk::accel::test
{

/** A new folder, with an awkward name, that goes with this object. */
class ScratchFolder
{
public:
  ScratchFolder();
  ~ScratchFolder();

  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &
  operator=(const ScratchFolder &) = delete;

  /** The path of a file in it. */
  std::string
  operator/(const std::string & name) const;

  std::string
  Read(const std::string & name) const;

  void
  Write(const std::string & name, const std::string & bytes) const;

  /** The names of its files, sorted. */
  std::vector<std::string>
  List() const;

  /** Runs BART in the folder, as Bart("phantom -x 8 image"), and returns what it printed. Throws if it fails. */
  std::string
  Bart(const std::string & arguments) const;

private:
  std::filesystem::path m_Path;
};

bool
HasBart();

} // namespace itk::accel::test

/** The first statement of a test that calls Bart(). */
#define ACCEL_SKIP_WITHOUT_BART()                           \
  if (!::itk::accel::test::HasBart())                       \
  {                                                         \
    GTEST_SKIP() << "The program bart is not on the PATH."; \
  }                                                         \
  ITK_MACROEND_NOOP_STATEMENT

#endif
