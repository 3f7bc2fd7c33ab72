"""Pickles ITK's values, for the options that go to Dask's workers.

Plain pickling refuses SWIG's objects, and makes of `itk.F` a copy that no template knows.
"""

import io
import pickle
from typing import Any

import itk

from . import _images
from ._images import Array, Image, Template
from ._libraries import on_host


def _named(name: str) -> Template:
    return getattr(itk, name)


def _instantiation(name: str, arguments: tuple[Template, ...]) -> Template:
    return _named(name)[arguments]


def _image(image_type: Template, pixels: Array) -> Image:
    image = image_type.New(regions=itk.ImageRegion[pixels.ndim](pixels.shape[::-1]))
    image.Allocate()
    _images.array_view_from_image(image)[...] = pixels
    return image


def _constant_boundary(boundary_type: Template, constant: object) -> object:
    boundary = boundary_type()
    boundary.SetConstant(constant)
    return boundary


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:  # noqa: ANN401
        if isinstance(value, itk.itkCType):
            return _named, (value.short_name,)
        if isinstance(value, type) and hasattr(value, "thisown"):
            # Going through the template makes ITK load the module.
            template, arguments = itk.template(value)
            return _instantiation, (template.__name__.rpartition("::")[2], arguments)
        if not hasattr(value, "thisown"):
            return NotImplemented
        if isinstance(value, itk.Object):
            return _image, (_images.type_of(value), on_host(value))
        if hasattr(value, "GetConstant"):
            return _constant_boundary, (type(value), value.GetConstant())
        if "BoundaryCondition" in type(value).__name__:
            return type(value), ()
        return (list, (_images.values_of(value),)) if hasattr(value, "__len__") else NotImplemented


def dumps(value: object) -> bytes:
    """Return what `pickle.loads` takes. Sizes and vectors come back as lists, and kernels without their geometry."""
    stream = io.BytesIO()
    _Pickler(stream).dump(value)
    return stream.getvalue()
