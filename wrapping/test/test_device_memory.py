"""Import, export and DLPack capsules, on any device."""

import weakref

import itk
import numpy as np
import pytest
from helpers import convolve


class Owner:
    pass


def upload(source, device):
    exporter = itk.AccelDeviceImageExport.New(source, device=device)
    exporter.Update()
    return exporter.GetDeviceMemory()


def importer_of(memory, like, device):
    importer = itk.AccelDeviceImageImport[type(like)].New(device=device, region=like.GetLargestPossibleRegion())
    importer.SetNumberOfComponentsPerPixel(like.GetNumberOfComponentsPerPixel())
    importer.SetDeviceMemory(memory.address, None, memory.owner)
    return importer


@pytest.mark.parametrize("types", list(itk.AccelDeviceImageImport.keys()), ids=lambda types: types[0].__name__)
def test_round_trip_of_every_wrapped_type(best_device, types, noise):
    image = types[0].New()
    image.SetNumberOfComponentsPerPixel(2)
    image.SetRegions((5, 6, 7, 9)[: image.GetImageDimension()])
    image.Allocate()
    pixels = itk.accel.array_view_from_image(image)
    pixels[...] = noise(pixels.shape, pixels.dtype)

    importer = importer_of(upload(image, best_device), image, best_device)

    importer.Update()
    np.testing.assert_array_equal(itk.accel.array_view_from_image(importer.GetOutput()), pixels)
    assert itk.accel._images.shape_of(image, image.GetLargestPossibleRegion()) == pixels.shape
    assert itk.accel._images.dtype_of(types[0]) == pixels.dtype
    assert pixels.shape[: image.GetImageDimension()] == (9, 7, 6, 5)[-image.GetImageDimension() :]


def test_filter_between_import_and_export(device, noise):
    array, kernel = noise((20, 30)), noise((3, 3), below=9)
    image = itk.image_from_array(array)
    importer = importer_of(upload(image, device), image, device)
    accel = itk.AccelConvolutionImageFilter.New(importer, kernel_image=itk.image_from_array(kernel), device=device)

    result = importer_of(upload(accel, device), image, device)

    assert accel.GetOutput().GetBufferedRegion().GetNumberOfPixels() == 0
    result.Update()
    np.testing.assert_array_equal(itk.array_from_image(result.GetOutput()), convolve(array, kernel))


def test_importer_keeps_its_owner():
    owner = Owner()
    alive = weakref.ref(owner)
    importer = itk.AccelDeviceImageImport[itk.Image[itk.F, 2]].New()
    importer.SetDeviceMemory(None, None, owner)
    del owner
    assert alive()
    del importer
    assert not alive()


def test_describes_numpy_capsules(noise):
    array = noise((4, 1, 6), np.int16)[1:]
    assert itk.PyAccelDLPack.Describe(array.__dlpack__()) == (array.ctypes.data, 0, 16, (3, 1, 6), True)
    assert not itk.PyAccelDLPack.Describe(array.T.__dlpack__())[-1]
    with pytest.raises(TypeError, match="capsule"):
        itk.PyAccelDLPack.Describe(array)


@pytest.mark.parametrize("is_consumed", [False, True])
def test_capsule_keeps_its_owner(is_consumed, noise):
    array = noise((4, 6))

    class Producer:
        def __dlpack__(self, **_):
            return itk.PyAccelDLPack.MakeCapsule(array.ctypes.data, self, 1, 0, 2, 32, array.shape)

    producer = Producer()
    alive = weakref.ref(producer)
    holder = np.from_dlpack(producer) if is_consumed else producer.__dlpack__()
    del producer
    assert alive()
    if is_consumed:
        np.testing.assert_array_equal(holder, array)
    del holder
    assert not alive()


def test_dlpack_refuses_other_memory(noise):
    with pytest.raises(TypeError, match="not in CUDA memory"):
        itk.accel.from_dlpack(noise((4, 6)))
    with pytest.raises(ValueError, match="opencl:0"):
        itk.accel.to_dlpack(itk.image_from_array(noise((4, 6))), device="opencl:0")
