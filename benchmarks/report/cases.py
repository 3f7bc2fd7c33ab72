"""Draws work that nobody tuned for: any filter, at any shape, radius and pixel type that the benchmark program has."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from random import Random

from report.rows import Work

Size = tuple[int, ...]
PIXEL_BYTES = {"": 4, "-exact": 4, "-int16": 2, "-uint8": 1, "-float": 4}


@dataclass(frozen=True)
class Kind:
    """A workload, and what it has to do for each pixel of its input."""

    workload: str
    dimension: int
    input_bytes: float
    output_bytes: float
    multiply_adds: float = 0.0
    is_double: bool = False
    shortest: int = 3
    """The shortest axis that it takes."""
    proportions: tuple[float, ...] = ()
    """The logarithms of a usual image's sides, relative to each other. By default they are equal."""
    has_override: bool = False

    def work(self, size: Size) -> Work:
        pixels = math.prod(size)
        bytes_in, bytes_out = (math.ceil(pixels * each) for each in (self.input_bytes, self.output_bytes))
        return Work(bytes_in, bytes_out, pixels * self.multiply_adds, self.is_double)

    def fit(self, lengths: Iterable[float]) -> Size:
        size = tuple(max(round(length), self.shortest) for length in lengths)
        # Stock ITK, which checks the transform, takes no prime factor above 5.
        return (
            tuple(next(n for n in count(length) if 30**20 % n == 0) for length in size)
            if self.workload == "fft"
            else size
        )


def _convolution(random: Random) -> Kind:
    dimension, suffix = random.choice(
        [(2, ""), (2, "-exact"), (2, "-int16"), (2, "-uint8"), (3, ""), (3, "-exact"), (3, "-int16"), (4, "")]
    )
    taps = random.randint(2, {2: 25, 3: 9, 4: 5}[dimension])
    each = PIXEL_BYTES[suffix]
    return Kind(
        f"convolution{taps}{suffix}",
        dimension,
        each,
        each,
        taps**dimension,
        bool(suffix),
        has_override=suffix == "-exact",
    )


def _gaussian(random: Random) -> Kind:
    dimension, suffix = random.choice([2, 3]), random.choice(["", "-exact", "-int16"])
    taps, each = random.randrange(7, 50, 2), PIXEL_BYTES[suffix]
    return Kind(
        f"gaussian{taps}{suffix}",
        dimension,
        each,
        each,
        taps * dimension * (2 if suffix else 1),
        bool(suffix),
        has_override=bool(suffix),
    )


def _edges(random: Random) -> Kind:
    picture = random.choice(["", "-noise"])
    name, dimension, input_bytes, output_bytes = random.choice(
        [("canny", 2, 4, 4), ("canny", 3, 4, 4), ("canny-uint8", 2, 4, 1), ("sobel-canny", 2, 1, 1)]
    )
    return Kind(name + picture, dimension, input_bytes, output_bytes)


def _patterns(random: Random) -> Kind:
    suffix = random.choice(["", "", "-int16", "-float"])
    name = random.choice(["lbp3x3", "lbp8"] if suffix else ["lbp3x3", "lbp3x3-uniform", "lbp8", "lbp16", "lbp32"])
    return Kind(name + suffix, 2, PIXEL_BYTES[suffix] if suffix else 1, 1)


def _pointwise(random: Random) -> Kind:
    name, input_bytes, output_bytes = random.choice(
        [("lab", 3, 12), ("lab-float", 12, 12), ("hsv", 3, 12), ("gray", 3, 1), ("pointwise", 4, 4)]
    )
    return Kind(name, 2, input_bytes, output_bytes)


def _fourier(random: Random) -> Kind:
    dimension, suffix = random.choice([2, 3]), random.choice(["", "", "-double"])
    if random.random() < 0.25:
        return Kind("fft", dimension, 8, 8)
    taps = random.randint(9, {2: 160, 3: 33}[dimension])
    return Kind(f"fft-convolution{taps}{suffix}", dimension, 4, 4, has_override=bool(suffix))


def _cooccurrence(random: Random) -> Kind:
    dimension, bins, feature_bytes = random.choice([2, 2, 3]), random.choice([32, 64, 128, 256]), 11 * 4
    if random.random() < 0.5:
        radius = random.choice([1, 2, 3, 5] if dimension == 2 else [1, 2])
        return Kind(f"cooccurrence{bins}-r{radius}", dimension, 1, feature_bytes)
    tile = 2 ** random.randint(2, 6 if dimension == 2 else 4)
    return Kind(f"cooccurrence{bins}-t{tile}", dimension, 1, feature_bytes / tile**dimension)


def _moments(random: Random) -> Kind:
    family, order = random.choice(["zernike", "legendre"]), random.choice([4, 8, 12, 20])
    moment_bytes = (order + 2) ** 2 if family == "zernike" else 2 * (order + 1) * (order + 2)
    if random.random() < 0.5:
        return Kind(f"{family}{order}-windows{random.choice([2, 4, 8])}", 2, 4, moment_bytes)
    tile = 2 ** random.randint(3, 8)
    # The filter would shorten a tile that is longer than the image, and the reference would not.
    return Kind(f"{family}{order}-tiles{tile}", 2, 4, moment_bytes / tile**2, shortest=tile)


def _coils(_: Random) -> Kind:
    return Kind("coil-combination", 4, 8, 0.5, proportions=(1, 1, 0.5, 0.45))


FAMILIES: list[Callable[[Random], Kind]] = [
    _convolution,
    _gaussian,
    _edges,
    _patterns,
    _pointwise,
    _fourier,
    _cooccurrence,
    _moments,
    _coils,
]


def draw_size(random: Random, kind: Kind, pixels: float) -> Size:
    """About that many pixels. One shape in four is thin along an axis."""
    weights = [usual * random.uniform(0.8, 1.2) for usual in kind.proportions or [1] * kind.dimension]
    if random.random() < 0.25:
        weights[random.randrange(kind.dimension)] = 0.4
    return kind.fit(pixels ** (weight / sum(weights)) for weight in weights)
