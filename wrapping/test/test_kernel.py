import itk
import numpy as np
import pytest


def test_inputs_neighbours_and_parameters(device, noise):
    first, second = noise((8, 9)), noise((8, 9))
    body = "return gain * Input0(1, 0) + in1;"
    result = itk.accel_kernel_image_filter(first, second, body=body, radius=1, parameters={"gain": 3}, device=device)
    np.testing.assert_array_equal(result, 3 * np.pad(first, [(0, 0), (0, 1)], "edge")[:, 1:] + second)


def test_output_type_and_channels(best_device, noise):
    array = noise((8, 9, 3), np.uint8)
    options = {"body": "return in0 / 2;", "device": best_device}
    to_float = (itk.Image[itk.UC, 3], itk.Image[itk.F, 3])
    np.testing.assert_array_equal(itk.accel_kernel_image_filter(array, ttype=to_float, **options), array / 2)
    np.testing.assert_array_equal(itk.accel_kernel_image_filter(array, is_vector=True, **options), array // 2)


def test_compile_error_is_an_exception(device, noise):
    with pytest.raises(RuntimeError, match="misspelt"):
        itk.accel_kernel_image_filter(noise((8, 9)), body="return misspelt;", device=device)
