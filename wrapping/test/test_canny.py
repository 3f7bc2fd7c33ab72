import itk
import numpy as np
import pytest

THRESHOLDS = {"variance": 1.5, "lower_threshold": 1, "upper_threshold": 3}


@pytest.mark.parametrize(("dtype", "shape"), [("float32", (40, 50)), ("float64", (12, 20, 30))])
def test_canny_equals_stock(device, dtype, shape, noise):
    array = noise(shape, dtype)
    edges = itk.accel_canny_edge_detection_image_filter(array, device=device, **THRESHOLDS)
    assert edges.any()
    np.testing.assert_array_equal(edges, itk.canny_edge_detection_image_filter(array, **THRESHOLDS), strict=True)


def test_canny_of_integers(best_device, noise):
    array = noise((40, 50), np.uint8)
    edges = itk.accel_canny_edge_detection_image_filter(array, device=best_device, **THRESHOLDS)
    np.testing.assert_array_equal(edges, itk.canny_edge_detection_image_filter(np.float32(array), **THRESHOLDS))


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_sobel_canny_finds_a_ramp(device, dtype):
    array = np.tile(np.array([0, 0, 0, 0, 50, 100, 100, 100, 100], dtype), (8, 1))
    edges = itk.accel_sobel_canny_image_filter(array, lower_threshold=50, upper_threshold=100, device=device)
    np.testing.assert_array_equal(edges, np.uint8(255) * (array == 50), strict=True)
