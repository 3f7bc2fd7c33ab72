"""The build backend: scikit-build-core, after scripts/build-wheel has made the ITK build tree that wrapping needs."""

import os
import subprocess
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import build_sdist, prepare_metadata_for_build_wheel

__all__ = ["build_sdist", "build_wheel", "prepare_metadata_for_build_wheel"]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, list[str] | str] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if any(key.startswith("cmake.define.ITK_DIR") for key in config_settings or {}):
        return str(build.build_wheel(wheel_directory, config_settings, metadata_directory))
    # Pip isolates a build through PYTHONPATH, which would hide pip itself from the environment's set-up.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    wheel = subprocess.check_output(["scripts/build-wheel", wheel_directory], env=environment, text=True)
    return Path(wheel.strip()).name
