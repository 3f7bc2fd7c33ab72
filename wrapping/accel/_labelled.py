"""xarray's arrays. ITK's own conversion reorders their axes by name, so that a kernel would meet the wrong ones."""

import numpy as np

from . import _images
from ._images import Array, Image

_CHANNELS = "c"


def _axes_of(labelled: Array, dimension: int) -> list[str]:
    return [name for name in labelled.dims if name != _CHANNELS][:dimension]


def image_of(labelled: Array, is_vector: bool) -> Image:
    """Return the array as it is indexed, with the spacing of its coordinates. An axis "c" holds the channels."""
    has_channels = is_vector or _CHANNELS in labelled.dims
    image = _images.image_of(labelled.transpose(..., _CHANNELS, missing_dims="ignore").values, has_channels)
    spacing = []
    for name in reversed(_axes_of(labelled, image.GetImageDimension())):
        places = labelled[name].values
        spacing.append(
            abs(float(places[1]) - float(places[0])) if len(places) > 1 and places.dtype.kind in "iuf" else 1
        )
    image.SetSpacing(spacing)
    return image


def like(original: Array, result: Image, pixels: Array) -> Array:
    """Return the result's pixels with the axes and coordinates of the part of the input that they cover."""
    axes, region = _axes_of(original, result.GetImageDimension()), result.GetLargestPossibleRegion()
    starts = tuple(region.GetIndex())[::-1]
    part = original.isel(
        {name: slice(start, start + size) for name, start, size in zip(axes, starts, pixels.shape, strict=False)}
    )
    names = [*axes, *([name for name in original.dims if name not in axes] or [_CHANNELS])][: np.ndim(pixels)]
    coordinates = {name: values for name, values in part.coords.items() if set(values.dims) <= set(axes)}
    labelled = type(original)(pixels, coordinates, names, name=original.name, attrs=original.attrs)
    return labelled.transpose(*original.dims, ..., missing_dims="ignore")
