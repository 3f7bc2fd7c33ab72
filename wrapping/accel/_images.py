"""The correspondence between image types and arrays."""

import functools
from typing import Any, TypeAlias

import itk
import numpy as np

# SWIG's classes have no annotations, and those of CuPy and PyTorch are not always installed.
Image: TypeAlias = Any
Source: TypeAlias = Any  # An image, or the filter that makes it.
Template: TypeAlias = Any
Region: TypeAlias = Any
Array: TypeAlias = Any


def image_type(dtype: np.dtype[Any], axes: int, is_vector: bool) -> Template:
    """Return the type of the image that an array holds. With is_vector, its last axis holds the channels."""
    dimension = axes - is_vector
    found = _image_types().get((dtype, dimension, is_vector))
    if found is None:
        raise TypeError(
            f"Accel takes no {dimension}-D image of {dtype}{' with channels' if is_vector else ''}. "
            "Use 2 to 4 dimensions, and uint8, uint16, int16, or real or complex floats of single or double precision."
        )
    return found


@functools.cache
def _image_types() -> dict[tuple[np.dtype[Any], int, bool], Template]:
    types = {}
    for (image,), _ in itk.AccelDeviceImageImport.items():
        kind, (_, dimension) = itk.template(image)
        if kind is itk.VectorImage or not has_channels(image):
            types[dtype_of(image), dimension, kind is itk.VectorImage] = image
    return types


def type_of(source: Source) -> Template:
    """Return the class of an image, or of a filter's output."""
    return type(itk.output(source))


@functools.cache
def has_channels(image: Template) -> bool:
    kind, (pixel, _) = itk.template(image)
    return kind is itk.VectorImage or not (isinstance(pixel, itk.itkCType) or dtype_of(image).kind == "c")


@functools.cache
def dtype_of(image: Template) -> np.dtype[Any]:
    """Return the type of an array that holds images of this class."""
    pixel = itk.template(image)[1][0]
    kind, (component, *_) = (None, (pixel,)) if isinstance(pixel, itk.itkCType) else itk.template(pixel)
    dtype: np.dtype[Any] = np.dtype(component.dtype)
    return np.result_type(dtype, np.complex64) if kind is itk.complex else dtype


def values_of(vector: Array) -> list[Any]:
    """Return the elements of an itk.Size or its like. Iterating over one would end in a slow C++ exception."""
    return [vector[index] for index in range(len(vector))]


def size_of(region: Region) -> tuple[int, ...]:
    """Return a region's size in an array's order."""
    return tuple(values_of(region.GetSize())[::-1])


def start_of(region: Region) -> tuple[int, ...]:
    return tuple(values_of(region.GetIndex())[::-1])


def shape_of(image: Image, region: Region) -> tuple[int, ...]:
    """Return the shape of an array that holds a region of the image."""
    size = size_of(region)
    return (*size, image.GetNumberOfComponentsPerPixel()) if has_channels(type_of(image)) else size


def image_view_from_array(array: Array, *, is_vector: bool = False) -> Image:
    """Return an image of the array as it is indexed. With is_vector, the last axis holds the channels.

    It shares the memory of an array that is C-contiguous, aligned, writable and in this machine's byte order, and
    otherwise has a copy. Unlike ITK's function, this takes complex arrays, and the image keeps the array alive.
    """
    array = np.asarray(array)
    if not (array.flags.carray and array.dtype.isnative):
        array = np.array(array, array.dtype.newbyteorder("="), order="C")
    image = image_type(array.dtype, array.ndim, is_vector).__New_orig__()
    size = array.shape[: array.ndim - is_vector][::-1]
    itk.PyAccelArray.Attach(image, array, size, array.shape[-1] if is_vector else 1)
    return image


def place_on(image: Image, model: Image) -> None:
    """Give an image the geometry of another, if that has its size."""
    model.UpdateOutputInformation()
    region = model.GetLargestPossibleRegion()
    if size_of(region) == size_of(image.GetBufferedRegion()):
        channels = image.GetNumberOfComponentsPerPixel()
        image.CopyInformation(model)
        image.SetNumberOfComponentsPerPixel(channels)
        image.SetRegions(region)


class _Pixels:
    """What NumPy keeps as the base of a view."""

    def __init__(self, image: Image) -> None:
        first = image.GetBufferPointer()
        if first is None:
            raise ValueError("The image has no pixels yet. Call Update() on its filter.")
        self._image = image
        self.__array_interface__ = {
            "version": 3,
            "data": (int(getattr(first, "this", first)), False),
            "shape": shape_of(image, image.GetBufferedRegion()),
            "typestr": dtype_of(type_of(image)).str,
        }


def array_view_from_image(image: Image) -> Array:
    """Return a view of the pixels that an image holds now, which keeps the image. Complex images work too."""
    return np.asarray(_Pixels(image))
