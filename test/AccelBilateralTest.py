"""AccelBilateralTest.py PROGRAM: compare the example of a user's kernel with NumPy."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from skimage.io import imread, imsave

PROGRAM = sys.argv.pop(1)


class BilateralTest(unittest.TestCase):
    def test_equals_numpy(self) -> None:
        pixels = np.random.default_rng(0).uniform(0, 100, (7, 9, 11)).astype(np.float32)
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder) / "in.tif", Path(folder) / "out.tif"
            imsave(source, pixels)
            subprocess.run([PROGRAM, source, target, "20"], check=True)
            result = imread(target)

        windows = np.lib.stride_tricks.sliding_window_view(np.pad(pixels, 1, "edge"), (3, 3, 3))
        weights = np.exp(-((windows - pixels[..., None, None, None]) ** 2) / (2 * 20**2))
        np.testing.assert_allclose(result, np.average(windows, (3, 4, 5), weights), rtol=1e-5)

    def test_names_a_missing_file(self) -> None:
        run = subprocess.run([PROGRAM, "missing.nii", "out.nii", "20"], capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1)
        self.assertIn("missing.nii", run.stderr)


if __name__ == "__main__":
    unittest.main()
