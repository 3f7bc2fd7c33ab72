import os
import runpy
import shutil
import subprocess
from pathlib import Path

import h5py
import itk
import numpy as np
import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/reconstruct_ismrmrd.py"
GENERATOR = "ismrmrd_generate_cartesian_shepp_logan"


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    """Every second line and the middle 24, with oversampled readouts, a noise scan and two repetitions."""
    if not shutil.which(GENERATOR):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{GENERATOR} is not on the PATH.")
    path = tmp_path_factory.mktemp("ismrmrd") / "scan.h5"
    options = ["-m", "64", "-c", "6", "-a", "2", "-w", "24", "-n", "0.002", "-C", "-o", path]
    subprocess.run([GENERATOR, *options], check=True, capture_output=True)
    return path


def reconstruct(scan, folder, *options):
    runpy.run_path(str(EXAMPLE))["main"]([str(scan), str(folder / "image.nii.gz"), *options])
    return itk.imread(folder / "image.nii.gz")


def test_sense_unfolds_the_phantom(scan, tmp_path):
    with h5py.File(scan) as file:
        coils = file["dataset/coil_images"][0, ..., 32:96].view(np.complex64)
    expected = np.linalg.norm(coils, axis=0).squeeze()

    def error(image):
        return np.linalg.norm(np.squeeze(image) - expected) / np.linalg.norm(expected)

    sense = reconstruct(scan, tmp_path, "--repetition=1")
    assert tuple(sense.GetSpacing()) == (300 / 64, 300 / 64, 6)
    assert error(sense) < 0.05
    assert error(reconstruct(scan, tmp_path, "--method=rss")) > 0.15


def test_absent_image_is_named(scan, tmp_path):
    with pytest.raises(SystemExit, match="no lines"):
        reconstruct(scan, tmp_path, "--slice=1")
