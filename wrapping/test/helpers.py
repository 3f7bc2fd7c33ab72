import subprocess
import sys
import textwrap

import numpy as np


def convolve(array, kernel):
    """Convolution with an odd kernel and replicated borders. Axes beyond the kernel's are channels."""
    kernel = np.asarray(kernel, float)
    kernel = kernel.reshape(kernel.shape + (1,) * (array.ndim - kernel.ndim))
    padded = np.pad(array, [(size // 2, size // 2) for size in kernel.shape], mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape)
    return np.tensordot(windows, np.flip(kernel), kernel.ndim).astype(array.dtype)


def run_python(program, *arguments):
    """Runs a program in a new interpreter, which has to end cleanly, and returns what it printed."""
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", textwrap.dedent(program), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout
