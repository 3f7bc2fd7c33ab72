import copy
import os
import runpy
import shutil
import subprocess
from pathlib import Path

import h5py
import ismrmrd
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


def error(image, scan):
    with h5py.File(scan) as file:
        coils = file["dataset/coil_images"][0, ..., 32:96].view(np.complex64)
    expected = np.linalg.norm(coils, axis=0).squeeze()
    return np.linalg.norm(np.squeeze(image) - expected) / np.linalg.norm(expected)


def read(scan):
    with ismrmrd.File(scan, "r") as file:
        return file["dataset"].header, list(file["dataset"].acquisitions)


def write(path, header, lines):
    with ismrmrd.File(path, "w") as file:
        file["dataset"].header = header
        file["dataset"].acquisitions = lines
    return path


def test_sense_unfolds_the_phantom(scan, tmp_path):
    sense = reconstruct(scan, tmp_path, "--repetition=1")
    assert tuple(sense.GetSpacing()) == (300 / 64, 300 / 64, 6)
    assert error(sense, scan) < 0.05
    assert error(reconstruct(scan, tmp_path, "--method=rss"), scan) > 0.15


def test_separate_calibration_gives_only_the_maps(scan, tmp_path):
    header, lines = read(scan)
    header.encoding[0].parallelImaging.calibrationMode = ismrmrd.xsd.calibrationModeType.SEPARATE
    calibration, imaging = [], []
    for line in lines:
        only_calibrates = line.is_flag_set(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION)
        is_both = line.is_flag_set(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION_AND_IMAGING)
        line.clear_flag(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION_AND_IMAGING)
        if (only_calibrates or is_both) and line.idx.repetition == 0:
            brighter = ismrmrd.Acquisition(copy.deepcopy(line.getHead()), 5 * line.data)
            brighter.set_flag(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION)
            calibration.append(brighter)
        if not only_calibrates:
            imaging.append(line)

    separate = write(tmp_path / "separate.h5", header, calibration + imaging)
    for repetition in 0, 1:
        assert error(reconstruct(separate, tmp_path, f"--repetition={repetition}"), scan) < 0.05


def test_image_lies_where_it_was_scanned(scan, tmp_path):
    header, lines = read(scan)
    axes = [(0, 0.6, 0.8), (0, -0.8, 0.6), (1, 0, 0)]
    for line in lines:
        line.read_dir[:], line.phase_dir[:], line.slice_dir[:] = axes
        line.position[:] = 10, -20, 30

    image = reconstruct(write(tmp_path / "oblique.h5", header, lines), tmp_path, "--method=rss")
    np.testing.assert_allclose(itk.array_from_matrix(image.GetDirection()).T, axes, atol=1e-6)
    np.testing.assert_allclose(image.TransformIndexToPhysicalPoint([32, 32, 0]), (10, -20, 30), atol=1e-4)


def test_absent_image_is_named(scan, tmp_path):
    with pytest.raises(SystemExit, match="no lines"):
        reconstruct(scan, tmp_path, "--slice=1")
