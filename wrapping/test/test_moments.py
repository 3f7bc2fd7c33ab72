import itk
import numpy as np
import pytest


def test_zernike_magnitudes_do_not_turn(best_device, noise):
    array = noise((24, 24), np.uint8)
    upright, turned = (
        itk.accel_zernike_moments_image_filter(each, device=best_device) for each in (array, np.rot90(array))
    )
    assert upright.shape == (1, 1, 25)
    assert upright[0, 0, 0] == pytest.approx(array.mean(), rel=0.1)
    np.testing.assert_allclose(turned, upright, atol=1e-3)


def test_zernike_rebuilds_a_flat_disc(best_device):
    options = {"order": 4, "disc_radius": 6, "center_offset": [1, 0], "device": best_device}
    moments = itk.accel_zernike_moments_image_filter(np.full((16, 16), 3, np.float32), form="complex", **options)
    rebuilt = itk.accel_zernike_reconstruction_image_filter(moments, is_vector=True, size=[16, 16], **options)
    np.testing.assert_allclose(rebuilt[8], [0] * 3 + [3] * 12 + [0], atol=1e-4)


def test_legendre_of_order_zero_averages_tiles(best_device, noise):
    array, options = noise((4, 6, 8), np.float32), {"order": 0, "tile_size": [4, 3, 2], "device": best_device}
    means = array.reshape(2, 2, 2, 3, 2, 4).mean((1, 3, 5))
    moments = itk.accel_legendre_moments_image_filter(itk.image_from_array(array), scope="tiles", **options)
    rebuilt = itk.accel_legendre_reconstruction_image_filter(moments, **options)
    np.testing.assert_allclose(rebuilt, np.kron(means, np.ones((2, 3, 4))), rtol=1e-5)
