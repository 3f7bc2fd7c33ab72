import os
import signal

import dask.array
import distributed
import itk
import numpy as np
import pytest
import xarray
import zarr
from itk.accel import _workers

CONVOLUTION = itk.accel_convolution_image_filter
GAUSSIAN = itk.accel_discrete_gaussian_image_filter
PATTERNS = itk.accel_local_binary_pattern_image_filter
TEXTURE = itk.accel_cooccurrence_features_image_filter
OWN = itk.accel_kernel_image_filter
PLANE = itk.Image[itk.F, 2]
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


def test_inputs_may_differ_in_chunks_and_kind(best_device, noise):
    first, second = noise((20, 30, 2)), noise((20, 30, 2))
    lazy = dask.array.from_array(first, 7)
    labelled = xarray.DataArray(dask.array.from_array(second, 9), {"y": np.arange(20) * 2.0}, ("y", "x", "c"))
    labelled = labelled.transpose("c", ...)
    options = {"body": "return in0 - in1;", "device": best_device}
    np.testing.assert_array_equal(itk.accel.map_blocks(OWN, lazy, labelled, **options), first - second)
    for plain in lazy, first:
        assert itk.accel.map_blocks(OWN, labelled, plain, **options).equals(labelled - first.transpose(2, 0, 1))


def test_blocks_know_their_place(best_device, noise):
    assert_equals_whole(OWN, noise((20, 30)), chunks=8, body="return 100 * Index(1) + Index(0);", device=best_device)


@pytest.mark.parametrize("scope", [{"scope": "tiles", "tile_size": [6, 4]}, {"scope": "windows", "radius": 2}])
def test_tiles_and_windows_with_a_mask(best_device, scope, noise):
    array, mask = noise((21, 32), np.uint8), noise((21, 32)) > 20
    options = {"number_of_bins": 8, "histogram_minimum": 0, "histogram_maximum": 100, "features": "contrast", **scope}
    expected = TEXTURE(array, mask_image=mask, device=best_device, **options)
    assert (expected != TEXTURE(array, device=best_device, **options)).any()
    for given in dask.array.from_array(mask, 5), xarray.DataArray(mask), itk.image_from_array(mask.view(np.uint8)):
        lazy = dask.array.from_array(array, (9, 13))
        result = itk.accel.map_blocks(TEXTURE, lazy, mask_image=given, device=best_device, **options)
        np.testing.assert_array_equal(result, expected, strict=True)


def test_moments_of_tiles_and_back(best_device, noise):
    array, options = noise((20, 30)), {"order": 2, "tile_size": [6, 4], "device": best_device}
    moments = assert_equals_whole(itk.accel_legendre_moments_image_filter, array, chunks=7, scope="tiles", **options)
    assert_equals_whole(itk.accel_legendre_reconstruction_image_filter, moments.compute(), chunks=2, **options)


@pytest.mark.parametrize("mode", ["same", "valid"])
@pytest.mark.parametrize("shape", [(20, 30), (3, 30)])
def test_periodic_border(best_device, mode, shape, noise):
    options = {"kernel_image": KERNEL[:2], "boundary_condition": itk.PeriodicBoundaryCondition[PLANE]()}
    for device in best_device, "itk":
        assert_equals_whole(
            CONVOLUTION, noise(shape), chunks=(2, 11), output_region_mode=mode, device=device, **options
        )


def test_options_may_be_values_of_itk(best_device, noise):
    array, constant = noise((12, 14)), itk.ConstantBoundaryCondition[PLANE]()
    constant.SetConstant(7)
    kernel = itk.CastImageFilter[PLANE, PLANE].New(itk.accel.image_view_from_array(np.float32(KERNEL[:, :1])))
    assert_equals_whole(CONVOLUTION, array, chunks=5, kernel_image=kernel, boundary_condition=constant)
    options = {"body": "return Input0(1, -1);", "radius": itk.Size[2]([1, 1]), "device": best_device}
    assert_equals_whole(OWN, array, chunks=5, **options)

    fft, options = itk.accel_fft_convolution_image_filter, {"ttype": (PLANE, PLANE, PLANE, itk.F), "device": "itk"}
    lazy = itk.accel.map_blocks(fft, dask.array.from_array(array, 5), kernel_image=KERNEL, **options)
    bound = 1e-5 * array.max() * KERNEL.sum()
    np.testing.assert_allclose(lazy, CONVOLUTION(array, kernel_image=KERNEL), rtol=0, atol=bound)


def test_spacing_is_given_or_comes_from_coordinates(noise):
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


@pytest.mark.parametrize(("border", "count"), [("ZeroFluxNeumann", 4), ("Periodic", 9)])
def test_corner_reads_only_its_neighbours(border, count):
    read = set()

    def ones(block_id):
        read.add(block_id)
        return np.ones((8, 8), np.float32)

    array = dask.array.map_blocks(ones, chunks=((8,) * 10,) * 2, meta=np.empty((0, 0), np.float32))
    condition = getattr(itk, f"{border}BoundaryCondition")[PLANE]()
    result = itk.accel.map_blocks(CONVOLUTION, array, kernel_image=np.ones((3, 3)), boundary_condition=condition)
    np.testing.assert_array_equal(result[-2:, -2:], np.full((2, 2), 9))
    assert len(read) == count


def test_image_may_be_larger_than_memory():
    huge = dask.array.ones((2**17, 2**17), chunks=2**12, dtype=np.uint8)
    result = itk.accel.map_blocks(CONVOLUTION, huge, kernel_image=np.ones((3, 3)))
    np.testing.assert_array_equal(result[-2:, -2:], np.full((2, 2), 9))


@pytest.mark.parametrize(
    ("name", "shape", "dtype", "options"),
    [
        ("canny_edge_detection", (20, 30), "float32", {}),
        ("sobel_canny", (20, 30), "uint8", {}),
        ("complex_to_complex_fft", (20, 30), "complex64", {}),
        ("coil_sensitivity", (3, 2, 20, 30), "complex64", {"coil_axis": 2}),
        ("root_sum_of_squares_reconstruction", (2, 20, 30), "complex128", {}),
        ("coil_combination", (2, 20, 30), "complex64", {"sensitivity_maps": np.ones((2, 20, 30))}),
        ("sense_reconstruction", (2, 20, 30), "complex64", {"mask_image": np.ones((20, 1))}),
        ("total_variation_reconstruction", (2, 20, 30), "complex64", {}),
        ("cooccurrence_features", (20, 30), "uint8", {"radius": 2}),
        ("local_binary_pattern", (20, 30), "uint8", {"compute_histograms": True}),
        ("zernike_moments", (2000, 3000), "float32", {}),
        ("legendre_moments", (2000, 3000), "float32", {}),
    ],
)
@pytest.mark.parametrize("chunks", [8, -1])
def test_refuses_what_is_not_local(name, shape, dtype, options, chunks):
    array = dask.array.ones(shape, dtype=dtype, chunks=(chunks, *shape[1:]))
    with pytest.raises(ValueError, match="ImageFilter is not local"):
        itk.accel.map_blocks(getattr(itk, f"accel_{name}_image_filter"), array, **options)


def test_devices_may_be_one_string(best_device, noise):
    for devices, on_device in (best_device, True), (f"itk,{best_device}", False):
        itk.AccelConfiguration.ResetStatistics()
        itk.accel.map_blocks(CONVOLUTION, noise((20, 30)), kernel_image=KERNEL, devices=devices).compute()
        assert (itk.AccelConfiguration.GetStatistics().kernel_launches > 0) == on_device


@pytest.mark.parametrize(
    ("gpus", "configured", "expected"),
    [
        (["cuda:0", "cuda:1", "opencl:0", "opencl:1"], "auto", ["cuda:0", "cuda:1", "cuda:0"]),
        (["opencl:0", "opencl:1"], "auto", ["opencl:0", "opencl:1", "opencl:0"]),
        (["cuda:0", "cuda:1"], "cuda:1", [""] * 3),
        ([], "auto", [""] * 3),
    ],
)
def test_workers_take_turns_at_the_gpus(gpus, configured, expected, monkeypatch):
    devices = [itk.accel.DeviceInfo(name, "", 0, name not in gpus, True) for name in [*gpus, "opencl:2"]]
    monkeypatch.setattr(itk.AccelConfiguration, "GetDevices", lambda: devices)
    monkeypatch.setattr(itk.AccelConfiguration, "GetDevice", lambda: configured)
    monkeypatch.setattr(_workers, "_rank", iter(range(3)).__next__)
    assert [_workers.own_device(None) for _ in range(3)] == expected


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
    options = {"sigma": 1.5, "ttype": (type(image), type(image)), "devices": [best_device, "itk"]}
    smooth = itk.accel.map_blocks(GAUSSIAN, source, spacing=(1, 1, 2), **options)
    # A new worker gets a pickled copy of the settings, so they cannot hold the client itself.
    with client.as_current(), dask.config.set(scheduler="distributed"):
        smooth.map_blocks(die_once, meta=volume[:0, :0, :0]).to_zarr(tmp_path / "out.zarr")
    np.testing.assert_array_equal(zarr.open_array(tmp_path / "out.zarr"), expected)
    assert marker.exists() == kills_a_worker

    # One worker has the device and the other ITK's code, also once one has been replaced.
    client.wait_for_workers(2, timeout=120)
    assert (client.run(os.getpid) != workers) == kills_a_worker
    client.run(count_launches)
    for gain, worker in enumerate(client.run(os.getpid), 1):
        lazy = itk.accel.map_blocks(GAUSSIAN, gain * volume, sigma=1, devices=[best_device, "itk"])
        client.compute(lazy, workers=[worker]).result()
    assert sorted(launches > 0 for launches in client.run(count_launches).values()) == [False, True]
