"""The libraries of the cuda extra."""

import ctypes
import os
from pathlib import Path

import itk
import pytest


@pytest.mark.parametrize("name", ["nvrtc", "cufft"])
def test_found_by_name_in_the_wheels(name):
    import nvidia

    itk.accel.devices()
    wheels = [file.resolve() for folder in nvidia.__path__ for file in Path(folder).glob(f"*/lib/lib{name}.so.*")]
    assert wheels
    for library in wheels:
        # The same handle means the same file.
        assert ctypes.CDLL(library.name, os.RTLD_NOLOAD)._handle == ctypes.CDLL(str(library))._handle
