"""The benchmark program's workloads as calls of Accel's Python functions, with the same settings, on noise."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from report.peers import Array, time_on_host
from report.rows import Run

Size = tuple[int, ...]
FULL_SCALE = {"uint8": 255, "int16": 32767}


class Call(NamedTuple):
    filter: str
    """The function's name between `accel_` and `_image_filter`."""
    image: Array
    options: dict[str, Any]

    def function(self) -> Callable[..., Array]:
        import itk

        function: Callable[..., Array] = getattr(itk, f"accel_{self.filter}_image_filter")
        return function


def _noise(size: Size, dtype: str = "float32") -> Array:
    import numpy

    return (numpy.random.default_rng(0).random(size[::-1], numpy.float32) * FULL_SCALE.get(dtype, 1)).astype(dtype)


def _type_of(suffix: str, otherwise: str = "float32") -> str:
    return {"-int16": "int16", "-uint8": "uint8", "-float": "float32"}.get(suffix, otherwise)


def _kernel(size: Size, taps: str) -> Array:
    return _noise((int(taps),) * len(size)) / int(taps) ** len(size)


def _scope(kind: str, length: str, size: Size) -> dict[str, Any]:
    lengths = [int(length)] * len(size)
    return {"scope": "tiles", "tile_size": lengths} if kind[0] == "t" else {"scope": "windows", "radius": lengths}


def _convolution(size: Size, taps: str, suffix: str) -> Call:
    return Call(
        "convolution", _noise(size, _type_of(suffix)), {"kernel_image": _kernel(size, taps), "exact": bool(suffix)}
    )


def _gaussian(size: Size, taps: str, suffix: str) -> Call:
    radius = int(taps) // 2
    options = {"sigma": radius / 3, "maximum_error": 1e-6, "maximum_kernel_width": radius, "exact": bool(suffix)}
    return Call("discrete_gaussian", _noise(size, _type_of(suffix)), options)


def _fft_convolution(size: Size, taps: str, suffix: str) -> Call:
    import itk

    image = itk.Image[itk.F, len(size)]
    types = {} if suffix else {"ttype": (image, image, image, itk.F)}
    return Call("fft_convolution", _noise(size), {"kernel_image": _kernel(size, taps), **types})


def _canny(size: Size) -> Call:
    return Call("canny_edge_detection", _noise(size), {"variance": 2, "lower_threshold": 0.01, "upper_threshold": 0.03})


def _sobel_canny(size: Size) -> Call:
    options = {"sigma": 1, "use_l2_norm": True, "lower_threshold": 20, "upper_threshold": 60}
    return Call("sobel_canny", _noise(size, "uint8"), options)


def _patterns(size: Size, kind: str, suffix: str) -> Call:
    options: dict[str, Any] = {"method": "default" if kind == "3x3" and suffix != "-uniform" else "uniform"}
    options |= {"neighborhood": "square"} if kind == "3x3" else {"number_of_points": 8, "radius": 1}
    return Call("local_binary_pattern", _noise(size, _type_of(suffix, "uint8")), options)


def _color(size: Size, space: str, suffix: str) -> Call:
    return Call("color_conversion", _noise((3, *size), _type_of(suffix, "uint8")), {"output_color_space": space})


def _pointwise(size: Size) -> Call:
    return Call("kernel", _noise(size), {"body": "return gain * in0 + 1;", "parameters": {"gain": 1.5}})


def _cooccurrence(size: Size, bins: str, kind: str, length: str) -> Call:
    options = {"number_of_bins": int(bins), "histogram_minimum": 0, "histogram_maximum": 255}
    return Call("cooccurrence_features", _noise(size, "uint8"), options | _scope(kind, length, size))


def _moments(size: Size, family: str, order: str, kind: str, length: str) -> Call:
    return Call(f"{family}_moments", _noise(size), {"order": int(order), **_scope(kind, length, size)})


def _coil_combination(size: Size) -> Call:
    options = {"sensitivity_maps": _noise((*size[:3], 1), "complex64"), "coil_axis": 2}
    return Call("coil_combination", _noise(size, "complex64"), options)


MAKERS: dict[str, Callable[..., Call]] = {
    r"convolution(\d+)(.*)": _convolution,
    r"gaussian(\d+)(.*)": _gaussian,
    r"fft-convolution(\d+)(.*)": _fft_convolution,
    r"fft": lambda size: Call("complex_to_complex_fft", _noise(size, "complex64"), {}),
    r"canny-noise": _canny,
    r"sobel-canny-noise": _sobel_canny,
    r"lbp(3x3|8)(.*)": _patterns,
    r"(lab|hsv)(.*)": _color,
    r"pointwise": _pointwise,
    r"cooccurrence(\d+)-([rt])(\d+)": _cooccurrence,
    r"(zernike|legendre)(\d+)-(tiles|windows)(\d+)": _moments,
    r"coil-combination": _coil_combination,
}


def call_for(workload: str, size: Size) -> Call | None:
    calls = (make(size, *m.groups()) for pattern, make in MAKERS.items() if (m := re.fullmatch(pattern, workload)))
    return next(calls, None)


def _time_kept_filter(call: Call, device: str) -> float:
    import itk

    function: Any = call.function()
    kept = function.process_object.New(itk.image_view_from_array(call.image), device=device, **call.options)
    return time_on_host(lambda: (kept.Modified(), kept.Update()), warm_ups=2)


def time_function(run: Run, device: str) -> float | None:
    """Milliseconds from a NumPy array, or one of CuPy's, to another. None if Python has no such workload."""
    import itk

    if not hasattr(itk, "accel"):
        raise ImportError("itk-accel is not installed")
    if (call := call_for(run.workload, run.size)) is None:
        return None
    if run.mode == "kept-filter":
        return _time_kept_filter(call, device)
    function = call.function()
    if run.mode != "resident":
        return time_on_host(lambda: function(call.image, device=device, **call.options), warm_ups=2)

    import cupy

    image = cupy.asarray(call.image)
    return time_on_host(lambda: (function(image, **call.options), cupy.cuda.Device().synchronize()))
