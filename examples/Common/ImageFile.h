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
#ifndef ImageFile_h
#define ImageFile_h

#include "itkVectorImage.h"

#include <string>

namespace example
{
/** The contents of any file, in one type, since each type of ITK's reader takes long to compile. */
struct ImageFile
{
  using ImageType = itk::VectorImage<float, 4>;

  /** Its axes from `dimension` on have a single pixel. */
  ImageType::Pointer   image;
  unsigned int         dimension{};
  itk::IOComponentEnum storedType{ itk::IOComponentEnum::FLOAT };
};

/** Reads a 2-D to 4-D image from a file, or from a folder with one DICOM series. Throws with the reason if it cannot.
 */
ImageFile
ReadImageFile(const std::string & path);

/** Rounds the values if `storedType` is uint8, uint16 or int16, and writes floats otherwise. */
void
WriteImageFile(const ImageFile & file, const std::string & path);

/** Gives an image the size and geometry of the axes that it shares with another. Further axes get a single pixel. */
template <typename TSource, typename TTarget>
void
CopyGeometry(const TSource & source, TTarget & target)
{
  constexpr unsigned int shared = std::min(TSource::ImageDimension, TTarget::ImageDimension);
  auto                   size = TTarget::SizeType::Filled(1);
  auto                   spacing = target.GetSpacing();
  auto                   origin = target.GetOrigin();
  auto                   direction = target.GetDirection();
  for (unsigned int axis = 0; axis < shared; ++axis)
  {
    size[axis] = source.GetBufferedRegion().GetSize(axis);
    spacing[axis] = source.GetSpacing()[axis];
    origin[axis] = source.GetOrigin()[axis];
    std::copy_n(source.GetDirection()[axis], shared, direction[axis]);
  }
  target.SetRegions(size);
  target.SetSpacing(spacing);
  target.SetOrigin(origin);
  target.SetDirection(direction);
}

/** The lowest and the highest finite pixel. Both are 0 if there is none. */
template <typename TImage>
std::pair<float, float>
FindRange(const TImage & image)
{
  float lowest = HUGE_VALF;
  float highest = -HUGE_VALF;
  std::for_each_n(image.GetBufferPointer(), image.GetBufferedRegion().GetNumberOfPixels(), [&](float value) {
    lowest = std::isfinite(value) ? std::min(lowest, value) : lowest;
    highest = std::isfinite(value) ? std::max(highest, value) : highest;
  });
  return lowest <= highest ? std::pair(lowest, highest) : std::pair(0.0F, 0.0F);
}
} // namespace example

#endif
