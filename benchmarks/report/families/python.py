"""Each of Python's functions on a NumPy array, beside Update() in C++."""

from dataclasses import replace

from report.rows import Row, Run, Table, describe

PLANE = (8192, 8192)
CPP = "C++"


def _row(title: str, workload: str, size: tuple[int, ...], has_target: bool = True, mode: str = "host") -> Row:
    run = Run(workload, size, mode)
    return Row(Table.PYTHON, title.format(describe(size)), run, None, {CPP: run}, {CPP: 1 / 1.05} if has_target else {})


def _kept_filter_row(title: str, workload: str, size: tuple[int, ...]) -> Row:
    row = _row(f"{title}, `Update()` of a kept filter", workload, size)
    return replace(row, run=replace(row.run, mode="kept-filter"))


ROWS = [
    _row("Convolution {}, 3²", "convolution3", (64, 64), has_target=False),
    _row("Convolution {}, 7²", "convolution7", (4096, 4096)),
    _row("Convolution {}, 7²", "convolution7", PLANE),
    _row("Convolution {}, 7², from CuPy to CuPy", "convolution7", PLANE, has_target=False, mode="resident"),
    _row("Gaussian {}, 13 taps", "gaussian13", (512, 512, 512)),
    _row("FFT convolution {}, 21³, in float", "fft-convolution21", (256, 256, 256)),
    _row("FFT {}", "fft", (256, 256, 256)),
    _row("Canny {}, noise", "canny-noise", (4096, 4096)),
    _row("Blur and Sobel Canny {}, noise", "sobel-canny-noise", PLANE),
    _row("LBP {}, 8 points, uniform", "lbp8", PLANE),
    _row("RGB to Lab {}", "lab", PLANE),
    _row("Own pointwise kernel {}", "pointwise", PLANE),
    _row("Co-occurrence maps {}, 32 bins, radius 3", "cooccurrence32-r3", (2048, 2048)),
    _row("Zernike {}, 64² tiles, order 20", "zernike20-tiles64", PLANE),
    _row("Legendre {}, 64² tiles, order 20", "legendre20-tiles64", PLANE),
    _row("Coil combination {}", "coil-combination", (256, 256, 32, 24)),
    _kept_filter_row("Gaussian {}, 13 taps", "gaussian13", (512, 512, 512)),
    _kept_filter_row("Canny {}, noise", "canny-noise", (4096, 4096)),
    _kept_filter_row("Blur and Sobel Canny {}, noise", "sobel-canny-noise", PLANE),
    _kept_filter_row("Own pointwise kernel {}", "pointwise", PLANE),
]
