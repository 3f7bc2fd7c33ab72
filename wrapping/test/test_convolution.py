import itk
import numpy as np
import pytest
from helpers import convolve

SHAPE = (5, 6, 7, 9)
WRAPPED = list(itk.AccelConvolutionImageFilter.keys())


@pytest.mark.parametrize("types", WRAPPED, ids=lambda types: types[0].__name__ + types[1].__name__)
def test_every_wrapped_type(types, noise):
    image, kernel = types[0].New(), types[1].New()
    dimension = image.GetImageDimension()
    image.SetNumberOfComponentsPerPixel(2)
    for each, size in (image, SHAPE[:dimension]), (kernel, (3,) + (1,) * (dimension - 2) + (3,)):
        each.SetRegions(size)
        each.Allocate()
    pixels, weights = itk.accel.array_view_from_image(image), itk.accel.array_view_from_image(kernel)
    pixels[...] = noise(pixels.shape, pixels.dtype, below=14)
    weights[...] = noise(weights.shape, below=3)

    result = itk.accel_convolution_image_filter(image, kernel_image=kernel, device="itk")

    assert type(result) is type(image)
    np.testing.assert_array_equal(itk.accel.array_view_from_image(result), convolve(pixels, weights))


@pytest.mark.parametrize(("dtype", "dimension"), [("uint8", 2), ("int16", 3), ("float32", 2), ("float64", 4)])
def test_equals_stock(device, dtype, dimension, noise):
    image = itk.image_from_array(noise(SHAPE[:dimension], dtype))
    image.SetSpacing([0.5] * dimension)
    options = {"kernel_image": itk.image_from_array(noise((3,) * dimension, dtype)), "normalize": True}

    accel = itk.AccelConvolutionImageFilter.New(image, device=device, exact=True, **options)
    accel.Update()

    assert accel.GetLastDevice() == device
    assert accel.GetOutput().GetSpacing() == image.GetSpacing()
    np.testing.assert_array_equal(accel.GetOutput(), itk.convolution_image_filter(image, **options))


def test_connects_to_stock_filters(device, noise):
    kernel = noise((3, 5), below=4)
    median = itk.MedianImageFilter.New(itk.image_from_array(noise((20, 30))))
    accel = itk.AccelConvolutionImageFilter.New(median, kernel_image=itk.image_from_array(kernel), device=device)
    mean = itk.MeanImageFilter.New(accel)
    assert isinstance(accel, itk.ConvolutionImageFilter[itk.template(accel)[1]])

    for radius in 1, 2:
        median.SetRadius(radius)
        mean.Update()
        expected = convolve(itk.array_from_image(median.GetOutput()), kernel)
        np.testing.assert_array_equal(mean.GetOutput(), itk.mean_image_filter(expected))


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("kind", [list, np.array, np.float32, lambda k: itk.image_from_array(np.float32(k))])
def test_kernel_of_another_type_keeps_its_fractions(best_device, dtype, kind, noise):
    array, kernel = noise((8, 9), dtype), [[0.25, 0.5, 0.125]]
    result = itk.accel_convolution_image_filter(array, kernel_image=kind(kernel), device=best_device)
    np.testing.assert_array_equal(result, convolve(array, kernel), strict=True)


def test_channels_of_an_array(device, noise):
    array, kernel = noise((8, 9, 3), np.uint8, below=14), noise((3, 3), below=3)
    result = itk.accel_convolution_image_filter(array, kernel_image=kernel, is_vector=True, device=device)
    np.testing.assert_array_equal(result, convolve(array, kernel), strict=True)


@pytest.mark.parametrize(
    "valid", ["valid", "VALID", itk.ConvolutionImageFilterBaseEnums.ConvolutionImageFilterOutputRegion_VALID]
)
def test_output_region_by_name(valid, noise):
    array, kernel = noise((8, 9)), noise((3, 3), below=4)
    result = itk.accel_convolution_image_filter(array, kernel_image=kernel, output_region_mode=valid)
    np.testing.assert_array_equal(result, convolve(array, kernel)[1:-1, 1:-1])


def test_boundary_condition_from_the_stock_wheel(device, noise):
    array = noise((8, 9))
    periodic = itk.PeriodicBoundaryCondition[itk.Image[itk.F, 2]]()
    options = {"kernel_image": [[0, 0, 1]], "boundary_condition": periodic, "device": device}
    launches = itk.AccelConfiguration.GetStatistics().kernel_launches

    np.testing.assert_array_equal(itk.accel_convolution_image_filter(array, **options), np.roll(array, 1, axis=1))
    assert itk.AccelConfiguration.GetStatistics().kernel_launches > launches


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({}, RuntimeError, "KernelImage"),
        ({"kernel_image": [1, 2, 1]}, ValueError, r"2-D image .* shape \(3,\)"),
        ({"kernel_image": [[1j]]}, ValueError, "real kernel"),
        ({"kernel_image": [[1]], "device": "cuda:99"}, RuntimeError, "cuda:99"),
        ({"kernel_image": [[1]], "output_region_mode": "full"}, ValueError, "'full'.*SAME, VALID"),
        ({"kernel_image": [[1]], "output_region_mode": 7}, ValueError, "7.*SAME, VALID"),
        ({"kernel_image": [[1]], "colour": 1}, AttributeError, "SetColour"),
    ],
)
def test_bad_options_are_named(options, error, cause, noise):
    with pytest.raises(error, match=cause):
        itk.accel_convolution_image_filter(noise((8, 9)), **options)
