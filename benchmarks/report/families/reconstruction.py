"""MRI: coil combination and SENSE's normal operator beside CuPy with cuFFT, and total variation beside BART."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from report.peers import Array, noise, time_on_device, time_round_trip
from report.rows import Peer, Row, Run, Table, Work, pixels, stock

LARGE = (256, 256, 32, 24)
SMALL = (160, 160, 8, 16)
PEER = "CuPy with cuFFT"


def _complex_noise(size: tuple[int, ...]) -> Array:
    return noise((2 * size[0], *size[1:])).view("complex64")


def _coil_sum(maps: Array, frames: int) -> Callable[[Array], Array]:
    """Weights and sums in one kernel, which is quicker than CuPy's own reduction."""
    import cupy

    kernel = cupy.ElementwiseKernel(
        "raw T maps, raw T images, int32 coils, int32 plane",
        "T sum",
        """const int pixel = i % plane;
           const long long first = (i - pixel) * coils + pixel;
           T total = 0;
           for (int c = 0; c < coils; ++c) total += conj(maps[c * plane + pixel]) * images[first + c * plane];
           sum = total;""",
    )
    result = cupy.empty((frames, *maps.shape[1:]), maps.dtype)
    return lambda images: kernel(maps, images, len(maps), maps[0].size, result)


def _combine(size: tuple[int, ...], mode: str) -> float:
    """The centring is taken to be folded into the maps, so the peer pays nothing for it."""
    import cupy
    import numpy

    kspace, maps = _complex_noise(size), _complex_noise(size[:3])
    sum_coils = _coil_sum(maps, size[3])

    def combine(samples: Array) -> Array:
        return sum_coils(cupy.fft.ifft2(samples, norm="forward"))

    expected = (maps.get().conj() * numpy.fft.ifft2(kspace[0].get(), norm="forward")).sum(0)
    numpy.testing.assert_allclose(combine(kspace)[0].get(), expected, rtol=1e-3, atol=0.1)
    if mode == "resident":
        return time_on_device(lambda: combine(kspace))
    return time_round_trip(combine, kspace.get(), pinned_input=False, pinned_output=False)


def _normal(size: tuple[int, ...]) -> float:
    import cupy
    import numpy

    image, maps = _complex_noise((*size[:2], 1, size[3])), _complex_noise(size[:3])
    mask = (cupy.arange(size[1])[:, None] % 3 == 0).astype("float32") / pixels(size[:2])
    sum_coils = _coil_sum(maps, size[3])

    def normal() -> Array:
        kspace = cupy.fft.fft2(maps * image)
        kspace *= mask
        return sum_coils(cupy.fft.ifft2(kspace, norm="forward"))

    coils = numpy.fft.ifft2(mask.get() * numpy.fft.fft2((maps * image[0]).get()), norm="forward")
    numpy.testing.assert_allclose(normal()[0].get(), (maps.get().conj() * coils).sum(0), atol=1e-3)
    return time_on_device(normal)


def _describe(size: tuple[int, ...]) -> str:
    plane = f"{size[0]}²" if size[0] == size[1] else f"{size[0]}x{size[1]}"
    return f"{plane} x {size[2]} coils x {size[3]} frames"


def _combination_row(table: Table, size: tuple[int, ...], target: float) -> Row:
    run = Run("coil-combination", size, "host" if table is Table.END_TO_END else "resident")
    work = Work(8 * (pixels(size) + pixels(size[:3])), 8 * pixels(size) // size[2])
    peers: dict[str, Peer] = {PEER: partial(_combine, size, run.mode)}
    if table is Table.RESIDENT:
        peers["Accel without fused transforms"] = replace(run, mode="resident FusedFourier=0")
    return Row(table, f"Coil combination, {_describe(size)}", run, work, peers, {PEER: target})


def _normal_row(table: Table, mask: str, size: tuple[int, ...], target: float) -> Row:
    title = f"SENSE normal operator, mask of {mask}, {_describe(size)}"
    return Row(
        table, title, Run(f"normal-{mask}", size, "resident"), None, {PEER: partial(_normal, size)}, {PEER: target}
    )


ROWS = [
    _combination_row(Table.END_TO_END, LARGE, 4),
    _combination_row(Table.RESIDENT, LARGE, 2),
    _normal_row(Table.RESIDENT, "lines", LARGE, 3),
    _normal_row(Table.RESIDENT, "lines", SMALL, 3),
    _normal_row(Table.RESIDENT, "points", LARGE, 2),
    _combination_row(Table.AWKWARD, (320, 368, 15, 20), 2),
    _normal_row(Table.AWKWARD, "lines", (230, 187, 12, 9), 3),
    _normal_row(Table.AWKWARD, "lines", (256, 218, 12, 9), 2),
]
if shutil.which("bart"):
    ROWS.append(
        Row(
            Table.END_TO_END,
            "MRI by total variation, maps included, 256² x 8 coils",
            Run("total-variation", (256, 8), "host"),
            peers={"BART": stock("total-variation", (256, 8))},
            targets={"BART": 100},
        )
    )
