"""AccelReconstructTest.py PROGRAM: run the MRI example on a phantom."""

import runpy
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from skimage.io import imread

PROGRAM = sys.argv.pop(1)
MRI = runpy.run_path(str(Path(__file__).parent / "References/mri.py"))


class ReconstructTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" é")))
        self.command = [PROGRAM, "scan.cfl", "image.nii", "picture.png"]
        (self.folder / "scan.hdr").write_text("# Dimensions\n40 33 1 4\n")

    def test_unfolds_a_phantom(self) -> None:
        kspace = MRI["phantom"]((40, 33), coils=4)
        truth = MRI["root_sum_of_squares"](kspace, spatial=2)[0]
        kspace[:, :, [*range(1, 10, 2), *range(23, 33, 2)]] = 0
        kspace.astype(np.float32).tofile(self.folder / "scan.cfl")
        subprocess.run(self.command, cwd=self.folder, check=True)

        image = np.fromfile(self.folder / "image.nii", np.float32)[-truth.size :].reshape(truth.shape)
        self.assertLess(np.linalg.norm(image - truth), 0.03 * np.linalg.norm(truth))
        self.assertGreater(np.corrcoef(imread(self.folder / "picture.png").ravel(), truth.ravel())[0, 1], 0.99)

    def test_names_a_truncated_file(self) -> None:
        (self.folder / "scan.cfl").write_bytes(bytes(80))
        run = subprocess.run(self.command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1)
        self.assertIn("scan.cfl", run.stderr)


if __name__ == "__main__":
    unittest.main()
