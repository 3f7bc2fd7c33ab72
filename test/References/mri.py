"""References for the MRI filters: NumPy's arithmetic in double precision, and BART.

Arrays have the slowest axis first, so k-space is (frames..., coils, [z,] y, x).
Complex numbers are pairs on a last axis.
"""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MASKS = {
    "lines": ["upat -Y 256 -Z 1 -y 3 -z 1 -c 12 lines"],
    "poisson": ["poisson -Y 256 -Z 256 -y 2 -z 2 -C 24 -s 1 disc", "transpose 0 2 disc poisson"],
}
METHODS = {"sense": "-l2 -r 0.001 -i 50", "tv": "-R T:3:0:0.003 -i 100"}


def _join(pairs: Array) -> Array:
    return np.asarray(pairs[..., 0].astype(np.float64) + 1j * pairs[..., 1])


def _split(values: Array) -> Array:
    return np.stack([values.real, values.imag], axis=-1)


def _transform(values: Array, spatial: int, inverse: bool = False) -> Array:
    axes = tuple(range(-spatial, 0))
    transform = np.fft.ifftn if inverse else np.fft.fftn
    return np.fft.fftshift(transform(np.fft.ifftshift(values, axes), axes=axes, norm="ortho"), axes)


def _forward(image: Array, maps: Array, mask: Array, spatial: int) -> Array:
    coil = -spatial - 1
    return np.asarray(np.expand_dims(mask != 0, coil) * _transform(maps * np.expand_dims(image, coil), spatial))


def _adjoint(kspace: Array, maps: Array, mask: Array, spatial: int) -> Array:
    coil = -spatial - 1
    sampled = np.where(np.expand_dims(mask, coil), kspace, 0)
    return np.asarray((maps.conj() * _transform(sampled, spatial, inverse=True)).sum(coil))


def forward(image: Array, maps: Array, mask: Array, spatial: int) -> Array:
    return _split(_forward(_join(image), _join(maps), mask, spatial))


def adjoint(kspace: Array, maps: Array, mask: Array, spatial: int) -> Array:
    return _split(_adjoint(_join(kspace), _join(maps), mask, spatial))


def root_sum_of_squares(kspace: Array, spatial: int) -> Array:
    return np.asarray(np.linalg.norm(_transform(_join(kspace), spatial, inverse=True), axis=-spatial - 1))


def minimise(
    kspace: Array, maps: Array, mask: Array, spatial: int, tikhonov: float = 0, space: float = 0, time: float = 0
) -> Array:
    """Minimises the documented objective for all frames together, with SciPy's L-BFGS."""
    from scipy.optimize import minimize

    y, s = _join(kspace), _join(maps)
    gain = np.sqrt((abs(s) ** 2).sum(-spatial - 1).mean())
    s = s / gain
    combined = _adjoint(y, s, mask, spatial)
    typical = (abs(combined) ** 2).sum() / abs(combined).sum()

    def objective(flat: Array) -> tuple[float, Array]:
        x = flat.view(complex).reshape(combined.shape)
        response = _adjoint(_forward(x, s, mask, spatial), s, mask, spatial) + tikhonov * x
        value = np.vdot(x, response / 2 - combined / typical).real
        gradient = response - combined / typical
        for weight, axes in ((space, range(-spatial, 0)), (time, [0])):
            differences = [np.diff(x, axis=axis, append=x.take([-1], axis)) for axis in axes]
            variation = np.sqrt(sum(abs(difference) ** 2 for difference in differences) + 0.01**2)
            value += weight * variation.sum()
            for axis, difference in zip(axes, differences, strict=True):
                gradient -= weight * np.diff(difference / variation, axis=axis, prepend=0)
        return value, gradient.ravel().view(float)

    options = {"ftol": 1e-15, "gtol": 1e-9}
    result = minimize(objective, np.zeros(2 * combined.size), jac=True, method="L-BFGS-B", options=options)
    return _split(result.x.view(complex).reshape(combined.shape) * typical / gain)


def unexplained(kspace: Array, maps: Array, spatial: int = 2) -> Array:
    """The part of the fully sampled coil images' norm that the maps cannot represent."""
    images, s = _transform(_join(kspace), spatial, inverse=True), _join(maps)
    return np.array([np.linalg.norm(images - s * (s.conj() * images).sum(0)) / np.linalg.norm(images)])


def compare_with_espirit(kspace: Array, maps: Array) -> Array:
    """Compares one slice's maps with those from a singular value and an eigenvalue decomposition."""
    y, actual = _join(kspace)[0], _join(maps)[0]
    coils, height, width = y.shape
    middle = y[:, height // 2 - 12 : height // 2 + 12, width // 2 - 12 : width // 2 + 12]
    patches = np.lib.stride_tricks.sliding_window_view(middle, (coils, 6, 6)).reshape(-1, 36 * coils)
    _, values, rows = np.linalg.svd(patches, full_matrices=False)
    kernels = rows[values**2 > 0.001 * values[0] ** 2].reshape(-1, coils, 6, 6)
    images = np.fft.fftshift(np.fft.ifft2(kernels, (height, width), norm="forward"), (-2, -1)) / 6
    eigenvalues, vectors = np.linalg.eigh(np.einsum("kcyx,kdyx->yxcd", images, images.conj()))

    principal = np.linalg.svd(middle.reshape(coils, -1), full_matrices=False)[0][:, 0]
    expected = vectors[..., -1] * np.exp(-1j * np.angle(vectors[..., -1] @ principal.conj()))[..., None]
    actual = np.moveaxis(actual, 0, -1)
    distances = np.linalg.norm(actual - expected * np.exp(1j * np.angle(np.vdot(expected, actual))), axis=-1)
    inside, outside = eigenvalues[..., -1] > 0.99, eigenvalues[..., -1] < 0.7
    return np.array([distances[inside].max(), abs(actual[outside]).max()])


def phantom(size: tuple[int, ...], coils: int, frames: int = 1) -> Array:
    """Noisy k-space of ellipsoids in smooth coils, with frames if it is 2-D. One ellipsoid beats."""
    random = np.random.default_rng(1)
    grid = np.meshgrid(*((np.arange(n) - n // 2) * 2 / n for n in reversed(size)), indexing="ij")
    x, y = grid[-1], grid[-2]
    z = grid[0] if len(size) == 3 else 0

    def blob(left: float, top: float, width: float, height: float) -> Array:
        return np.asarray(((x - left) / width) ** 2 + ((y - top) / height) ** 2 + (z / 4 / width) ** 2 < 1)

    still = 0.6 * blob(0, 0, 0.7, 0.85) - 0.3 * blob(-0.3, 0.2, 0.15, 0.35) + 0.2 * blob(0.1, -0.55, 0.3, 0.1)
    radii = 0.2 + 0.06 * np.sin(2 * np.pi * np.arange(frames) / frames)
    images = np.stack([still + 0.4 * blob(0.25, 0.1, radius, radius) for radius in radii])
    angles = 2 * np.pi * np.arange(coils) / coils
    distances = [
        (x - np.cos(a)) ** 2 + (y - np.sin(a)) ** 2 + (z - np.cos(2 * a)) ** 2 / 4 * (len(size) - 2) for a in angles
    ]
    maps = np.exp(np.stack([1j * (a + x * np.sin(a) - y * np.cos(a)) for a in angles]) - np.stack(distances))
    kspace = _transform((images[:, None] if len(size) == 2 else images) * maps, len(size))
    return _split(kspace) + 0.002 * random.standard_normal((*kspace.shape, 2))


def has_bart() -> Array:
    return np.array([shutil.which("bart") is not None])


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@functools.cache
def _run(command: str) -> None:
    # Its idle threads spin, which slows the tests that run beside this one.
    environment = {**os.environ, "OMP_WAIT_POLICY": "passive"}
    subprocess.run(["bart", *command.split()], cwd=_folder().name, env=environment, check=True, capture_output=True)


def bart(name: str, mask: str = "lines") -> Array:
    """One of BART's images: "full" or "sampled" k-space of its phantom, the "maps", or a method's result."""
    commands = ["phantom -x 256 -s 8 -k clean", "noise -s 1 -n 1 clean full", *MASKS[mask]]
    commands += [f"fmac full {mask} sampled-{mask}", f"ecalib -m1 -r 24 sampled-{mask} maps-{mask}"]
    if name in METHODS:
        commands.append(f"pics -S {METHODS[name]} sampled-{mask} maps-{mask} {name}-{mask}")
    for command in commands:
        _run(command)
    values = np.fromfile(Path(_folder().name, "full.cfl" if name == "full" else f"{name}-{mask}.cfl"), np.complex64)
    return _split(values.reshape(-1, 256, 256).squeeze())
