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
// The executor's import and export of device memory that belongs to the user.

#include "Runtime/DeviceChoice.h"
#include "Runtime/DeviceRegistry.h"
#include "Runtime/Error.h"
#include "Runtime/HandOff.h"
#include "Runtime/System.h"
#include "Runtime/Tiling.h"
#include "Runtime/Transfer.h"
#include "itkAccelExecutor.h"

namespace itk::accel
{
namespace
{
/** For destructors. A device that fails here fails the next update too, which reports it. */
template <typename TAction>
void
IgnoringFailure(const TAction & action) noexcept
{
  try
  {
    if (!IsForkOfDriverProcess())
    {
      action();
    }
  }
  catch (const std::exception &)
  {
    return;
  }
}

DeviceContext &
DeviceFor(const std::string & setting)
{
  DeviceContext * const named = FindNamedDevice(setting);
  return named != nullptr ? *named : FindAbleDevice({});
}

/** Orders the user's stream after an event. Without a stream, the host waits. */
void
OrderAfter(Queue * stream, const EventPointer & event)
{
  if (event && !event->IsDone())
  {
    stream != nullptr ? stream->WaitFor(*event) : event->Wait();
  }
}

/** Accel's work on the result comes after what the user's stream holds now, and before what it gets after the result
 * dies. */
DeviceMemoryPointer
Borrow(DeviceContext & context, const std::shared_ptr<ExternalMemory> & external, ImageView image)
{
  if (external->handle == nullptr || image.whole.Pixels() == 0 || image.components == 0)
  {
    accelThrow("The device image is empty. Set its device pointer, and a region with at least one pixel.");
  }
  image.buffered = image.whole;
  if (HasTooLongAxis(image))
  {
    accelThrow("An image on a device can have at most ", LongestDeviceAxis, " values along one axis.");
  }
  const std::shared_ptr<Queue> stream = context.GetDevice().BorrowQueue(external->stream);

  auto memory = std::make_unique<DeviceMemory>();
  memory->context = &context;
  memory->bytes = image.Bytes();
  memory->buffer = context.GetDevice().BorrowBuffer(external->handle, memory->bytes);
  memory->lastUse = stream ? stream->Record() : nullptr;
  if (memory->buffer->GetAddress() % SizeOf(image.type) != 0)
  {
    accelThrow("The device pointer is not aligned to its pixel type's ", SizeOf(image.type), " bytes.");
  }
  return { memory.release(), [external, stream](DeviceMemory * borrowed) {
            IgnoringFailure([&] {
              const std::unique_ptr<DeviceMemory> owned(borrowed);
              external->lastUse = owned->lastUse;
              OrderAfter(stream.get(), owned->lastUse);
            });
          } };
}
} // namespace

ExternalMemory::ExternalMemory(void * nativeHandle, void * nativeStream, std::shared_ptr<void> keeper)
  : handle(nativeHandle)
  , stream(nativeStream)
  , owner(std::move(keeper))
{}

ExternalMemory::~ExternalMemory()
{
  IgnoringFailure([this] { OrderAfter(nullptr, owner ? lastUse : nullptr); });
}

void
Executor::Import(const std::shared_ptr<ExternalMemory> & memory, const ImagePort & output)
{
  this->Supervise({ output }, [&]() -> std::string {
    DeviceContext & context = DeviceFor(m_Device);
    m_LastDevice = context.GetProperties().name;

    ImageView onHost = output.view;
    onHost.buffered = onHost.whole;
    onHost.host = nullptr;
    ImageView onDevice = onHost;
    onDevice.device = Borrow(context, memory, onDevice);
    if (HandOffRequest * const request = ClaimRequest(output.image))
    {
      output.allocate(output.image, EmptyBox);
      request->result = onDevice;
      return ", and left its output there";
    }
    onHost.host = output.allocate(output.image, onHost.buffered);
    Job job(context, m_Filter);
    TransferImage(job, onHost, onDevice, Direction::Download);
    return {};
  });
}

std::shared_ptr<void>
Executor::Export(const std::function<ImagePort()> & describeInput, const std::shared_ptr<ExternalMemory> & memory)
{
  const HandOffScope     scope(m_Filter);
  DeviceMemoryPointer    result;
  std::shared_ptr<Queue> stream;
  this->Supervise({}, [&]() -> std::string {
    DeviceContext & context = DeviceFor(m_Device);
    m_LastDevice = context.GetProperties().name;
    stream = context.GetDevice().BorrowQueue(memory->stream);

    ImagePort input = describeInput();
    result = memory->handle != nullptr ? Borrow(context, memory, input.view) : nullptr;
    if (HandOffRequest * const request = scope.Find(input.image); request != nullptr && request->consumer == m_Filter)
    {
      request->isReleased = true;
      request->exportDevice = &context;
      request->destination = result;
    }
    input.image->UpdateOutputData();

    input = describeInput();
    this->Receive(input);
    if (input.view.device && input.view.device->context == &context && (!result || result == input.view.device))
    {
      result = input.view.device;
      return {};
    }
    Job       job(context, m_Filter);
    ImageView target = input.view;
    result = result ? result : context.GetPool().Acquire(target.Bytes());
    target.device = result;
    if (input.view.device && input.view.device->context == &context)
    {
      job.Use(input.view.device);
      job.Use(result);
      job.GetLane().compute->Copy(*result->buffer, *input.view.device->buffer, target.Bytes());
      return {};
    }
    this->BringToHost(input);
    TransferImage(job, input.view, target, Direction::Upload);
    return {};
  });

  OrderAfter(stream.get(), result->lastUse);
  return { result->buffer->GetNativeHandle(), [result, stream](void *) {
            // The pool must not reuse the memory before the user's stream has finished with it.
            IgnoringFailure([&] { result->lastUse = stream ? stream->Record() : nullptr; });
          } };
}

} // namespace itk::accel
