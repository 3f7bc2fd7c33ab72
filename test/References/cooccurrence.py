"""scikit-image's co-occurrence matrices and features, for the four unit offsets of an image of bins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from skimage.feature import graycomatrix, graycoprops

Array = NDArray[Any]

PROPERTIES = ("contrast", "dissimilarity", "homogeneity", "energy", "ASM", "entropy", "correlation", "mean", "variance")
# The filter's default offsets, in its order.
ANGLES = np.radians([0, 135, 90, 45])


def _count(image: Array, levels: int, symmetric: int, pooled: int) -> Array:
    counts: Array = graycomatrix(image.astype(np.uint8), [1], ANGLES, levels, bool(symmetric))
    return counts.sum(axis=3, keepdims=True) if pooled else counts


def _describe(image: Array, **options: int) -> list[float]:
    counts = _count(image, **options)
    return [graycoprops(counts, name).mean() for name in PROPERTIES]


def matrices(image: Array, **options: int) -> Array:
    """The matrices, one below the other."""
    return np.concatenate(np.moveaxis(_count(image, **options)[:, :, 0], 2, 0))


def windows(image: Array, *, radius: int, **options: int) -> Array:
    rows, columns = ([slice(max(i - radius, 0), i + radius + 1) for i in range(length)] for length in image.shape)
    return np.array([[_describe(image[y, x], **options) for x in columns] for y in rows])


def tiles(image: Array, *, size: int, **options: int) -> Array:
    rows, columns = ([slice(i, i + size) for i in range(0, length, size)] for length in image.shape)
    return np.array([[_describe(image[y, x], **options) for x in columns] for y in rows])
