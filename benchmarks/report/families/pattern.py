"""Local binary patterns, beside scikit-image and a plain CuPy kernel. No GPU library has them."""

from report.peers import noise, time_on_device, time_on_host
from report.rows import Row, Run, Table, Work, describe, pixels

SMALL = (2048, 2048)
PLANE = (8192, 8192)
KERNEL = "CuPy, one pixel a thread"
KERNEL_SOURCE = """
extern "C" __global__ void patterns(const unsigned char* image, unsigned char* codes, int width, int height)
{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int dx[8] = {1, 1, 0, -1, -1, -1, 0, 1}, dy[8] = {0, -1, -1, -1, 0, 1, 1, 1};
  const int centre = image[y * width + x];
  int code = 0;
  #pragma unroll
  for (int p = 0; p < 8; ++p) {
    const unsigned u = x + dx[p], v = y + dy[p];
    code |= ((u < width && v < height ? image[v * width + u] : 0) >= centre) << p;
  }
  codes[y * width + x] = code;
}
"""


def _scikit_image() -> float:
    import numpy
    from skimage.feature import local_binary_pattern

    image = numpy.random.default_rng(0).integers(0, 256, SMALL, numpy.uint8)
    return time_on_host(lambda: local_binary_pattern(image, 8, 1, "uniform"))


def _cupy_kernel() -> float:
    import cupy
    import numpy
    from skimage.feature import local_binary_pattern

    image, codes = noise(PLANE, "uint8", 256), noise(PLANE, "uint8", 0)
    kernel = cupy.RawKernel(KERNEL_SOURCE, "patterns")
    grid, arguments = (PLANE[0] // 32, PLANE[1] // 8), (image, codes, *map(numpy.int32, PLANE))
    milliseconds = time_on_device(lambda: kernel(grid, (32, 8), arguments))

    # The square's sides and corners lie on two circles.
    sides, corners = (local_binary_pattern(image[:65, :65].get(), 8, radius).astype(int) for radius in (1, 2**0.5))
    numpy.testing.assert_array_equal(codes[:64, :64].get(), (sides & 0x55 | corners & 0xAA)[:64, :64])
    return milliseconds


def _work(size: tuple[int, ...], input_bytes: int = 1) -> Work:
    return Work(pixels(size) * input_bytes, pixels(size))


def _awkward(remark: str, workload: str, size: tuple[int, ...], input_bytes: int = 1) -> Row:
    plain = Run("lbp3x3", PLANE, "resident", scale=pixels(size) * (input_bytes + 1) / (2 * pixels(PLANE)))
    title, run = f"LBP {describe(size)}, 3x3, {remark}", Run(workload, size, "resident")
    return Row(Table.AWKWARD, title, run, _work(size, input_bytes), {"plain row": plain}, {"plain row": 1 / 1.5})


ROWS = [
    Row(
        Table.END_TO_END,
        f"LBP {describe(SMALL)}, uint8, 8 points, uniform",
        Run("lbp8", SMALL, "host"),
        _work(SMALL),
        {"scikit-image": _scikit_image},
        {"scikit-image": 1500},
    ),
    Row(
        Table.RESIDENT,
        f"LBP {describe(PLANE)}, uint8, 3x3",
        Run("lbp3x3", PLANE, "resident"),
        _work(PLANE),
        {KERNEL: _cupy_kernel},
        {KERNEL: 6},
    ),
    *(
        Row(Table.RESIDENT, f"LBP {describe(PLANE)}, uint8, {n} points, uniform", Run(f"lbp{n}", PLANE, "resident"))
        for n in (8, 24)
    ),
    _awkward("uint8", "lbp3x3", (8191, 8191)),
    _awkward("int16", "lbp3x3-int16", PLANE, 2),
    _awkward("float", "lbp3x3-float", PLANE, 4),
]
