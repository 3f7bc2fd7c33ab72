"""Co-occurrence features, beside ITK's remote module TextureFeatures and glcm-cupy, which pip has to install.

Both take seconds, so they run on a quarter of the rows or slices and their time counts four times. The first gives 8
features, the second 7 and Accel 11. All get uniform noise, and the same bins, radius and number of directions.
"""

import time
from collections.abc import Callable
from functools import partial

from report.peers import Array, time_on_host
from report.rows import Peer, Row, Run, Table, Work, describe, pixels

PLANE = (2048, 2048)
VOLUME = (128, 128, 128)
OUTPUT_BYTES = 11 * 4
STOCK = "ITKTextureFeatures"
CUPY = "glcm-cupy"


def _quarter_of_noise(size: tuple[int, ...], dtype: str) -> Array:
    import numpy

    return numpy.random.default_rng(0).integers(0, 256, (size[-1] // 4, *size[-2::-1]), dtype)


def _check_contrast(contrast: Array, bins: int) -> None:
    """That of uniform noise is twice its variance."""
    import numpy

    numpy.testing.assert_allclose(numpy.median(contrast), (bins**2 - 1) / 6, rtol=0.05)


def _texture_features(size: tuple[int, ...], bins: int, radius: int) -> float:
    import itk

    if not hasattr(itk, "CoocurrenceTextureFeaturesImageFilter"):
        raise ImportError("itk-texturefeatures is not installed")
    # Its bins leave out the maximum, which uint8 could not put above 255.
    image = itk.image_from_array(_quarter_of_noise(size, "uint16"))
    stock = itk.CoocurrenceTextureFeaturesImageFilter[type(image), itk.VectorImage[itk.F, len(size)]].New()
    stock.SetInput(image)
    stock.SetNumberOfBinsPerAxis(bins)
    stock.SetHistogramMinimum(0)
    stock.SetHistogramMaximum(256)
    stock.SetNeighborhoodRadius([radius] * len(size))
    start = time.perf_counter()
    stock.Update()
    seconds = time.perf_counter() - start
    _check_contrast(itk.array_view_from_image(stock.GetOutput())[..., 4], bins)
    return 4e3 * seconds


def _glcm_cupy(size: tuple[int, ...], bins: int, radius: int) -> float:
    import glcm_cupy

    # By default it waits for the GPU after every 1000 windows. From 2**22 / bins on, its thread numbers overflow.
    batch = 2**20 // bins
    peer = glcm_cupy.GLCM(
        radius=radius, bin_to=bins, max_partition_size=batch, normalized_features=False, verbose=False
    )
    image, results = _quarter_of_noise(size, "uint8")[..., None], []
    milliseconds = time_on_host(lambda: results.append(peer.run(image)))
    _check_contrast(results[-1][..., glcm_cupy.Features.CONTRAST], bins)
    return 4 * milliseconds


def _windows(
    size: tuple[int, ...],
    bins: int,
    radius: int,
    peers: dict[str, tuple[Callable[..., float], float]],
    suffix: str = "",
) -> Row:
    """Each peer comes with its target."""
    title = f"Co-occurrence maps {describe(size)}, {bins} bins, radius {radius}{suffix.replace('-', ', ')}"
    run = Run(f"cooccurrence{bins}-r{radius}{suffix}", size, "host")
    bound: dict[str, Peer] = {name: partial(peer, size, bins, radius) for name, (peer, _) in peers.items()}
    targets = {name: target for name, (_, target) in peers.items()}
    return Row(Table.END_TO_END, title, run, Work(pixels(size), pixels(size) * OUTPUT_BYTES), bound, targets)


def _blocks(size: tuple[int, ...], what: str, workload: str, tile_pixels: int) -> Row:
    work = Work(pixels(size), pixels(size) // tile_pixels * OUTPUT_BYTES)
    return Row(Table.END_TO_END, f"Co-occurrence of {describe(size)}, {what}", Run(workload, size, "host"), work)


def _awkward(remark: str, suffix: str, size: tuple[int, ...]) -> Row:
    plain = Run("cooccurrence32-r3", PLANE, "host", scale=pixels(size) / pixels(PLANE))
    title, run = f"Co-occurrence maps {describe(size)}, {remark}", Run(f"cooccurrence32-r3{suffix}", size, "host")
    work = Work(pixels(size), pixels(size) * OUTPUT_BYTES)
    return Row(Table.AWKWARD, title, run, work, {"plain row": plain}, {"plain row": 1 / 1.5})


ROWS = [
    _windows(PLANE, 32, 3, {STOCK: (_texture_features, 500)}),
    _windows(PLANE, 32, 3, {CUPY: (_glcm_cupy, 2)}, "-averaged"),
    _windows(VOLUME, 32, 2, {STOCK: (_texture_features, 500)}),
    _windows((512, 512), 256, 3, {STOCK: (_texture_features, 2000)}),
    _blocks((8192, 8192), "tiles of 64², 32 bins", "cooccurrence32-t64", 64**2),
    _blocks((4096, 4096), "whole, 256 bins", "cooccurrence256", 4096**2),
    Row(
        Table.RESIDENT,
        f"Co-occurrence maps {describe(PLANE)}, 32 bins, radius 3",
        Run("cooccurrence32-r3", PLANE, "resident"),
    ),
    _awkward("odd size", "", (2039, 2053)),
    _awkward("smooth image", "-smooth", PLANE),
    _awkward("the image's own range", "-own-range", PLANE),
]
