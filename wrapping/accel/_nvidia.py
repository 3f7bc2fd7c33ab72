"""Loads the libraries in NVIDIA's wheels, where the dynamic loader does not look, so that Accel finds them by name."""

import contextlib
import ctypes
import importlib.util
from pathlib import Path


def _load(name: str) -> None:
    wheels = importlib.util.find_spec("nvidia")
    for folder in (wheels.submodule_search_locations if wheels else None) or ():
        for library in Path(folder).glob(f"*/lib/lib{name}.so.*"):
            # Another package's broken copy must not stop OpenCL. Naming a CUDA device reports what is missing.
            with contextlib.suppress(OSError):
                ctypes.CDLL(str(library))


def load_compiler() -> None:
    _load("nvrtc-builtins")
    _load("nvrtc")


def load_libraries() -> None:
    load_compiler()
    _load("cufft")
