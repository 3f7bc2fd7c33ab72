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
#include "Support/DeviceTest.h"
#include "Support/Images.h"
#include "Support/Processes.h"
#include "Support/ScratchFolder.h"
#include "itkAccelCFLImageIO.h"
#include "itkAccelKernelImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

#include <fstream>

namespace itk::accel::test
{
namespace
{
/** getrusage() would include the peak of the process that has started this one. */
std::int64_t
PeakHostBytes()
{
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";)
  {
  }
  std::int64_t kibibytes = 0;
  EXPECT_TRUE(status >> kibibytes);
  return 1024 * kibibytes;
}
} // namespace

ACCEL_DEVICE_SUITE(Streaming, DevicesOnce());

TEST_P(Streaming, FromFileToFileBoundsTheHostsMemory)
{
  InNewProcesses(1, {}, [] {
    using Pixel = std::complex<float>;
    using Volume = Image<Pixel, 3>;
    constexpr int          side = 512;
    constexpr int          slices = 128;
    constexpr std::int64_t sliceBytes = sizeof(Pixel) * side * side;
    const ScratchFolder    folder;
    std::vector<Pixel>     slice(sliceBytes / sizeof(Pixel));
    folder.Write("in.hdr", "# Dimensions\n512 512 128\n");
    {
      std::ofstream file(folder / "in.cfl", std::ios::binary);
      for (int z = 0; z < slices; ++z)
      {
        std::ranges::fill(slice, static_cast<float>(z));
        file.write(reinterpret_cast<char *>(slice.data()), sliceBytes);
      }
    }

    const auto filter = AccelKernelImageFilter<Volume>::New();
    filter->SetRadius(1);
    filter->SetBody("return Input0(0, 0, -1) + in0 + Input0(0, 0, 1);");
    filter->SetInput(FilledImage<Volume>(Size<3>{ side, side, 6 }, 1.0));
    AccelConfiguration::SetMemoryLimit(8 << 20);
    Update(filter);
    const std::int64_t bytesWithDriver = PeakHostBytes();

    const auto reader = ImageFileReader<Volume>::New();
    const auto writer = ImageFileWriter<Volume>::New();
    reader->SetFileName(folder / "in.cfl");
    reader->SetImageIO(AccelCFLImageIO::New());
    filter->SetInput(reader->GetOutput());
    writer->SetInput(filter->GetOutput());
    writer->SetFileName(folder / "out.cfl");
    writer->SetImageIO(AccelCFLImageIO::New());
    writer->SetNumberOfStreamDivisions(32);
    writer->Update();
    EXPECT_LT(PeakHostBytes() - bytesWithDriver, sliceBytes * slices / 2);
    EXPECT_LE(AccelConfiguration::GetStatistics().peakDeviceBytes, 8U << 20);

    std::ifstream file(folder / "out.cfl", std::ios::binary);
    for (int z = 0; z < slices; ++z)
    {
      ASSERT_TRUE(file.read(reinterpret_cast<char *>(slice.data()), sliceBytes));
      const int sum = std::max(z - 1, 0) + z + std::min(z + 1, slices - 1);
      EXPECT_EQ(std::ranges::count(slice, static_cast<float>(sum)), side * side) << z;
    }
  });
}

} // namespace itk::accel::test
