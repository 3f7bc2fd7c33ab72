"""Colour conversions by scikit-image, in double precision. Pillow supplies CMYK, and OpenCV integer Lab and Luv."""

import warnings
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.color import colorconv as color
from skimage.util.dtype import img_as_float64

Array = NDArray[Any]
Step = Callable[[Array], Array]

# Each space's steps to and from XYZ, or else to and from sRGB.
THROUGH_XYZ: dict[str, tuple[Step, Step]] = {
    "LinearRGB": (lambda rgb: rgb @ color.xyz_from_rgb.T, lambda xyz: xyz @ color.rgb_from_xyz.T),
    "XYZ": (np.asarray, np.asarray),
    "Lab": (color.lab2xyz, color.xyz2lab),
    "Luv": (color.luv2xyz, color.xyz2luv),
}
THROUGH_SRGB: dict[str, tuple[Step, Step]] = {
    "SRGB": (np.asarray, np.asarray),
    "HSV": (color.hsv2rgb, color.rgb2hsv),
    "Gray": (color.gray2rgb, color.rgb2gray),
}


def convert(image: Array, *, source: str, target: str) -> Array:
    steps = THROUGH_XYZ | THROUGH_SRGB
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Conversion from CIE-LAB")
        colors = steps[source][0](img_as_float64(image))
    if (source in THROUGH_XYZ) != (target in THROUGH_XYZ):
        colors = color.xyz2rgb(colors) if source in THROUGH_XYZ else color.rgb2xyz(colors)
    return steps[target][1](colors)


def pillow_cmyk_to_srgb(image: Array) -> Array:
    return np.asarray(Image.frombytes("CMYK", image.shape[1::-1], image.tobytes()).convert("RGB"))


def opencv_from_srgb(image: Array, *, target: str) -> Array:
    return np.asarray(cv2.cvtColor(image, getattr(cv2, f"COLOR_RGB2{target}")))
