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
// Shows an image beside its smoothed form and its edges, and filters it again while a slider moves.

#include "Common/ImageFile.h"
#include "Common/Program.h"
#include "Window.h"

#include "itkAccelCannyEdgeDetectionImageFilter.h"
#include "itkAccelDiscreteGaussianImageFilter.h"

#include <chrono>
#include <iomanip>
#include <map>
#include <numeric>

namespace
{
using viewer::Volume;

constexpr const char * Usage =
  "IMAGE [--picture FILE.png] [--sigma S] [--threshold T] [--slice N] [--frame N] [--window W] [--level L]";

class Options
{
public:
  explicit Options(const example::Arguments & arguments)
  {
    for (size_t i = 0; i < arguments.size(); ++i)
    {
      const std::string name = arguments[i].starts_with('-') ? arguments[i++] : "IMAGE";
      if (name != "IMAGE" && std::string(Usage).find('[' + name + ' ') == std::string::npos)
      {
        throw std::invalid_argument(name + " is not an option.");
      }
      if (i == arguments.size() || !m_Values.emplace(name, arguments[i]).second)
      {
        throw std::invalid_argument(name + " takes one value.");
      }
    }
    if (this->GetText("IMAGE").empty())
    {
      throw std::invalid_argument("Name an image.");
    }
  }

  std::string
  GetText(const std::string & name) const
  {
    return m_Values.contains(name) ? m_Values.at(name) : "";
  }

  double
  GetNumber(const std::string & name, double fallback, double minimum, double maximum = HUGE_VAL) const
  {
    const double number = m_Values.contains(name) ? example::ParseNumber(name, m_Values.at(name)) : fallback;
    if (number < minimum || number > maximum)
    {
      std::ostringstream message;
      message << name << " has to be from " << minimum << " to " << maximum << " for this image.";
      throw std::invalid_argument(message.str());
    }
    return number;
  }

private:
  std::map<std::string, std::string> m_Values;
};

/** One frame of the image, as the mean of its channels without alpha. */
Volume::Pointer
ReadVolume(const Options & options)
{
  const example::ImageFile file = example::ReadImageFile(options.GetText("IMAGE"));
  const size_t             frame = options.GetNumber("--frame", 0, 0, file.image->GetBufferedRegion().GetSize(3) - 1.0);
  const size_t             channels = file.image->GetNumberOfComponentsPerPixel();
  const size_t             colours = channels == 2 || channels == 4 ? channels - 1 : channels;

  auto volume = Volume::New();
  example::CopyGeometry(*file.image, *volume);
  volume->Allocate();
  const size_t  count = volume->GetBufferedRegion().GetNumberOfPixels();
  const float * pixel = file.image->GetBufferPointer() + frame * count * channels;
  for (size_t i = 0; i < count; ++i, pixel += channels)
  {
    volume->GetBufferPointer()[i] = std::accumulate(pixel, pixel + colours, 0.0F) / colours;
  }
  return volume;
}

void
Run(const example::Arguments & arguments)
{
  const Options options(arguments);
  const auto    input = ReadVolume(options);
  const auto [lowest, highest] = example::FindRange(*input);
  const double range = highest > lowest ? highest - lowest : 1;
  const double pixel = std::min(input->GetSpacing()[0], input->GetSpacing()[1]);
  const int    slices = input->GetBufferedRegion().GetSize(2);

  const int            middleSlice = slices / 2;
  viewer::Window::View view;
  view.slice = options.GetNumber("--slice", middleSlice, 0, slices - 1);
  view.window = options.GetNumber("--window", range, 0);
  view.level = options.GetNumber("--level", lowest + range / 2, -HUGE_VAL);
  const double maximumSigma = 8 * pixel;
  const double sigma = options.GetNumber("--sigma", 1.5 * pixel, 0, maximumSigma);
  const double threshold = options.GetNumber("--threshold", 0.04 * range, 0);

  // The window comes before the device. PoCL exports its LLVM, to which a Mesa that loads later would bind.
  const std::string picture = options.GetText("--picture");
  viewer::Window    window("Accel: " + options.GetText("IMAGE"), *input, view, !picture.empty());

  const auto smooth = itk::AccelDiscreteGaussianImageFilter<Volume>::New();
  smooth->SetDevice(example::ChooseDevice());
  smooth->SetInput(input);
  smooth->SetFilterDimensionality(slices > 1 ? 3 : 2);
  smooth->SetSigma(sigma);

  const auto canny = itk::AccelCannyEdgeDetectionImageFilter<Volume, viewer::EdgeMap>::New();
  canny->SetDevice(smooth->GetDevice());
  canny->SetInput(smooth->GetOutput());
  const auto setThreshold = [&canny](double value) {
    canny->SetUpperThreshold(value);
    canny->SetLowerThreshold(0.4 * value);
  };
  setThreshold(threshold);

  const auto update = [&] {
    const auto start = std::chrono::steady_clock::now();
    canny->Update();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    std::ostringstream caption;
    caption << "Gaussian and Canny on " << canny->GetLastDevice() << ", " << std::fixed << std::setprecision(1)
            << time.count() << " ms";
    window.ShowResult(*smooth->GetOutput(), *canny->GetOutput(), caption.str());
  };
  window.AddSlider("Sigma", maximumSigma, sigma, [&](double value) {
    smooth->SetSigma(value);
    update();
  });
  window.AddSlider("Threshold", 0.2 * range, threshold, [&](double value) {
    setThreshold(value);
    update();
  });
  update();

  if (picture.empty())
  {
    window.Interact();
  }
  else
  {
    window.WritePicture(picture);
  }
}
} // namespace

int
main(int argc, char * argv[])
{
  return example::RunProgram("AccelViewer", Usage, Run, { argv + 1, argv + argc });
}
