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
#include "itkPyAccelDLPack.h"

#include "itkPyAccelOwner.h"

#include <cstdint>

namespace itk
{
namespace
{
// A consumer renames the capsule when it takes over the duty to call the deleter.
constexpr const char * UnconsumedName = "dltensor";

/** The layout of DLPack's DLManagedTensor. */
struct ManagedTensor
{
  void *         data;
  std::int32_t   deviceType;
  std::int32_t   deviceId;
  std::int32_t   dimension;
  std::uint8_t   code;
  std::uint8_t   bits;
  std::uint16_t  lanes;
  std::int64_t * shape;
  std::int64_t * strides;
  std::uint64_t  byteOffset;
  void *         context;
  void (*deleter)(ManagedTensor *);
};

struct ExportedTensor
{
  ManagedTensor             tensor{};
  std::vector<std::int64_t> shape;
  std::shared_ptr<void>     owner;
};

bool
HasLayoutOfC(const ManagedTensor & tensor)
{
  std::int64_t stride = 1;
  for (std::int32_t axis = tensor.dimension - 1; tensor.strides != nullptr && axis >= 0; --axis)
  {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride)
    {
      return false;
    }
    stride *= tensor.shape[axis];
  }
  return tensor.lanes == 1;
}

void
DeleteIfUnconsumed(PyObject * capsule)
{
  if (PyCapsule_IsValid(capsule, UnconsumedName) != 0)
  {
    auto * const tensor = static_cast<ManagedTensor *>(PyCapsule_GetPointer(capsule, UnconsumedName));
    tensor->deleter(tensor);
  }
}
} // namespace

PyObject *
PyAccelDLPack::Describe(PyObject * capsule)
{
  if (PyCapsule_IsValid(capsule, UnconsumedName) == 0)
  {
    PyErr_SetString(PyExc_TypeError, "Expected a DLPack capsule that has not been consumed.");
    return nullptr;
  }
  const auto &     tensor = *static_cast<const ManagedTensor *>(PyCapsule_GetPointer(capsule, UnconsumedName));
  PyObject * const shape = PyTuple_New(tensor.dimension);
  for (std::int32_t axis = 0; shape != nullptr && axis < tensor.dimension; ++axis)
  {
    PyTuple_SetItem(shape, axis, PyLong_FromLongLong(tensor.shape[axis]));
  }
  return Py_BuildValue("NBBNN",
                       PyLong_FromVoidPtr(static_cast<char *>(tensor.data) + tensor.byteOffset),
                       tensor.code,
                       tensor.bits,
                       shape,
                       PyBool_FromLong(static_cast<long>(HasLayoutOfC(tensor))));
}

PyObject *
PyAccelDLPack::MakeCapsule(void *                    memory,
                           PyObject *                owner,
                           int                       deviceType,
                           int                       deviceId,
                           unsigned char             code,
                           unsigned char             bits,
                           const std::vector<long> & shape)
{
  auto * const exported = new ExportedTensor{ {}, { shape.begin(), shape.end() }, accel::OwnerFromPython(owner) };

  ManagedTensor & tensor = exported->tensor;
  tensor.data = memory;
  tensor.deviceType = deviceType;
  tensor.deviceId = deviceId;
  tensor.dimension = static_cast<std::int32_t>(shape.size());
  tensor.code = code;
  tensor.bits = bits;
  tensor.lanes = 1;
  tensor.shape = exported->shape.data();
  tensor.context = exported;
  tensor.deleter = [](ManagedTensor * self) { delete static_cast<ExportedTensor *>(self->context); };
  return PyCapsule_New(&tensor, UnconsumedName, DeleteIfUnconsumed);
}

} // namespace itk
