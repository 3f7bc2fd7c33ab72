"""CuPy and PyTorch arrays on a GPU."""

import types

import itk
import numpy as np
import pytest
from helpers import convolve, run_python

pytestmark = pytest.mark.cuda

# Long enough that all the host's calls come before the stream moves on.
STALL_CYCLES = 300_000_000


def cupy_library():
    import cupy

    spin = "long long start = clock64(); while (clock64() - start < cycles) {} done = 0"
    stall = cupy.ElementwiseKernel("int64 cycles", "int8 done", spin, "stall")
    return types.SimpleNamespace(
        upload=cupy.asarray,
        download=cupy.asnumpy,
        from_dlpack=cupy.from_dlpack,
        new_stream=lambda: cupy.cuda.Stream(non_blocking=True),
        stall=lambda: stall(STALL_CYCLES, cupy.empty(1, cupy.int8)),
        synchronize=cupy.cuda.runtime.deviceSynchronize,
    )


def torch_library():
    import torch

    return types.SimpleNamespace(
        upload=lambda array: torch.from_numpy(array).cuda(),
        download=lambda tensor: tensor.cpu().numpy(),
        from_dlpack=torch.from_dlpack,
        new_stream=lambda: torch.cuda.stream(torch.cuda.Stream()),
        stall=lambda: torch.cuda._sleep(STALL_CYCLES),
        synchronize=torch.cuda.synchronize,
    )


@pytest.fixture(params=[cupy_library, torch_library], ids=["cupy", "torch"])
def library(request):
    return request.param()


def scaling(source, factor):
    return itk.AccelConvolutionImageFilter.New(source, kernel_image=itk.image_from_array(np.float32([[factor]])))


@pytest.mark.parametrize(
    ("dtype", "shape", "is_vector"),
    [
        ("float32", (30, 41), False),
        ("int16", (9, 30, 41), False),
        ("complex64", (30, 41), False),
        ("uint8", (30, 41, 3), True),
    ],
)
def test_no_host_copy(library, dtype, shape, is_vector, noise):
    array = noise(shape, dtype, below=14)
    kernel = noise((1,) * (len(shape) - is_vector - 2) + (3, 3), below=3)
    on_gpu = library.upload(array)
    itk.AccelConfiguration.ResetStatistics()

    result = itk.accel_convolution_image_filter(on_gpu, kernel_image=library.upload(kernel), is_vector=is_vector)

    statistics = itk.AccelConfiguration.GetStatistics()
    assert (statistics.bytes_uploaded, statistics.bytes_downloaded) == (0, 0)
    assert type(result) is type(on_gpu)
    np.testing.assert_array_equal(library.download(result), convolve(array, kernel), strict=True)


def test_views(library, noise):
    array, kernel = noise((30, 41)), noise((3, 3), below=9)
    for view in lambda a: a.T, lambda a: a[:, ::2], lambda a: a[1:]:
        result = itk.accel_convolution_image_filter(view(library.upload(array)), kernel_image=kernel)
        np.testing.assert_array_equal(library.download(result), convolve(view(array), kernel))
    with pytest.raises(ValueError, match="contiguous"):
        itk.accel.from_dlpack(library.upload(array).T)


def test_pipeline_is_ordered_with_the_stream(library, noise):
    array = noise((2000, 2100))
    with library.new_stream():
        on_gpu = library.upload(array)
        importer = itk.accel.from_dlpack(on_gpu)
        accel = scaling(importer, 2)
        # The first round compiles and allocates, which may wait for the device.
        for _ in range(3):
            library.stall()
            on_gpu += 1
            importer.Modified()
            result = library.from_dlpack(itk.accel.to_dlpack(accel)) + 0
            on_gpu += 10
            np.testing.assert_array_equal(library.download(result), 2 * (array + 1))
            array += 11


def test_function_is_ordered_with_the_stream(library, noise):
    array = noise((2000, 2100))
    with library.new_stream():
        on_gpu = library.upload(array)
        for _ in range(3):
            library.stall()
            result = itk.accel_convolution_image_filter(on_gpu + 1, kernel_image=[[2]])
            on_gpu += 10
            np.testing.assert_array_equal(library.download(result), 2 * (array + 1))
            array += 10


def test_result_is_not_reused_before_its_stream_has_read_it(library, noise):
    array = noise((2000, 2100))
    on_gpu = library.upload(array)
    library.synchronize()
    for _ in range(3):
        with library.new_stream():
            result = itk.accel_convolution_image_filter(on_gpu, kernel_image=[[2]])
            library.stall()
            copy = result + 0
        # By now only the result refers to the stream.
        del result
        with library.new_stream():
            itk.accel_convolution_image_filter(on_gpu, kernel_image=[[3]])
        library.synchronize()
        np.testing.assert_array_equal(library.download(copy), 2 * array)


def test_stock_filters_at_either_end(library, noise):
    array = noise((30, 41))
    importer = itk.accel.from_dlpack(library.upload(array))
    doubled = itk.ConvolutionImageFilter.New(importer, kernel_image=itk.image_from_array(np.float32([[2]])))
    np.testing.assert_array_equal(library.download(library.from_dlpack(itk.accel.to_dlpack(doubled))), 2 * array)


def test_bad_tensors_are_named():
    import torch

    for tensor, error, cause in [
        (torch.zeros(4, 4, dtype=torch.float16), TypeError, "float16"),
        (torch.zeros(4, 4, dtype=torch.bfloat16), TypeError, "16 bits"),
        (torch.zeros(4, 4, requires_grad=True), BufferError, "gradient"),
        (torch.zeros(0, 4), RuntimeError, "empty"),
    ]:
        with pytest.raises(error, match=cause):
            itk.accel_discrete_gaussian_image_filter(tensor.cuda())


def test_tensor_on_the_host(noise):
    import torch

    array, kernel = noise((30, 41)), noise((3, 3), below=9)
    result = itk.accel_convolution_image_filter(torch.from_numpy(array).T, kernel_image=torch.from_numpy(kernel))
    assert torch.equal(result, torch.from_numpy(convolve(array.T, kernel)))


def test_exits_cleanly_with_results_alive():
    program = """
        import cupy, itk, torch
        arrays = cupy.ones((30, 41), "f4"), torch.ones(30, 41, device="cuda")
        importers = [itk.accel.from_dlpack(array) for array in arrays]
        results = [itk.accel_convolution_image_filter(array, kernel_image=[[2]]) for array in arrays]
        print(*(int(result.max()) for result in results))
    """
    assert run_python(program) == "2 2\n"


@pytest.mark.parametrize(
    ("function", "shape", "options"),
    [
        ("discrete_gaussian", (30, 41), {"variance": 2}),
        ("canny_edge_detection", (30, 41), {"variance": 1, "lower_threshold": 1, "upper_threshold": 3}),
        ("sobel_canny", (30, 41), {"lower_threshold": 50, "upper_threshold": 100}),
        ("local_binary_pattern", (30, 41), {}),
        ("color_conversion", (30, 41, 3), {}),
        ("kernel", (30, 41), {"body": "return in0 + 1;"}),
    ],
)
def test_every_filter_gives_what_it_gives_from_the_host(library, function, shape, options, noise):
    array, run = noise(shape, np.uint8), getattr(itk, f"accel_{function}_image_filter")
    expected = run(array, device="cuda:0", **options)
    assert expected.any()
    np.testing.assert_array_equal(library.download(run(library.upload(array), **options)), expected, strict=True)
