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
#ifndef AccelMomentTest_h
#define AccelMomentTest_h

// What the tests of Zernike and Legendre moments share.

#include "Support/DeviceTest.h"
#include "Support/Reference.h"
#include "itkAccelTextureScope.h"

namespace itk::accel::test
{

using Scope = AccelTextureEnums::Scope;

/** The tests' pixels lie between -1 and 1. */
constexpr double FloatTolerance = 1e-5;
constexpr double DoubleTolerance = 1e-11;

template <unsigned int VDimension>
using Channels = VectorImage<float, VDimension>;

/** Noise, at a start index and with a geometry that are not the default. */
template <unsigned int VDimension>
typename Channels<VDimension>::Pointer
DrawChannels(const Size<VDimension> & size, unsigned int channels, Random & random)
{
  auto index = Index<VDimension>::Filled(Draw(random, -50, 50));
  index[0] = Draw(random, -50, 50);
  const auto image = RandomImage<Channels<VDimension>>({ index, size }, random, -0.5, 1, channels);
  auto       direction = image->GetDirection();
  direction(0, 0) = -1;
  image->SetDirection(direction);
  image->SetSpacing(DrawReal(random, 0.5, 2));
  return image;
}

/** The same picture with each pixel repeated along each axis, which has the same moments over pixel areas. */
template <typename TImage>
typename TImage::Pointer
Enlarge(const SmartPointer<TImage> & image, SizeValueType factor)
{
  const ImageView view = PortOf(image.GetPointer()).view;
  auto            size = image->GetBufferedRegion().GetSize();
  std::for_each(size.begin(), size.end(), [&](SizeValueType & length) { length *= factor; });
  std::int64_t number = 0;
  const auto   next = [&] {
    std::int64_t rest = number / view.components;
    std::int64_t offset = number++ % view.components;
    for (unsigned int axis = 0; axis < view.dimension; rest /= size[axis++])
    {
      offset += rest % size[axis] / factor * view.Stride(axis);
    }
    return ScalarsOf(image.GetPointer())[offset];
  };
  return GenerateImage<TImage>(size, next, view.components);
}

template <typename TFilter>
SmartPointer<typename TFilter::OutputImageType>
TakeOutput(const SmartPointer<TFilter> & filter)
{
  DeviceTest::Update(filter);
  const SmartPointer<typename TFilter::OutputImageType> output = filter->GetOutput();
  output->DisconnectPipeline();
  return output;
}

/** Compares the values of two images, wherever those lie. */
template <typename TImage, typename TExpectedImage>
testing::AssertionResult
HaveValuesWithin(const SmartPointer<TImage> & actual, const SmartPointer<TExpectedImage> & expected, double tolerance)
{
  ImageView view = PortOf(expected.GetPointer()).view;
  if (actual->GetBufferedRegion().GetSize() != expected->GetBufferedRegion().GetSize() ||
      actual->GetNumberOfComponentsPerPixel() != view.components)
  {
    return testing::AssertionFailure() << "The sizes or the numbers of components differ.";
  }
  view.whole = view.buffered = ToBox(actual->GetBufferedRegion());
  return Compare(PortOf(actual.GetPointer()), view, &view, 0.0, tolerance);
}

/** Expects the very same bits from a part of the output, and from all of it under a memory limit. */
template <typename TFilter, typename TImage>
void
ExpectSameInPieces(const SmartPointer<TFilter> & filter,
                   const SmartPointer<TImage> &  whole,
                   std::uint64_t                 limitBytes,
                   Random &                      random)
{
  filter->UpdateOutputInformation();
  const Box part = DrawPart(random, ToBox(whole->GetLargestPossibleRegion()), TImage::ImageDimension);
  filter->GetOutput()->SetRequestedRegion(ToRegion<TImage::ImageDimension>(part));
  EXPECT_TRUE(AreIdentical(TakeOutput(filter).GetPointer(), whole.GetPointer())) << "in a part";

  DeviceTest::ForceTiles(limitBytes);
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegionToLargestPossibleRegion();
  EXPECT_TRUE(AreIdentical(TakeOutput(filter).GetPointer(), whole.GetPointer())) << "under the limit";
  AccelConfiguration::SetMemoryLimit(0);
}

template <unsigned int VDimension>
std::string
TupleOf(const Size<VDimension> & size)
{
  std::ostringstream text;
  std::copy(size.begin(), size.end(), std::ostream_iterator<SizeValueType>(text, ","));
  return '(' + text.str() + ')';
}

/** What both references need to know of a filter. */
template <typename TFilter>
std::string
KeywordsOf(const SmartPointer<TFilter> & filter)
{
  auto size = filter->GetInput()->GetLargestPossibleRegion().GetSize();
  for (unsigned int axis = 0; axis < size.size(); ++axis)
  {
    if (filter->GetScope() != Scope::WholeImage)
    {
      size[axis] = filter->GetScope() == Scope::Tiles ? filter->GetTileSize()[axis] : 2 * filter->GetRadius()[axis] + 1;
    }
  }
  std::ostringstream text;
  text << "size=" << TupleOf(size) << ", windows=" << (filter->GetScope() == Scope::Windows)
       << ", gray=" << filter->GetConvertToGray() << ", order=" << filter->GetOrder();
  return text.str();
}

/** The peak signal-to-noise ratio of a rebuilt square picture, in dB, over the pixels whose centres are in a disc. */
template <typename TImage, typename TPicture>
double
MeasureQuality(const SmartPointer<TImage> & rebuilt, const SmartPointer<TPicture> & picture, double radius)
{
  const std::int64_t side = picture->GetBufferedRegion().GetSize(0);
  double             squares = 0;
  double             count = 0;
  for (std::int64_t i = 0; i < side * side; ++i)
  {
    if (std::hypot(i % side - 0.5 * (side - 1), std::div(i, side).quot - 0.5 * (side - 1)) <= radius)
    {
      squares += std::pow(1.0 * ScalarsOf(rebuilt.GetPointer())[i] - ScalarsOf(picture.GetPointer())[i], 2);
      ++count;
    }
  }
  return 10 * std::log10(255 * 255 * count / squares);
}

} // namespace itk::accel::test

#endif
