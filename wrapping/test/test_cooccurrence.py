import itk
import numpy as np
import pytest


def count_pairs(array, bins):
    """From each pixel to its right neighbour."""
    counts = np.zeros((bins, bins), int)
    np.add.at(counts, (array[:, :-1], array[:, 1:]), 1)
    return counts


def test_windows(device, noise):
    array = noise((20, 30), np.uint8)
    maps = itk.accel_cooccurrence_features_image_filter(
        array, radius=3, offsets=[(1, 0)], features=["mean", "contrast"], symmetric=False, device=device
    )
    span = int(array.max()) - int(array.min())
    window = np.minimum((array - array.min()).astype(int) * 256 // span, 255)[7:14, 12:19]
    assert maps.shape == (20, 30, 2)
    np.testing.assert_allclose(maps[10, 15], [window[:, :-1].mean(), (np.diff(window) ** 2).mean()], rtol=1e-6)


def test_matrices_of_tiles(best_device, noise):
    array = noise((20, 30), np.uint8, below=8)
    accel = itk.AccelCooccurrenceFeaturesImageFilter.New(
        itk.image_from_array(array),
        scope="tiles",
        tile_size=[15, 10],
        offsets=[(1, 0)],
        number_of_bins=8,
        histogram_minimum=0,
        histogram_maximum=8,
        compute_matrices=True,
        device=best_device,
    )
    accel.Update()
    counts = count_pairs(array[:10, 15:], 8)
    assert itk.array_view_from_image(accel.GetOutput()).shape == (2, 2, 11)
    np.testing.assert_array_equal(np.reshape(accel.GetMatrix([1, 0]), (8, 8)), counts + counts.T)
    np.testing.assert_array_equal(np.reshape(accel.GetMatrices(), (2, 2, 8, 8))[0, 1], counts + counts.T)


def test_masked_volume(best_device, noise):
    array = noise((6, 7, 8), np.int16)
    options = {"aggregation": "averaged", "number_of_bins": 16, "device": best_device}
    assert itk.accel_cooccurrence_features_image_filter(array, **options).any()
    empty = np.zeros(array.shape, np.uint8)
    assert not itk.accel_cooccurrence_features_image_filter(array, mask_image=empty, **options).any()


def test_too_many_bins(best_device, noise):
    with pytest.raises(RuntimeError, match="NumberOfBins is 300"):
        itk.accel_cooccurrence_features_image_filter(noise((9, 9), np.uint8), number_of_bins=300, device=best_device)
