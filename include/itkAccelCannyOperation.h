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
#ifndef itkAccelCannyOperation_h
#define itkAccelCannyOperation_h

#include "AccelExport.h"
#include "itkAccelExecutor.h"

#include <cstring>

namespace itk::accel
{

constexpr unsigned int MaximumCannyDimension = 4;

/** Whether the Canny kernels can read or write an image type. */
template <typename TImage>
constexpr bool IsCannyImage = IsDeviceImage<TImage> && IsDeviceScalar<typename TImage::PixelType> &&
                              TImage::ImageDimension <= MaximumCannyDimension;

/** A scalar pixel of any type. */
using PixelBytes = std::array<std::byte, 8>;

template <typename TPixel>
PixelBytes
BytesOfPixel(TPixel pixel)
{
  static_assert(sizeof(TPixel) <= sizeof(PixelBytes));
  PixelBytes bytes{};
  std::memcpy(bytes.data(), &pixel, sizeof(pixel));
  return bytes;
}

struct CannyParameters
{
  /** The Gaussian's taps along each axis. */
  std::vector<std::vector<double>> taps;

  /** The type that ITK's filter would be instantiated with. */
  ScalarType real{ ScalarType::Float32 };

  double     lower{ 0.0 };
  double     upper{ 0.0 };
  PixelBytes edgeValue{};
};

/** ITK's Canny. The outputs are the edge map and, optionally, the suppression image. All images are whole. */
Accel_EXPORT void
RunCanny(Executor &                 executor,
         const CannyParameters &    parameters,
         const ImagePort &          input,
         const Executor::Ports &    outputs,
         const Executor::Fallback & fallback);

struct SobelCannyParameters
{
  /** In pixels, for each axis. */
  std::vector<double> sigma;

  bool       isL2{ false };
  bool       useQuantiles{ false };
  double     lower{ 0.0 };
  double     upper{ 0.0 };
  PixelBytes edgeValue{};
};

/** The textbook Canny. Both images are whole. */
Accel_EXPORT void
RunSobelCanny(Executor &                   executor,
              const SobelCannyParameters & parameters,
              const ImagePort &            input,
              const ImagePort &            output);

} // namespace itk::accel

#endif
