"""The records that Accel's C++ functions return. AccelTypemaps.i fills them by position."""

from typing import NamedTuple


class DeviceInfo(NamedTuple):
    """One device. Its name, such as "cuda:0", is what a filter's `device` takes."""

    name: str
    description: str
    memory_bytes: int
    is_cpu: bool
    has_double: bool


class Statistics(NamedTuple):
    """What the process has done since `itk.AccelConfiguration.ResetStatistics()`, over all devices."""

    programs_compiled: int
    programs_loaded_from_disk: int
    kernel_launches: int
    bytes_uploaded: int
    bytes_downloaded: int
    bytes_handed_off: int
    device_allocations: int
    host_allocations: int
    device_bytes: int
    peak_device_bytes: int
    pooled_host_bytes: int


class DeviceMemory(NamedTuple):
    """A CUDA device pointer or a cl_mem, which is valid while its owner lives."""

    address: int
    owner: object
