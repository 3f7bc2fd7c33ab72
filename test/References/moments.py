"""Zernike and Legendre moments by their definitions, by mahotas and by mpmath. Sizes and offsets have x first."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial.legendre import Legendre, leggauss
from numpy.typing import NDArray
from scipy.special import eval_jacobi

Array = NDArray[Any]
Sizes = tuple[int, ...]
Pair = tuple[float, float]


def _indices(order: int, lowest: int = 0) -> list[tuple[int, int]]:
    return [(n, m) for n in range(lowest, order + 1) for m in range(n % 2, n + 1, 2)]


def _conjugates(points: Array, order: int, lowest: int = 0) -> Iterator[Array]:
    """Each conjugate polynomial, times (n + 1) / pi, at the points x + iy."""
    argument = 2 * np.abs(points) ** 2 - 1
    for n, m in _indices(order, lowest):
        yield (n + 1) / np.pi * eval_jacobi((n - m) // 2, 0, m, argument) * points.conj() ** m


def _cover(left: float, right: float, top: float, bottom: float, rule: tuple[Array, Array]) -> tuple[Array, Array]:
    """Points and weights for the part of a rectangle in the unit disc, in vertical strips."""
    nodes, weights = rule
    crossings = [sign * math.sqrt(max(1 - y * y, 0)) for y in (top, bottom) for sign in (-1, 1)]
    cuts = np.arcsin(np.unique(np.clip(np.clip([left, right, *crossings], left, right), -1, 1)))[:, None]
    angles = (cuts[:-1] + np.diff(cuts, axis=0) * (1 + nodes) / 2).reshape(-1, 1)
    widths = (np.diff(cuts, axis=0) * weights / 2).reshape(-1, 1) * np.cos(angles)
    low, high = np.maximum(top, -np.cos(angles)), np.minimum(bottom, np.cos(angles))
    areas = widths * (high - low) * weights / 2
    return (np.sin(angles) + 1j * (low + (high - low) * (1 + nodes) / 2))[areas > 0], areas[areas > 0]


@functools.cache
def _zernike_basis(size: Sizes, order: int, disc: float, offset: Pair, centers: bool) -> Array:
    radius = disc or min(size) / 2
    x, y = ((np.arange(length) - (length - 1) / 2 - shift) / radius for length, shift in zip(size, offset, strict=True))
    points = (x + 1j * y[:, None]).ravel()
    pixels, areas = np.arange(points.size), (np.abs(points) <= 1) / radius**2
    if not centers:
        rule, half = leggauss(6 + int(3 * order / math.sqrt(radius) / 2)), 0.5 / radius
        covers = [_cover(z.real - half, z.real + half, z.imag - half, z.imag + half, rule) for z in points]
        pixels = np.repeat(pixels, [len(cover[1]) for cover in covers])
        points, areas = map(np.concatenate, zip(*covers, strict=True))
    basis = np.zeros((len(_indices(order)), math.prod(size)), complex)
    for row, values in zip(basis, _conjugates(points, order), strict=True):
        np.add.at(row, pixels, areas * values)
    return basis.T.reshape(*size[::-1], -1)


def _degrees(dimension: int, order: int) -> list[Sizes]:
    degrees = [each for each in itertools.product(range(order + 1), repeat=dimension) if sum(each) <= order]
    return sorted(degrees, key=lambda each: [sum(each[axis:]) for axis in range(dimension)])


def _legendre_basis(size: Sizes, order: int) -> Array:
    def along(length: int, degree: int) -> Array:
        return (degree + 0.5) * np.diff(Legendre.basis(degree).integ()(np.linspace(-1, 1, length + 1)))

    degrees = _degrees(len(size), order)
    factors = [[along(length, degree) for degree in range(order + 1)] for length in size]
    outer = functools.partial(functools.reduce, np.multiply.outer)
    return np.stack([outer([factors[axis][k] for axis, k in enumerate(each)][::-1]) for each in degrees], -1)


def _patches(image: Array, size: Sizes, windows: bool, gray: bool) -> Array:
    """The axes are those of the patches, the channel, and those of a patch."""
    shape = size[::-1]
    image = image.reshape(*image.shape[: len(size)], -1).astype(float)
    if gray:
        image = image[..., :3] @ np.array([[0.2125], [0.7154], [0.0721]])
    margins = [(n // 2, n // 2) if windows else (0, -length % n) for length, n in zip(image.shape, shape, strict=False)]
    views = sliding_window_view(np.pad(image, [*margins, (0, 0)], "edge"), shape, tuple(range(len(size))))
    return views[tuple(slice(None, None, 1 if windows else n) for n in shape)]


def _as_pixels(moments: Array, dimension: int) -> Array:
    return np.ascontiguousarray(moments).view(float).reshape(*moments.shape[:dimension], -1)


def zernike(
    image: Array,
    *,
    size: Sizes,
    windows: bool,
    gray: bool,
    order: int,
    disc: float,
    offset: Pair,
    centers: bool,
    mass: bool,
    magnitude: bool,
) -> Array:
    patches = _patches(image, size, windows, gray)
    moments = np.tensordot(patches.clip(0) if mass else patches, _zernike_basis(size, order, disc, offset, centers))
    if mass:
        moments /= np.pi * moments[..., :1]
    return _as_pixels(np.abs(moments) if magnitude else moments, 2)


def legendre(image: Array, *, size: Sizes, windows: bool, gray: bool, order: int) -> Array:
    moments = np.tensordot(_patches(image, size, windows, gray), _legendre_basis(size, order), len(size))
    return _as_pixels(moments, len(size))


def rebuild(moments: Array, *, size: Sizes, order: int, disc: float = 0, offset: Pair | None = None) -> Array:
    """Whole tiles, from Zernike moments if there is an offset."""
    if offset is None:
        norms = np.prod(2 * np.array(_degrees(len(size), order)) + 1, axis=1)
        series = _legendre_basis(size, order) * math.prod(size) / norms
    else:
        basis, moments = _zernike_basis(size, order, disc, offset, False), moments.astype(float).view(complex)
        weights = np.array([(2 if m else 1) / (n + 1) for n, m in _indices(order)])
        series = basis.conj() * weights / np.where(basis[..., :1].real > 1e-13, basis[..., :1].real, np.inf)
    grid = moments.shape[: len(size)]
    tiles = np.tensordot(moments.reshape(*grid, -1, series.shape[-1]), series, (-1, -1)).real
    axes = [each for axis in range(len(size)) for each in (axis, axis + len(size) + 1)]
    return tiles.transpose(*axes, len(size)).reshape(*np.multiply(grid, size[::-1]), -1)


def by_mahotas(image: Array, *, tile: int, order: int, disc: float, offset: Pair) -> Array:
    from mahotas.features import zernike_moments

    center = (tile - 1) / 2 + np.array(offset[::-1])
    each = np.vectorize(lambda patch: zernike_moments(patch, disc, order, center), signature="(m,n)->(k)")
    return np.asarray(each(_patches(image, (tile, tile), False, False)[:, :, 0]))


@functools.cache
def of_points(*, points: tuple[Pair, ...], radius: float, order: int) -> Array:
    """The moments of pixels of value 1 at these places from the centre, by the factorial formula in 100 digits."""
    import mpmath

    moments = []
    with mpmath.workdps(100):
        places = [mpmath.mpc(x, -y) / radius for x, y in points]
        powers = [[abs(z) ** (2 * k) for k in range(order // 2 + 1)] for z in places]
        for n, m in _indices(order):
            half = (n - m) // 2
            factors = [(-1) ** s * math.comb(n - s, s) * math.comb(n - 2 * s, half - s) for s in range(half, -1, -1)]
            total = sum(mpmath.fdot(factors, power) * z**m for z, power in zip(places, powers, strict=True))
            moments.append(complex(total * (n + 1) / (mpmath.pi * radius**2)))
    return _as_pixels(np.array([[moments]]), 2)


@functools.cache
def of_rectangle(*, edges: tuple[float, float, float, float], order: int) -> Array:
    """The moments of the highest order, for a rectangle of value 1 on the unit disc."""
    points, areas = _cover(*edges, leggauss(order // 2 + 20))
    return _as_pixels(np.array([[[values @ areas for values in _conjugates(points, order, order)]]]), 2)


def small_camera() -> Array:
    from skimage.data import camera

    return np.asarray(camera().reshape(128, 4, 128, 4).mean((1, 3)))
