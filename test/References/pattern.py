"""scikit-image's local binary patterns, for images of any dimension."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import shift
from skimage.feature import local_binary_pattern

Array = NDArray[Any]


def circle(plane: Array, points: int, radius: float, method: str) -> Array:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Applying `local_binary_pattern` to floating-point images")
        result: Array = local_binary_pattern(plane.copy(), points, radius, method)
    # A flat area's variance is NaN there, and bit 31 counts as negative.
    return np.nan_to_num(result) if method == "var" else result % 2**32


def square(plane: Array, method: str) -> Array:
    """The sides of a 3x3 square lie on a circle of radius 1, and its corners on one of radius sqrt(2)."""
    sides, corners = (circle(plane, 8, radius, "default").astype(int) for radius in (1, 2**0.5))
    noise = np.random.default_rng(0).random((400, 400))
    table = np.full(256, -1.0)
    table[circle(noise, 8, 3, "default").astype(int)] = circle(noise, 8, 3, method)
    result: Array = table[sides & 0x55 | corners & 0xAA]
    return result


def near_ties(plane: Array, points: int, radius: float, rounding: float) -> Array:
    """The pixels with an interpolated sample within rounding of the centre."""
    plane = plane.astype(float)
    angles = 2 * np.pi * np.arange(points) / points
    result = np.zeros(plane.shape, bool)
    for offset in np.round(radius * np.stack([np.sin(angles), -np.cos(angles)], axis=1), 5):
        if np.any(offset % 1):
            sample = shift(plane, offset, order=1, mode="grid-constant")
            result |= np.abs(sample - plane) <= rounding * np.abs(plane).max()
    return result


def codes(image: Array, *, points: int, radius: float, method: str, is_square: int, planes: int) -> Array:
    """The codes of each plane along the last axis, with NaN where rounding decides them."""
    rounding = 2e-7 if image.dtype == np.float32 else 1e-13

    def describe(plane: Array) -> Array:
        if is_square:
            return square(plane, method)
        result = circle(plane, points, radius, method)
        return result if method == "var" else np.where(near_ties(plane, points, radius, rounding), np.nan, result)

    each = np.vectorize(describe, signature="(m,n)->(m,n)")
    all_axes = [(-2, -1), (-3, -1), (-3, -2)][:planes]
    return np.stack([np.moveaxis(each(np.moveaxis(image, axes, (-2, -1))), (-2, -1), axes) for axes in all_axes], -1)
