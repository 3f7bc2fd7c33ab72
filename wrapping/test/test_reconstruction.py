import itk
import numpy as np
import pytest


def transform(images):
    shifted = np.fft.fft2(np.fft.ifftshift(images, (-2, -1)), norm="ortho")
    return np.fft.fftshift(shifted, (-2, -1)).astype(np.complex64)


@pytest.fixture
def scan():
    """A disc, the maps of four coils, and their k-space."""
    y, x = np.mgrid[-1:1:33j, -1:1:40j]
    maps = np.stack([np.exp(1j * (a + x) - (x - np.cos(a)) ** 2 - (y - np.sin(a)) ** 2) for a in np.arange(4) * 1.57])
    maps = (maps / np.linalg.norm(maps, axis=0)).astype(np.complex64)
    disc = (x**2 + y**2 < 0.5).astype(np.float32)
    return disc, maps, transform(maps * disc)


def test_full_scan_gives_the_image(device, scan):
    disc, maps, kspace = scan
    squares = itk.accel_root_sum_of_squares_reconstruction_image_filter(kspace, device=device)
    combined = itk.accel_coil_combination_image_filter(kspace, sensitivity_maps=maps, device=device)
    np.testing.assert_allclose(squares, disc, atol=1e-5, strict=True)
    np.testing.assert_allclose(combined, disc.astype(np.complex64), atol=1e-5, strict=True)


def test_estimated_maps_are_the_coils(best_device, scan):
    disc, maps, kspace = scan
    estimated = itk.accel_coil_sensitivity_image_filter(kspace, device=best_device)
    np.testing.assert_allclose(abs((estimated.conj() * maps).sum(0))[disc > 0], 1, atol=1e-3)


@pytest.mark.parametrize("method", ["sense", "total_variation"])
def test_series_with_a_mask_unfolds(best_device, scan, method):
    disc, _, kspace = scan
    mask = np.zeros((2, 33, 1), np.uint8)
    mask[0, ::2] = mask[1, 1::2] = 1
    reconstruct = getattr(itk, f"accel_{method}_reconstruction_image_filter")
    images = reconstruct(np.stack([kspace, kspace]), mask_image=mask, coil_axis=2, time_axis=3, device=best_device)
    assert images.shape == (2, 33, 40)
    assert np.linalg.norm(abs(images) - disc) < 0.05 * np.linalg.norm(disc)
