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
#ifndef itkPyAccelDLPack_h
#define itkPyAccelDLPack_h

#include <Python.h>

#include <vector>

namespace itk
{

/** \class PyAccelDLPack
 * \brief Reads and makes DLPack capsules, for itk.accel.from_dlpack and itk.accel.to_dlpack.
 *
 * \ingroup Accel
 */
class PyAccelDLPack
{
public:
  /** Returns the address, the type's code and bits, the shape, and whether the layout is C's.
   * The capsule stays unconsumed, and so keeps the memory for as long as it lives. */
  static PyObject *
  Describe(PyObject * capsule);

  /** Returns a capsule for an array in C's layout, which keeps the owner until its consumer has finished. */
  static PyObject *
  MakeCapsule(void *                    memory,
              PyObject *                owner,
              int                       deviceType,
              int                       deviceId,
              unsigned char             code,
              unsigned char             bits,
              const std::vector<long> & shape);
};

} // namespace itk

#endif
