"""xarray's arrays. ITK's own conversion reorders their axes by name, so that a kernel would meet the wrong ones."""

from typing import NamedTuple

import numpy as np

from . import _images
from ._images import Array, Image
from ._libraries import is_instance

_CHANNELS = "c"


class Contents(NamedTuple):
    """An array as it is indexed, but with its channels last, and the spacing of its coordinates, with x first."""

    pixels: Array
    spacing: list[float]


def is_labelled(value: object) -> bool:
    return is_instance(value, "xarray", "DataArray")


def has_channels(value: Array) -> bool:
    return is_labelled(value) and _CHANNELS in value.dims


def _axes_of(labelled: Array, dimension: int) -> list[str]:
    return [name for name in labelled.dims if name != _CHANNELS][:dimension]


def _step_of(places: Array) -> float:
    return abs(float(places[1]) - float(places[0])) if len(places) > 1 and places.dtype.kind in "iuf" else 1.0


def contents_of(labelled: Array, is_vector: bool) -> Contents:
    spacing = [_step_of(labelled[name].values) for name in reversed(_axes_of(labelled, labelled.ndim - is_vector))]
    return Contents(labelled.transpose(..., _CHANNELS, missing_dims="ignore").data, spacing)


def image_of(labelled: Array, is_vector: bool) -> Image:
    contents = contents_of(labelled, is_vector)
    image = _images.image_view_from_array(contents.pixels, is_vector=is_vector)
    image.SetSpacing(contents.spacing)
    return image


def like(original: Array, source: Image, result: Image, pixels: Array) -> Array:
    """Return the result's pixels with the axes and coordinates of the part of the input that they cover.

    A result on another grid, such as one pixel a tile, keeps only the names of the axes. One of another dimension is
    a plain array, since nothing says which axis went.
    """
    dimension = result.GetImageDimension()
    if dimension != source.GetImageDimension():
        return pixels
    axes, region = _axes_of(original, dimension), result.GetLargestPossibleRegion()
    coordinates = {}
    if source.IsCongruentImageGeometry(result, 0, 0) and source.GetLargestPossibleRegion().IsInside(region):
        spans = zip(axes, _images.start_of(region), pixels.shape, strict=False)
        part = original.isel({name: slice(start, start + size) for name, start, size in spans})
        coordinates = {name: values for name, values in part.coords.items() if set(values.dims) <= set(axes)}
    names = [*axes, *([name for name in original.dims if name not in axes] or [_CHANNELS])][: np.ndim(pixels)]
    labelled = type(original)(pixels, coordinates, names, name=original.name, attrs=original.attrs)
    return labelled.transpose(*original.dims, ..., missing_dims="ignore")
