"""Draws the end-to-end rows as an SVG picture: a dot for Accel and one for each peer, on a logarithmic axis."""

import math
from html import escape

from report.results import Result
from report.rows import Table

WIDTH, LEFT, RIGHT, TOP, ROW = 920, 420, 30, 50, 22
COLOURS = {"floor": "#999999", "Accel": "#0072b2", "fastest other peer": "#e69f00", "stock ITK": "#009e73"}
NO_OTHER_PEERS = ("ITK", "allowance", "Accel on the CPU device", "upload + kernels + download")


def _marks(result: Result) -> dict[str, float]:
    peers = [time for name, time in result.peers.items() if time and name not in NO_OTHER_PEERS]
    times = (result.floor, result.accel, min(peers, default=None), result.peers.get("ITK"))
    return {name: time for name, time in zip(COLOURS, times, strict=True) if time}


def _dot(name: str, x: float, y: float) -> str:
    if name == "floor":
        return f'<path d="M{x:.0f} {y - 8}v16" stroke="{COLOURS[name]}" stroke-width="2"/>'
    return f'<circle cx="{x:.0f}" cy="{y}" r="5" fill="{COLOURS[name]}"/>'


def _text(text: str, x: float, y: float, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y + 4}" text-anchor="{anchor}">{escape(text)}</text>'


def draw(results: list[Result]) -> str:
    rows = [(result.title, _marks(result)) for result in results if result.table == Table.END_TO_END.value]
    logarithms = [math.log10(time) for _, marks in rows for time in marks.values()]
    low, high = math.floor(min(logarithms)), math.floor(max(logarithms)) + 1
    bottom = TOP + ROW * len(rows)

    def place(time: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log10(time) - low) / (high - low)

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for name, x in zip(COLOURS, (LEFT, LEFT + 80, LEFT + 160, LEFT + 320), strict=True):
        parts += [_dot(name, x, 16), _text(name, x + 10, 16, "start")]
    for time in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{place(time):.0f} {TOP - ROW // 2}V{bottom - ROW // 2}" stroke="#dddddd"/>')
        parts.append(_text(f"{time:g} ms" if time < 1000 else f"{time / 1000:g} s", place(time), bottom, "middle"))
    for index, (title, marks) in enumerate(rows):
        y = TOP + ROW * index
        parts.append(_text(title, LEFT - 12, y, "end"))
        parts.append(f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="#eeeeee"/>')
        parts += [_dot(name, place(time), y) for name, time in marks.items()]
    frame = f'viewBox="0 0 {WIDTH} {bottom + ROW}" font-family="sans-serif" font-size="12"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>'
    return "\n".join([head, *parts, "</svg>\n"])
