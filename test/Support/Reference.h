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
#ifndef AccelTestReference_h
#define AccelTestReference_h

// Runs scikit-image and OpenCV on the tests' images, in one Python process that lives as long as the tests.

#include "Support/Images.h"

namespace itk::accel::test
{

/** Why no reference can run, or empty. The interpreter is $ACCEL_REFERENCE_PYTHON, or else python3. */
const std::string &
GetReferenceProblem();

/** A result as NumPy has it: the slowest axis first, and any channels last. */
struct ReferenceArray
{
  std::vector<std::size_t> shape;
  std::string              bytes;
};

/** Throws std::runtime_error with Python's traceback. */
ReferenceArray
CallReference(const std::string &            function,
              const std::vector<ImageView> & images,
              const std::string &            keywords,
              ScalarType                     resultType);

/** Calls function(*images, keywords), and casts the array that it returns to the pixels of TResult.
 *
 * \param function As "skimage.color.rgb2lab", or "module.function" for a module in test/References.
 * \param keywords Python literals, as "P=8, method='ror'".
 *
 * A result of the first image's size gets that image's geometry. */
template <typename TResult, typename... TImages>
typename TResult::Pointer
Reference(const std::string & function, const std::string & keywords = {}, const SmartPointer<TImages> &... images)
{
  constexpr unsigned int dimension = TResult::ImageDimension;
  ReferenceArray         array = CallReference(function,
                                               { PortOf(images.GetPointer()).view... },
                                               keywords,
                                               ScalarTypeOf<ComponentType<typename TResult::PixelType>>());
  array.shape.resize(std::max<std::size_t>(array.shape.size(), dimension + 1), 1);
  typename TResult::SizeType size;
  std::reverse_copy(array.shape.begin(), array.shape.begin() + dimension, size.begin());

  const auto result = GenerateImage<TResult>(size, [] { return 0; }, array.shape[dimension]);
  if (PortOf(result.GetPointer()).hostBytes != array.bytes.size())
  {
    throw std::runtime_error(function + " gave an array whose axes or channels the image type does not have.");
  }
  array.bytes.copy(reinterpret_cast<char *>(result->GetBufferPointer()), array.bytes.size());

  const std::vector<const DataObject *> arguments{ images.GetPointer()..., nullptr };
  const auto * const                    first = dynamic_cast<const ImageBase<dimension> *>(arguments.front());
  if (first != nullptr && first->GetBufferedRegion().GetSize() == size)
  {
    result->CopyInformation(first);
    result->SetNumberOfComponentsPerPixel(array.shape[dimension]);
    result->SetRegions(first->GetBufferedRegion());
  }
  return result;
}

/** A uint8 picture that is installed with scikit-image.
 * Grey: camera, brick, grass, gravel, coins, moon, page, text, cell.
 * RGB: astronaut, chelsea, coffee, immunohistochemistry. RGBA: logo. */
template <typename TImage>
typename TImage::Pointer
Photograph(const std::string & name)
{
  return Reference<TImage>("skimage.data." + name);
}

} // namespace itk::accel::test

/** The first statement of a test that calls Reference() or Photograph(). */
#define ACCEL_SKIP_WITHOUT_REFERENCE()                         \
  if (!::itk::accel::test::GetReferenceProblem().empty())      \
  {                                                            \
    GTEST_SKIP() << ::itk::accel::test::GetReferenceProblem(); \
  }                                                            \
  ITK_MACROEND_NOOP_STATEMENT

#endif
