import runpy
from pathlib import Path

import itk
import numpy as np
import pydicom
import pytest

MAIN = runpy.run_path(str(Path(__file__).resolve().parents[2] / "examples/dicom_edges.py"))["main"]


def write_series(folder, volume):
    """Writes coronal slices, under names that are not in the order of their positions."""
    series = pydicom.uid.generate_uid()
    for number, pixels in enumerate(volume):
        file = pydicom.Dataset()
        file.SOPClassUID, file.SOPInstanceUID = pydicom.uid.CTImageStorage, pydicom.uid.generate_uid()
        file.Modality, file.SeriesInstanceUID = "CT", series
        file.ImageOrientationPatient, file.ImagePositionPatient = [1, 0, 0, 0, 0, -1], [5, 2 * number - 7, 9]
        file.PixelSpacing, file.RescaleSlope, file.RescaleIntercept = [0.75, 0.5], 0.5, -1000
        file.set_pixel_data(pixels, "MONOCHROME2", 16)
        file.save_as(folder / f"{len(volume)} é {7 * number % len(volume)}.dcm", enforce_file_format=True)


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "Schädel à côté"
    path.mkdir()
    return path


@pytest.fixture
def box():
    volume = np.zeros((12, 24, 32), np.uint16)
    volume[2:8, 6:18, 8:24] = 2000
    return volume


def test_edges_lie_on_the_scan(folder, box):
    write_series(folder, box)
    MAIN([str(folder), str(folder / "arêtes 1.nii.gz")])

    mask = itk.imread(folder / "arêtes 1.nii.gz")
    assert (tuple(mask.GetSpacing()), tuple(mask.GetOrigin())) == ((0.5, 0.75, 2), (5, -7, 9))
    np.testing.assert_allclose(
        itk.array_from_matrix(mask.GetDirection()), [[1, 0, 0], [0, 0, 1], [0, -1, 0]], atol=1e-6
    )
    edges = itk.array_from_image(mask)
    for line, faces in (edges[:, 12, 16], (1.5, 7.5)), (edges[4, :, 16], (5.5, 17.5)), (edges[4, 12], (7.5, 23.5)):
        np.testing.assert_allclose(np.flatnonzero(line), faces, atol=0.5)


def test_one_of_several_series_is_chosen(folder, box):
    write_series(folder, box)
    write_series(folder, box[:3])
    output = str(folder / "edges.nrrd")
    with pytest.raises(SystemExit, match="--series") as listing:
        MAIN([str(folder), output])
    number = next(line.split(":")[0].strip() for line in str(listing.value).splitlines() if "12 files" in line)
    MAIN([str(folder), output, "--series", number])
    assert itk.imread(output).shape == box.shape


def test_folder_without_a_series_is_named(folder):
    with pytest.raises(SystemExit, match="côté/absent is not a folder"):
        MAIN([str(folder / "absent"), "edges.nrrd"])
    with pytest.raises(SystemExit, match="côté holds no DICOM images"):
        MAIN([str(folder), "edges.nrrd"])
