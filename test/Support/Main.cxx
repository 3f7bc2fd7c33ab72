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
#include "Backends/Cuda/Nvrtc.h"
#include "Runtime/DeviceRegistry.h"

#include <gtest/gtest.h>

#include <set>

namespace
{
/** Without a GPU, compiles as CUDA every program that the tests have run through OpenCL.
 * scripts/sanitize does without that. */
class CudaCompilation : public testing::Environment
{
public:
  void
  TearDown() override
  {
    if (std::getenv("ACCEL_TEST_CHECKS") != nullptr)
    {
      return;
    }
    std::set<std::string> sources;
    for (itk::accel::DeviceContext * device : itk::accel::ListOpenDevices())
    {
      const std::vector<std::string> ofDevice = device->GetPrograms().GetSources();
      sources.insert(ofDevice.begin(), ofDevice.end());
    }
    if (sources.empty() || !itk::accel::ListDevices().front()->GetProperties().isCPU)
    {
      return;
    }

    constexpr int                 newestDriver = 14;
    constexpr int                 hopper = 90;
    const itk::accel::cuda::Nvrtc compiler(newestDriver);
    if (!compiler.IsUsable())
    {
      std::cout << "[  SKIPPED ] NVRTC is missing, so the kernels were not compiled as CUDA.\n";
      return;
    }
    const bool hasDrafts = std::stod(compiler.GetVersion()) >= 12.9;
    for (const std::string & source : sources)
    {
      EXPECT_NO_THROW(compiler.Compile(source, hopper, hasDrafts)) << source.substr(0, source.find("#line"));
    }
  }
};
} // namespace

int
main(int argc, char * argv[])
{
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new CudaCompilation);
  return RUN_ALL_TESTS();
}
