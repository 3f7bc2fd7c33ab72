"""Zernike and Legendre moments, beside the same products by cuDNN and cuBLAS through PyTorch, in float as Accel's."""

import math
from collections.abc import Callable

from report.peers import Array, noise, time_on_device
from report.rows import Row, Run, Table, Work, describe, pixels

SMALL = (1024, 1024)
PLANE = (8192, 8192)
VOLUME = (512, 512, 512)
CUDNN = "cuDNN"
CUBLAS = "cuBLAS"


def _basis(side: int, order: int) -> Array:
    """The real parts of all polynomials, and then their imaginary parts. The peers' time does not depend on them."""
    import numpy
    from scipy.special import eval_jacobi

    places = (2 * numpy.arange(side) + 1) / side - 1
    z = places - 1j * places[:, None]
    indices = [(n, m) for n in range(order + 1) for m in range(n % 2, n + 1, 2)]
    basis = numpy.array([(n + 1) * eval_jacobi((n - m) // 2, 0, m, 2 * abs(z) ** 2 - 1) * z**m for n, m in indices])
    basis *= (abs(z) <= 1) * 4 / (math.pi * side**2)
    return numpy.concatenate([basis.real, basis.imag])


def _time_product(product: Callable[[Array, Array], Array], size: tuple[int, ...], side: int, order: int) -> float:
    """`product` gives each patch's parts along its first axis. Only Accel's time includes magnitudes."""
    import numpy
    import torch

    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    image, basis = torch.from_dlpack(noise(size)), _basis(side, order)
    weights = torch.tensor(basis, dtype=torch.float32, device=image.device)
    expected = numpy.tensordot(basis, image[:side, :side].cpu().numpy())
    numpy.testing.assert_allclose(product(image, weights)[:, 0, 0].cpu().numpy(), expected, atol=1e-5)
    return time_on_device(lambda: product(image, weights))


def _cudnn() -> float:
    from torch.nn.functional import conv2d

    return _time_product(lambda image, weights: conv2d(image[None], weights[:, None]), SMALL, 17, 8)


def _cublas() -> float:
    def product(image: Array, weights: Array) -> Array:
        tiles = image.unflatten(0, (-1, 64)).unflatten(2, (-1, 64)).transpose(1, 2)
        return (tiles.flatten(2) @ weights.flatten(1).T).permute(2, 0, 1)

    return _time_product(product, PLANE, 64, 20)


def _work(size: tuple[int, ...], patches: int, side: int, order: int) -> Work:
    """A quarter of the disc meets each of the real polynomials."""
    polynomials, moments = (order + 1) * (order + 2) // 2, (order + 2) ** 2 // 4
    return Work(4 * pixels(size), 4 * moments * patches, patches * polynomials * math.pi / 16 * side**2)


WINDOWS = Run("zernike8-windows8", SMALL, "resident")
TILES = Run("zernike20-tiles64", PLANE, "resident")


def _awkward(title: str, workload: str, size: tuple[int, ...], plain: Run) -> Row:
    run = Run(workload, size, "resident")
    return Row(
        Table.AWKWARD, f"Zernike {describe(size)}, {title}", run, None, {"plain row": plain}, {"plain row": 1 / 1.5}
    )


def _plain(title: str, workload: str, size: tuple[int, ...]) -> Row:
    return Row(Table.RESIDENT, title.format(describe(size)), Run(workload, size, "resident"), Work(4 * pixels(size), 0))


ROWS = [
    Row(
        Table.END_TO_END,
        f"Zernike {describe(PLANE)}, 64² tiles, order 20",
        Run(TILES.workload, PLANE, "host"),
        _work(PLANE, 128**2, 64, 20),
    ),
    Row(
        Table.RESIDENT,
        f"Zernike {describe(SMALL)}, 17² windows, order 8",
        WINDOWS,
        _work(SMALL, pixels(SMALL), 17, 8),
        {CUDNN: _cudnn},
        {CUDNN: 4},
    ),
    Row(
        Table.RESIDENT,
        f"Zernike {describe(PLANE)}, 64² tiles, order 20",
        TILES,
        _work(PLANE, 128**2, 64, 20),
        {CUBLAS: _cublas},
        {CUBLAS: 3},
    ),
    Row(
        Table.RESIDENT,
        f"Zernike {describe(SMALL)}, whole image, order 20",
        Run("zernike20", SMALL, "resident"),
        None,
        {"the limit of 1 ms": lambda: 1.0},
        {"the limit of 1 ms": 1},
    ),
    _plain("Legendre {}, 64² tiles, order 20", "legendre20-tiles64", PLANE),
    _plain("Legendre {}, 64² tiles, order 20, rebuilt", "legendre20-tiles64-rebuild", PLANE),
    _plain("Legendre {}, whole volume, order 8", "legendre8", VOLUME),
    _awkward("17² windows, order 8", WINDOWS.workload, (1021, 1021), WINDOWS),
    _awkward("64² tiles, order 20", TILES.workload, (8191, 8191), TILES),
    _awkward("64² tiles, order 20, uint8", f"{TILES.workload}-uint8", PLANE, TILES),
]
