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
#ifndef AccelProgramSource_h
#define AccelProgramSource_h

#include "AccelExport.h"
#include "itkAccelImageView.h"

#include <string>

namespace itk::accel
{

/** The dialect's name for a type. */
Accel_EXPORT const char *
NameOf(ScalarType type);

/** A kernel file, and the macros that specialise it. */
class Accel_EXPORT ProgramSource
{
public:
  /** Every kernel of a program has the same work-group size, which it knows as THREADS. */
  ProgramSource(const std::string & file, int threads);

  ProgramSource &
  Define(const char * name, std::int64_t value);

  ProgramSource &
  Define(const char * name, ScalarType type);

  ProgramSource &
  DefineText(const char * name, const std::string & text);

  /** Adds code after the file's. */
  ProgramSource &
  Append(const std::string & code);

  int
  GetThreads() const
  {
    return m_Threads;
  }

  /** Tells programs apart, without the text of the files. */
  std::string
  GetKey() const
  {
    return m_Definitions + m_Code;
  }

  /** The whole text: macros, dialect, and the file with its includes. */
  std::string
  Assemble() const;

private:
  int         m_Threads;
  std::string m_Definitions;
  std::string m_Code;
};

} // namespace itk::accel

#endif
