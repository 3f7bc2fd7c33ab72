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
#ifndef AccelTestMMPFiles_h
#define AccelTestMMPFiles_h

#include "Support/Reference.h"
#include "Support/ScratchFolder.h"
#include "itkAccelImageIOFactory.h"
#include "itkAccelMMPImageIO.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

namespace itk::accel::test
{

/** Writes and reads MMP files in a folder of its own, through ITK's writer and reader. */
class MMPFiles
{
public:
  // In ITK's own tree, nothing registers the formats for a test.
  MMPFiles() { AccelImageIOFactory::RegisterOneFactory(); }

  /** Writes with the settings of `io`, and returns the file's bytes. */
  template <typename TImage>
  std::string
  Write(const SmartPointer<TImage> & image)
  {
    const auto writer = ImageFileWriter<TImage>::New();
    writer->SetInput(image);
    writer->SetImageIO(io);
    writer->SetFileName(path);
    writer->Update();
    return folder.Read("image.mmp");
  }

  template <typename TImage>
  typename TImage::Pointer
  RoundTrip(const SmartPointer<TImage> & image)
  {
    this->Write(image);
    return ReadImage<TImage>(path);
  }

  const ScratchFolder            folder;
  const std::string              path = folder / "image.mmp";
  const AccelMMPImageIO::Pointer io = AccelMMPImageIO::New();
};

inline std::uint32_t
Crc32(const std::string & bytes)
{
  std::uint32_t crc = ~0U;
  for (const char byte : bytes)
  {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit)
    {
      crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
    }
  }
  return ~crc;
}

/** A slope with a disc, rows of recurring glyphs and `noise` times its range of noise, from `low` to `high`.
 * It moves a little from slice to slice, and from channel to channel. */
template <typename TImage>
typename TImage::Pointer
Scene(const typename TImage::SizeType & size, double low, double high, double noise = 0.02)
{
  constexpr std::size_t sampleBytes = sizeof(ComponentType<typename TImage::PixelType>);
  constexpr std::size_t channels = sizeof(typename TImage::PixelType) / sampleBytes;
  const std::size_t     height = TImage::ImageDimension > 1 ? size[std::min(TImage::ImageDimension - 1, 1U)] : 1;
  Random                random(size[0]);
  std::size_t           next = 0;
  return GenerateImage<TImage>(size, [&] {
    const std::size_t pixel = next / channels;
    const auto        x = static_cast<int>(pixel % size[0] + pixel / size[0] / height);
    const auto        y = static_cast<int>(pixel / size[0] % height);
    const auto        glyph = 0x9E3779B97F4A7C15 * (1 + (x / 8 + y / 8) % 3);
    double            value = (x + 2 * y) % 200 / 250.0 + next++ % channels * 0.05;
    value = (x - 30) * (x - 30) + (y - 20) * (y - 20) < 200 ? 1 - value / 2 : value;
    value = y / 16 % 3 == 2 ? static_cast<double>(glyph >> (y % 8 * 8 + x % 8) & 1) : value;
    return std::round(low + (high - low) * std::clamp(value + DrawReal(random, -noise, noise), 0.0, 1.0));
  });
}

template <typename TImage>
double
MeanSquaredError(const SmartPointer<TImage> & one, const SmartPointer<TImage> & other)
{
  double sum = 0;
  for (std::size_t i = 0; i < CountScalars(one.GetPointer()); ++i)
  {
    sum += std::pow(ScalarsOf(one.GetPointer())[i] - ScalarsOf(other.GetPointer())[i], 2);
  }
  return sum / static_cast<double>(CountScalars(one.GetPointer()));
}

template <typename TImage>
double
PSNR(const SmartPointer<TImage> & one, const SmartPointer<TImage> & other, double peak = 255)
{
  return 10 * std::log10(peak * peak / MeanSquaredError(one, other));
}

} // namespace itk::accel::test

#endif
