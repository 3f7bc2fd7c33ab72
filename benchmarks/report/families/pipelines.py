"""A chain that hands off on the device, and a user's own kernel."""

from report.rows import Row, Run, Table, Work, pixels

PLANE = (8192, 8192)
BYTES = 4 * pixels(PLANE)
_PARTS = "upload + kernels + download"

ROWS = [
    Row(
        Table.END_TO_END,
        "Chain of five convolutions 8192², 7²",
        Run("chain", PLANE, "host"),
        peers={
            _PARTS: (
                Run("bus", (BYTES, 1), "floor"),
                Run("convolution7", PLANE, "resident", scale=5),
                Run("bus", (1, BYTES), "floor"),
            )
        },
        targets={_PARTS: 1 / 1.2},
    ),
    *(
        Row(
            Table.RESIDENT,
            f"Own pointwise kernel {side}²",
            Run("pointwise", (side, side), "resident"),
            Work(4 * side**2, 4 * side**2),
            {"device copy": Run("copy", (4 * side**2,), "floor")},
            {"device copy": 0.8},
        )
        for side in (8192, 8191)
    ),
]
