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
#include "itkPyAccelArray.h"

#include "itkImage.h"
#include "itkPyAccelOwner.h"
#include "itkVectorImage.h"

#include <algorithm>
#include <complex>

namespace itk
{
namespace
{
struct Array
{
  PyObject *                 owner;
  Py_buffer                  buffer;
  std::vector<unsigned long> size;
  unsigned int               channels;
};

template <typename TElement>
class ArrayContainer : public ImportImageContainer<SizeValueType, TElement>
{
public:
  using Pointer = SmartPointer<ArrayContainer>;
  itkFactorylessNewMacro(ArrayContainer);

  std::shared_ptr<void> owner;
};

template <typename TImage>
bool
AttachTo(DataObject * object, const Array & array)
{
  auto * const image = dynamic_cast<TImage *>(object);
  if (image == nullptr)
  {
    return false;
  }
  using Element = typename TImage::InternalPixelType;
  constexpr bool            hasChannels = !std::is_same_v<Element, typename TImage::PixelType>;
  typename TImage::SizeType size;
  std::copy_n(array.size.begin(), TImage::ImageDimension, size.begin());
  const SizeValueType elements = size.CalculateProductOfElements() * (hasChannels ? array.channels : 1);
  if (elements * sizeof(Element) != static_cast<std::size_t>(array.buffer.len))
  {
    itkGenericExceptionMacro("The array's " << array.buffer.len << " bytes do not fit an image of size " << size);
  }

  const auto container = ArrayContainer<Element>::New();
  container->SetImportPointer(static_cast<Element *>(array.buffer.buf), elements);
  container->owner = accel::OwnerFromPython(array.owner);
  image->SetRegions(size);
  image->SetNumberOfComponentsPerPixel(array.channels);
  image->SetPixelContainer(container);
  return true;
}

template <unsigned int VDimension, typename... TScalars>
bool
AttachToScalars(DataObject * image, const Array & array)
{
  return (AttachTo<Image<TScalars, VDimension>>(image, array) || ...) ||
         (AttachTo<VectorImage<TScalars, VDimension>>(image, array) || ...);
}

template <unsigned int VDimension>
bool
AttachIn(DataObject * image, const Array & array)
{
  return array.size.size() == VDimension &&
         (AttachToScalars<VDimension, float, unsigned char, unsigned short, short, double>(image, array) ||
          AttachTo<Image<std::complex<float>, VDimension>>(image, array) ||
          AttachTo<Image<std::complex<double>, VDimension>>(image, array));
}
} // namespace

void
PyAccelArray::Attach(DataObject *                       image,
                     PyObject *                         array,
                     const std::vector<unsigned long> & size,
                     unsigned int                       channels)
{
  Array described{ array, {}, size, channels };
  if (PyObject_GetBuffer(array, &described.buffer, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE) != 0)
  {
    PyErr_Clear();
    itkGenericExceptionMacro("The array must be writable and C-contiguous.");
  }
  const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> release(&described.buffer, PyBuffer_Release);
  if (!AttachIn<2>(image, described) && !AttachIn<3>(image, described) && !AttachIn<4>(image, described))
  {
    itkGenericExceptionMacro("This image cannot be a view of an array with " << size.size() << " axes.");
  }
}

} // namespace itk
