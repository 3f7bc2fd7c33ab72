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
#include "Support/Reference.h"

#include "Runtime/Error.h"
#include "Runtime/ProgramSource.h"
#include "itksys/SystemTools.hxx"

#include <iterator>

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace itk::accel::test
{
namespace
{
std::string
GetVariable(const char * name, std::string otherwise)
{
  itksys::SystemTools::GetEnv(name, otherwise);
  return otherwise;
}

/** The process that runs test/References/serve.py, which describes the messages. */
class Interpreter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Interpreter);

  Interpreter()
  {
    std::string           python = GetVariable("ACCEL_REFERENCE_PYTHON", "python3");
    std::string           script = GetVariable("ACCEL_SOURCE_DIR", ".") + "/test/References/serve.py";
    std::array<char *, 3> arguments{ python.data(), script.data(), nullptr };
    std::array<int, 2>    ends{ -1, -1 };
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0)
    {
      posix_spawn_file_actions_t actions;
      posix_spawn_file_actions_init(&actions);
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
      posix_spawnp(&m_Process, python.c_str(), &actions, nullptr, arguments.data(), environ);
      posix_spawn_file_actions_destroy(&actions);
      close(ends[1]);
    }
    m_Socket = ends[0];
    try
    {
      m_Problem = this->Receive();
    }
    catch (const std::runtime_error &)
    {
      m_Problem = Text(python, " cannot run ", script, ". Set ACCEL_REFERENCE_PYTHON and ACCEL_SOURCE_DIR.");
    }
  }

  ~Interpreter()
  {
    shutdown(m_Socket, SHUT_RDWR);
    close(m_Socket);
    if (m_Process > 0)
    {
      waitpid(m_Process, nullptr, 0);
    }
  }

  static Interpreter &
  GetInstance()
  {
    static Interpreter instance;
    return instance;
  }

  const std::string &
  GetProblem() const
  {
    return m_Problem;
  }

  void
  Send(std::string_view message) const
  {
    const std::uint64_t length = message.size();
    this->Move(send, reinterpret_cast<const char *>(&length), sizeof(length));
    this->Move(send, message.data(), message.size());
  }

  std::string
  Receive() const
  {
    std::uint64_t length = 0;
    this->Move(recv, reinterpret_cast<char *>(&length), sizeof(length));
    std::string message(length, '\0');
    this->Move(recv, message.data(), length);
    return message;
  }

private:
  template <typename TCall, typename TByte>
  void
  Move(TCall call, TByte * data, std::size_t bytes) const
  {
    for (std::size_t done = 0; done < bytes;)
    {
      const ssize_t moved = call(m_Socket, data + done, bytes - done, MSG_NOSIGNAL);
      if (moved == 0 || (moved < 0 && errno != EINTR))
      {
        throw std::runtime_error("The references' Python process has ended.");
      }
      done += std::max<ssize_t>(moved, 0);
    }
  }

  pid_t       m_Process{ 0 };
  int         m_Socket{ -1 };
  std::string m_Problem;
};
} // namespace

const std::string &
GetReferenceProblem()
{
  return Interpreter::GetInstance().GetProblem();
}

ReferenceArray
CallReference(const std::string &            function,
              const std::vector<ImageView> & images,
              const std::string &            keywords,
              ScalarType                     resultType)
{
  const Interpreter & python = Interpreter::GetInstance();
  python.Send(Text(function, ' ', images.size(), ' ', NameOf(resultType), ' ', keywords));
  for (const ImageView & image : images)
  {
    std::string layout = NameOf(image.type);
    for (unsigned int axis = image.dimension; axis-- > 0;)
    {
      layout += Text(' ', image.buffered.size[axis]);
    }
    python.Send(image.components > 1 ? Text(layout, ' ', image.components) : layout);
    python.Send({ static_cast<const char *>(image.host), image.Bytes() });
  }
  if (const std::string error = python.Receive(); !error.empty())
  {
    throw std::runtime_error(error);
  }
  std::istringstream shape(python.Receive());
  return { { std::istream_iterator<std::size_t>(shape), {} }, python.Receive() };
}

} // namespace itk::accel::test
