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
#include "Support/Reference.h"
#include "itkRGBPixel.h"

namespace itk::accel::test
{

TEST(Reference, KeepsAxesChannelsAndGeometry)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  using ImageType = VectorImage<short, 3>;
  Random     random;
  const auto image = RandomImage<ImageType>({ { -1, 2, 3 }, { 5, 4, 3 } }, random, -999, 999, 2);
  const auto expected = MapImage<ImageType>(image.GetPointer(), [](short value) { return std::min<short>(value, 7); });
  const auto actual = Reference<ImageType>("numpy.clip", "a_min=-999, a_max=7", image);
  EXPECT_TRUE(AreIdentical(actual.GetPointer(), expected.GetPointer()));
}

TEST(Reference, GivesPhotographsAndReportsErrors)
{
  ACCEL_SKIP_WITHOUT_REFERENCE();
  using ImageType = Image<RGBPixel<std::uint8_t>, 2>;
  EXPECT_THROW(Photograph<ImageType>("absent"), std::runtime_error);
  EXPECT_THROW(Photograph<ImageType>("camera"), std::runtime_error);
  EXPECT_EQ(Photograph<ImageType>("chelsea")->GetBufferedRegion().GetSize(), MakeSize(451, 300));
}

} // namespace itk::accel::test
