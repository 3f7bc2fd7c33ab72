"""What DLPack leaves to each GPU array library: its current stream, and copies."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import itk
import numpy as np

from ._images import Array, Source, array_view_from_image

DLPACK_CUDA = 2


class Stream(NamedTuple):
    """A CUstream, which is valid while its owner lives. 0 is CUDA's default stream."""

    handle: int = 0
    owner: object = None


class Library(NamedTuple):
    current_stream: Callable[[int], Stream]
    contiguous: Callable[[Array], Array]
    to_host: Callable[[Array], Array]
    from_dlpack: Callable[[Any], Array]


def is_instance(value: object, module: str, name: str) -> bool:
    """Like isinstance, without importing a library that the program does not use."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_on_gpu(value: Array) -> bool:
    return hasattr(value, "__dlpack_device__") and bool(value.__dlpack_device__()[0] == DLPACK_CUDA)


def cupy_stream(device: int) -> Stream:
    stream = sys.modules["cupy"].cuda.get_current_stream(device)
    return Stream(stream.ptr, stream)


def _torch_stream(device: int) -> Stream:
    return Stream(sys.modules["torch"].cuda.current_stream(device).cuda_stream)


def library_of(array: Array) -> Library:
    if is_instance(array, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        return Library(cupy_stream, cupy.ascontiguousarray, cupy.asnumpy, cupy.from_dlpack)
    if is_instance(array, "torch", "Tensor"):
        torch = sys.modules["torch"]
        return Library(_torch_stream, torch.Tensor.contiguous, torch.Tensor.cpu, torch.from_dlpack)
    return Library(
        current_stream=lambda _: Stream(),
        contiguous=lambda same: same,
        to_host=np.asarray,
        from_dlpack=lambda result: array.__array_namespace__().from_dlpack(result),
    )


def on_host(value: Source | Array) -> Array:
    """Return the pixels of an image, of a filter's output or of any array as a NumPy array."""
    if isinstance(value, itk.Object):
        image = itk.output(value)
        image.UpdateOutputInformation()
        image.SetRequestedRegionToLargestPossibleRegion()
        image.Update()
        return array_view_from_image(image)
    return np.asarray(library_of(value).to_host(value) if is_on_gpu(value) else value)
