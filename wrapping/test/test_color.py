import colorsys

import itk
import numpy as np
import pytest


def test_array_to_hsv(device, noise):
    rgb = noise((8, 9, 3), np.uint8, below=256)
    hsv = itk.accel_color_conversion_image_filter(rgb, output_color_space="hsv", device=device)
    assert hsv.dtype == np.float32
    np.testing.assert_allclose(hsv, [[colorsys.rgb_to_hsv(*pixel / 255) for pixel in row] for row in rgb], atol=1e-5)


def test_photograph_to_lab_and_back(best_device, noise):
    rgb = noise((8, 9, 3), np.uint8, below=256)
    photograph = itk.image_from_array(rgb, is_vector=True)
    lab = itk.accel_color_conversion_image_filter(photograph, device=best_device)
    back = itk.AccelColorConversionImageFilter[type(lab), type(photograph)].New(
        lab, input_color_space="Lab", output_color_space="sRGB", device=best_device
    )
    back.Update()
    np.testing.assert_array_equal(itk.array_from_image(back.GetOutput()), rgb)


def test_grey_array_has_no_channel_axis(best_device, noise):
    grey = noise((8, 9)) / 128
    options = {"input_color_space": "gray", "output_color_space": "srgb", "device": best_device}
    np.testing.assert_array_equal(itk.accel_color_conversion_image_filter(grey, **options), np.dstack([grey] * 3))


def test_grey_result_has_no_channel_axis(best_device, noise):
    rgb = noise((8, 9, 3)) / 128
    grey = itk.accel_color_conversion_image_filter(rgb, output_color_space="gray", device=best_device)
    np.testing.assert_allclose(grey, rgb @ np.float32([0.2125, 0.7154, 0.0721]), atol=1e-5, strict=True)


def test_unknown_space_is_named(noise):
    with pytest.raises(ValueError, match=r"'YUV'.*LinearRGB"):
        itk.accel_color_conversion_image_filter(noise((8, 9, 3)), output_color_space="YUV")
