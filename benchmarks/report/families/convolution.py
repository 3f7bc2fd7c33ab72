"""Convolution and Gaussian smoothing, beside NPP, CuPy and cuCIM."""

from collections.abc import Callable
from functools import partial

from report.peers import NPP_BORDER_REPLICATE, Array, NppPair, noise, npp_function, time_on_device, time_round_trip
from report.rows import Peer, Row, Run, Table, Work, describe, pixels, stock

Size = tuple[int, ...]
PLANE = (8192, 8192)
VOLUME = (512, 512, 512)


def _kernel(taps: int, dimension: int) -> Array:
    return noise((taps,) * dimension, scale=taps**-dimension)


def _check(
    result: Array, image: Array, reference: Callable[[Array], Array], radius: int, tolerance: float = 1e-4
) -> None:
    """Compares with SciPy in a corner, away from the sides, where the peers' boundaries differ."""
    import numpy

    corner = (slice(0, 2 * radius + 8),) * image.ndim
    inside = (slice(radius, -radius),) * image.ndim
    expected = reference(image[corner].get())[inside]
    numpy.testing.assert_allclose(result[corner].get()[inside], expected, atol=tolerance)


def checked_convolution(size: Size, taps: int, dtype: str = "float32", by_fft: bool = False) -> tuple[Array, Array]:
    import cupyx.scipy.ndimage
    import cupyx.scipy.signal
    import scipy.ndimage

    is_float = dtype == "float32"
    image, kernel = noise(size, dtype, 1 if is_float else 32767), _kernel(taps, len(size))
    if by_fft:
        function = partial(cupyx.scipy.signal.fftconvolve, in2=kernel, mode="same")
    else:
        function = partial(cupyx.scipy.ndimage.convolve, weights=kernel, mode="nearest")
    # The two functions centre an even kernel one pixel apart.
    origin = -1 if by_fft and taps % 2 == 0 else 0
    _check(
        function(image),
        image,
        partial(scipy.ndimage.convolve, weights=kernel.get(), origin=origin),
        taps // 2,
        1e-4 if is_float else 1,
    )
    return function, image


def _checked_gaussian(size: Size, taps: int) -> tuple[Array, Array]:
    import cucim.skimage.filters
    import scipy.ndimage

    image, sigma = noise(size), taps // 2 / 3
    function = partial(cucim.skimage.filters.gaussian, sigma=sigma, truncate=3.0, mode="nearest")
    _check(function(image), image, partial(scipy.ndimage.gaussian_filter, sigma=sigma, truncate=3.0), taps // 2)
    return function, image


def _resident(prepare: Callable[..., tuple[Array, Array]], *arguments: object) -> Peer:
    def measure() -> float:
        function, image = prepare(*arguments)
        return time_on_device(lambda: function(image))

    return measure


def _round_trip(prepare: Callable[..., tuple[Array, Array]], size: Size, taps: int, pinned: str = "") -> Peer:
    def measure() -> float:
        function, image = prepare(size, taps)
        return time_round_trip(function, image.get(), "input" in pinned, "output" in pinned)

    return measure


def _npp(size: Size, taps: int) -> Peer:
    def measure() -> float:
        import scipy.ndimage

        image, kernel, result = noise(size), _kernel(taps, 2), noise(size, scale=0)
        pitch, extent = image.strides[0], NppPair(*size)
        window = (kernel, NppPair(taps, taps), NppPair(taps // 2, taps // 2), NPP_BORDER_REPLICATE)
        name = "nppiFilterBorder_32f_C1R_Ctx"
        milliseconds = time_on_device(
            npp_function(name, image, pitch, extent, NppPair(), result, pitch, extent, *window)
        )
        _check(result, image, partial(scipy.ndimage.convolve, weights=kernel.get()), taps // 2)
        return milliseconds

    return measure


def _work(family: str, size: Size, taps: int, suffix: str = "") -> Work:
    image_bytes = pixels(size) * {"-int16": 2, "-uint8": 1}.get(suffix, 4)
    per_pixel = taps ** len(size) if family == "convolution" else taps * len(size) * (2 if suffix else 1)
    return Work(image_bytes, image_bytes, pixels(size) * per_pixel, is_double=bool(suffix))


def _row(
    table: Table,
    family: str,
    size: Size,
    taps: int,
    peers: dict[str, Peer],
    targets: dict[str, float],
    *,
    suffix: str = "",
    mode: str = "",
    remark: str = "",
    device: str = "gpu",
) -> Row:
    kernel = describe((taps,) * len(size)) if family == "convolution" else f"{taps} taps"
    title = ", ".join(filter(None, [f"{family.capitalize()} {describe(size)}", kernel, suffix[1:], remark]))
    mode = mode or ("resident" if table in (Table.RESIDENT, Table.AWKWARD) else "host")
    run = Run(f"{family}{taps}{suffix}", size, mode, device)
    return Row(table, title, run, _work(family, size, taps, suffix) if device == "gpu" else None, peers, targets)


def _end_to_end() -> list[Row]:
    row = partial(_row, Table.END_TO_END)
    cupy = partial(_round_trip, checked_convolution)
    pinned, both = "CuPy, pinned output", "CuPy, pinned both ways"

    def convolution(size: Size, targets: dict[str, float]) -> Row:
        peers = {"ITK": stock("convolution7", size), "CuPy": cupy(size, 7), pinned: cupy(size, 7, "output")}
        return row("convolution", size, 7, peers, targets)

    chained = {both: cupy(PLANE, 7, "input output")}
    gaussian = {"ITK": stock("gaussian13", VOLUME), "cuCIM": _round_trip(_checked_gaussian, VOLUME, 13)}
    return [
        convolution(PLANE, {pinned: 6}),
        row("convolution", PLANE, 7, chained, {both: 2}, mode="chained", remark="input from an Accel filter"),
        convolution(VOLUME, {pinned: 7}),
        convolution((512, 512), {"CuPy": 2}),
        row("gaussian", VOLUME, 13, gaussian, {"cuCIM": 15}),
        _row(
            Table.COLD,
            "convolution",
            PLANE,
            7,
            {"CuPy": cupy(PLANE, 7)},
            {"CuPy": 5},
            mode="kept",
            remark="outputs kept",
        ),
        _row(Table.COLD, "convolution", PLANE, 7, {}, {}, mode="first", remark="first update of a process"),
    ]


def _on_device() -> list[Row]:
    row = partial(_row, Table.RESIDENT)
    cupy = partial(_resident, checked_convolution)
    cucim = partial(_resident, _checked_gaussian)
    by_fft = "CuPy by FFT"
    series = (128, 128, 64, 32)
    return [
        row("convolution", PLANE, 3, {"NPP": _npp(PLANE, 3)}, {"NPP": 1.25}),
        row("convolution", PLANE, 7, {"NPP": _npp(PLANE, 7)}, {"NPP": 8}),
        row("convolution", PLANE, 31, {"NPP": _npp(PLANE, 31), by_fft: cupy(PLANE, 31, "float32", True)}, {"NPP": 7}),
        row("convolution", VOLUME, 3, {"CuPy": cupy(VOLUME, 3)}, {"CuPy": 6}),
        row("convolution", VOLUME, 7, {"CuPy": cupy(VOLUME, 7), by_fft: cupy(VOLUME, 7, "float32", True)}, {by_fft: 6}),
        row("convolution", VOLUME, 3, {"CuPy": cupy(VOLUME, 3, "int16")}, {"CuPy": 3}, suffix="-int16"),
        row("convolution", series, 3, {"CuPy": cupy(series, 3)}, {"CuPy": 8}),
        row("gaussian", PLANE, 13, {"cuCIM": cucim(PLANE, 13)}, {"cuCIM": 6}),
        row("gaussian", VOLUME, 13, {"cuCIM": cucim(VOLUME, 13)}, {"cuCIM": 7}),
        row("gaussian", VOLUME, 13, {"cuCIM": cucim(VOLUME, 13)}, {"cuCIM": 3}, suffix="-exact"),
    ]


def _awkward(family: str, size: Size, taps: int, neighbour_taps: int, suffix: str = "", mode: str = "resident") -> Row:
    """Compares with a plain row, scaled by bytes or by operations, whichever grows more. A double counts twice."""
    plain_size = PLANE if len(size) == 2 else VOLUME
    work, plain = _work(family, size, taps | 1, suffix), _work(family, plain_size, neighbour_taps)
    operations = work.multiply_adds * (2 if work.is_double else 1) / plain.multiply_adds
    scale = max(work.input_bytes / plain.input_bytes, operations if mode == "resident" else 0)
    peer = Run(f"{family}{neighbour_taps}", plain_size, mode, scale=scale)
    remark = "" if mode == "resident" else "end to end"
    name = "plain row"
    return _row(
        Table.AWKWARD, family, size, taps, {name: peer}, {name: 1 / 1.5}, suffix=suffix, mode=mode, remark=remark
    )


def _without_gpu(family: str, size: Size, taps: int, device: str, target: float, mode: str = "host") -> Row:
    name = f"{family}{taps}"
    peer = Run(name, size, "stock-first", "itk") if mode == "first" else stock(name, size)
    remark = ("CPU device" if device == "cpu" else "`auto`") + (", one-shot program" if mode == "first" else "")
    return _row(Table.CPU, family, size, taps, {"ITK": peer}, {"ITK": target}, mode=mode, remark=remark, device=device)


ROWS = [
    *_end_to_end(),
    *_on_device(),
    _awkward("convolution", (8191, 8191), 3, 3),
    _awkward("convolution", (8191, 8191), 7, 7),
    _awkward("convolution", PLANE, 6, 7),
    _awkward("convolution", PLANE, 13, 31),
    _awkward("convolution", (4096, 4096), 63, 31),
    _awkward("convolution", PLANE, 7, 7, "-uint8"),
    _awkward("convolution", (509, 521, 503), 3, 3),
    _awkward("convolution", (509, 521, 503), 7, 7),
    _awkward("convolution", (4096, 4096, 5), 3, 3),
    _awkward("convolution", (6, 4096, 4096), 3, 3),
    _awkward("gaussian", (8191, 8191), 13, 13),
    _awkward("gaussian", (509, 521, 503), 13, 13),
    _awkward("gaussian", (4096, 4096, 5), 13, 13),
    _awkward("gaussian", VOLUME, 41, 13),
    _awkward("gaussian", VOLUME, 13, 13, "-int16"),
    _awkward("convolution", (8191, 8191), 7, 7, mode="host"),
    _awkward("gaussian", (509, 521, 503), 13, 13, mode="host"),
    _awkward("gaussian", (4096, 4096, 5), 13, 13, mode="host"),
    _without_gpu("convolution", (4096, 4096), 3, "cpu", 2),
    _without_gpu("convolution", (256, 256, 256), 5, "cpu", 2),
    _without_gpu("gaussian", (256, 256, 256), 13, "cpu", 2),
    *(_without_gpu("convolution", (side, side), 3, "auto", 1 / 1.1, "first") for side in (16, 256, 4096)),
    *(_without_gpu("gaussian", (side, side), 13, "auto", 1 / 1.1, "first") for side in (16, 256, 4096)),
]
