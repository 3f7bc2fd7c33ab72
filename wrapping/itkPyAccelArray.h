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
#ifndef itkPyAccelArray_h
#define itkPyAccelArray_h

#include <Python.h>

#include "itkDataObject.h"

#include <vector>

namespace itk
{

/** \class PyAccelArray
 * \brief Gives an image the memory of a NumPy array, for itk.accel.image_view_from_array.
 *
 * Unlike ITK's PyBuffer, it takes complex pixels too, and the image itself keeps the array alive.
 *
 * \ingroup Accel
 */
class PyAccelArray
{
public:
  /** Makes a scalar or complex Image, or a VectorImage, a view of C-contiguous memory of its own pixel type.
   * The size has x first. The image keeps the array for as long as it uses that memory. */
  static void
  Attach(DataObject * image, PyObject * array, const std::vector<unsigned long> & size, unsigned int channels);
};

} // namespace itk

#endif
