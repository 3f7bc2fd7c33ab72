import gc
import weakref

import itk
import numpy as np
import pytest
from helpers import convolve


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(bytearray(b"\0" + array.tobytes()), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "read-only": read_only,
    "Fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(("shape", "is_vector"), [((8, 8), False), ((7, 9, 3), True)])
def test_layout_does_not_change_the_picture(best_device, layout, shape, is_vector, noise):
    array, kernel = noise(shape), noise((3, 3), below=9)
    options = {"is_vector": is_vector, "device": best_device}
    for given, weights in (layout(array), kernel), (array, layout(kernel)):
        result = itk.accel_convolution_image_filter(given, kernel_image=weights, **options)
        np.testing.assert_array_equal(result, convolve(array, kernel), strict=True)


def test_xarray_keeps_its_axes(noise):
    import xarray

    array, kernel = noise((7, 9)), noise((3, 3), below=9)
    labelled = xarray.DataArray(np.asfortranarray(array), {"y": np.arange(7) * 2.0, "x": np.arange(9) + 5.0})
    result = itk.accel_convolution_image_filter(labelled, kernel_image=kernel)
    assert result.equals(labelled.copy(data=convolve(array, kernel)))


@pytest.mark.parametrize("dims", [("x", "y", "c"), ("c", "y", "x"), ("row", "c", "column")])
def test_xarray_is_filtered_as_it_is_indexed(dims, noise):
    import xarray

    array, kernel = noise((7, 9, 2)), noise((3, 5), below=9)
    first, second = (name for name in dims if name != "c")
    labelled = xarray.DataArray(array, {first: np.arange(7) * 2.0}, (first, second, "c"))
    expected = labelled.copy(data=convolve(array, kernel)).isel({first: slice(1, -1), second: slice(2, -2)})
    result = itk.accel_convolution_image_filter(labelled.transpose(*dims), KernelImage=kernel, OutputRegionMode="valid")
    assert result.equals(expected.transpose(*dims))


def test_xarray_gives_its_spacing(noise):
    import xarray

    array = noise((7, 9))
    result = itk.accel_discrete_gaussian_image_filter(
        xarray.DataArray(array, {"y": np.arange(7) * -2.0}, ("y", "x")), sigma=2
    )
    np.testing.assert_array_equal(result, itk.accel_discrete_gaussian_image_filter(array, variance=[4, 1]))


def test_further_arrays_take_the_geometry_of_the_first(best_device, noise):
    import xarray

    first, second = noise((7, 9, 2)), noise((7, 9, 2))
    labelled = xarray.DataArray(first, {"y": np.arange(7) * 2.0}, ("y", "x", "c"))
    options = {"body": "return in0 - in1;", "device": best_device}
    assert itk.accel_kernel_image_filter(labelled, second, **options).equals(labelled - second)
    np.testing.assert_array_equal(itk.accel_kernel_image_filter(second, labelled, **options), second - first)


@pytest.mark.parametrize(("shape", "kernel_shape"), [((6, 5), (3, 1)), ((12, 1), (3, 1)), ((6, 5, 4), (5, 1, 1))])
def test_column_stays_a_column(best_device, shape, kernel_shape, noise):
    array, kernel = noise(shape), noise(kernel_shape, below=9)
    result = itk.accel_convolution_image_filter(array, kernel_image=kernel, device=best_device)
    np.testing.assert_array_equal(result, convolve(array, kernel), strict=True)


def test_result_is_of_the_kind_of_the_input(noise):
    array = noise((7, 9))
    assert isinstance(itk.accel_convolution_image_filter(input=array, kernel_image=[[1]]), np.ndarray)
    assert isinstance(itk.accel_convolution_image_filter(itk.image_from_array(array), kernel_image=[[1]]), itk.Image)


def test_complex_arrays(best_device, noise):
    array, kernel = noise((7, 9), np.complex64), noise((3, 3), below=9)
    result = itk.accel_convolution_image_filter(array, kernel_image=kernel, device=best_device)
    np.testing.assert_array_equal(result, convolve(array, kernel), strict=True)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float64", "complex64", "complex128"])
def test_views_share_memory_and_keep_it(dtype, noise):
    array = noise((2, 3, 4), dtype)
    expected, is_alive = array.copy(), weakref.ref(array)
    image = itk.accel.image_view_from_array(array)
    assert complex(image.GetPixel([3, 1, 0])) == array[0, 1, 3]
    assert np.shares_memory(itk.accel.array_view_from_image(image), array)

    # Only the filter refers to the image now.
    accel = itk.AccelConvolutionImageFilter.New(image)
    del array, image
    gc.collect()
    np.testing.assert_array_equal(itk.accel.array_view_from_image(accel.GetInput()), expected, strict=True)
    with pytest.raises(ValueError, match="Update"):
        itk.accel.array_view_from_image(accel.GetOutput())
    del accel
    assert is_alive() is None


def test_mask_takes_the_geometry_of_the_input(best_device, noise):
    image = itk.image_from_array(noise((8, 9), np.uint8))
    image.SetSpacing((2, 3))
    options = {"compute_histograms": True, "device": best_device}
    masked = itk.accel_local_binary_pattern_image_filter(image, mask_image=noise((8, 9)) > 50, **options)
    np.testing.assert_array_equal(masked, itk.accel_local_binary_pattern_image_filter(image, **options))


def test_view_outlives_its_filter(device, noise):
    array = noise((600, 700))
    view = itk.accel_convolution_image_filter(array, kernel_image=[[2]], device=device)[1:]
    gc.collect()
    # Freed memory would go to this result, or back to the system.
    itk.accel_convolution_image_filter(array, kernel_image=[[3]], device=device)
    itk.AccelConfiguration.ReleaseMemory()
    np.testing.assert_array_equal(view, 2 * array[1:])


@pytest.mark.parametrize(
    ("array", "error", "cause"),
    [
        (np.zeros((4, 4), np.float16), TypeError, "float16"),
        (np.zeros((4, 4), bool), TypeError, "bool"),
        (np.zeros((4, 4), np.int32), TypeError, "int32"),
        (np.zeros((4, 4), np.complex64), TypeError, "not wrapped for input type.*complex"),
        (np.zeros(4, np.float32), TypeError, "1-D"),
        (np.zeros((2,) * 5, np.float32), TypeError, "5-D"),
        (np.zeros((0, 4), np.float32), RuntimeError, "empty"),
        ("head.nii", TypeError, "0-D"),
    ],
)
def test_bad_input_is_named(array, error, cause):
    with pytest.raises(error, match=cause):
        itk.accel_discrete_gaussian_image_filter(array)


def test_image_that_is_not_wrapped_is_named(noise):
    with pytest.raises(TypeError, match=r"not wrapped for input type `itk.Image\[itk.SI,2\]"):
        itk.accel_discrete_gaussian_image_filter(itk.image_from_array(noise((4, 4), np.int32)))


def test_number_of_inputs_is_checked(noise):
    for inputs in [], [noise((4, 4))] * 2:
        with pytest.raises(TypeError, match=f"one input image, not {len(inputs)}"):
            itk.accel_discrete_gaussian_image_filter(*inputs)
