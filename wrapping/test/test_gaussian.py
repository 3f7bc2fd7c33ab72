import itk
import numpy as np
import pytest


@pytest.mark.parametrize("dimension", [2, 3, 4])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32", "float64"])
def test_every_wrapped_type(dtype, dimension, noise):
    array = noise((5, 6, 7, 9)[:dimension], dtype)
    result = itk.accel_discrete_gaussian_image_filter(array, variance=2, exact=True, device="itk")
    np.testing.assert_array_equal(result, itk.discrete_gaussian_image_filter(array, variance=2), strict=True)


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_equals_stock(device, dtype, noise):
    image = itk.image_from_array(noise((9, 20, 30), dtype))
    image.SetSpacing([1, 1, 2])
    accel = itk.AccelDiscreteGaussianImageFilter.New(image, variance=[1, 2, 3], exact=True, device=device)
    accel.Update()

    assert accel.GetLastDevice() == device
    np.testing.assert_array_equal(accel.GetOutput(), itk.discrete_gaussian_image_filter(image, variance=[1, 2, 3]))
