"""Draws the manual's pictures from a made-up phantom. Needs the wheel, a device, and for the viewer `xvfb-run`."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any, TypeAlias

import itk
import numpy as np

Array: TypeAlias = Any
HERE = Path(__file__).resolve().parent
SIDE = 192


def phantom(slices: int = 1) -> Array:
    """A shell around a smooth, a striped, a chequered and a grainy body, from 0 to 1."""
    z, y, x = np.meshgrid(*((np.arange(n) - (n - 1) / 2) * 2 / n for n in (slices, SIDE, SIDE)), indexing="ij")

    def ball(across: float, down: float, width: float, height: float) -> Array:
        return ((x - across) / width) ** 2 + ((y - down) / height) ** 2 + (z / max(width, height)) ** 2 < 1

    volume = 0.9 * ball(0, 0, 0.82, 0.94) - 0.6 * ball(0, 0, 0.76, 0.88)
    volume += ball(-0.32, -0.34, 0.24, 0.3) * (0.4 + 0.5 * (x + 0.32))
    volume += ball(0.32, -0.34, 0.26, 0.28) * (0.3 + 0.2 * np.sin(45 * (x + y)))
    volume += ball(-0.3, 0.36, 0.27, 0.27) * (0.3 + 0.2 * np.sign(np.sin(32 * x) * np.sin(32 * y)))
    volume += ball(0.32, 0.36, 0.24, 0.3) * np.random.default_rng(0).uniform(0.1, 0.5, x.shape)
    return volume.astype(np.float32)


def with_noise(image: Array) -> Array:
    return image + np.random.default_rng(1).normal(0, 0.03, image.shape).astype(np.float32)


def stretched(image: Array) -> Array:
    return (image - image.min()) / np.ptp(image.astype(float))


def save(name: str, *panels: Array) -> None:
    """Puts grey or RGB panels from 0 to 1 side by side."""
    is_colour = any(panel.ndim == 3 for panel in panels)
    row = np.hstack([np.dstack([panel] * 3) if is_colour and panel.ndim == 2 else panel for panel in panels])
    pixels = np.rint(255 * row.clip(0, 1)).astype(np.uint8)
    itk.imwrite(itk.image_from_array(pixels, is_vector=is_colour), HERE / f"{name}.png", compression=True)


def draw_filters(image: Array) -> None:
    noisy = with_noise(image)
    smooth = itk.accel_discrete_gaussian_image_filter(noisy, sigma=2)
    relief = itk.accel_convolution_image_filter(noisy, kernel_image=[[-1, -1, 0], [-1, 0, 1], [0, 1, 1]])
    save("Convolution", noisy, smooth, stretched(relief))

    edges = itk.accel_canny_edge_detection_image_filter(noisy, variance=2, lower_threshold=0.02, upper_threshold=0.04)
    save("Canny", noisy, edges)
    save("LocalBinaryPatterns", image, stretched(itk.accel_local_binary_pattern_image_filter(image)))

    features = ["contrast", "entropy", "correlation"]
    maps = itk.accel_cooccurrence_features_image_filter(noisy, radius=3, number_of_bins=16, features=features)
    save("Cooccurrence", noisy, *map(stretched, np.moveaxis(maps, -1, 0)))

    colours = (np.dstack([image, image.T, image[::-1]]) * 255).clip(0, 255).astype(np.uint8)
    save("Color", colours / 255, *map(stretched, np.moveaxis(itk.accel_color_conversion_image_filter(colours), -1, 0)))


def draw_moments(image: Array) -> None:
    def rebuilt(order: int) -> Array:
        moments = itk.accel_zernike_moments_image_filter(image, order=order, form="complex")
        return itk.accel_zernike_reconstruction_image_filter(moments, order=order, size=[SIDE, SIDE])

    save("Moments", image, *map(rebuilt, (12, 40, 120)))


def draw_mri(image: Array) -> None:
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    coils = np.exp(2j * np.pi * np.arange(8) / 8)[:, None, None]
    maps = 1 / (x + 1j * y - 1.5 * coils)
    maps /= np.linalg.norm(maps, axis=0)
    axes = (1, 2)
    kspace = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(maps * image, axes), norm="ortho"), axes)
    kspace += np.random.default_rng(2).normal(0, 0.005, (*kspace.shape, 2)).view(complex)[..., 0]
    lines = np.arange(SIDE) - SIDE // 2
    kspace[:, (lines % 4 != 0) & (abs(lines) > 12)] = 0
    save(
        "MRI",
        itk.accel_root_sum_of_squares_reconstruction_image_filter(kspace),
        abs(itk.accel_sense_reconstruction_image_filter(kspace)),
        abs(itk.accel_total_variation_reconstruction_image_filter(kspace)),
    )


def draw_viewer() -> None:
    with tempfile.TemporaryDirectory() as folder:
        volume = itk.image_from_array(1000 * with_noise(phantom(SIDE // 2)))
        volume.SetSpacing((1, 1, 2))
        itk.imwrite(volume, Path(folder) / "phantom.nii")
        command = [HERE.parents[1] / "scripts/view", "phantom.nii", "--picture", HERE / "Viewer.png"]
        subprocess.run(["xvfb-run", "--auto-servernum", *map(str, command)], cwd=folder, check=True)


if __name__ == "__main__":
    for draw in (draw_filters, draw_moments, draw_mri):
        draw(phantom()[0])
    draw_viewer()
