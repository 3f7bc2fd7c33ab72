"""Colour conversions from uint8 sRGB to float, beside cuCIM."""

from collections.abc import Callable
from functools import partial
from typing import Any

from report.peers import noise, time_on_device, time_round_trip
from report.rows import Peer, Row, Run, Table, Work, describe, pixels

PLANE = (8192, 8192)


def _cucim(space: str, mode: str) -> float:
    import cucim.skimage.color
    import numpy
    import skimage.color

    image = noise((3, *PLANE), "uint8", 256)
    convert: Callable[[Any], Any] = getattr(cucim.skimage.color, f"rgb2{space}")
    expected = getattr(skimage.color, f"rgb2{space}")(image[:8].get())
    numpy.testing.assert_allclose(convert(image)[:8].get(), expected, atol=1e-3)
    if mode == "resident":
        return time_on_device(lambda: convert(image))
    return time_round_trip(convert, image.get(), pinned_input=False, pinned_output=False)


def _row(table: Table, space: str, target: float) -> Row:
    run = Run(space.lower(), PLANE, "resident" if table is Table.RESIDENT else "host")
    work = Work(3 * pixels(PLANE), 12 * pixels(PLANE))
    peers: dict[str, Peer] = {"cuCIM": partial(_cucim, run.workload, run.mode)}
    return Row(table, f"RGB uint8 to {space} float, {describe(PLANE)}", run, work, peers, {"cuCIM": target})


ROWS = [_row(Table.END_TO_END, "Lab", 15), _row(Table.RESIDENT, "Lab", 15), _row(Table.RESIDENT, "HSV", 6)]
