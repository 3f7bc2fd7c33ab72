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
#include "itkAccelExecutor.h"

#include "Runtime/Counters.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/Error.h"
#include "Runtime/HandOff.h"
#include "Runtime/MemoryShortage.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"

#include <iomanip>

namespace itk::accel
{
namespace
{
constexpr const char * StockDevice = "itk";

void
Verify(const ImagePort & input)
{
  const ImageView & view = input.view;
  if (view.whole.Pixels() == 0 || view.components == 0)
  {
    accelThrow("The input image is empty. Give it a region with at least one pixel.");
  }
  if (Footprint(input.requested, {}, view.buffered) != input.requested)
  {
    accelThrow("The input image does not buffer the region that is needed. It may have been released.");
  }
  if (!view.device && (view.host == nullptr || input.hostBytes < view.Bytes()))
  {
    accelThrow("The input image has no pixel buffer of its region's size. Call Allocate() on it.");
  }
}

/** Whether an output should stay on the device. It may take half the memory, which leaves its consumer room for tiles.
 */
bool
ShouldHandOff(const HandOffRequest * request, const ImageView & output, DeviceContext & device)
{
  if (request == nullptr || !request->isReleased || HasTooLongAxis(output))
  {
    return false;
  }
  const std::size_t bytes = DevicePool::RoundedSize(output.Bytes());
  return request->exportDevice == &device ||
         (bytes <= device.GetPool().GetAvailableBytes() / 2 && bytes <= device.GetProperties().maximumAllocationBytes);
}

/** An address of 0 stands for memory that has none. */
bool
Overlap(std::uintptr_t first, std::size_t firstBytes, std::uintptr_t second, std::size_t secondBytes)
{
  return first != 0 && second != 0 && first < second + secondBytes && second < first + firstBytes;
}

/** Whether a user's memory is, or overlaps, one of the inputs. */
bool
IsRead(const DeviceMemory & memory, const std::vector<ImageView> & inputs)
{
  return std::ranges::any_of(inputs, [&](const ImageView & input) {
    if (!input.device)
    {
      return false;
    }
    const Buffer & read = *input.device->buffer;
    const Buffer & written = *memory.buffer;
    return read.GetNativeHandle() == written.GetNativeHandle() ||
           Overlap(read.GetAddress(), input.Bytes(), written.GetAddress(), memory.bytes);
  });
}

/** Gives an output its memory: on the device if its consumer asked for that, and otherwise on the host. */
void
Place(Job &                          job,
      const ImagePort &              port,
      const HandOffRequest *         request,
      const std::vector<ImageView> & inputs,
      ImageView &                    view)
{
  if (ShouldHandOff(request, view, job.GetContext()))
  {
    try
    {
      const bool hasDestination =
        request->destination && request->exportDevice == &job.GetContext() && !IsRead(*request->destination, inputs);
      view.device = hasDestination ? request->destination : job.GetContext().GetPool().Acquire(view.Bytes());
      view.host = nullptr;
      job.Use(view.device);
      port.allocate(port.image, EmptyBox);
      return;
    }
    catch (const DeviceMemoryError &)
    {
      view.device = nullptr;
    }
  }
  view.host = port.allocate(port.image, view.buffered);
  TouchIfUnused(job, view);
}

/** Redirects each input whose memory an output shares, as after grafting it, to a copy. Returns the copies. */
std::vector<std::vector<std::byte>>
CopyOverwrittenInputs(std::vector<ImageView> & inputs, const Executor::Ports & outputs)
{
  std::vector<std::vector<std::byte>> copies;
  for (ImageView & input : inputs)
  {
    const auto overlaps = [&](const ImagePort & output) {
      return Overlap(reinterpret_cast<std::uintptr_t>(input.host),
                     input.Bytes(),
                     reinterpret_cast<std::uintptr_t>(output.view.host),
                     output.hostBytes);
    };
    if (!input.device && std::ranges::any_of(outputs, overlaps))
    {
      const auto * const pixels = static_cast<const std::byte *>(input.host);
      input.host = copies.emplace_back(pixels, pixels + input.Bytes()).data();
    }
  }
  return copies;
}

/** Returns whether an output stayed on the device. */
bool
RunOnDevice(Job &                                 job,
            Operation &                           operation,
            Images                                images,
            const Executor::Ports &               outputs,
            const std::vector<HandOffRequest *> & requests)
{
  const Job::MemoryScope scope(job);
  for (const ImageView & input : images.inputs)
  {
    if (input.device)
    {
      job.Use(input.device);
    }
  }
  for (std::size_t i = 0; i < outputs.size(); ++i)
  {
    Place(job, outputs[i], requests[i], images.inputs, images.outputs[i]);
  }
  job.ReportProgress(0.0F);
  operation.Run(job, images);

  bool hasHandedOff = false;
  for (std::size_t i = 0; i < outputs.size(); ++i)
  {
    if (images.outputs[i].device)
    {
      requests[i]->result = images.outputs[i];
      counters.bytesHandedOff += images.outputs[i].Bytes();
      hasHandedOff = true;
    }
  }
  return hasHandedOff;
}
} // namespace

Executor::Executor(ProcessObject * filter)
  : m_Filter(filter)
{}

void
Executor::SetDevice(const std::string & device)
{
  if (device != m_Device)
  {
    m_Device = device;
    m_Filter->Modified();
  }
}

void
Executor::Supervise(const Ports & outputs, const std::function<std::string()> & work)
{
  const auto  start = std::chrono::steady_clock::now();
  std::string remark;
  m_LastDevice.clear();
  try
  {
    try
    {
      remark = work();
    }
    catch (const Error & error)
    {
      const std::string place = m_LastDevice.empty() ? "" : " on " + m_LastDevice;
      throw ExceptionObject(error.GetFile(),
                            error.GetLine(),
                            Text(m_Filter->GetNameOfClass(), place, ": ", error.GetDescription()),
                            error.GetLocation());
    }
  }
  catch (...)
  {
    // Otherwise the pipeline could take a half-written output for an up-to-date one.
    for (const ImagePort & output : outputs)
    {
      output.allocate(output.image, EmptyBox);
    }
    throw;
  }

  if (AccelConfiguration::GetLogging())
  {
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    const std::string where = Text("Accel: ", m_Filter->GetNameOfClass(), " ran on ", m_LastDevice);
    OutputWindowDisplayText(
      Text(where, " in ", std::fixed, std::setprecision(3), time.count(), " ms", remark, '\n').c_str());
  }
}

void
Executor::Receive(ImagePort & input) const
{
  const HandOffRequest * const request = FindRequest(input.image);
  if (request != nullptr && request->consumer == m_Filter && request->result.device)
  {
    input.view = request->result;
  }
  Verify(input);
}

void
Executor::BringToHost(ImagePort & input) const
{
  this->Receive(input);
  if (input.view.device)
  {
    const ImageView onDevice = std::exchange(FindRequest(input.image)->result, {});
    input.view.device = nullptr;
    input.view.host = input.allocate(input.image, onDevice.buffered);
    input.hostBytes = input.view.Bytes();
    try
    {
      Job job(*onDevice.device->context, m_Filter);
      TransferImage(job, input.view, onDevice, Direction::Download);
    }
    catch (...)
    {
      input.allocate(input.image, EmptyBox);
      throw;
    }
  }
}

void
Executor::RunFallback(const std::string & reason, Ports inputs, const Ports & outputs, const Fallback & fallback)
{
  this->Supervise(outputs, [&] {
    FindNamedDevice(m_Device);
    return this->FallBack(reason, inputs, fallback);
  });
}

std::string
Executor::FallBack(const std::string & reason, Ports & inputs, const Fallback & fallback)
{
  for (ImagePort & input : inputs)
  {
    this->BringToHost(input);
  }
  m_LastDevice = StockDevice;
  fallback();
  return ", because " + reason;
}

void
Executor::Run(Operation & operation, Ports inputs, const Ports & outputs, const Fallback & fallback)
{
  this->Supervise(outputs, [&]() -> std::string {
    Images                        images;
    std::vector<HandOffRequest *> requests;
    DeviceContext *               holder = nullptr;
    for (const ImagePort & output : outputs)
    {
      images.outputs.push_back(output.view);
      images.outputs.back().buffered = output.requested;
      requests.push_back(ClaimRequest(output.image));
      holder = requests.back() != nullptr ? requests.back()->exportDevice : holder;
    }
    for (ImagePort & input : inputs)
    {
      this->Receive(input);
      images.inputs.push_back(input.view);
      holder = input.view.device ? input.view.device->context : holder;
    }

    const unsigned int threads = CountThreads(m_Filter);
    const DeviceChoice choice =
      ChooseDevice(m_Device, operation.GetDemands(images), images.outputs.front(), holder, fallback ? threads : 0);
    if (choice.device == nullptr)
    {
      return this->FallBack(choice.reason, inputs, fallback);
    }

    m_LastDevice = choice.device->GetProperties().name;
    for (std::size_t i = 0; i < inputs.size(); ++i)
    {
      if (inputs[i].view.device && inputs[i].view.device->context != choice.device)
      {
        this->BringToHost(inputs[i]);
        images.inputs[i] = inputs[i].view;
      }
    }
    const auto copies = CopyOverwrittenInputs(images.inputs, outputs);
    try
    {
      const auto attempt = [&](Job & job) { return RunOnDevice(job, operation, images, outputs, requests); };
      return RunOnChoice(choice, holder == nullptr, m_Filter, m_LastDevice, attempt) ? ", and left its output there"
                                                                                     : "";
    }
    catch (const Error & error)
    {
      // A program that never asked for a device must not fail because one is full or broken.
      if (!fallback || FindNamedDevice(m_Device) != nullptr || !copies.empty())
      {
        throw;
      }
      return this->FallBack(Text(m_LastDevice, " failed: ", error.GetDescription()), inputs, fallback);
    }
  });
}

void
Executor::Print(std::ostream & os, Indent indent) const
{
  os << indent << "Device: " << (m_Device.empty() ? "(as configured)" : m_Device) << '\n';
  os << indent << "LastDevice: " << (m_LastDevice.empty() ? "(none)" : m_LastDevice) << '\n';
}

} // namespace itk::accel
