"""Images larger than the memory limit, lists of devices, and many small images on many threads."""

import os

from report.rows import Row, Run, Table, describe

Size = tuple[int, ...]
BATCH = (512, 512, 1000)
HUGE = (2048, 2048, 1024)
HAS_ROOM_FOR_HUGE = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >= 48 << 30


def _limited(title: str, workload: str, size: Size, mebibytes: int, targets: dict[str, float]) -> Row:
    run, peer = Run(workload, size, f"limit{mebibytes}"), Run(workload, size, "host")
    return Row(Table.SCALE, f"{title} {describe(size)}, limit {mebibytes} MiB", run, None, {"no limit": peer}, targets)


def _listed(title: str, workload: str, size: Size) -> list[Row]:
    title = f"{title} {describe(size)}"
    alone = Run(workload, size, "host")
    return [
        Row(Table.SCALE, f"{title}, {remark}", Run(workload, size, mode, devices), None, {"GPU alone": alone}, targets)
        for remark, mode, devices, targets in (
            ("GPU and CPU listed", "settled", "gpu,cpu", {"GPU alone": 1 / 1.05}),
            ("GPU and CPU both made to work", "forced", "gpu,cpu", {}),
            ("one GPU listed as CUDA and OpenCL", "settled", "gpu,opencl-gpu", {"GPU alone": 1 / 1.05}),
        )
    ]


ROWS = [
    *([_limited("Gaussian, 13 taps,", "gaussian13", HUGE, 1024, {"no limit": 0.8})] if HAS_ROOM_FOR_HUGE else []),
    _limited("Canny", "canny", (512, 512, 512), 128, {}),
    *_listed("Canny", "canny", (8192, 8192)),
    *_listed("Convolution, 63²,", "convolution63", (4096, 4096)),
    Row(
        Table.SCALE,
        "Canny on 1,000 images of 512², eight threads",
        Run("canny-batch", BATCH, "8"),
        peers={"one thread": Run("canny-batch", BATCH, "1")},
        targets={"one thread": 3},
    ),
]
