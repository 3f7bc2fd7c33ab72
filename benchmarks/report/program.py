"""Talks to the benchmark program, which times Accel, stock ITK and the machine's limits."""

import os
import statistics
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from report.rows import Run


@dataclass(frozen=True)
class Device:
    name: str
    kind: str
    description: str


class Program:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._milliseconds: dict[str, float | None] = {}
        self.errors: list[str] = []
        self.devices = [Device(*line.split("\t")) for line in self._call([], "--devices")]

    def find(self, kind: str, prefix: str = "") -> Device | None:
        return next((device for device in self.devices if device.kind == kind and device.name.startswith(prefix)), None)

    def compile(self, runs: Iterable[Run]) -> None:
        """Fills the program cache in several processes at once, which is quicker than leaving it to the timed runs."""
        groups: dict[tuple[str, tuple[int, ...]], set[str]] = {}
        for run in runs:
            if run.mode in ("host", "resident") and (line := self._line(run)):
                groups.setdefault((run.workload, run.size), set()).add(line)
        with ThreadPoolExecutor(max((os.cpu_count() or 1) // 2, 1)) as pool:
            list(pool.map(lambda lines: self._call(sorted(lines), "--once"), groups.values()))

    def measure(self, runs: Iterable[Run], cold_processes: int = 7) -> None:
        """Times the runs: those of a cold start in processes of their own, and the others in one."""
        lines = sorted({line for run in runs if (line := self._line(run))})
        cold = [line for line in lines if line.endswith("first")]
        self._milliseconds.update(self._ask([line for line in lines if line not in cold]))
        for line in cold:
            times = [self._ask([line])[line] for _ in range(cold_processes)]
            self._milliseconds[line] = None if None in times else statistics.median(filter(None, times))

    def milliseconds(self, run: Run) -> float | None:
        """None if the device is missing or the run failed."""
        time = self._milliseconds.get(self._line(run))
        return None if time is None else time * run.scale

    def resolve(self, name: str) -> str:
        """The name of the device that `gpu`, `cpu` or `opencl-gpu` stands for, or none if it is missing."""
        if name not in ("gpu", "cpu", "opencl-gpu"):
            return name
        prefix, _, kind = name.rpartition("-")
        return device.name if (device := self.find(kind, prefix)) else ""

    def _line(self, run: Run) -> str:
        names = [self.resolve(name) for name in run.device.split(",")]
        return f"{run.workload} {'x'.join(map(str, run.size))} {','.join(names)} {run.mode}" if all(names) else ""

    def _call(self, lines: list[str], *options: str) -> list[str]:
        text = "".join(f"{line}\n" for line in lines)
        process = subprocess.run([self._path, *options], input=text, stdout=subprocess.PIPE, text=True, check=False)
        return process.stdout.splitlines()

    def _ask(self, lines: list[str]) -> dict[str, float | None]:
        answers = dict(answer.split("\t", 1) for answer in self._call(lines))
        times: dict[str, float | None] = {}
        for line in lines:
            answer = answers.get(line, "error: the program ended early")
            times[line] = None if answer.startswith("error") else float(answer)
            if "PoCL before version 7" in answer:
                print(f"{line} is left out: {answer}", file=sys.stderr)
            elif times[line] is None:
                self.errors.append(f"{line}: {answer}")
        return times
