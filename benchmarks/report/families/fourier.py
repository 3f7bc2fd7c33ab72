"""The FFT and FFT convolution, beside CuPy with cuFFT."""

from collections.abc import Callable
from functools import partial

from report.families.convolution import checked_convolution
from report.peers import Array, noise, time_on_device, time_round_trip
from report.rows import Peer, Row, Run, Table, Work, describe, pixels, stock

Size = tuple[int, ...]
Prepare = Callable[[], tuple[Callable[[Array], Array], Array]]
PLANE = (8192, 8192)
VOLUME = (256, 256, 256)


def _checked_transform(size: Size) -> tuple[Callable[[Array], Array], Array]:
    import cupy

    image = noise(size, "complex64")
    cupy.testing.assert_allclose(cupy.fft.fftn(image).flat[0], image.sum(), rtol=1e-4)
    return cupy.fft.fftn, image


def _cupy(table: Table, prepare: Prepare) -> dict[str, Peer]:
    def measure() -> float:
        function, image = prepare()
        if table == Table.END_TO_END:
            return time_round_trip(function, image.get(), pinned_input=False, pinned_output=True)
        return time_on_device(lambda: function(image))

    return {"CuPy, pinned output" if table == Table.END_TO_END else "CuPy": measure}


def _mode(table: Table) -> str:
    return "host" if table in (Table.END_TO_END, Table.CPU) else "resident"


def _convolution(table: Table, size: Size, taps: int, suffix: str = "") -> Row:
    name = f"fft-convolution{taps}{suffix}"
    title = f"FFT convolution {describe(size)}, {describe((taps,) * len(size))}, in {suffix[1:] or 'float'}"
    if table == Table.CPU:
        return Row(
            table, f"{title}, CPU device", Run(name, size, "host", "cpu"), None, {"ITK": stock(name, size)}, {"ITK": 2}
        )
    peers = _cupy(table, partial(checked_convolution, size, taps, "float32", True))
    targets: dict[str, float] = {} if suffix else dict.fromkeys(peers, 2)
    if table == Table.RESIDENT and not suffix:
        peers["Accel without fused transforms"] = Run(name, size, "resident FusedFourier=0")
    return Row(table, title, Run(name, size, _mode(table)), Work(4 * pixels(size), 4 * pixels(size)), peers, targets)


def _transform(table: Table, size: Size) -> Row:
    work = Work(8 * pixels(size), 8 * pixels(size))
    peers = _cupy(table, partial(_checked_transform, size))
    return Row(table, f"FFT {describe(size)}, complex float", Run("fft", size, _mode(table)), work, peers)


ROWS = [
    _convolution(Table.END_TO_END, PLANE, 31),
    _convolution(Table.END_TO_END, VOLUME, 21),
    _transform(Table.END_TO_END, VOLUME),
    _convolution(Table.RESIDENT, PLANE, 31),
    _convolution(Table.RESIDENT, PLANE, 31, "-double"),
    _convolution(Table.RESIDENT, VOLUME, 21),
    _transform(Table.RESIDENT, VOLUME),
    _convolution(Table.AWKWARD, (4099, 4093), 200),
    _convolution(Table.AWKWARD, (251, 263, 241), 20),
    _convolution(Table.AWKWARD, (2048, 2048, 5), 9),
    _convolution(Table.CPU, (2048, 2048), 31),
]
