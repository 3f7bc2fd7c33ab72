"""Times drawn cases on every device and through every interface, and ranks them by their distance from the floor."""

import math
from dataclasses import dataclass, replace
from random import Random

from report.cases import FAMILIES, Kind, Size, draw_size
from report.page import number, table
from report.program import Program
from report.results import floor_of, floor_run, time_in_python
from report.rows import Run

SMALLEST_PIXELS = 64 * 64
LARGEST_CPU_MULTIPLY_ADDS = 2e9
LARGEST_CPU_PIXELS = 1 << 22
OTHER_COLUMNS = ("Python", "Override", "First update", "OpenCL, end to end", "OpenCL, resident", "CPU device")


@dataclass(frozen=True)
class Case:
    kind: Kind
    size: Size

    def run(self, mode: str, device: str = "gpu") -> Run:
        return Run(self.kind.workload, self.size, mode, device)

    def tenth(self) -> "Case":
        """The same with a tenth of its longest axis."""
        axis = self.size.index(max(self.size))
        return replace(self, size=self.kind.fit((*self.size[:axis], self.size[axis] / 10, *self.size[axis + 1 :])))

    def runs(self) -> dict[str, Run]:
        runs = {"End to end": self.run("host"), "Resident": self.run("resident")}
        runs["OpenCL, end to end"] = self.run("host", "opencl-gpu")
        runs["OpenCL, resident"] = self.run("resident", "opencl-gpu")
        runs["First update"] = self.run("first")
        if self.kind.has_override:
            runs["Override"] = self.run("override")
        work = self.kind.work(self.size)
        if math.prod(self.size) <= LARGEST_CPU_PIXELS and work.multiply_adds <= LARGEST_CPU_MULTIPLY_ADDS:
            runs["CPU device"] = self.run("host", "cpu")
        return runs


def draw(seed: int, count: int, largest_bytes: int) -> list[Case]:
    random, cases = Random(seed), []
    for index in range(count):
        kind = FAMILIES[index % len(FAMILIES)](random)
        largest = largest_bytes / max(kind.input_bytes, kind.output_bytes)
        pixels = SMALLEST_PIXELS * (largest / SMALLEST_PIXELS) ** math.sqrt(random.random())
        cases.append(Case(kind, draw_size(random, kind, pixels)))
    return cases


def _row(case: Case, program: Program, teraflops: float | None) -> tuple[float, dict[str, str]]:
    runs, work = case.runs(), case.kind.work(case.size)
    times = {name: program.milliseconds(run) for name, run in runs.items()}
    cells = {"Workload": case.kind.workload, "Size": "x".join(map(str, case.size))}
    gap = 0.0
    for name in ("End to end", "Resident"):
        time, floor = times.pop(name), floor_of(runs[name], work, program, teraflops)
        cells[name] = number(time) + (f" ({number(time / floor)}x floor)" if time and floor else "")
        gap = gap or (time / floor if time and floor else 0)
    times["Python"] = time_in_python(case.run("host"), program)
    cells |= {name: number(times.get(name)) for name in OTHER_COLUMNS}

    tenth = case.tenth()
    whole, part = program.milliseconds(case.run("host")), program.milliseconds(tenth.run("host"))
    growth = 10 * (whole / math.prod(case.size)) / (part / math.prod(tenth.size)) if whole and part else None
    return gap, {**cells, "Cost of 10x the pixels": number(growth)}


def survey(cases: list[Case], program: Program, teraflops: float | None) -> str:
    runs = [run for case in cases for run in (*case.runs().values(), case.tenth().run("host"))]
    floors = [floor_run(case.run(mode), case.kind.work(case.size)) for case in cases for mode in ("host", "resident")]
    program.compile(runs)
    program.measure(runs + floors, cold_processes=1)
    rows = sorted((_row(case, program, teraflops) for case in cases), key=lambda row: -row[0])
    return "\n".join(table([cells for _, cells in rows]))
