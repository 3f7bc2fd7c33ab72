"""Gives the generated snake_case functions their handling of arrays, in place of ITK's.

ITK's transposes arrays in Fortran's order, copies none from a GPU, and needs a kernel of the image's own type.
"""

import functools
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

import itk
import numpy as np

from . import _dlpack, _images, _labelled, _setters
from ._images import Array, Image, Source, Template
from ._libraries import is_instance, library_of

_ARRAYS_DOCUMENTATION = """

The input is an image, a filter, or an array of NumPy, xarray, CuPy or PyTorch, and the result is of the same kind. An
array on a GPU stays there. With is_vector=True, an array's last axis holds the channels.
"""


def _source_of(value: Source | Array, is_vector: bool) -> Source:
    if isinstance(value, itk.Object | itk.pipeline):
        return value
    if _dlpack.is_on_gpu(value):
        return _dlpack.from_dlpack(library_of(value).contiguous(value), is_vector=is_vector)
    if is_instance(value, "xarray", "DataArray"):
        return _labelled.image_of(value, is_vector)
    return _images.image_of(value, is_vector)


def _on_host(value: Source | Array) -> Array:
    if isinstance(value, itk.Object):
        return itk.array_view_from_image(itk.output(value))
    return np.asarray(library_of(value).to_host(value) if _dlpack.is_on_gpu(value) else value)


def _kernel_of(kernel: Source | Array, types: list[Template]) -> Source:
    """Return the kernel as it is if it has one of the types, and otherwise converted to the last, which is real."""
    if isinstance(kernel, itk.Object) and type(itk.output(kernel)) in types:
        return kernel
    weights, dimension = _on_host(kernel), types[-1].GetImageDimension()
    if weights.ndim != dimension or weights.dtype.kind not in "biuf":
        raise ValueError(
            f"A {dimension}-D image needs a real kernel with as many axes, not one of {weights.dtype} with shape "
            f"{weights.shape}. If the last axis of the image holds channels, pass is_vector=True."
        )
    return _images.image_of(weights, dtype=_images.dtype_of(types[-1]))


def _pattern_type(options: dict[str, Any]) -> Template:
    method = _setters.value_of("AccelLocalBinaryPatternEnums.Method", options.get("method", "default"))
    if method == itk.AccelLocalBinaryPatternEnums.Method_Variance:
        return itk.F
    return itk.UI if options.get("number_of_points", 8) > 8 else itk.UC


def _instantiate(template: Template, sources: list[Source], options: dict[str, Any]) -> Source:
    """Return the filter. Keep the options while it runs: only their Python objects own the converted arrays."""
    input_type = type(itk.output(sources[0]))
    # Each .wrap file lists the C++ default first.
    second_types = [key[1] for key, _ in template.items() if key[0] is input_type]
    if not second_types:
        raise itk.TemplateTypeError(template, (input_type,))
    second_type = second_types[0]
    if "kernel_image" in options:
        options["kernel_image"] = _kernel_of(options["kernel_image"], second_types)
        second_type = type(itk.output(options["kernel_image"]))
    if template is itk.AccelLocalBinaryPatternImageFilter:
        second_type = itk.Image[_pattern_type(options), input_type.GetImageDimension()]
    if "mask_image" in options and not isinstance(options["mask_image"], itk.Object):
        options["mask_image"] = _images.image_of(_on_host(options["mask_image"]) != 0, dtype=np.uint8)

    instance = template[options.pop("ttype", (input_type, second_type))].New(**options)
    for index, source in enumerate(sources):
        instance.SetInput(index, itk.output(source))
    return instance


def _without_grey_axis(template: Template, array: Array, dimension: int) -> Array:
    is_grey = template is itk.AccelColorConversionImageFilter and tuple(array.shape[dimension:]) == (1,)
    return array[..., 0] if is_grey else array


def _like(template: Template, original: Source | Array, result: Image) -> Image | Array:
    if isinstance(original, itk.Object | itk.pipeline):
        return result
    array = _without_grey_axis(template, _images.array_of(result), result.GetImageDimension())
    if is_instance(original, "xarray", "DataArray"):
        return _labelled.like(original, result, array)
    return sys.modules["torch"].from_numpy(array) if is_instance(original, "torch", "Tensor") else array


def _expects_channels(template: Template, options: dict[str, Any]) -> bool:
    if template is not itk.AccelColorConversionImageFilter:
        return False
    space = _setters.value_of("AccelColorConversionEnums.ColorSpace", options.get("input_color_space", "sRGB"))
    return bool(space != itk.AccelColorConversionEnums.ColorSpace_Gray)


def _run(template: Template, inputs: tuple[Source | Array, ...], options: dict[str, Any]) -> Image | Array:
    # ITK takes KernelImage as well as kernel_image.
    options = {re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower(): value for name, value in options.items()}
    if "input" in options:
        inputs = (options.pop("input"), *inputs)
    if not inputs or (len(inputs) > 1 and template is not itk.AccelKernelImageFilter):
        raise TypeError(f"{template.__name__} needs one input image, not {len(inputs)}. Pass the rest by keyword.")
    is_vector = options.pop("is_vector", _expects_channels(template, options))
    sources = [_source_of(value, is_vector) for value in inputs]
    if _dlpack.is_on_gpu(inputs[0]):
        device = sources[0].GetDevice()
        options.setdefault("device", device)
        result = _dlpack.to_dlpack(_instantiate(template, sources, options), device=device)
        dimension = itk.output(sources[0]).GetImageDimension()
        return _without_grey_axis(template, library_of(inputs[0]).from_dlpack(result), dimension)
    instance = _instantiate(template, sources, options)
    instance.UpdateLargestPossibleRegion()
    return _like(template, inputs[0], instance.GetOutput())


def _replace(namespace: dict[str, Any], name: str) -> None:
    generated: Any = namespace[name]
    initialize_generated: Callable[[], None] = namespace[f"{name}_init_docstring"]

    @functools.wraps(generated)
    def function(*inputs: Source | Array, **options: object) -> Image | Array:
        return _run(generated.process_object, inputs, options)

    # ITK calls this once the templates exist.
    def initialize() -> None:
        initialize_generated()
        function.__doc__ = inspect.cleandoc(generated.__doc__) + _ARRAYS_DOCUMENTATION
        vars(function)["process_object"] = generated.process_object

    namespace.update({name: function, f"{name}_init_docstring": initialize})


def accept_arrays(namespace: dict[str, Any]) -> None:
    for name in [name for name in namespace if name.startswith("accel_") and name.endswith("_filter")]:
        _replace(namespace, name)
