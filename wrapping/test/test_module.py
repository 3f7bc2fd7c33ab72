import inspect
import io
import re
import runpy
from pathlib import Path

import itk
import numpy as np
import pytest
from helpers import run_python

CHECKOUT = Path(__file__).resolve().parents[2]
PUBLIC_CLASSES = sorted(
    name
    for header in CHECKOUT.glob("include/itkAccel*.h")
    for name in re.findall(r"\\class (Accel\w+)", header.read_text())
)


def test_every_public_class_is_wrapped():
    assert "AccelConfiguration" in PUBLIC_CLASSES
    assert [name for name in PUBLIC_CLASSES if not hasattr(itk, name)] == []


def test_nothing_is_wrapped_twice():
    """ITK warns of each such class whenever it loads the module."""
    modules = itk.support.base.itk_base_global_module_data
    names = {
        module: {feature.get_swig_class_name() for feature in data.get_all_template_features()}
        for module, data in modules.items()
    }
    stock = set().union(*(each for module, each in names.items() if module.startswith("ITK")))
    assert "itkImageToImageFilterIF2IF2" in stock
    assert "itkImageToImageFilterICF3IF2" in names["Accel"]
    assert names["Accel"] & stock == set()


def test_functions_are_documented():
    function = itk.accel_convolution_image_filter
    assert "ConvolutionImageFilter on a CUDA or OpenCL device" in function.__doc__
    assert "is_vector" in function.__doc__
    assert {"kernel_image", "device", "exact"} <= set(inspect.signature(function).parameters)
    assert "summed in double" in " ".join(function.process_object.values()[0].SetExact.__doc__.split())


def test_every_setter_of_an_enumeration_takes_names():
    templates = [getattr(itk, name) for name in PUBLIC_CLASSES if name.endswith("ImageFilter")]
    setters = [
        (name, setter)
        for template in templates
        for name, setter in inspect.getmembers(template.values()[0], inspect.isfunction)
        if name.startswith("Set") and re.search(r"Enums::\w+", setter.__doc__ or "")
    ]
    assert setters
    assert [name for name, setter in setters if not hasattr(setter, "__wrapped__")] == []


def test_devices():
    devices = itk.accel.devices()
    assert devices
    for device in devices:
        assert re.fullmatch(r"(cuda|opencl):\d+", device.name)
        assert device.description
        assert device.memory_bytes > 2**20
        assert itk.AccelConfiguration.GetNativeContext(device.name) > 0


def test_configuration_steers_filters(device, noise):
    itk.AccelConfiguration.SetDevice(device)
    try:
        itk.AccelConfiguration.ResetStatistics()
        accel = itk.AccelDiscreteGaussianImageFilter.New(itk.image_from_array(noise((8, 9))), variance=1)
        accel.Update()
    finally:
        itk.AccelConfiguration.SetDevice("auto")
    assert accel.GetLastDevice() == device
    assert itk.AccelConfiguration.GetStatistics().kernel_launches > 0


def test_auto_progress(device, monkeypatch, noise):
    terminal = io.StringIO()
    monkeypatch.setattr(itk.support.init_helpers, "_system_error_stream", terminal)
    itk.auto_progress(True)
    try:
        itk.accel_discrete_gaussian_image_filter(noise((8, 9)), variance=1, device=device)
    finally:
        itk.auto_progress(False)
    assert "itkAccelDiscreteGaussianImageFilterIF2IF2: 1.0" in terminal.getvalue()


def test_tqdm_example(tmp_path, noise, capsys):
    image = itk.image_from_array(noise((9, 20, 30), np.int16))
    itk.imwrite(image, tmp_path / "in.nrrd")
    example = runpy.run_path(str(CHECKOUT / "examples/smooth_with_progress.py"))
    example["main"]([str(tmp_path / "in.nrrd"), str(tmp_path / "out.nrrd"), "--sigma=2"])

    assert "100%" in capsys.readouterr().err
    np.testing.assert_array_equal(itk.imread(tmp_path / "out.nrrd"), itk.discrete_gaussian_image_filter(image, sigma=2))


@pytest.mark.parametrize("first", ["accel_discrete_gaussian_image_filter", "discrete_gaussian_image_filter"])
def test_loads_silently_and_exits_cleanly_with_objects_alive(first, best_device):
    program = """
        import sys, itk, numpy as np
        assert "itk._AccelPython" not in sys.modules
        image = itk.image_from_array(np.ones((300, 400), np.uint8))
        getattr(itk, sys.argv[1])(image, variance=1)
        on_host = itk.accel_convolution_image_filter(image, kernel_image=[[3]], device="itk")
        alive = itk.AccelConvolutionImageFilter.New(on_host, device=sys.argv[2])
        alive.SetKernelImage(itk.image_from_array(np.uint8([[2]])))
        alive.Update()
        view = itk.array_view_from_image(alive.GetOutput())
        importer = itk.AccelDeviceImageImport[type(image)].New()
        importer.SetDeviceMemory(None, None, view)
        print(view.min(), view.max())
    """
    assert run_python(program, first, best_device) == "6 6\n"


def test_stock_functions_stay_stock():
    assert itk.convolution_image_filter.__module__ == "itk.itkConvolutionImageFilterPython"
