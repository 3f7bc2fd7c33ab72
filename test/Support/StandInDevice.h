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
#ifndef AccelStandInDevice_h
#define AccelStandInDevice_h

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace itk::accel::test
{

/** The calls of the back-end interface that can fail. */
enum class Step : std::uint8_t
{
  Allocate,
  AllocatePinned,
  CreateQueue,
  Compile,
  Launch,
  Copy,
  Record,
  Await
};
constexpr std::size_t StepCount = 8;

/** A further device that passes its calls on to a real one, counts them, and fails on request.
 * It claims to be a GPU that can pin memory, so that a CPU device too goes through every kind of transfer. */
struct StandInDevice
{
  /** The result lives as long as the process. */
  static StandInDevice &
  Create(const std::string & realDevice, bool hasDouble = true);

  /** Makes the call of that number from now on fail. A refused allocation also makes the device full. */
  void
  Fail(Step step, std::int64_t number);

  /** Ends all faults, and starts counting anew. */
  void
  Heal();

  /** What SetDevice() takes. */
  std::string name;

  std::array<std::atomic<std::int64_t>, StepCount> calls{};
  std::array<std::atomic<std::int64_t>, StepCount> failingCall{};
  std::atomic<bool>                                hasFailed{ false };

  /** The memory that other programs have left. The device does not report it. */
  std::atomic<std::size_t> freeBytes{ SIZE_MAX };
  std::atomic<std::size_t> heldBytes{ 0 };

  /** Buffers, queues and events that exist. */
  std::atomic<int> resources{ 0 };
};

} // namespace itk::accel::test

#endif
