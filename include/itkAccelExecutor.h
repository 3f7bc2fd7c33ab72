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
#ifndef itkAccelExecutor_h
#define itkAccelExecutor_h

#include "AccelExport.h"
#include "itkAccelImagePort.h"
#include "itkProcessObject.h"

#include <functional>
#include <string>
#include <vector>

namespace itk::accel
{

class Event;
class Operation;
struct HandOffRequest;

/** Device memory that belongs to the user. */
struct Accel_EXPORT ExternalMemory
{
  ITK_DISALLOW_COPY_AND_MOVE(ExternalMemory);
  ExternalMemory(void * nativeHandle, void * nativeStream, std::shared_ptr<void> keeper);

  /** Waits for the last use before it lets the owner go. */
  ~ExternalMemory();

  /** A CUDA device pointer or a cl_mem. */
  void * handle;

  /** The CUstream or cl_command_queue on which the user works with it. */
  void * stream;

  std::shared_ptr<void>        owner;
  std::shared_ptr<const Event> lastUse;
};

/** \class Executor
 * \brief Runs a filter's operation: chooses the device, allocates the outputs, and falls back to ITK's own code.
 *
 * Each Accel filter has one, named m_Executor, and declares its device interface with itkAccelDeviceMacro.
 *
 * \ingroup Accel
 */
class Accel_EXPORT Executor
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(Executor);

  using Ports = std::vector<ImagePort>;

  /** Computes the outputs, which it allocates itself, from inputs that are valid on the host. */
  using Fallback = std::function<void()>;

  explicit Executor(ProcessObject * filter);
  ~Executor() = default;

  void
  SetDevice(const std::string & device);

  const std::string &
  GetDevice() const
  {
    return m_Device;
  }

  const std::string &
  GetLastDevice() const
  {
    return m_LastDevice;
  }

  /** Computes the requested regions of the outputs. Without a fallback, it needs a device. */
  void
  Run(Operation & operation, Ports inputs, const Ports & outputs, const Fallback & fallback = {});

  /** Runs the fallback, for a reason that rules out every device. */
  void
  RunFallback(const std::string & reason, Ports inputs, const Ports & outputs, const Fallback & fallback);

  /** Brings an input to the host if its source left it on a device, for a filter that reads it there. */
  void
  BringToHost(ImagePort & input) const;

  /** Gives an output the pixels in a user's device memory: as they are for an Accel filter, else as a download. */
  void
  Import(const std::shared_ptr<ExternalMemory> & memory, const ImagePort & output);

  /** Updates the filter's input and puts it on the device, in the user's memory if that has a handle.
   * The result points to the native handle, and keeps the memory. */
  std::shared_ptr<void>
  Export(const std::function<ImagePort()> & describeInput, const std::shared_ptr<ExternalMemory> & memory);

  void
  Print(std::ostream & os, Indent indent) const;

private:
  /** Runs the work, and names the filter and the device in its errors and in the log.
   * The work returns the end of the log's sentence. */
  void
  Supervise(const Ports & outputs, const std::function<std::string()> & work);

  std::string
  FallBack(const std::string & reason, Ports & inputs, const Fallback & fallback);

  /** Takes over what an input's source left on the device, and checks the input. */
  void
  Receive(ImagePort & input) const;

  ProcessObject * m_Filter;
  std::string     m_Device;
  std::string     m_LastDevice;
};

/** \class HandOffScope
 * \brief While it lives, the Accel sources of a filter's released inputs may leave their pixels on the device.
 *
 * Such a source leaves its output's buffered region empty, so that any other reader makes it run again.
 *
 * \ingroup Accel
 */
class Accel_EXPORT HandOffScope
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HandOffScope);

  explicit HandOffScope(ProcessObject * consumer);
  ~HandOffScope();

  /** This scope's request for an image, or else that of a scope around it, or null. */
  HandOffRequest *
  Find(const DataObject * image) const;

private:
  const HandOffScope *                         m_Outer;
  std::vector<std::shared_ptr<HandOffRequest>> m_Requests;
};

/** Runs a pass of the pipeline. After an exception upstream, ITK would leave the filter marked as updating, and its
 * next Update() would silently do nothing. */
template <typename TPass>
void
ResetOnException(ProcessObject * filter, const TPass & pass)
{
  try
  {
    pass();
  }
  catch (...)
  {
    filter->ResetPipeline();
    throw;
  }
}

} // namespace itk::accel

/** The device interface that all Accel filters share.
 *
 * SetDevice() takes the names that AccelConfiguration::SetDevice() takes; empty, the default, follows that setting.
 * GetLastDevice() names the device of the last update, or is "itk" if ITK's own code ran. */
#define itkAccelDeviceMacro()                                                                               \
  void SetDevice(const std::string & device)                                                                \
  {                                                                                                         \
    m_Executor.SetDevice(device);                                                                           \
  }                                                                                                         \
  std::string GetDevice() const                                                                             \
  {                                                                                                         \
    return m_Executor.GetDevice();                                                                          \
  }                                                                                                         \
  std::string GetLastDevice() const                                                                         \
  {                                                                                                         \
    return m_Executor.GetLastDevice();                                                                      \
  }                                                                                                         \
  void UpdateOutputInformation() override                                                                   \
  {                                                                                                         \
    ::itk::accel::ResetOnException(this, [this] { Superclass::UpdateOutputInformation(); });                \
  }                                                                                                         \
  void PropagateRequestedRegion(::itk::DataObject * output) override                                        \
  {                                                                                                         \
    ::itk::accel::ResetOnException(this, [this, output] { Superclass::PropagateRequestedRegion(output); }); \
  }                                                                                                         \
  void UpdateOutputData(::itk::DataObject * output) override                                                \
  {                                                                                                         \
    const ::itk::accel::HandOffScope scope(this);                                                           \
    ::itk::accel::ResetOnException(this, [this, output] { Superclass::UpdateOutputData(output); });         \
  }                                                                                                         \
  ITK_MACROEND_NOOP_STATEMENT

#endif
