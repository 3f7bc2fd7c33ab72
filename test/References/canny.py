"""References for AccelSobelCannyImageFilter. They only put library calls together."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def _blur(image: Array, sigma: tuple[float, float]) -> Array:
    # To OpenCV a sigma of 0 means "as along the other axis", and a tiny one means no blur.
    x, y = (max(value, 1e-3) for value in sigma)
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigmaX=x, sigmaY=y, borderType=cv2.BORDER_REPLICATE))


def blur(image: Array, sigma: float) -> Array:
    return _blur(image, (sigma, sigma))


def opencv(image: Array, sigma: tuple[float, float], lower: float, upper: float, l2: int, quantiles: int) -> Array:
    image = _blur(image, sigma)
    if quantiles:
        x, y = (cv2.Sobel(image, cv2.CV_64F, dx, 1 - dx, borderType=cv2.BORDER_REPLICATE) for dx in (1, 0))
        magnitude = x * x + y * y if l2 else abs(x) + abs(y)
        # Magnitudes are integers, so adding a half keeps rounding out of the comparison.
        thresholds = np.quantile(magnitude, [lower, upper], method="lower") + 0.5
        lower, upper = np.sqrt(thresholds) if l2 else thresholds
    return np.asarray(cv2.Canny(image, lower, upper, L2gradient=bool(l2)))
