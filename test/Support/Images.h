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
#ifndef AccelTestImages_h
#define AccelTestImages_h

// Makes and compares the images of the tests.

#include "itkAccelImagePort.h"

#include <gtest/gtest.h>

#include <random>

namespace itk::accel::test
{

using Random = std::mt19937_64;

/** Uniform between two bounds, both included. Unlike the standard distributions, it is the same everywhere. */
std::int64_t
Draw(Random & random, std::int64_t low, std::int64_t high);

double
DrawReal(Random & random, double low, double high);

/** A part of a box with at least one pixel. */
Box
DrawPart(Random & random, const Box & box, unsigned int dimension);

template <typename TImage>
auto *
ScalarsOf(TImage * image)
{
  return reinterpret_cast<ComponentType<typename TImage::PixelType> *>(image->GetBufferPointer());
}

template <typename TImage>
std::size_t
CountScalars(const TImage * image)
{
  return image->GetBufferedRegion().GetNumberOfPixels() * image->GetNumberOfComponentsPerPixel();
}

/** An image whose scalars are generate(), in memory order. `channels` is for a VectorImage. */
template <typename TImage, typename TGenerate>
typename TImage::Pointer
GenerateImage(const typename TImage::RegionType & region, TGenerate generate, unsigned int channels = 1)
{
  auto image = TImage::New();
  image->SetRegions(region);
  image->SetNumberOfComponentsPerPixel(channels);
  image->Allocate();
  std::generate_n(ScalarsOf(image.GetPointer()), CountScalars(image.GetPointer()), [&] {
    return static_cast<ComponentType<typename TImage::PixelType>>(generate());
  });
  return image;
}

template <typename TImage>
typename TImage::Pointer
RandomImage(const typename TImage::RegionType & region,
            Random &                            random,
            double                              low,
            double                              high,
            unsigned int                        channels = 1)
{
  return GenerateImage<TImage>(region, [&] { return DrawReal(random, low, high); }, channels);
}

template <typename TImage>
typename TImage::Pointer
FilledImage(const typename TImage::RegionType & region, double value)
{
  return GenerateImage<TImage>(region, [value] { return value; });
}

/** A copy of an image, with its geometry, whose scalars went through a function. */
template <typename TOutputImage, typename TImage, typename TFunction>
typename TOutputImage::Pointer
MapImage(const TImage * image, TFunction function)
{
  const auto * next = ScalarsOf(const_cast<TImage *>(image));
  auto         result = GenerateImage<TOutputImage>(
    image->GetBufferedRegion(), [&] { return function(*next++); }, image->GetNumberOfComponentsPerPixel());
  result->CopyInformation(image);
  return result;
}

/** Compares `actual`'s requested region: bit for bit with all NaNs equal, or within factor * magnitude + slack. */
testing::AssertionResult
Compare(const ImagePort & actual, const ImageView & expected, const ImageView * magnitude, double factor, double slack);

template <typename TImage>
testing::AssertionResult
HaveSameGeometry(const TImage * actual, const ImageBase<TImage::ImageDimension> * expected)
{
  if (actual->GetLargestPossibleRegion() == expected->GetLargestPossibleRegion() &&
      actual->GetOrigin() == expected->GetOrigin() && actual->GetSpacing() == expected->GetSpacing() &&
      actual->GetDirection() == expected->GetDirection())
  {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "The geometry differs:\n" << *actual << "\nExpected:\n" << *expected;
}

template <typename TImage>
testing::AssertionResult
AreIdentical(const TImage * actual, const TImage * expected)
{
  const testing::AssertionResult geometry = HaveSameGeometry(actual, expected);
  return geometry ? Compare(PortOf(actual), PortOf(expected).view, nullptr, 0.0, 0.0) : geometry;
}

template <typename TImage, typename TExpectedImage>
testing::AssertionResult
AreWithin(const TImage * actual, const TExpectedImage * expected, double tolerance)
{
  const ImageView view = PortOf(expected).view;
  return Compare(PortOf(actual), view, &view, 0.0, tolerance);
}

/** The promise for float sums. `magnitude` holds the sum of |weight * pixel|. */
template <typename TImage>
testing::AssertionResult
AreWithinFloatBound(const TImage * actual, const TImage * expected, const TImage * magnitude)
{
  const ImageView                view = PortOf(magnitude).view;
  const testing::AssertionResult geometry = HaveSameGeometry(actual, expected);
  return geometry ? Compare(PortOf(actual), PortOf(expected).view, &view, 1e-5, 0.0) : geometry;
}

} // namespace itk::accel::test

#endif
