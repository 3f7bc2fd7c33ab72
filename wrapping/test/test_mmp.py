import itk
import numpy as np
import pytest


def scene(shape, dtype):
    waves = np.sin(np.indices(shape).sum(axis=0) / 5) + np.random.default_rng(0).normal(0, 0.05, shape)
    return (100 + 80 * waves).astype(dtype)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint16"])
def test_files_are_lossless_by_default(tmp_path, dtype):
    image = itk.image_from_array(scene((3, 20, 35), dtype))
    image.SetSpacing((0.5, 0.75, 3.0))
    itk.imwrite(image, tmp_path / "image.mmp")
    copy = itk.imread(tmp_path / "image.mmp")
    np.testing.assert_array_equal(itk.array_from_image(copy), itk.array_from_image(image), strict=True)
    assert tuple(copy.GetSpacing()) == (0.5, 0.75, 3.0)


def test_colour_survives(tmp_path):
    array = scene((20, 35, 3), "uint8")
    itk.imwrite(itk.image_from_array(array, is_vector=True), tmp_path / "image.mmp")
    np.testing.assert_array_equal(itk.array_from_image(itk.imread(tmp_path / "image.mmp")), array, strict=True)


def test_a_target_psnr_is_met(tmp_path, best_device):
    array = scene((48, 48), "uint8")
    io = itk.AccelMMPImageIO.New(TargetPSNR=35, Device=best_device)
    itk.imwrite(itk.image_from_array(array), tmp_path / "image.mmp", imageio=io)
    error = itk.array_from_image(itk.imread(tmp_path / "image.mmp")) - array.astype(float)
    assert 35 <= 10 * np.log10(255**2 / np.mean(error**2)) < 35.3
    assert (io.GetLastDevice(), io.GetFileIsLossless()) == (best_device, False)


def test_float_pixels_are_refused(tmp_path):
    with pytest.raises(RuntimeError, match="8 or 16 bits"):
        itk.imwrite(itk.image_from_array(scene((4, 4), "float32")), tmp_path / "image.mmp")
    assert not list(tmp_path.iterdir())
