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
// A whole reconstruction with total variation, maps included, of BART's phantom under a Poisson-disc mask.
// A size is the width and the coils. The mode "stock" times BART, and fails if Accel's image is the worse one.

#include "Benchmark.h"
#include "itkAccelCFLImageIO.h"
#include "itkAccelRootSumOfSquaresReconstructionImageFilter.h"
#include "itkAccelTotalVariationReconstructionImageFilter.h"

#include <filesystem>
#include <random>

namespace itk::accel::benchmark
{
namespace
{
namespace fs = std::filesystem;
using KSpace = Image<std::complex<float>, 3>;
using Magnitude = Image<float, 2>;

class BartWorkload : public Workload
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BartWorkload);

  explicit BartWorkload(const Sizes & sizes)
    : m_Size{ sizes.at(0), sizes.at(0), sizes.at(1) }
  {
    const std::string width = std::to_string(m_Size[0]);
    fs::create_directory(m_Folder);
    this->Bart("phantom -k -x " + width + " -s " + std::to_string(m_Size[2]) + " clean");
    this->Bart("noise -s 1 -n 1 clean full");
    this->Bart("poisson -Y " + width + " -Z " + width + " -y 2 -z 2 -C 24 -s 1 disc");
    this->Bart("transpose 0 2 disc mask");
    this->Bart("fmac full mask sampled");
    m_Filter->SetInput(this->Read("sampled"));
    m_Truth->SetInput(this->Read("full"));
    m_Truth->Update();
  }

  ~BartWorkload() override
  {
    std::error_code ignored;
    fs::remove_all(m_Folder, ignored);
  }

  double
  Measure(const Request & request) override
  {
    const bool timesBart = request.mode == "stock";
    m_Filter->SetDevice(timesBart ? "auto" : request.device);
    const double own = TimeOnHost([&] {
      m_Filter->Modified();
      m_Filter->Update();
    });
    const double error = this->ErrorOf(m_Filter->GetOutput()->GetBufferPointer());
    if (!(error < 0.1))
    {
      throw std::runtime_error("The image is far from the fully sampled one.");
    }
    if (!timesBart)
    {
      return own;
    }
    const double barts = TimeOnce([&] {
      this->Bart("ecalib -m1 -r 24 sampled maps");
      this->Bart("pics -S -R T:3:0:0.003 -i 100 sampled maps image");
    });
    if (error > this->ErrorOf(this->Read("image")->GetBufferPointer()))
    {
      throw std::runtime_error("BART's image is better, so the times do not compare.");
    }
    return barts;
  }

private:
  /** BART runs in the folder, so that no path becomes part of a command. */
  void
  Bart(const std::string & arguments) const
  {
    const fs::path before = fs::current_path();
    fs::current_path(m_Folder);
    const int status = std::system(("bart " + arguments + " > log 2>&1").c_str()); // NOLINT(bugprone-command-processor)
    fs::current_path(before);
    if (status != 0)
    {
      throw std::runtime_error("This failed: bart " + arguments);
    }
  }

  KSpace::Pointer
  Read(const std::string & name) const
  {
    const auto io = AccelCFLImageIO::New();
    io->SetFileName((m_Folder / name).string());
    io->ReadImageInformation();
    ImageIORegion whole(io->GetNumberOfDimensions());
    for (unsigned int axis = 0; axis < whole.GetImageDimension(); ++axis)
    {
      whole.SetSize(axis, io->GetDimensions(axis));
    }
    auto image = KSpace::New();
    image->SetRegions(m_Size);
    image->Allocate();
    io->SetIORegion(whole);
    io->Read(image->GetBufferPointer());
    return image;
  }

  template <typename TPixel>
  double
  ErrorOf(const TPixel * pixels) const
  {
    const float * const truth = m_Truth->GetOutput()->GetBufferPointer();
    double              difference = 0;
    double              norm = 0;
    for (SizeValueType i = 0; i < m_Size[0] * m_Size[1]; ++i)
    {
      difference += std::norm(std::abs(pixels[i]) - truth[i]);
      norm += std::norm(truth[i]);
    }
    return std::sqrt(difference / norm);
  }

  using Filter = AccelTotalVariationReconstructionImageFilter<KSpace, Magnitude>;
  using Truth = AccelRootSumOfSquaresReconstructionImageFilter<KSpace>;

  Size<3>         m_Size;
  fs::path        m_Folder{ fs::temp_directory_path() / ("accel-bart-" + std::to_string(std::random_device()())) };
  Filter::Pointer m_Filter{ Filter::New() };
  Truth::Pointer  m_Truth{ Truth::New() };
};

const Registration registration("total-variation",
                                [](const Sizes & sizes) { return std::make_unique<BartWorkload>(sizes); });
} // namespace
} // namespace itk::accel::benchmark
