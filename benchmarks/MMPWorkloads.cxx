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
// "mmp" writes a file with a lambda of 50, and "mmp-lossless" without loss. With "-read" they read that file instead.
// The image is like a photograph, and alike at every size.

#include "Benchmark.h"
#include "itkAccelMMPImageIO.h"

#include <cmath>
#include <filesystem>
#include <random>

namespace itk::accel::benchmark
{
namespace
{
/** Noise that is linear between the points of a grid. */
double
SmoothNoise(std::size_t x, std::size_t y, std::size_t period)
{
  const auto at = [&](std::size_t i, std::size_t j) {
    return Noise((period << 48) + ((y / period + j) << 24) + x / period + i);
  };
  const double u = static_cast<double>(x % period) / period;
  const double v = static_cast<double>(y % period) / period;
  return (1 - v) * ((1 - u) * at(0, 0) + u * at(1, 0)) + v * ((1 - u) * at(0, 1) + u * at(1, 1));
}

class MMPWorkload : public Workload
{
public:
  MMPWorkload(const Sizes & sizes, double lambda, bool reads)
    : m_Reads(reads)
  {
    for (std::size_t y = 0; y < sizes.at(1); ++y)
    {
      for (std::size_t x = 0; x < sizes[0]; ++x)
      {
        const bool   isObject = SmoothNoise(x, y, 47) > 0.5;
        const double texture = isObject ? 70 + 50 * SmoothNoise(x, y, 5) : 0;
        m_Pixels.push_back(
          static_cast<std::uint8_t>(120 * SmoothNoise(x, y, 91) + texture + 10 * SmoothNoise(x, y, 1)));
      }
    }
    m_IO->SetFileName(m_Path.string());
    m_IO->SetNumberOfDimensions(2);
    m_IO->SetDimensions(0, sizes[0]);
    m_IO->SetDimensions(1, sizes[1]);
    m_IO->SetComponentType(IOComponentEnum::UCHAR);
    m_IO->SetLambda(lambda);
  }

  ~MMPWorkload() override
  {
    std::error_code ignored;
    std::filesystem::remove(m_Path, ignored);
  }

  double
  Measure(const Request & request) override
  {
    std::vector<std::uint8_t> decoded(m_Pixels.size());
    const auto                write = [&] { m_IO->Write(m_Pixels.data()); };
    const auto                read = [&] {
      m_IO->ReadImageInformation();
      m_IO->Read(decoded.data());
    };
    m_IO->SetDevice(request.device);
    const double writing = m_Reads ? TimeOnce(write) : TimeOnHost(write);
    const double reading = m_Reads ? TimeOnHost(read) : TimeOnce(read);

    double error = 0;
    for (std::size_t i = 0; i < decoded.size(); ++i)
    {
      error += std::pow(decoded[i] - m_Pixels[i], 2);
    }
    if (error > m_IO->GetLambda() / 2 * static_cast<double>(decoded.size()))
    {
      throw std::runtime_error("The decoded image is wrong.");
    }
    return m_Reads ? reading : writing;
  }

private:
  bool                      m_Reads;
  std::vector<std::uint8_t> m_Pixels;
  AccelMMPImageIO::Pointer  m_IO = AccelMMPImageIO::New();
  std::filesystem::path     m_Path =
    std::filesystem::temp_directory_path() / ("accel-" + std::to_string(std::random_device()()) + ".mmp");
};

const bool registered = [] {
  for (const double lambda : { 50.0, 0.0 })
  {
    for (const bool reads : { false, true })
    {
      Registration(std::string("mmp") + (lambda == 0 ? "-lossless" : "") + (reads ? "-read" : ""),
                   [=](const Sizes & sizes) { return std::make_unique<MMPWorkload>(sizes, lambda, reads); });
    }
  }
  return true;
}();
} // namespace
} // namespace itk::accel::benchmark
