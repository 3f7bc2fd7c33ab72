import itk
import numpy as np
import pytest

# From the +x side towards -y.
SQUARE = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]


def square_patterns(array):
    padded = np.pad(array, 1)
    bits = [np.roll(padded, (-y, -x), (0, 1))[1:-1, 1:-1] >= array for y, x in SQUARE]
    return np.packbits(bits, axis=0, bitorder="little")[0]


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_square(device, dtype, noise):
    array = noise((20, 30), dtype)
    codes = itk.accel_local_binary_pattern_image_filter(array, neighborhood="square", device=device)
    np.testing.assert_array_equal(codes, square_patterns(array), strict=True)


def test_histogram_under_a_mask(best_device, noise):
    array, mask = noise((20, 30), np.uint8), noise((20, 30), np.uint8, below=2)
    accel = itk.AccelLocalBinaryPatternImageFilter.New(
        itk.image_from_array(array),
        mask_image=itk.image_from_array(mask),
        neighborhood="square",
        compute_histograms=True,
        device=best_device,
    )
    accel.Update()
    expected = np.bincount(square_patterns(array)[mask != 0], minlength=256)
    np.testing.assert_array_equal(accel.GetHistograms(), expected)
    np.testing.assert_array_equal(accel.GetHistogram([0, 0]), expected)


def test_three_planes(best_device, noise):
    array = noise((7, 8, 9), np.uint8)
    types = (itk.Image[itk.UC, 3], itk.VectorImage[itk.UC, 3])
    codes = itk.accel_local_binary_pattern_image_filter(
        array, ttype=types, planes="three_orthogonal", neighborhood="square", device=best_device
    )
    np.testing.assert_array_equal(codes[2, :, :, 0], square_patterns(array[2]))
    np.testing.assert_array_equal(codes[:, 2, :, 1], square_patterns(array[:, 2]))


def test_wide_codes_need_a_wide_output(best_device):
    flat, options = np.ones((9, 9), np.uint8), {"number_of_points": 32, "device": best_device}
    with pytest.raises(RuntimeError, match="4294967295"):
        itk.accel_local_binary_pattern_image_filter(flat, ttype=(itk.Image[itk.UC, 2],) * 2, **options)
    assert itk.accel_local_binary_pattern_image_filter(flat, **options)[4, 4] == 2**32 - 1
    assert itk.accel_local_binary_pattern_image_filter(flat, method="variance", **options).dtype == np.float32
