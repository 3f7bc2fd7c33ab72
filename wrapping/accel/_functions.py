"""Gives the generated snake_case functions their handling of arrays, in place of ITK's.

ITK's transposes arrays in Fortran's order, copies none from a GPU, and needs a kernel of the image's own type.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import itk
import numpy as np

from . import _dlpack, _images, _labelled
from ._calls import Call
from ._images import Array, Image, Source
from ._libraries import is_instance, is_on_gpu, library_of

_ARRAYS_DOCUMENTATION = """

The input is an image, a filter, or an array of NumPy, xarray, CuPy or PyTorch, and the result is of the same kind. An
array on a GPU stays there. With is_vector=True, an array's last axis holds the channels.
"""


def _source_of(value: Source | Array, call: Call) -> Source:
    if isinstance(value, itk.Object | itk.pipeline):
        return value
    is_vector, precision = call.is_vector, call.traits.precision
    if precision and isinstance(value, np.ndarray) and value.dtype.kind == np.dtype(precision).kind:
        value = value.astype(precision, copy=False)
    if is_on_gpu(value):
        return _dlpack.from_dlpack(library_of(value).contiguous(value), is_vector=is_vector)
    if _labelled.is_labelled(value):
        return _labelled.image_of(value, is_vector)
    return _images.image_view_from_array(value, is_vector=is_vector)


def _run_on_gpu(call: Call, sources: list[Source]) -> Array:
    device = sources[0].GetDevice()
    instance = call.new_filter(sources, device=call.options.get("device", device))
    array = library_of(call.inputs[0]).from_dlpack(_dlpack.to_dlpack(instance, device=device))
    return call.finish(array, instance.GetOutput().GetImageDimension())


def _run(call: Call) -> Image | Array:
    original = call.inputs[0]
    sources = [_source_of(value, call) for value in call.inputs]
    if is_on_gpu(original):
        return _run_on_gpu(call, sources)
    for value, source in zip(call.inputs[1:], sources[1:], strict=True):
        if source is not value and not is_on_gpu(value):
            _images.place_on(source, itk.output(sources[0]))
    instance = call.new_filter(sources)
    instance.UpdateLargestPossibleRegion()
    result = instance.GetOutput()
    if original is sources[0]:
        return result
    array = call.finish(_images.array_view_from_image(result), result.GetImageDimension())
    if _labelled.is_labelled(original):
        return _labelled.like(original, sources[0], result, array)
    return sys.modules["torch"].from_numpy(array) if is_instance(original, "torch", "Tensor") else array


def class_name_of(function: Callable[..., object]) -> str:
    """Return the name of the filter behind one of Accel's functions."""
    name = str(getattr(getattr(function, "process_object", None), "__name__", ""))
    if not name.startswith("itk::Accel"):
        raise TypeError(f"Expected a function such as itk.accel_convolution_image_filter, not {function!r}.")
    return name.removeprefix("itk::")


def _replace(namespace: dict[str, Any], name: str) -> None:
    generated: Any = namespace[name]
    initialize_generated: Callable[[], None] = namespace[f"{name}_init_docstring"]

    @functools.wraps(generated)
    def function(*inputs: Source | Array, **options: object) -> Image | Array:
        return _run(Call(class_name_of(generated), inputs, options))

    # ITK calls this once the templates exist.
    def initialize() -> None:
        initialize_generated()
        function.__doc__ = inspect.cleandoc(generated.__doc__) + _ARRAYS_DOCUMENTATION
        vars(function)["process_object"] = generated.process_object

    namespace.update({name: function, f"{name}_init_docstring": initialize})


def accept_arrays(namespace: dict[str, Any]) -> None:
    for name in [name for name in namespace if name.startswith("accel_") and name.endswith("_filter")]:
        _replace(namespace, name)
