"""Connects pipelines to arrays in CUDA memory through DLPack."""

import sys
from typing import Any

import itk
import numpy as np

from ._images import Array, Source, dtype_of, image_type, shape_of, type_of
from ._libraries import DLPACK_CUDA, Stream, cupy_stream, is_on_gpu, library_of

_DEFAULT_STREAM = 1
_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5}


def _dtype(code: int, bits: int) -> np.dtype[Any]:
    for kind, known in _TYPE_CODES.items():
        if code == known:
            return np.dtype(f"{kind}{bits // 8}")
    raise TypeError(f"ITK has no pixel type for DLPack's type code {code} with {bits} bits. Convert to float32.")


def from_dlpack(array: Array, *, is_vector: bool = False) -> Source:
    """Return an `itk.AccelDeviceImageImport` that reads a C-contiguous array in CUDA memory, in place.

    Keep it for as long as the pipeline is used, like any source. Its reads are ordered with the work on the stream
    that is now current in CuPy or PyTorch. With is_vector, the array's last axis holds the channels.
    """
    if not is_on_gpu(array):
        raise TypeError(f"This {type(array).__name__} is not in CUDA memory. Use itk.image_view_from_array instead.")
    device = array.__dlpack_device__()[1]
    stream = library_of(array).current_stream(device)
    capsule = array.__dlpack__(stream=stream.handle or _DEFAULT_STREAM)
    address, code, bits, shape, is_contiguous = itk.PyAccelDLPack.Describe(capsule)
    if not is_contiguous:
        raise ValueError("The array is not C-contiguous. Pass a contiguous copy of it.")

    importer = itk.AccelDeviceImageImport[image_type(_dtype(code, bits), len(shape), is_vector)].__New_orig__()
    size = shape[: len(shape) - is_vector][::-1]
    importer.SetRegion(itk.ImageRegion[len(size)](size))
    importer.SetNumberOfComponentsPerPixel(shape[-1] if is_vector else 1)
    importer.SetDevice(f"cuda:{device}")
    importer.SetDeviceMemory(address, stream.handle, (capsule, stream))
    return importer


class _Result:
    """Device memory, and the stream that its release waits for."""

    def __init__(self, memory: object, stream: Stream) -> None:
        self._memory = memory
        self._stream = stream

    def __del__(self) -> None:
        del self._memory


class DLPackProducer:
    """The end of a pipeline, which runs when an array library asks for its pixels."""

    def __init__(self, source: Source, device: int) -> None:
        self._source = source
        self._device = device

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        # Every request gets memory of its own, which satisfies any value of copy.
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"The result is on cuda:{self._device}, not on DLPack's device {dl_device}.")
        handle = 0 if stream is None or stream <= _DEFAULT_STREAM else stream
        image = itk.output(self._source)
        exporter = itk.AccelDeviceImageExport[type(image)].__New_orig__()
        exporter.SetInput(image)
        exporter.SetDevice(f"cuda:{self._device}")
        exporter.SetDestination(None, handle)
        exporter.Update()

        memory = exporter.GetDeviceMemory()
        # Unlike PyTorch, CuPy destroys a stream that nothing refers to.
        owner = _Result(memory, cupy_stream(self._device) if handle and "cupy" in sys.modules else Stream(handle))
        dtype, shape = dtype_of(type_of(image)), shape_of(image, image.GetLargestPossibleRegion())
        return itk.PyAccelDLPack.MakeCapsule(
            memory.address, owner, DLPACK_CUDA, self._device, _TYPE_CODES[dtype.kind], 8 * dtype.itemsize, shape
        )


def to_dlpack(source: Source, *, device: str = "cuda:0") -> DLPackProducer:
    """Return what `cupy.from_dlpack` and `torch.from_dlpack` take, for a filter's output or an image.

    They update the pipeline, and their current stream sees the result. An Accel filter writes it there directly.
    """
    backend, _, index = device.partition(":")
    if backend != "cuda" or not index.isdecimal():
        raise ValueError(f'DLPack needs one CUDA device, such as "cuda:0", not {device!r}.')
    return DLPackProducer(source, int(index))
