"""The correspondence between image types and arrays."""

import functools
from typing import Any, TypeAlias

import itk
import numpy as np
from numpy.typing import DTypeLike

# SWIG's classes have no annotations, and those of CuPy and PyTorch are not always installed.
Image: TypeAlias = Any
Source: TypeAlias = Any  # An image, or the filter that makes it.
Template: TypeAlias = Any
Array: TypeAlias = Any


def image_type(dtype: np.dtype[Any], axes: int, is_vector: bool) -> Template:
    """Return the type of the image that an array holds. With is_vector, its last axis holds the channels."""
    dimension = axes - is_vector
    found = _image_types().get((dtype, dimension, is_vector))
    if found is None:
        raise TypeError(
            f"Accel takes no {dimension}-D image of {dtype}{' with channels' if is_vector else ''}. "
            "Use 2 to 4 dimensions, and uint8, uint16, int16, float32 or float64."
        )
    return found


@functools.cache
def _image_types() -> dict[tuple[np.dtype[Any], int, bool], Template]:
    types = {}
    for (image,), _ in itk.AccelDeviceImageImport.items():
        kind, (_, dimension) = itk.template(image)
        if kind is itk.VectorImage or not _has_channels(image):
            types[dtype_of(image), dimension, kind is itk.VectorImage] = image
    return types


def _has_channels(image: Image) -> bool:
    kind, (pixel, _) = itk.template(image)
    return kind is itk.VectorImage or not (isinstance(pixel, itk.itkCType) or dtype_of(image).kind == "c")


def dtype_of(image: Image) -> np.dtype[Any]:
    """Return the type of an array that holds images of this class."""
    pixel = itk.template(image)[1][0]
    kind, (component, *_) = (None, (pixel,)) if isinstance(pixel, itk.itkCType) else itk.template(pixel)
    dtype: np.dtype[Any] = np.dtype(component.dtype)
    return np.result_type(dtype, np.complex64) if kind is itk.complex else dtype


def shape_of(image: Image) -> tuple[int, ...]:
    """Return the shape of an array that holds the whole image."""
    size = tuple(image.GetLargestPossibleRegion().GetSize())[::-1]
    return (*size, image.GetNumberOfComponentsPerPixel()) if _has_channels(image) else size


def in_layout_of_itk(array: Array) -> Array:
    # ITK would transpose Fortran's order, misread another byte order, and refuse read-only memory.
    return np.require(array, array.dtype.newbyteorder("="), ["C_CONTIGUOUS", "ALIGNED", "WRITEABLE"])


def image_of(array: Array, is_vector: bool = False, dtype: DTypeLike | None = None) -> Image:
    """Return an image of the array as it is indexed, which is a view if the array's memory allows that."""
    array = in_layout_of_itk(np.asarray(array, dtype))
    if array.dtype.kind == "c":
        raise TypeError("ITK's Python package converts no complex arrays on the host. Pass an itk.Image.")
    image = itk.PyBuffer[image_type(array.dtype, array.ndim, is_vector)].GetImageViewFromArray(array, is_vector)
    # ITK takes an array whose later axes have length one, such as a column, for Fortran's order.
    image.SetRegions(array.shape[: array.ndim - is_vector][::-1])
    return image


def array_of(image: Image) -> Array:
    """Return a view of the image's pixels, which keeps the image."""
    return itk.PyBuffer[type(image)].GetArrayViewFromImage(image, update=False)
