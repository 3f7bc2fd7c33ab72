import itk
import numpy as np
import pytest

DEVICES = [device.name for device in itk.accel.devices()]


def pytest_report_header():
    return f"devices: {', '.join(DEVICES) or 'none'}"


def pytest_collection_modifyitems(config, items):
    if not any(name.startswith("cuda") for name in DEVICES):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("cuda")])
        items[:] = [item for item in items if not item.get_closest_marker("cuda")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except RuntimeError as error:
        if "PoCL before version 7" in str(error):
            pytest.skip("The MRI filters refuse PoCL before version 7.")
        raise


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


@pytest.fixture
def best_device():
    return DEVICES[0]


@pytest.fixture
def noise():
    """Makes arrays of whole numbers. With small whole weights, their sums are exact in every type and order."""
    generator = np.random.default_rng(0)

    def make(shape, dtype=np.float32, below=100):
        values = generator.integers(0, below, shape).astype(dtype)
        return values + 1j * np.flip(values) if values.dtype.kind == "c" else values

    return make
