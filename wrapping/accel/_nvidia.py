"""Loads the libraries in NVIDIA's wheels, where the dynamic loader does not look, so that Accel finds them by name."""

import contextlib
import ctypes
import importlib.util
from pathlib import Path

# Each comes after the one that it needs.
_LIBRARIES = ("nvrtc-builtins", "nvrtc", "cufft")


def load_libraries() -> None:
    wheels = importlib.util.find_spec("nvidia")
    folders = wheels.submodule_search_locations if wheels else None
    for name in _LIBRARIES:
        for folder in folders or ():
            for library in Path(folder).glob(f"*/lib/lib{name}.so.*"):
                # Another package's broken copy must not stop OpenCL. Naming a CUDA device reports what is missing.
                with contextlib.suppress(OSError):
                    ctypes.CDLL(str(library))
