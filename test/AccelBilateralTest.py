"""AccelBilateralTest.py PROGRAM: compare the example of a user's kernel with NumPy, on the files that users bring."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.io import imread, imsave
from Support.image_files import Pixels, read_nifti, rotation, write_dicom_series, write_nifti

PROGRAM = sys.argv.pop(1)
OBLIQUE = rotation(0, 20) @ rotation(2, 30) @ np.diag([0.5, 0.75, 2])


def bilateral(pixels: Pixels, axes: tuple[int, ...], sigma: float = 20) -> Pixels:
    padded = np.pad(pixels.astype(float), [(int(axis in axes),) * 2 for axis in range(pixels.ndim)], "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3,) * len(axes), axes)
    windows = windows.reshape(*pixels.shape, -1)
    return np.asarray(np.average(windows, -1, np.exp(-((windows - pixels[..., None]) ** 2) / (2 * sigma**2))))


class BilateralTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(suffix=" données d'été")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.random = np.random.default_rng(0)

    def smooth(self, source: Path, name: str, sigma: float = 20) -> Path:
        run = subprocess.run([PROGRAM, source, self.folder / name, str(sigma)], capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        return self.folder / name

    def assert_rounds(self, result: Pixels, dtype: type, expected: Pixels) -> None:
        self.assertEqual((result.dtype, result.shape), (dtype, expected.shape))
        np.testing.assert_allclose(result, expected, rtol=1e-5, atol=0.5)

    def assert_refuses(self, arguments: list[str | Path], reason: str) -> None:
        run = subprocess.run([PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, 1)
        self.assertIn(reason, run.stderr)

    def test_multi_page_tiff(self) -> None:
        pixels = self.random.uniform(0, 100, (7, 9, 11)).astype(np.float32)
        imsave(self.folder / "in.tif", pixels)
        result = imread(self.smooth(self.folder / "in.tif", "out.tif"))
        np.testing.assert_allclose(result, bilateral(pixels, (0, 1, 2)), rtol=1e-5)

    def test_16_bit_png(self) -> None:
        pixels = self.random.integers(0, 2**16, (9, 11), np.uint16)
        imsave(self.folder / "in.png", pixels)
        result = imread(self.smooth(self.folder / "in.png", "out.png", 9000))
        self.assert_rounds(result, np.uint16, bilateral(pixels, (0, 1), 9000))

    def test_rgba_and_palette_png(self) -> None:
        rgba = Image.fromarray(self.random.integers(0, 256, (9, 11, 4), np.uint8))
        for picture, mode in [(rgba, "RGBA"), (rgba.convert("RGB").quantize(12), "RGB"), (rgba.quantize(12), "RGBA")]:
            picture.save(self.folder / "in.png")
            result = imread(self.smooth(self.folder / "in.png", "out.png"))
            self.assert_rounds(result, np.uint8, bilateral(np.asarray(picture.convert(mode)), (0, 1)))

    def test_oblique_time_series(self) -> None:
        pixels = self.random.integers(-50, 50, (3, 7, 9, 11), np.int16)
        source = write_nifti(self.folder / "in.nii.gz", pixels, OBLIQUE, (1, 2, 3))
        result, geometry = read_nifti(self.smooth(source, "out.nii.gz"))
        self.assert_rounds(result, np.int16, bilateral(pixels, (1, 2, 3)))
        np.testing.assert_allclose(geometry, np.column_stack([OBLIQUE, [1, 2, 3]]), atol=1e-5)

    def test_dicom_series(self) -> None:
        pixels = self.random.integers(-50, 50, (7, 9, 11))
        source = write_dicom_series(self.folder / "CT", pixels, OBLIQUE)
        result, geometry = read_nifti(self.smooth(source, "out.nii.gz"))
        np.testing.assert_allclose(result, bilateral(pixels, (0, 1, 2)), atol=1e-3)
        np.testing.assert_allclose(geometry[:, :3], OBLIQUE, atol=1e-5)

        write_dicom_series(source, pixels, OBLIQUE, number=2)
        self.assert_refuses(["CT", "out.nii", "20"], "CT is a folder with 2 DICOM series")

    def test_unsuitable_arguments(self) -> None:
        volume = write_nifti(self.folder / "in.nii.gz", self.random.integers(0, 99, (7, 19, 21), np.uint8), np.eye(3))
        (self.folder / "cut.nii.gz").write_bytes(volume.read_bytes()[:-999])
        self.assert_refuses([], "Usage: AccelBilateral INPUT OUTPUT SIGMA")
        self.assert_refuses(["missing.nii", "out.nii", "20"], "missing.nii does not exist")
        self.assert_refuses(["cut.nii.gz", "out.nii", "20"], "cut.nii.gz is shorter than its header says")
        self.assert_refuses([volume, "out.nii", "2,5"], "SIGMA has to be a number")
        self.assert_refuses([volume, "out.nii", "0"], "SIGMA has to be positive")
        self.assert_refuses([volume, "out.txt", "20"], "out.txt has no extension that ITK can write")
        self.assert_refuses([volume, "out.png", "20"], "out.png cannot hold")
        self.assert_refuses([volume, "missing/out.nii", "20"], "missing/out.nii")
        self.assertEqual(list(self.folder.glob("out*")), [])


if __name__ == "__main__":
    unittest.main()
