"""Measures rows, and judges them against their targets."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from report.program import Program
from report.python_calls import time_function
from report.rows import Peer, Row, Run, Table, Work

FLOOR_MARGIN = 1.2
"""A time within this factor of its floor meets any target."""

FIRST_UPDATE_ALLOWANCE = 100.0
"""Milliseconds that a process's first update may take beyond opening the device."""

OPENCL_MARGINS = {Table.END_TO_END: 1.5, Table.RESIDENT: 1.3}
CONTEXT = Run("context", (0,), "first")


@dataclass(frozen=True)
class Result:
    table: str
    title: str
    accel: float | None
    opencl: float | None
    opencl_margin: float | None
    floor: float | None
    peers: dict[str, float | None]
    targets: dict[str, float]

    def is_met(self) -> bool | None:
        """None if that could not be measured."""
        peers = [self.peers[name] for name in self.targets]
        if self.accel is None or not peers or None in peers:
            return None
        at_floor = self.floor is not None and self.accel <= FLOOR_MARGIN * self.floor
        return at_floor or all((self.peers[name] or 0) >= ratio * self.accel for name, ratio in self.targets.items())


def floor_run(run: Run, work: Work) -> Run:
    if run.mode == "resident":
        return Run("copy", ((work.input_bytes + work.output_bytes) // 2,), "floor")
    return Run("bus", (work.input_bytes, work.output_bytes), "floor")


def floor_of(run: Run, work: Work, program: Program, teraflops: float | None) -> float | None:
    """The longer of moving the bytes, which the program has timed, and doing the arithmetic."""
    floor = program.milliseconds(floor_run(run, work))
    if floor and teraflops:
        return max(floor, 2e-9 * work.multiply_adds * (2 if work.is_double else 1) / teraflops)
    return floor


def _work_of(row: Row) -> Work | None:
    return None if row.table is Table.COLD else row.work


def _opencl_run(row: Row, program: Program) -> Run | None:
    has_both = program.find("gpu", "cuda") is not None
    return replace(row.run, device="opencl-gpu") if has_both and row.table in OPENCL_MARGINS else None


def _is_first_on_gpu(row: Row) -> bool:
    return row.run.mode == "first" and row.run.device == "gpu"


def _runs_of(peer: Peer | None) -> tuple[Run, ...]:
    if isinstance(peer, Run):
        return (peer,)
    return peer if isinstance(peer, tuple) else ()


def _time_peer(name: str, peer: Peer, program: Program) -> float | None:
    if callable(peer):
        return _attempt(name, peer, program)
    times = [program.milliseconds(run) for run in _runs_of(peer)]
    return None if None in times else sum(filter(None, times))


def time_in_python(run: Run, program: Program) -> float | None:
    action = partial(time_function, run, program.resolve(run.device))
    return _attempt(f"{run.workload} from Python", action, program)


def _attempt(name: str, action: Callable[[], float | None], program: Program) -> float | None:
    try:
        return action()
    except ImportError as error:
        print(f"{name} is left out: {error}", file=sys.stderr)
    except Exception as error:  # One failed peer must not cost the whole run.
        program.errors.append(f"{name}: {error!r}")
    return None


def measure(rows: list[Row], program: Program, teraflops: float | None) -> list[Result]:
    runs = [CONTEXT] if any(map(_is_first_on_gpu, rows)) else []
    for row in rows:
        work = _work_of(row)
        candidates = [
            None if row.table is Table.PYTHON else row.run,
            floor_run(row.run, work) if work else None,
            _opencl_run(row, program),
            *row.peers.values(),
        ]
        runs += [run for candidate in candidates for run in _runs_of(candidate)]
    program.compile(runs)
    program.measure(runs)

    results = []
    for row in rows:
        work, opencl_run = _work_of(row), _opencl_run(row, program)
        floor = floor_of(row.run, work, program, teraflops) if work else None
        peers = {name: _time_peer(name, peer, program) for name, peer in row.peers.items()}
        targets = row.targets
        if _is_first_on_gpu(row) and (context := program.milliseconds(CONTEXT)):
            name = f"opening the device + {FIRST_UPDATE_ALLOWANCE:.0f} ms"
            peers, targets = {name: context + FIRST_UPDATE_ALLOWANCE}, {name: 1.0}
        opencl = program.milliseconds(opencl_run) if opencl_run else None
        accel = time_in_python(row.run, program) if row.table is Table.PYTHON else program.milliseconds(row.run)
        results.append(
            Result(row.table.value, row.title, accel, opencl, OPENCL_MARGINS.get(row.table), floor, peers, targets)
        )
    return results
