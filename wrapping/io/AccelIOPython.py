"""The part of the wrapped module that AccelIOConfig.py describes."""

from itk.accel import _nvidia
from itk.itkAccelImageIOPython import *  # noqa: F403

swig: dict[str, object] = {}

# Compression runs kernels.
_nvidia.load_compiler()
