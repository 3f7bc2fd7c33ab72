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
#ifndef itkPyAccelOwner_h
#define itkPyAccelOwner_h

// Lets Python and C++ share the ownership of device memory.

#include <Python.h>

#include <memory>

namespace itk::accel
{

/** Keeps a Python object alive. Any thread may let go of the result, also after the interpreter has ended. */
inline std::shared_ptr<void>
OwnerFromPython(PyObject * object)
{
  if (object == Py_None)
  {
    return nullptr;
  }
  Py_IncRef(object);
  return { object, [](PyObject * held) {
            if (Py_IsInitialized() != 0)
            {
              const PyGILState_STATE state = PyGILState_Ensure();
              Py_DecRef(held);
              PyGILState_Release(state);
            }
          } };
}

/** A new Python object that holds a share. */
inline PyObject *
OwnerToPython(const std::shared_ptr<void> & owner)
{
  static constexpr const char * name = "itk.accel.owner";
  return PyCapsule_New(new std::shared_ptr<void>(owner), name, [](PyObject * capsule) {
    delete static_cast<std::shared_ptr<void> *>(PyCapsule_GetPointer(capsule, name));
  });
}

} // namespace itk::accel

#endif
