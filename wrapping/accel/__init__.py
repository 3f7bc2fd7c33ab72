"""ITK filters on CUDA and OpenCL devices.

The filters are in the `itk` namespace, as `itk.AccelConvolutionImageFilter` and `itk.accel_convolution_image_filter`,
and the settings are those of `itk.AccelConfiguration`. This package holds what only Python needs.
"""

import itk

from ._dask import map_blocks
from ._dlpack import from_dlpack, to_dlpack
from ._images import array_view_from_image, image_view_from_array
from ._records import DeviceInfo, DeviceMemory, Statistics

__all__ = [
    "DeviceInfo",
    "DeviceMemory",
    "Statistics",
    "array_view_from_image",
    "devices",
    "from_dlpack",
    "image_view_from_array",
    "map_blocks",
    "to_dlpack",
]


def devices() -> list[DeviceInfo]:
    """Return the devices present, best first."""
    return list(itk.AccelConfiguration.GetDevices())
