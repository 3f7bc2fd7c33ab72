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
#include "Support/ScratchFolder.h"

#include "itksys/Process.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <random>

namespace itk::accel::test
{
namespace fs = std::filesystem;

ScratchFolder::ScratchFolder()
  : m_Path(fs::path(testing::TempDir()) / ("accel files é." + std::to_string(std::random_device()())))
{
  fs::create_directory(m_Path);
}

ScratchFolder::~ScratchFolder()
{
  std::error_code ignored;
  fs::remove_all(m_Path, ignored);
}

std::string
ScratchFolder::operator/(const std::string & name) const
{
  return (m_Path / name).string();
}

std::string
ScratchFolder::Read(const std::string & name) const
{
  std::ostringstream bytes;
  bytes << std::ifstream(m_Path / name, std::ios::binary).rdbuf();
  return bytes.str();
}

void
ScratchFolder::Write(const std::string & name, const std::string & bytes) const
{
  std::ofstream(m_Path / name, std::ios::binary) << bytes;
}

std::vector<std::string>
ScratchFolder::List() const
{
  std::vector<std::string> names;
  for (const fs::directory_entry & entry : fs::directory_iterator(m_Path))
  {
    names.push_back(entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string
ScratchFolder::Bart(const std::string & arguments) const
{
  std::istringstream             line("bart " + arguments);
  const std::vector<std::string> words(std::istream_iterator<std::string>(line), {});
  std::vector<const char *>      command(words.size() + 1);
  std::transform(words.begin(), words.end(), command.begin(), [](const std::string & word) { return word.c_str(); });

  const std::unique_ptr<itksysProcess, decltype(&itksysProcess_Delete)> process(itksysProcess_New(),
                                                                                itksysProcess_Delete);
  itksysProcess_SetCommand(process.get(), command.data());
  itksysProcess_SetWorkingDirectory(process.get(), m_Path.string().c_str());
  itksysProcess_Execute(process.get());
  std::string printed;
  char *      data = nullptr;
  for (int length = 0; itksysProcess_WaitForData(process.get(), &data, &length, nullptr) != itksysProcess_Pipe_None;)
  {
    printed.append(data, length);
  }
  itksysProcess_WaitForExit(process.get(), nullptr);
  if (itksysProcess_GetState(process.get()) != itksysProcess_State_Exited ||
      itksysProcess_GetExitValue(process.get()) != 0)
  {
    throw std::runtime_error("bart " + arguments + " failed:\n" + printed);
  }
  return printed;
}

bool
HasBart()
{
  return !itksys::SystemTools::FindProgram("bart").empty();
}

} // namespace itk::accel::test
