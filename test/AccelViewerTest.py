"""AccelViewerTest.py [PROGRAM]: run the viewer on an X server of the test's own, and measure its pictures."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab
from scipy import ndimage
from Support.image_files import Pixels, rotation, write_dicom_series, write_nifti

PROGRAM = sys.argv.pop(1) if sys.argv[1:] else ""
SKIPPED = 77
PANEL = 500
SLIDERS = ["slice", "window", "level", "sigma", "threshold"]
AXIAL = np.diag([0.5, 1, 2])


def phantom(steps: Pixels, shape: tuple[int, int, int]) -> Pixels:
    """Sample a box of 40 x 20 x 24 mm and value 100, whose left, anterior and superior corner is 200."""
    indices = np.indices(shape)[::-1].T - (np.array(shape[::-1]) - 1) / 2
    x, y, z = (indices @ steps.T).T
    box = (abs(x) < 20) & (abs(y) < 10) & (abs(z) < 12)
    return np.asarray(100 * box * (1 + ((x > 10) & (y < 4) & (z > -4))), np.int16)


def panels(picture: Image.Image) -> list[Pixels]:
    """Return the input and the output without their captions."""
    return np.split(np.asarray(picture.convert("RGB"), int)[26 : PANEL - 26], 2, axis=1)


def edges(panel: Pixels) -> Pixels:
    return np.asarray(panel[..., 0] - panel[..., 2] > 200)


def bounds(mask: Pixels) -> Pixels:
    """Return left, right, top and bottom, in pixels from the middle of the panel."""
    rows, columns = ndimage.find_objects(mask.astype(int))[0]
    return np.asarray(
        np.array([columns.start, columns.stop, rows.start, rows.stop]) - np.repeat(mask.shape[::-1], 2) / 2
    )


class ViewerTest(unittest.TestCase):
    display: str

    @classmethod
    def setUpClass(cls) -> None:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x600x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        assert server.stdout
        cls.display = os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"

    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(suffix=" données d'été")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.axial = write_nifti(self.folder / "axial.nii.gz", phantom(AXIAL, (20, 40, 120)), AXIAL)

    def render(self, image: Path, *options: str) -> list[Pixels]:
        picture = self.folder / "view.png"
        run = subprocess.run([PROGRAM, image, "--picture", picture, *options], capture_output=True, text=True)
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        with Image.open(picture) as file:
            return panels(file)

    def assert_shows(self, image: Path, field: float, box: list[int], corner: list[int]) -> None:
        """The field of view's longer side, and the bounds of the box and of its bright corner, are in millimetres."""
        before, after = self.render(image)
        scale = 1.12 * field / PANEL
        np.testing.assert_allclose(scale * bounds(before[..., 1] > 64), box, atol=0.7)
        np.testing.assert_allclose(scale * bounds(before[..., 1] > 192), corner, atol=0.7)
        np.testing.assert_allclose(scale * bounds(edges(after)), box, atol=1.7)
        self.assertFalse(edges(before).any())

    def test_spacing(self) -> None:
        self.assert_shows(self.axial, 60, [-20, 20, -10, 10], [10, 20, -10, 4])

    def test_flipped_and_turned_axes(self) -> None:
        steps = rotation(2, 30) @ np.diag([-0.5, 0.5, 2])
        image = write_nifti(self.folder / "turned.nii.gz", phantom(steps, (20, 100, 100)), steps, (70, -30, 500))
        self.assert_shows(image, 50 * (0.5 + 0.75**0.5), [-20, 20, -10, 10], [10, 20, -10, 4])

    def test_coronal_dicom_series(self) -> None:
        steps = np.array([[0.5, 0, 0], [0, 0, 2], [0, -1, 0]])
        series = write_dicom_series(self.folder / "CT", phantom(steps, (20, 40, 120)), steps)
        self.assert_shows(series, 60, [-20, 20, -12, 12], [10, 20, -12, 4])

    def test_colour_picture_keeps_its_first_row_on_top(self) -> None:
        grey = phantom(np.eye(3), (1, 40, 60))[0].astype(np.uint8)
        Image.fromarray(grey).convert("RGBA").save(self.folder / "photo.png")
        self.assert_shows(self.folder / "photo.png", 60, [-20, 20, -10, 10], [10, 20, -10, 4])

    def test_frame_slice_window_and_level(self) -> None:
        values = np.tile(np.arange(0, 240, 20, dtype=np.float32).reshape(3, 4, 1, 1), (8, 8))
        image = write_nifti(self.folder / "series.nii.gz", values, np.eye(3))
        before, _ = self.render(image, "--frame", "2", "--slice", "1", "--window", "100", "--level", "160")
        self.assertAlmostEqual(before[200, 250, 1], 255 * (0.5 + (values[2, 1, 0, 0] - 160) / 100), delta=1)

    def wait_for(self, condition: Callable[[Pixels, Pixels], object]) -> list[Pixels]:
        deadline = time.monotonic() + 60
        while not condition(*(shown := panels(ImageGrab.grab(xdisplay=self.display)))):
            self.assertIsNone(self.viewer.poll())
            self.assertLess(time.monotonic(), deadline, "The window never showed that.")
            time.sleep(0.2)
        return shown

    def drag(self, slider: str, share: float) -> None:
        """A click brings the handle to the middle, from where it is dragged."""
        start, end = (round(200 * (SLIDERS.index(slider) + 0.12 + 0.76 * place)) for place in (0.5, share))
        moves = f"mousemove {start} 550 click 1 sleep 0.6 mousedown 1 mousemove {end} 550 mouseup 1"
        subprocess.run(["xdotool", *moves.split()], check=True)

    def test_controls_update_the_window(self) -> None:
        self.viewer = subprocess.Popen([PROGRAM, self.axial])
        self.addCleanup(self.viewer.kill)
        first, sharp = self.wait_for(lambda before, after: edges(after).any())

        self.drag("sigma", 1)
        self.wait_for(lambda before, after: bounds(after[..., 1] > 8)[0] < bounds(sharp[..., 1] > 8)[0] - 20)
        self.drag("threshold", 1)
        self.wait_for(lambda before, after: not edges(after).any())
        self.drag("threshold", 0.03)
        self.wait_for(lambda before, after: edges(after).any() and (before == first).all())
        subprocess.run(["xdotool", "key", "o"], check=True)
        self.wait_for(lambda before, after: after.any() and not edges(after).any())

        self.drag("level", 0.75)
        self.wait_for(lambda before, after: abs(before[224, 250, 1] - 64) < 8)
        self.drag("window", 0.25)
        self.wait_for(lambda before, after: before[224, 250, 1] == 0 and before.max() == 255)
        self.drag("slice", 0)
        self.wait_for(lambda before, after: not before.any())

        subprocess.run(["xdotool", "key", "q"], check=True)
        self.assertEqual(self.viewer.wait(120), 0)

    def test_unsuitable_arguments(self) -> None:
        cases: list[tuple[list[str | Path], str]] = [
            ([], "Usage: AccelViewer IMAGE"),
            (["missing.nii"], "missing.nii does not exist"),
            ([self.axial, "--slice", "20"], "--slice has to be from 0 to 19"),
            ([self.axial, "--sigma"], "--sigma takes one value"),
            ([self.axial, "--colour", "red"], "--colour is not an option"),
            ([self.axial, "--picture", "missing/view.png"], "missing/view.png cannot be written"),
        ]
        for arguments, reason in cases:
            run = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=120)
            self.assertEqual(run.returncode, 1)
            self.assertIn(reason, run.stderr)


if __name__ == "__main__":
    missing = [f"the program {name}" for name in ("Xvfb", "xdotool") if not shutil.which(name)]
    missing += [] if PROGRAM else ["a build with Accel_BUILD_VIEWER, which scripts/view makes"]
    if missing:
        print(f"The viewer's test needs {' and '.join(missing)}.")
        sys.exit(1 if os.environ.get("CI") == "true" else SKIPPED)
    unittest.main()
