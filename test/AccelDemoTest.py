"""AccelDemoTest.py PROGRAM: run the demo on files of the kinds that users bring."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special
from skimage.data import astronaut
from skimage.io import imread, imsave
from Support.image_files import META_HEADER_END, rotation, write_meta_image, write_nifti

PROGRAM = sys.argv.pop(1)


def expected_edges(pixels: NDArray[Any], axes: tuple[int, ...]) -> NDArray[Any]:
    # ITK's discrete Gaussian stops at radius 4 for this variance.
    taps = special.ive(np.arange(-4, 5), 2.25)
    smoothed = pixels.astype(float)
    for axis in axes:
        smoothed = ndimage.convolve1d(smoothed, taps / taps.sum(), axis=axis, mode="nearest")
    ball = ((np.indices((5,) * len(axes)) - 2) ** 2).sum(axis=0) <= 6
    mean = ndimage.convolve(smoothed, ball / ball.sum(), axes=axes, mode="nearest")
    # SciPy skips the zero weights in the kernel's corners, through which ITK spreads NaN.
    mean[ndimage.maximum_filter(np.isnan(smoothed), 5, axes=axes)] = np.nan
    return np.asarray(smoothed - mean)


class DemoTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(suffix=" données d'été")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.random = np.random.default_rng(0)

    def run_demo(self, image: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([PROGRAM, image, self.folder / "out"], capture_output=True, text=True, check=False)

    def assert_filters(self, image: Path, pixels: NDArray[Any], axes: tuple[int, ...]) -> None:
        run = self.run_demo(image)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertRegex(run.stdout, r"Device: +(cuda|opencl):")
        differences = [float(text) for text in re.findall(r"(\S+), in values up to", run.stdout)]
        self.assertEqual(len(differences), 3)
        self.assertLess(max(differences), 5e-3)
        self.assertRegex(run.stdout, r"\nLBP +none +[0-9.]+ ms")

        stored = (self.folder / "out/result.mha").read_bytes().partition(META_HEADER_END)[2]
        result = np.frombuffer(stored, np.float32).reshape(pixels.shape)
        np.testing.assert_allclose(result, expected_edges(pixels, axes), atol=5e-3)

        picture = imread(self.folder / "out/before-after.png")
        self.assertEqual(picture.shape, (pixels.shape[axes[-2]], 5 * pixels.shape[axes[-1]], 3))
        for panel in np.split(picture, 5, axis=1):
            self.assertEqual((panel.min(), panel.max()), (0, 255))

    def assert_refuses(self, image: Path, reason: str) -> None:
        run = self.run_demo(image)
        self.assertEqual(run.returncode, 1)
        self.assertIn(f"{image} {reason}", run.stderr)

    def test_colour_photograph(self) -> None:
        pixels = astronaut()[:150, 100:300]
        imsave(self.folder / "photo.png", pixels)
        self.assert_filters(self.folder / "photo.png", pixels, (0, 1))

    def test_transparent_picture(self) -> None:
        pixels = np.dstack([astronaut()[:60, 100:180], np.full((60, 80), 255, np.uint8)])
        imsave(self.folder / "rgba.png", pixels)
        self.assert_filters(self.folder / "rgba.png", pixels, (0, 1))

    def test_oblique_volume(self) -> None:
        pixels = self.random.integers(0, 200, (9, 20, 31), np.uint8)
        steps = rotation(0, 20) @ np.diag([0.5, -0.5, 3])
        self.assert_filters(write_nifti(self.folder / "oblique.nii.gz", pixels, steps), pixels, (0, 1, 2))

    def test_signed_volume(self) -> None:
        pixels = self.random.integers(-200, 200, (9, 20, 31), np.int16)
        self.assert_filters(write_meta_image(self.folder / "volume.mha", pixels), pixels, (0, 1, 2))

    def test_time_series_is_not_filtered_along_time(self) -> None:
        pixels = self.random.uniform(0, 200, (3, 9, 20, 31))
        self.assert_filters(write_meta_image(self.folder / "series.mha", pixels), pixels, (1, 2, 3))

    def test_nan_stays_local(self) -> None:
        pixels = self.random.uniform(0, 200, (40, 50)).astype(np.float32)
        pixels[20, 20] = np.nan
        self.assert_filters(write_meta_image(self.folder / "nan.mha", pixels), pixels, (0, 1))

    def test_unsuitable_files(self) -> None:
        self.assert_refuses(self.folder / "missing.nii", "does not exist")
        self.assert_refuses(self.folder, "is a folder")
        (self.folder / "notes.txt").write_text("Not an image.")
        self.assert_refuses(self.folder / "notes.txt", "is not an image")
        self.assert_refuses(write_meta_image(self.folder / "5d.mha", np.zeros((2,) * 5, np.uint8)), "is 5-D")


if __name__ == "__main__":
    unittest.main()
