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
