"""What a row of the report compares."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum


class Table(Enum):
    END_TO_END = "End to end"
    COLD = "Cold starts"
    RESIDENT = "Resident"
    AWKWARD = "Awkward input"
    PYTHON = "From Python"
    SCALE = "Beyond one device and one thread"
    CPU = "Without a GPU"


@dataclass(frozen=True)
class Run:
    """A request to the benchmark program. The device is a name, or `gpu` or `cpu` for the best of that kind."""

    workload: str
    size: tuple[int, ...]
    mode: str
    device: str = "gpu"
    scale: float = 1.0
    """Multiplies the time, so that a run of another size can serve as a peer."""


@dataclass(frozen=True)
class Work:
    """The least that any implementation has to do."""

    input_bytes: int
    output_bytes: int
    multiply_adds: float = 0.0
    is_double: bool = False


Peer = Run | tuple[Run, ...] | Callable[[], float]
"""Several runs add up. A function checks its own output, and returns milliseconds."""


@dataclass(frozen=True)
class Row:
    table: Table
    title: str
    run: Run
    work: Work | None = None
    peers: dict[str, Peer] = field(default_factory=dict)
    targets: dict[str, float] = field(default_factory=dict)
    """How many times faster than each of these peers Accel should be."""


def stock(workload: str, size: tuple[int, ...]) -> Run:
    return Run(workload, size, "stock", "itk")


def describe(size: tuple[int, ...]) -> str:
    if len(set(size)) == 1:
        return f"{size[0]}{'  ²³⁴'[len(size)]}".strip()
    return "x".join(map(str, size))


def pixels(size: tuple[int, ...]) -> int:
    return math.prod(size)
