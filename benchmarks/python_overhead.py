"""Time Python against C++, the overhead of Update(), and DLPack, where the wheel is installed. Prints Markdown."""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable

import itk
import numpy as np

# Workloads of the C++ program: a kernel's width, and the image's size with x first.
CONVOLUTIONS = [(3, (64, 64)), (7, (4096, 4096)), (5, (256, 256, 256))]
ROUNDS = 3


def median_milliseconds(action: Callable[[], object]) -> float:
    # The first run compiles, and the second pins the output.
    action()
    action()
    samples: list[float] = []
    while len(samples) < 5 or sum(samples) < 0.16:
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
    return 1e3 * statistics.median(samples)


def operands(taps: int, size: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    generator = np.random.default_rng(0)
    return generator.random(size[::-1], np.float32), generator.random((taps,) * len(size), np.float32)


def compare_with_cpp(program: str, device: str, taps: int, size: tuple[int, ...]) -> str:
    array, kernel = operands(taps, size)
    # Copied, so that the input is in memory from ITK's allocator, as it is in C++.
    accel = itk.AccelConvolutionImageFilter.New(
        itk.image_from_array(array), kernel_image=itk.image_from_array(kernel), device=device
    )

    def update() -> None:
        accel.Modified()
        accel.UpdateLargestPossibleRegion()

    name = f"convolution{taps} {'x'.join(map(str, size))}"
    cpp, prepared, function = [], [], []
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:
        assert process.stdin and process.stdout
        for _ in range(ROUNDS):
            print(name, device, "host", file=process.stdin)
            cpp.append(float(process.stdout.readline().split("\t")[1]))
            prepared.append(median_milliseconds(update))
            function.append(
                median_milliseconds(
                    lambda: itk.accel_convolution_image_filter(array, kernel_image=kernel, device=device)
                )
            )
    return row(name, *map(statistics.median, (cpp, prepared, function)))


def time_dlpack(taps: int, size: tuple[int, ...]) -> str:
    import cupy
    import torch

    array, kernel = operands(taps, size)
    on_cupy, on_torch = cupy.asarray(array), torch.from_numpy(array).cuda()
    importer = itk.accel.from_dlpack(on_cupy)
    accel = itk.AccelConvolutionImageFilter.New(importer, kernel_image=itk.image_from_array(kernel))
    actions: list[Callable[[], object]] = [
        lambda: cupy.from_dlpack(itk.accel.to_dlpack(accel)),
        lambda: itk.accel_convolution_image_filter(on_cupy, kernel_image=kernel),
        lambda: itk.accel_convolution_image_filter(on_torch, kernel_image=kernel),
    ]

    def finished(action: Callable[[], object]) -> float:
        return median_milliseconds(lambda: (action(), torch.cuda.synchronize()))

    return row(f"convolution{taps} {'x'.join(map(str, size))}", *map(finished, actions))


def row(name: str, *milliseconds: float) -> str:
    return f"| {name} | {' | '.join(f'{value:.3f}' for value in milliseconds)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of AccelBenchmark")
    program = parser.parse_args().program
    device = itk.accel.devices()[0]

    print(f"Milliseconds on {device.description} ({device.name})\n")
    print("| Host to host | C++ `Update()` | Python `Update()` | Function on NumPy |\n|---|--:|--:|--:|")
    for taps, size in CONVOLUTIONS:
        print(compare_with_cpp(program, device.name, taps, size), flush=True)
    if device.name.startswith("cuda"):
        print("\n| On the GPU | Prepared pipeline, CuPy | Function, CuPy | Function, PyTorch |\n|---|--:|--:|--:|")
        for taps, size in CONVOLUTIONS:
            print(time_dlpack(taps, size), flush=True)


if __name__ == "__main__":
    main()
