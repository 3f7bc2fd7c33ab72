import itk
import numpy as np
import pytest


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_override_keeps_the_bytes(device, dtype, noise):
    array, kernel = noise((20, 30), dtype), noise((3, 3), dtype)

    def run_stock_functions():
        itk.AccelConfiguration.ResetStatistics()
        smooth = itk.discrete_gaussian_image_filter(array, variance=2)
        result = itk.convolution_image_filter(smooth, kernel_image=kernel, normalize=True)
        return result, itk.AccelConfiguration.GetStatistics().kernel_launches

    itk.AccelConfiguration.SetDevice(device)
    itk.AccelImageFilterFactory.RegisterOneFactory()
    try:
        overridden, launches = run_stock_functions()
        itk.AccelImageFilterFactory.UnRegisterOneFactory()
        stock, launches_afterwards = run_stock_functions()
    finally:
        itk.AccelImageFilterFactory.UnRegisterOneFactory()
        itk.AccelConfiguration.SetDevice("auto")

    assert launches >= 2
    assert launches_afterwards == 0
    np.testing.assert_array_equal(overridden, stock, strict=True)
