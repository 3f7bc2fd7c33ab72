"""Shares a machine's devices out among the Dask workers on it."""

import fcntl
import itertools
import socket
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import itk

_lock = threading.Lock()
_claims: "weakref.WeakKeyDictionary[object, tuple[int, IO[str]]]" = weakref.WeakKeyDictionary()


def _claim_rank(folder: Path) -> tuple[int, IO[str]]:
    """Take the lowest rank that no living worker holds. A killed worker's lock passes to its replacement."""
    ranks = itertools.count()
    while True:
        rank = next(ranks)
        file = (folder / f"itk-accel-{socket.gethostname()}-{rank}.rank").open("a")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
        else:
            return rank, file


def _rank() -> int:
    """Return this worker's place among those on its machine, or 0 outside a cluster."""
    if "distributed" not in sys.modules:
        return 0
    try:
        worker = sys.modules["distributed"].get_worker()
    except ValueError:
        return 0
    with _lock:
        if worker not in _claims:
            _claims[worker] = _claim_rank(Path(worker.local_directory).parent)
        return _claims[worker][0]


def _gpus() -> list[str]:
    """Return the GPUs of the best back end, since CUDA and OpenCL may list the same card."""
    names = [device.name for device in itk.AccelConfiguration.GetDevices() if not device.is_cpu]
    return [name for name in names if name.partition(":")[0] == names[0].partition(":")[0]]


def own_device(devices: Sequence[str] | None) -> str:
    """Return this worker's device among those given, by default its machine's GPUs. Empty follows the configuration."""
    if devices is None:
        devices = _gpus() if itk.AccelConfiguration.GetDevice() == "auto" else []
    return devices[_rank() % len(devices)] if devices else ""
