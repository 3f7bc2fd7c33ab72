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
#include "Runtime/ProgramSource.h"

#include "Runtime/EmbeddedSources.h"
#include "Runtime/Error.h"

#include <set>

namespace itk::accel
{
namespace
{
/** Appends text with the embedded files that it includes, each once. Drivers differ in how they would find them. */
void
Expand(const std::string & name, std::string_view text, std::set<std::string> & included, std::string & result)
{
  const std::string  directive = "#include \"";
  std::istringstream lines{ std::string(text) };
  std::string        line;
  for (int number = 1; std::getline(lines, line); ++number)
  {
    if (!line.starts_with(directive))
    {
      result += line + '\n';
      continue;
    }
    const std::string file = line.substr(directive.size(), line.rfind('"') - directive.size());
    const auto        source = EmbeddedSources().find(file);
    if (source == EmbeddedSources().end())
    {
      accelThrow("The kernel source includes \"", file, "\", which is not one of Accel's files.");
    }
    if (included.insert(file).second)
    {
      result += Text("#line 1 \"", file, "\"\n");
      Expand(file, source->second, included, result);
    }
    result += Text("#line ", number + 1, " \"", name, "\"\n");
  }
}
} // namespace

const char *
NameOf(ScalarType type)
{
  constexpr std::array names{ "Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                              "UInt32", "Int64", "UInt64", "Float32", "Float64" };
  return names[static_cast<std::size_t>(type)];
}

ProgramSource::ProgramSource(const std::string & file, int threads)
  : m_Threads(threads)
  , m_Code("#include \"Dialect.cl\"\n#include \"" + file + "\"\n")
{
  m_Definitions.reserve(1024);
  this->Define("THREADS", threads);
}

ProgramSource &
ProgramSource::Define(const char * name, std::int64_t value)
{
  return this->DefineText(name, std::to_string(value));
}

ProgramSource &
ProgramSource::Define(const char * name, ScalarType type)
{
  return this->DefineText(name, NameOf(type));
}

ProgramSource &
ProgramSource::DefineText(const char * name, const std::string & text)
{
  m_Definitions.append("#define ").append(name).append(" ").append(text).append("\n");
  return *this;
}

ProgramSource &
ProgramSource::Append(const std::string & code)
{
  m_Code += code;
  return *this;
}

std::string
ProgramSource::Assemble() const
{
  std::string           result = m_Definitions;
  std::set<std::string> included;
  Expand("program", m_Code, included, result);
  return result;
}

} // namespace itk::accel
