import itk
import numpy as np
import pytest
from helpers import run_python


@pytest.fixture
def kspace(tmp_path, noise):
    """Three coils of 5 x 4 samples, in kspace.cfl."""
    array = noise((3, 4, 5), np.complex64)
    array.tofile(tmp_path / "kspace.cfl")
    (tmp_path / "kspace.hdr").write_text("# Dimensions\n5 4 1 3\n")
    return array


def test_round_trip(tmp_path, kspace):
    image = itk.imread(tmp_path / "kspace.cfl")
    np.testing.assert_array_equal(itk.accel.array_view_from_image(image), kspace, strict=True)
    assert image["CFL_Axes"] == "0 1 3"
    assert itk.AccelCFLImageIO.GetCoilAxis(image.GetMetaDataDictionary()) == 2

    itk.imwrite(image, tmp_path / "copy.cfl")
    for extension in "cfl", "hdr":
        assert (tmp_path / f"copy.{extension}").read_bytes() == (tmp_path / f"kspace.{extension}").read_bytes()


def test_axes_of_a_new_image(tmp_path, kspace):
    image = itk.accel.image_view_from_array(kspace)
    image["CFL_Axes"] = "1 2 3"
    itk.imwrite(image, tmp_path / "new.cfl")
    assert (tmp_path / "new.hdr").read_text() == "# Dimensions\n1 5 4 3\n"


def test_truncated_file_is_named(tmp_path, kspace):
    kspace[1:].tofile(tmp_path / "kspace.cfl")
    with pytest.raises(RuntimeError, match="truncated"):
        itk.imread(tmp_path / "kspace.cfl")


def test_reading_loads_no_filters_and_they_work_afterwards(tmp_path, kspace):
    program = """
        import sys, itk
        image = itk.imread(sys.argv[1])
        assert "itk.ITKConvolutionPython" not in sys.modules
        doubled = itk.accel_convolution_image_filter(image, kernel_image=[[[2]]])
        print(complex(doubled.GetPixel([1, 0, 0])))
    """
    assert complex(run_python(program, str(tmp_path / "kspace.cfl"))) == 2 * kspace[0, 0, 1]
