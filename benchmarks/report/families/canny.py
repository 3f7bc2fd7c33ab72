"""The two Canny filters, beside cuCIM and NPP. Those have algorithms of their own, and get the same kind of image."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

from report.peers import NPP_BORDER_REPLICATE, Array, NppPair, noise, npp_function, time_on_device, time_round_trip
from report.rows import Peer, Row, Run, Table, Work, describe, pixels, stock

Size = tuple[int, ...]
PLANE = (8192, 8192)
VOLUME = (512, 512, 512)
TITLES = {"canny": "Canny", "canny-uint8": "Canny to uint8", "sobel-canny": "Blur and Sobel Canny, uint8"}
PIXEL_BYTES = {"canny": (4, 4), "canny-uint8": (4, 1), "sobel-canny": (1, 1)}

NPP_SOBEL, NPP_MASK_3, NPP_MASK_5, NPP_L2 = 0, 200, 201, 2


def _waves() -> Array:
    """The pattern of CannyWorkloads.cxx."""
    import cupy

    x = cupy.arange(PLANE[0], dtype="float32") - PLANE[0] / 2
    y = x[:, None]
    ripples = cupy.sin(x / 5 + 3 * cupy.sin(y / 37))
    return 0.4 + 0.1 * ripples + 0.3 * cupy.sin(y / 17) * cupy.sin(x / 29) + noise(PLANE, scale=0.2)


def _check(edges: Array, expected: Array, least_agreement: float) -> None:
    """Compares the inside of a corner, since an edge may leave it."""
    ours, theirs = edges[8:200, 8:200].get() != 0, expected[8:200, 8:200] != 0
    agreement = 2 * (ours & theirs).sum() / (ours.sum() + theirs.sum())
    if not agreement >= least_agreement:
        raise AssertionError(f"only {agreement:.0%} of the edges agree with the reference")


def _cucim(is_resident: bool) -> float:
    import cucim.skimage.feature
    import skimage.feature

    # Accel's settings, for a Sobel gradient that is 8 times as large.
    settings = {"sigma": 2**0.5, "low_threshold": 0.08, "high_threshold": 0.24, "mode": "nearest"}
    image, function = _waves(), partial(cucim.skimage.feature.canny, **settings)
    reference: Any = skimage.feature.canny
    _check(function(image), reference(image[:256, :256].get(), **settings), 0.95)
    if is_resident:
        return time_on_device(lambda: function(image))
    return time_round_trip(function, image.get(), pinned_input=False, pinned_output=False)


def _npp() -> float:
    import cupy
    import cv2

    image = (255 * _waves()).astype("uint8")
    blurred, edges = cupy.empty_like(image), cupy.empty_like(image)
    scratch_bytes = ctypes.c_int()
    extent, pitch = NppPair(*PLANE), image.strides[0]
    npp_function("nppiFilterCannyBorderGetBufferSize", extent, ctypes.byref(scratch_bytes))()
    scratch = cupy.empty(scratch_bytes.value, "uint8")

    def bind(name: str, source: Array, target: Array, *settings: object) -> Callable[[], None]:
        return npp_function(name, source, pitch, extent, NppPair(), target, pitch, extent, *settings)

    blur = bind("nppiFilterGaussBorder_8u_C1R_Ctx", image, blurred, NPP_MASK_5, NPP_BORDER_REPLICATE)
    settings = (NPP_SOBEL, NPP_MASK_3, 20, 60, NPP_L2, NPP_BORDER_REPLICATE, scratch)
    detect = bind("nppiFilterCannyBorder_8u_C1R_Ctx", blurred, edges, *settings)
    milliseconds = time_on_device(lambda: (blur(), detect()))
    # NPP keeps nearly all maxima above the lower threshold here, whether or not they connect to a strong one.
    _check(edges, cv2.Canny(blurred[:256, :256].get(), 20, 20, L2gradient=True), 0.9)
    return milliseconds


def _work(workload: str, size: Size) -> Work:
    input_bytes, output_bytes = PIXEL_BYTES[workload]
    return Work(input_bytes * pixels(size), output_bytes * pixels(size))


def _row(table: Table, workload: str, size: Size, peers: dict[str, Peer], targets: dict[str, float]) -> Row:
    run = Run(workload, size, "host" if table is Table.END_TO_END else "resident")
    return Row(table, f"{TITLES[workload]} {describe(size)}", run, _work(workload, size), peers, targets)


def _awkward(workload: str, size: Size, suffix: str = "", remark: str = "") -> Row:
    title = ", ".join(filter(None, [f"{TITLES[workload]} {describe(size)}", remark]))
    peers: dict[str, Peer] = {"plain row": Run(workload, PLANE, "resident", scale=pixels(size) / pixels(PLANE))}
    run = Run(workload + suffix, size, "resident")
    return Row(Table.AWKWARD, title, run, _work(workload, size), peers, {"plain row": 1 / 1.5})


def _without_gpu(size: Size, device: str, mode: str, remark: str, target: float) -> Row:
    peer = Run("canny", size, "stock-first" if mode == "first" else "stock", "itk")
    run = Run("canny", size, mode, device)
    return Row(Table.CPU, f"Canny {describe(size)}, {remark}", run, None, {"ITK": peer}, {"ITK": target})


ROWS = [
    _row(
        Table.END_TO_END, "canny", PLANE, {"ITK": stock("canny", PLANE), "cuCIM": partial(_cucim, False)}, {"cuCIM": 5}
    ),
    _row(Table.END_TO_END, "canny-uint8", PLANE, {"cuCIM": partial(_cucim, False)}, {"cuCIM": 5}),
    _row(Table.END_TO_END, "canny", VOLUME, {"ITK": stock("canny", VOLUME)}, {"ITK": 1000}),
    _row(Table.RESIDENT, "canny", PLANE, {"cuCIM": partial(_cucim, True)}, {"cuCIM": 5}),
    _row(Table.RESIDENT, "sobel-canny", PLANE, {"NPP": _npp}, {"NPP": 3}),
    _awkward("canny", PLANE, "-spiral", "one winding edge"),
    _awkward("sobel-canny", (8191, 8191)),
    _without_gpu((2048, 2048), "cpu", "host", "CPU device", 2),
    *(_without_gpu((side, side), "auto", "first", "`auto`, one-shot program", 1 / 1.1) for side in (16, 256, 2048)),
]
