"""Convolve a NumPy array and an itk.Image on the best device, and compare the results with stock ITK's."""

import itk
import numpy as np

array = np.random.default_rng(0).random((64, 128, 128), np.float32)
kernel = np.full((3, 5, 5), 1 / 75, np.float32)
expected = itk.convolution_image_filter(array, kernel_image=kernel)

result = itk.accel_convolution_image_filter(array, kernel_image=kernel)
np.testing.assert_allclose(result, expected, rtol=1e-5)

convolution = itk.AccelConvolutionImageFilter.New(
    itk.image_view_from_array(array), kernel_image=itk.image_view_from_array(kernel), exact=True
)
convolution.Update()
np.testing.assert_array_equal(convolution.GetOutput(), expected)

print("Devices:", ", ".join(f"{device.name} ({device.description})" for device in itk.accel.devices()) or "none")
print(f"Ran on {convolution.GetLastDevice()}, with the result of stock ITK.")
