"""Transforms and convolution by SciPy, in extended precision. Complex pixels arrive as two channels."""

from typing import Any

import numpy as np
import scipy.fft
import scipy.signal
from numpy.typing import NDArray

Array = NDArray[Any]


def transform(image: Array, *, inverse: bool) -> Array:
    numbers = image[..., 0].astype(np.clongdouble) + 1j * image[..., 1]
    result = scipy.fft.ifftn(numbers) if inverse else scipy.fft.fftn(numbers)
    return np.stack([result.real, result.imag], axis=-1)


def convolve(image: Array, kernel: Array, *, boundary: int, constant: float) -> Array:
    """The kernel's centre is at half its size, rounded down, as in ITK."""
    widths = [((length - 1) // 2, length // 2) for length in kernel.shape]
    image = image.astype(np.longdouble)
    if boundary == 1:
        padded = np.pad(image, widths, constant_values=constant)
    else:
        padded = np.pad(image, widths, "wrap" if boundary == 2 else "edge")
    return np.asarray(scipy.signal.fftconvolve(padded, kernel.astype(np.longdouble), "valid"))
