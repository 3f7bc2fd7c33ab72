import itk
import numpy as np
import pytest


def full_convolution(array, kernel):
    shape = np.add(array.shape, kernel.shape) - 1
    return np.fft.ifftn(
        np.fft.fftn(array, shape, range(array.ndim)) * np.fft.fftn(kernel, shape, range(array.ndim))
    ).real


def test_transform_equals_numpy(device, noise):
    array = (noise((48, 60), "float32") + 1j * noise((60, 48), "float32").T).astype("complex64")
    spectrum = itk.accel_complex_to_complex_fft_image_filter(array, device=device)
    expected = np.fft.fftn(array.astype("complex128"))
    assert spectrum.dtype == array.dtype
    assert np.linalg.norm(spectrum - expected) <= 1e-6 * np.linalg.norm(expected)

    back = itk.accel_complex_to_complex_fft_image_filter(spectrum, transform_direction="inverse", device=device)
    assert np.linalg.norm(back - array) <= 1e-6 * np.linalg.norm(array)


@pytest.mark.parametrize("in_float", [False, True])
def test_convolution_equals_numpy(device, in_float, noise):
    array, kernel = noise((20, 30), "float32"), noise((5, 7), "float32")
    image_type = itk.Image[itk.F, 2]
    options = {"ttype": (image_type, image_type, image_type, itk.F)} if in_float else {}
    result = itk.accel_fft_convolution_image_filter(array, kernel_image=kernel, device=device, **options)
    expected = full_convolution(np.pad(array, [(2, 2), (3, 3)], "edge").astype(float), kernel.astype(float))[4:-4, 6:-6]
    np.testing.assert_allclose(result, expected, rtol=0, atol=2e-6 * np.abs(array).max() * np.abs(kernel).sum())


def test_the_factory_overrides_stock_functions(device, noise):
    array, kernel = noise((20, 30), "float32"), noise((5, 7), "float32")
    stock = itk.fft_convolution_image_filter(array, kernel_image=kernel)
    itk.AccelConfiguration.SetDevice(device)
    itk.AccelConfiguration.ResetStatistics()
    itk.AccelFFTImageFilterFactory.RegisterOneFactory()
    try:
        overridden = itk.fft_convolution_image_filter(array, kernel_image=kernel)
    finally:
        itk.AccelFFTImageFilterFactory.UnRegisterOneFactory()
        itk.AccelConfiguration.SetDevice("auto")

    assert itk.AccelConfiguration.GetStatistics().kernel_launches > 0
    np.testing.assert_allclose(overridden, stock, rtol=1e-6)
