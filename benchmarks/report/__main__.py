import argparse
import datetime
import importlib
import os
import pkgutil
import re
import sys
from pathlib import Path

import report
from report import chart, families, page, survey
from report.program import Program
from report.results import measure
from report.rows import Row

DATA_SHEET_TERAFLOPS = {"NVIDIA H200": 67.0}


def _all_rows() -> list[Row]:
    names = sorted((module.name for module in pkgutil.iter_modules(families.__path__)), key="convolution".__ne__)
    return [row for name in names for row in importlib.import_module(f"{families.__name__}.{name}").ROWS]


def _report_errors(program: Program) -> int:
    for error in program.errors:
        print(error, file=sys.stderr)
    return 1 if program.errors else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=report.__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--page", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", metavar="REGEX", help="print the rows whose 'table: title' matches; write nothing")
    parser.add_argument("--teraflops", type=float, help="the GPU's float rate, for the arithmetic floor")
    parser.add_argument("--survey", type=int, metavar="SEED", help="time drawn cases, and list the worst first")
    parser.add_argument("--cases", type=int, default=45, help="how many cases a survey draws")
    parser.add_argument("--largest", type=int, default=1024, metavar="MIB", help="a survey's largest image")
    arguments = parser.parse_args()

    program = Program(arguments.program.resolve())
    gpu = program.find("gpu")
    teraflops = arguments.teraflops or DATA_SHEET_TERAFLOPS.get(gpu.description if gpu else "")
    devices = ", ".join(f"`{device.name}` ({device.description})" for device in program.devices)
    machine = f"Measured on {datetime.date.today()} with {os.cpu_count()} cores and {devices}."
    if arguments.survey is not None:
        cases = survey.draw(arguments.survey, arguments.cases, arguments.largest << 20)
        tables = f"{machine} The seed was {arguments.survey}.\n\n{survey.survey(cases, program, teraflops)}"
        print(tables)
        if arguments.page and gpu and not program.errors:
            page.write(arguments.page, "scripts/benchmark --survey", tables)
        return _report_errors(program)

    rows = [row for row in _all_rows() if re.search(arguments.only or "", f"{row.table.value}: {row.title}")]
    rows = [row for row in rows if gpu or row.run.device != "gpu"]
    results = measure(rows, program, teraflops)

    tables = page.render(results, machine)
    print(tables)
    if arguments.page and gpu and not arguments.only and not program.errors:
        page.write(arguments.page, "scripts/benchmark", tables)
        arguments.page.with_suffix(".svg").write_text(chart.draw(results), encoding="utf-8")
    return _report_errors(program)


if __name__ == "__main__":
    sys.exit(main())
