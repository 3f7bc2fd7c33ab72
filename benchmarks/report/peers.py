"""Clocks and helpers for the peers. GPU libraries are imported late, so that the report runs without them."""

import ctypes
import statistics
import time
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias

Array: TypeAlias = Any
"""A CuPy or NumPy array. CuPy has no type stubs."""


def _median(sample: Callable[[], float]) -> float:
    samples = [sample()]
    while (len(samples) < 9 or sum(samples) < 50) and sum(samples) < 1000:
        samples.append(sample())
    return statistics.median(samples)


def time_on_host(action: Callable[[], object], warm_ups: int = 1) -> float:
    """Median milliseconds of an action that waits for its result."""

    def sample() -> float:
        start = time.perf_counter()
        action()
        return 1e3 * (time.perf_counter() - start)

    for _ in range(warm_ups):
        sample()
    return _median(sample)


def time_on_device(action: Callable[[], object]) -> float:
    """Median milliseconds by CUDA events around a few calls in a row, as the benchmark program times Accel."""
    import cupy

    def sample(repeats: int) -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        action()
        start.record()
        for _ in range(repeats):
            action()
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / repeats

    repeats = 8 if sample(1) < 5 else 1
    return _median(lambda: sample(repeats))


def time_round_trip(function: Callable[[Array], Array], image: Array, pinned_input: bool, pinned_output: bool) -> float:
    """Times a CuPy function from a host array to a host array."""
    import cupy
    import cupyx

    source = cupyx.empty_like_pinned(image) if pinned_input else image.copy(order="C")
    source[...] = image
    on_device = cupy.empty_like(cupy.asarray(image))
    result = function(on_device)
    target = cupyx.empty_pinned(result.shape, result.dtype) if pinned_output else None

    def action() -> object:
        on_device.set(source)
        return function(on_device).get(out=target)

    return time_on_host(action)


def noise(size: tuple[int, ...], dtype: str = "float32", scale: float = 1.0) -> Array:
    """A random array on the GPU. The size has x first, as ITK's has."""
    import cupy

    return (cupy.random.default_rng(0).random(size[::-1], dtype=cupy.float32) * scale).astype(dtype)


class NppPair(ctypes.Structure):
    """NppiSize or NppiPoint."""

    _fields_: ClassVar = [("x", ctypes.c_int), ("y", ctypes.c_int)]


class _NppContext(ctypes.Structure):
    _fields_: ClassVar = [
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_memory_per_block", ctypes.c_size_t),
        ("major", ctypes.c_int),
        ("minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    ]


NPP_BORDER_REPLICATE = 2


def npp_function(name: str, *arguments: object) -> Callable[[], None]:
    """Binds one of NPP's `_Ctx` filters to its arguments, on the default stream. CuPy arrays become pointers."""
    import cupy
    from cuda.pathfinder import load_nvidia_dynamic_lib

    device = cupy.cuda.Device()
    keys = ("MultiProcessorCount", "MaxThreadsPerMultiProcessor", "MaxThreadsPerBlock", "MaxSharedMemoryPerBlock")
    capability = divmod(int(device.compute_capability), 10)
    context = _NppContext(None, device.id, *(device.attributes[key] for key in keys), *capability)
    function = getattr(ctypes.CDLL(load_nvidia_dynamic_lib("nppif").abs_path), name)
    values = [ctypes.c_void_p(value.data.ptr) if isinstance(value, cupy.ndarray) else value for value in arguments]

    def call() -> None:
        if (status := function(*values, context)) < 0:
            raise RuntimeError(f"{name} failed with status {status}")

    return call
