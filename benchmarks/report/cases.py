"""Draws work that nobody tuned for: any filter, at any shape, radius and pixel type that the benchmark program has."""

import math
from collections.abc import Callable
from dataclasses import dataclass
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

    def work(self, size: Size) -> Work:
        pixels = math.prod(size)
        bytes_in, bytes_out = (math.ceil(pixels * each) for each in (self.input_bytes, self.output_bytes))
        return Work(bytes_in, bytes_out, pixels * self.multiply_adds, self.is_double)


def _convolution(random: Random) -> Kind:
    dimension, suffix = random.choice(
        [(2, ""), (2, "-exact"), (2, "-int16"), (2, "-uint8"), (3, ""), (3, "-exact"), (3, "-int16"), (4, "")]
    )
    taps = random.randint(2, {2: 25, 3: 9, 4: 5}[dimension])
    each = PIXEL_BYTES[suffix]
    return Kind(f"convolution{taps}{suffix}", dimension, each, each, taps**dimension, bool(suffix))


def _gaussian(random: Random) -> Kind:
    dimension, suffix = random.choice([2, 3]), random.choice(["", "-exact", "-int16"])
    taps, each = random.randrange(7, 50, 2), PIXEL_BYTES[suffix]
    return Kind(f"gaussian{taps}{suffix}", dimension, each, each, taps * dimension * (2 if suffix else 1), bool(suffix))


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


FAMILIES: list[Callable[[Random], Kind]] = [_convolution, _gaussian, _edges, _patterns, _pointwise]


def draw_size(random: Random, kind: Kind, pixels: float) -> Size:
    """About that many pixels. One shape in four is thin along an axis."""
    weights = [random.uniform(0.8, 1.2) for _ in range(kind.dimension)]
    if random.random() < 0.25:
        weights[random.randrange(kind.dimension)] = 0.4
    return tuple(max(round(pixels ** (weight / sum(weights))), kind.shortest) for weight in weights)
