"""MMP files. No other encoder of them exists, so the peers are the CPU device and fixed allowances."""

from report.rows import Row, Run, Table, describe, pixels

SMALL = (512, 512)
LARGE = (4096, 4096)
CPU = "Accel on the CPU device"
ALLOWANCE = "allowance"
SCALED = f"{describe(SMALL)}, scaled"


def _on_one_core(title: str, workload: str, milliseconds: float) -> Row:
    run = Run(workload, SMALL, "host", "cpu")
    return Row(
        Table.CPU, f"MMP {describe(SMALL)}, {title}", run, None, {ALLOWANCE: lambda: milliseconds}, {ALLOWANCE: 1}
    )


ROWS = [
    Row(
        Table.END_TO_END,
        f"MMP {describe(SMALL)}, writing with λ = 50",
        Run("mmp", SMALL, "host"),
        peers={CPU: Run("mmp", SMALL, "host", "cpu"), ALLOWANCE: lambda: 250.0},
        targets={CPU: 10, ALLOWANCE: 1},
    ),
    Row(
        Table.AWKWARD,
        f"MMP {describe(LARGE)}, writing with λ = 50, end to end",
        Run("mmp", LARGE, "host"),
        peers={SCALED: Run("mmp", SMALL, "host", scale=pixels(LARGE) / pixels(SMALL))},
        targets={SCALED: 1},
    ),
    _on_one_core("reading a lossy file on one core", "mmp-read", 100),
    _on_one_core("reading a lossless file on one core", "mmp-lossless-read", 100),
    _on_one_core("writing a lossless file on one core", "mmp-lossless", 250),
]
