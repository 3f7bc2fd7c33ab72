// How the C++ types in Accel's interfaces appear in Python.

%{
#include "itkPyAccelOwner.h"
%}

// Device pointers, streams and contexts are integers, as in CuPy, PyTorch and PyOpenCL. None is null.
%typemap(in) void * memory, const void * memory, void * stream {
  $1 = $input == Py_None ? nullptr : PyLong_AsVoidPtr($input);
  if (PyErr_Occurred()) SWIG_fail;
}
%typemap(typecheck, precedence=SWIG_TYPECHECK_POINTER) void * memory, const void * memory, void * stream {
  $1 = $input == Py_None || PyLong_Check($input);
}
%typemap(out) void * GetNativeContext {
  $result = PyLong_FromVoidPtr($1);
}

// Any object can own device memory.
%typemap(in) std::shared_ptr<void> {
  $1 = itk::accel::OwnerFromPython($input);
}
%typemap(typecheck, precedence=SWIG_TYPECHECK_SWIGOBJECT) std::shared_ptr<void> {
  $1 = true;
}

// A list of features is a list of their numbers.
%typemap(in) const std::vector<itkAccelCooccurrenceEnums::Feature> & ($*1_ltype features) {
  const Py_ssize_t count = PySequence_Size($input);
  for (Py_ssize_t index = 0; index < count && !PyErr_Occurred(); ++index)
  {
    const swig::SwigVar_PyObject feature = PySequence_GetItem($input, index);
    features.push_back(static_cast<itkAccelCooccurrenceEnums::Feature>(PyLong_AsLong(feature)));
  }
  if (PyErr_Occurred()) SWIG_fail;
  $1 = &features;
}
%typemap(out) const std::vector<itkAccelCooccurrenceEnums::Feature> & {
  $result = PyTuple_New($1->size());
  for (std::size_t index = 0; $result && index < $1->size(); ++index)
  {
    PyTuple_SetItem($result, index, PyLong_FromLong(static_cast<long>((*$1)[index])));
  }
}

// A list of offsets is a list of lists of integers, with x first.
%define ACCEL_OFFSETS(Offset)
%typemap(in) const std::vector<Offset> & ($*1_ltype offsets) {
  const Py_ssize_t count = PySequence_Size($input);
  for (Py_ssize_t index = 0; index < count && !PyErr_Occurred(); ++index)
  {
    const swig::SwigVar_PyObject steps = PySequence_GetItem($input, index);
    if (PySequence_Size(steps) != Offset::Dimension)
    {
      PyErr_Format(PyExc_ValueError, "Each offset needs %u integers.", Offset::Dimension);
    }
    offsets.emplace_back();
    for (unsigned int axis = 0; axis < Offset::Dimension && !PyErr_Occurred(); ++axis)
    {
      offsets.back()[axis] = PyLong_AsLong(swig::SwigVar_PyObject(PySequence_GetItem(steps, axis)));
    }
  }
  if (PyErr_Occurred()) SWIG_fail;
  $1 = &offsets;
}
%typemap(out) const std::vector<Offset> & {
  $result = PyTuple_New($1->size());
  for (std::size_t index = 0; $result && index < $1->size(); ++index)
  {
    const Offset & offset = (*$1)[index];
    PyObject * const steps = PyTuple_New(Offset::Dimension);
    for (unsigned int axis = 0; steps && axis < Offset::Dimension; ++axis)
    {
      PyTuple_SetItem(steps, axis, PyLong_FromLong(offset[axis]));
    }
    PyTuple_SetItem($result, index, steps);
  }
}
%enddef
ACCEL_OFFSETS(itkOffset2)
ACCEL_OFFSETS(itkOffset3)

%fragment("AccelRecord", "header") %{
template <typename... TFields>
PyObject *
AccelRecord(const char * type, const char * format, TFields... fields)
{
  const swig::SwigVar_PyObject records = PyImport_ImportModule("itk.accel._records");
  return records ? PyObject_CallMethod(records, type, format, fields...) : nullptr;
}
%}

%typemap(out, fragment="AccelRecord") std::shared_ptr<void> {
  const std::shared_ptr<void> & memory = $1;
  $result = memory ? AccelRecord("DeviceMemory", "NN", PyLong_FromVoidPtr(memory.get()), itk::accel::OwnerToPython(memory))
                   : SWIG_Py_Void();
}

%typemap(out, fragment="AccelRecord") std::vector<itk::AccelDeviceInfo> {
  const std::vector<itk::AccelDeviceInfo> & devices = $1;
  $result = PyList_New(0);
  for (const itk::AccelDeviceInfo & device : devices)
  {
    const swig::SwigVar_PyObject record = AccelRecord("DeviceInfo", "ssKNN", device.name.c_str(),
      device.description.c_str(), device.memoryBytes, PyBool_FromLong(device.isCPU), PyBool_FromLong(device.hasDouble));
    if (!record || PyList_Append($result, record) != 0)
    {
      Py_DecRef($result);
      SWIG_fail;
    }
  }
}

%typemap(out, fragment="AccelRecord") itk::AccelStatistics {
  const itk::AccelStatistics & counts = $1;
  static_assert(sizeof counts == 11 * sizeof(std::uint64_t), "Add the new count here and in _records.py.");
  $result = AccelRecord("Statistics", "KKKKKKKKKKK", counts.programsCompiled, counts.programsLoadedFromDisk,
    counts.kernelLaunches, counts.bytesUploaded, counts.bytesDownloaded, counts.bytesHandedOff, counts.deviceAllocations,
    counts.hostAllocations, counts.deviceBytes, counts.peakDeviceBytes, counts.pooledHostBytes);
}
