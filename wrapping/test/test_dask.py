import os
import signal

import dask.array
import distributed
import itk
import numpy as np
import pytest
import zarr

CONVOLUTION = itk.accel_convolution_image_filter
GAUSSIAN = itk.accel_discrete_gaussian_image_filter
PATTERNS = itk.accel_local_binary_pattern_image_filter
KERNEL = np.arange(4 * 7).reshape(4, 7) % 5


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def assert_equals_whole(function, *arrays, chunks, **options):
    lazy = itk.accel.map_blocks(function, *(dask.array.from_array(array, chunks) for array in arrays), **options)
    expected = function(*arrays, **options)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(lazy.compute(), expected, strict=True)
    return lazy


@pytest.mark.parametrize("mode", ["same", "valid"])
@pytest.mark.parametrize("chunks", [(9, 11), (2, 30), ((1, 18, 1), (29, 1)), -1])
def test_chunks_may_be_smaller_than_the_halo(best_device, mode, chunks, noise):
    options = {"kernel_image": KERNEL, "output_region_mode": mode, "device": best_device}
    assert_equals_whole(CONVOLUTION, noise((20, 30)), chunks=chunks, **options)


def test_image_may_be_smaller_than_the_halo(noise):
    assert_equals_whole(CONVOLUTION, noise((2, 3)), chunks=2, kernel_image=KERNEL)


def test_channels_stay_together(best_device, noise):
    rgb = noise((12, 14, 3), np.uint8)
    assert_equals_whole(CONVOLUTION, rgb, chunks=(5, 6, 1), kernel_image=KERNEL / 64, is_vector=True)
    for space in "hsv", "gray":
        options = {"output_color_space": space, "device": best_device}
        assert_equals_whole(itk.accel_color_conversion_image_filter, rgb, chunks=5, **options)


def test_other_output_type_and_several_inputs(best_device, noise):
    first, second = noise((20, 30)), noise((20, 30))
    lazy = assert_equals_whole(PATTERNS, first, chunks=(7, 8), radius=2, device=best_device)
    assert lazy.chunks == ((7, 7, 6), (8, 8, 8, 6))
    options = {"body": "return Input0(1, -1) * in1;", "radius": 1, "device": best_device}
    assert_equals_whole(itk.accel_kernel_image_filter, first, second, chunks=8, **options)


def test_spacing_is_given_or_comes_from_coordinates(noise):
    import xarray

    array = noise((20, 30), np.int16)
    lazy = dask.array.from_array(array, 8)
    labelled = xarray.DataArray(array, {"y": np.arange(20) * 2.0, "x": np.arange(30) * 0.5})
    expected = GAUSSIAN(labelled, sigma=2)
    np.testing.assert_array_equal(itk.accel.map_blocks(GAUSSIAN, lazy, spacing=(0.5, 2), sigma=2), expected)
    result = itk.accel.map_blocks(GAUSSIAN, labelled.copy(data=lazy), sigma=2)
    assert isinstance(result.data, dask.array.Array)
    assert result.equals(expected)


def test_options_tell_results_apart(noise):
    array = dask.array.from_array(noise((8, 9)), 4)
    once, twice = (itk.accel.map_blocks(CONVOLUTION, array, kernel_image=[[gain]]) for gain in (1, 2))
    np.testing.assert_array_equal(twice - once, array)


def test_reads_only_what_a_block_needs():
    huge = dask.array.ones((2**17, 2**17), chunks=2**10, dtype=np.uint8)
    result = itk.accel.map_blocks(CONVOLUTION, huge, kernel_image=np.ones((3, 3)))
    np.testing.assert_array_equal(result[-2:, -2:], np.full((2, 2), 9))


@pytest.mark.parametrize("name", ["canny_edge_detection", "sobel_canny"])
@pytest.mark.parametrize("chunks", [8, -1])
def test_refuses_what_is_not_local(name, chunks, noise):
    with pytest.raises(ValueError, match="Canny.* is not local"):
        itk.accel.map_blocks(getattr(itk, f"accel_{name}_image_filter"), dask.array.from_array(noise((20, 30)), chunks))


def test_bad_input_is_named_before_any_work(noise):
    array = dask.array.from_array(noise((20, 30)), 8)
    with pytest.raises(TypeError, match="accel_convolution_image_filter"):
        itk.accel.map_blocks(itk.convolution_image_filter, array)
    with pytest.raises(TypeError, match="int64"):
        itk.accel.map_blocks(GAUSSIAN, array.astype(np.int64))
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        itk.accel.map_blocks(GAUSSIAN, array[array[:, 0] > 0])
    with pytest.raises(ValueError, match=r"\(20, 29\)"):
        itk.accel.map_blocks(itk.accel_kernel_image_filter, array, array[:, 1:], body="return in1;")
    with pytest.raises(ValueError, match="2 axes"):
        itk.accel.map_blocks(GAUSSIAN, array, spacing=(1, 1, 1))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(local_directory=str(tmp_path_factory.mktemp("dask")), **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("kills_a_worker", [False, True])
def test_zarr_to_zarr_on_a_cluster(client, kills_a_worker, best_device, tmp_path, noise):
    volume = noise((24, 40, 36), np.int16)
    zarr.create_array(tmp_path / "in.zarr", data=volume, chunks=(8, 10, 12))
    marker = tmp_path / "killed"

    def die_once(block, block_id):
        if kills_a_worker and block_id == (1, 2, 1) and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    def count_launches():
        import itk

        launches = itk.AccelConfiguration.GetStatistics().kernel_launches
        itk.AccelConfiguration.ResetStatistics()
        return launches

    image = itk.image_from_array(volume)
    image.SetSpacing((1, 1, 2))
    expected = itk.discrete_gaussian_image_filter(image, sigma=1.5)
    workers = client.run(os.getpid)
    source = dask.array.from_zarr(tmp_path / "in.zarr")
    smooth = itk.accel.map_blocks(GAUSSIAN, source, spacing=(1, 1, 2), sigma=1.5, devices=[best_device, "itk"])
    with dask.config.set(scheduler=client):
        smooth.map_blocks(die_once, meta=volume[:0, :0, :0]).to_zarr(tmp_path / "out.zarr")
    np.testing.assert_array_equal(zarr.open_array(tmp_path / "out.zarr"), expected)
    assert marker.exists() == kills_a_worker

    # One worker has the device and the other ITK's code, also once one has been replaced.
    client.wait_for_workers(2)
    assert (client.run(os.getpid) != workers) == kills_a_worker
    client.run(count_launches)
    for gain, worker in enumerate(client.run(os.getpid), 1):
        lazy = itk.accel.map_blocks(GAUSSIAN, gain * volume, sigma=1, devices=[best_device, "itk"])
        client.compute(lazy, workers=[worker]).result()
    assert sorted(launches > 0 for launches in client.run(count_launches).values()) == [False, True]
