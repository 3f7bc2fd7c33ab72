"""The packages of the project's environment, and their installation, one prefix a group."""

import fcntl
import importlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple


class Group(NamedTuple):
    installer: Literal["conda", "pip"]
    packages: tuple[str, ...]


GROUPS = {
    "build": Group(
        "conda",
        (
            "gxx_linux-64 16.*",
            "cmake >=4.4",
            "ninja",
            "ccache >=4.12",
            "libitk-devel >=5.4.7,<6",
            "gtest",
            "ocl-icd",
            "cuda-nvrtc 12.9.*",  # Serves 12.x and 13.x drivers alike.
        ),
    ),
    # PoCL pins another hwloc than ITK does, so the two cannot share a prefix.
    "pocl": Group("conda", ("pocl-cpu >=7",)),
    # Linters are pinned because each release formats or warns differently.
    "tools": Group(
        "conda",
        (
            "clang-format 22.*",
            "clang-tools 22.*",
            "clang-22",  # Holds the built-in headers that clang-tidy needs.
            "ruff 0.16.*",
            "mypy 2.3.*",
            "python 3.11.*",
            "numpy",
            "scikit-image 0.26.*",
            "mpmath",
            "mahotas",
            "py-opencv 4.* headless*",
        ),
    ),
    # All that builds the wheel.
    "wrapping": Group(
        "conda",
        (
            "gxx_linux-64 11.*",  # The wheel runs on the system's libstdc++, which may be this old.
            "sysroot_linux-64 2.28.*",
            "cmake >=4.4",
            "ninja",
            "ccache >=4.12",
            "castxml 0.7.*",
            "swig 4.3.*",  # Modules share their types only with those of the same SWIG runtime, as ITK 5.4's are.
            "doxygen",
            "tbb-devel 2021.9.*",  # As in ITK's wheels. Later builds need a newer libstdc++.
            "python 3.11.*",
            "python-build",
            "scikit-build-core",
            "auditwheel",
            "patchelf",
            "rsync",
        ),
    ),
    # Only a machine with NVIDIA's driver gets this.
    "cufft": Group("pip", ("nvidia-cufft-cu12==11.4.*", "nvidia-nvjitlink-cu12==12.9.*")),
    # For the viewer alone. The smaller vtk-base lacks a library that its CMake package names. Later versions
    # bring a Mesa that hides the system's, and whose LLVM crashes beside PoCL's.
    "vtk": Group("conda", ("vtk 9.4.*",)),
    # Only its MR volume is used.
    "data": Group("pip", ("nilearn==0.14.1",)),
}
RATTLER = Group("pip", ("py-rattler==0.30.*",))


class SetupError(Exception):
    """The environment cannot be created; the message says why."""


def ensure_installed(home: Path, names: Sequence[str]) -> None:
    """Install each named group into home/NAME, unless it is already complete and current."""
    if all(_is_current(home / name, GROUPS[name]) for name in names):
        return
    if any(character.isspace() for character in str(home)):
        raise SetupError(
            f"conda-forge's compilers do not work in a path with spaces, such as '{home}'. "
            "Move the checkout, or make .env a symbolic link to a folder without spaces."
        )
    home.mkdir(parents=True, exist_ok=True)
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for name in names:
            _install(home / name, GROUPS[name])


def _stamp_file(prefix: Path) -> Path:
    return prefix.with_suffix(".installed")


def _stamp_text(prefix: Path, group: Group) -> str:
    # Conda writes the prefix into the files it installs, so a moved prefix is out of date too.
    return "\n".join([str(prefix), *group.packages, ""])


def _is_current(prefix: Path, group: Group) -> bool:
    stamp = _stamp_file(prefix)
    return prefix.is_dir() and stamp.is_file() and stamp.read_text() == _stamp_text(prefix, group)


def _install(prefix: Path, group: Group) -> None:
    if _is_current(prefix, group):
        return
    print(f"Installing into {prefix}: {', '.join(group.packages)}", file=sys.stderr)
    # The stamp goes first and returns last, so an interrupted run is never taken for a finished one.
    _stamp_file(prefix).unlink(missing_ok=True)
    if prefix.exists():
        shutil.rmtree(prefix)
    if group.installer == "pip":
        _install_with_pip(prefix, group.packages)
    else:
        _install_with_rattler(prefix, group.packages)
    _stamp_file(prefix).write_text(_stamp_text(prefix, group))


def _install_with_pip(prefix: Path, packages: Sequence[str]) -> None:
    options = ["--quiet", "--no-deps", "--no-compile", "--no-cache-dir", "--target", str(prefix)]
    pip = subprocess.run(
        [sys.executable, "-m", "pip", "install", *options, *packages],
        env={**os.environ, "PIP_ROOT_USER_ACTION": "ignore"},
        stdout=sys.stderr,
        check=False,
    )
    if pip.returncode != 0:
        raise SetupError(f"pip could not install {', '.join(packages)}. Set-up needs Python 3.10 or later, with pip.")


def _install_with_rattler(prefix: Path, packages: Sequence[str]) -> None:
    # Imported here to keep the start of an up-to-date environment quick.
    import asyncio

    home = prefix.parent
    _install(home / "rattler", RATTLER)
    sys.path.insert(0, str(home / "rattler"))
    importlib.invalidate_caches()
    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            packages,
            gateway=rattler.Gateway(cache_dir=home / "cache/repodata"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=home / "cache/packages", show_progress=sys.stderr.isatty())

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # Rattler's exceptions share no base class.
        raise SetupError(f"could not install {prefix.name} from conda-forge: {error}") from error
