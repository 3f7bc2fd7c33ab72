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
#ifndef AccelDeviceTest_h
#define AccelDeviceTest_h

#include "itkAccelConfiguration.h"
#include "itkProcessObject.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>

namespace itk::accel::test
{

/** Where a test runs. A CPU device runs each test twice: with its own tile shapes, and with a GPU's. */
struct Target
{
  std::string device;
  bool        emulatesGpu{ false };
};

std::ostream &
operator<<(std::ostream & os, const Target & target);

/** Every device present, or those that the variable ACCEL_TEST_DEVICES lists. */
std::vector<Target>
Devices();

/** The devices, with each only once. For tests of the runtime, where tile shapes do not matter. */
std::vector<Target>
DevicesOnce();

std::vector<Target>
WithFallback(std::vector<Target> targets);

/** Makes its target the configured device, and restores the configuration afterwards. */
class DeviceTest : public testing::TestWithParam<Target>
{
public:
  /** Updates a filter, and fails the test if it ran anywhere but on the target. */
  template <typename TFilterPointer>
  static void
  Update(const TFilterPointer & filter)
  {
    filter->Update();
    EXPECT_EQ(filter->GetLastDevice(), GetParam().device);
  }

  /** Makes even a small image go through the staging ring, in several tiles of several slabs. */
  static void
  ForceTiles(std::uint64_t limitBytes);

protected:
  void
  SetUp() override;

  void
  TearDown() override;
};

/** Expects an itk::ExceptionObject whose description has all the words. */
void
ExpectError(const std::function<void()> & action, const std::vector<std::string> & words);

} // namespace itk::accel::test

/** Declares a suite whose TEST_P cases run on each of the targets. */
#define ACCEL_DEVICE_SUITE(Suite, targets)            \
  class Suite : public ::itk::accel::test::DeviceTest \
  {};                                                 \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(targets), testing::PrintToStringParamName())

#endif
