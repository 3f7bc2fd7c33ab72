"""Writes results as the tables of Documentation/Performance.md."""

from pathlib import Path

from report.results import Result
from report.rows import Table

END = "<!-- to here -->"


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def _peer(result: Result, name: str) -> str:
    time = result.peers[name]
    ratio = f" ({number(time / result.accel)}x)" if time and result.accel else ""
    return f"{name} {number(time)}{ratio}"


def _opencl(result: Result) -> str:
    is_slow = result.opencl and result.accel and result.opencl > (result.opencl_margin or 0) * result.accel
    return number(result.opencl) + (" **missed**" if is_slow else "")


def _cells(result: Result) -> dict[str, str]:
    targets = "; ".join(
        f"{ratio:,.4g}x {name}" if ratio >= 1 else f"{ratio:.2f}x {name}" for name, ratio in result.targets.items()
    )
    return {
        "Work": result.title,
        "Accel": number(result.accel),
        "On OpenCL": _opencl(result),
        "Floor": number(result.floor),
        "Peers": "; ".join(_peer(result, name) for name in result.peers) or "-",
        "Target": targets or "-",
        "Verdict": {True: "met", False: "**missed**", None: "-"}[result.is_met()],
    }


def table(rows: list[dict[str, str]]) -> list[str]:
    """Markdown, without the columns that are empty."""
    columns = [column for column in rows[0] if any(row[column] != "-" for row in rows)]
    lines = [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    return lines + [f"| {' | '.join(row[column] for column in columns)} |" for row in rows]


def render(results: list[Result], machine: str) -> str:
    lines = [machine]
    for kind in Table:
        if rows := [_cells(result) for result in results if result.table == kind.value]:
            lines += ["", f"### {kind.value}", "", *table(rows)]
    return "\n".join(lines)


def write(page: Path, command: str, tables: str) -> None:
    """Replaces the part of the page that is marked as the command's."""
    before, begin, rest = page.read_text(encoding="utf-8").partition(f"<!-- {command} writes from here -->")
    page.write_text(f"{before}{begin}\n{tables}\n\n{rest[rest.index(END) :]}", encoding="utf-8")
