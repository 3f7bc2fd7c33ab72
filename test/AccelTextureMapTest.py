"""AccelTextureMapTest.py PROGRAM: run the example that maps the texture of a slide."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.data import immunohistochemistry
from skimage.io import imread, imsave

PROGRAM = sys.argv.pop(1)


class TextureMapTest(unittest.TestCase):
    def test_tissue_is_bright_and_glass_is_black(self) -> None:
        slide = immunohistochemistry()[:100, :120].copy()
        slide[:, 60:] = 240
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder) / "slide.png", Path(folder) / "picture.png"
            imsave(source, slide)
            subprocess.run([PROGRAM, source, target], check=True)
            original, dissimilarity, entropy = np.split(imread(target), 3, axis=1)

        np.testing.assert_array_equal(original, slide)
        for panel in (dissimilarity, entropy):
            self.assertEqual(panel.min(axis=2).max(), 255)
            self.assertTrue(panel[:, :60, 0].all())
            self.assertFalse(panel[:, 65:].any())

    def test_ordinary_files_give_the_same_maps(self) -> None:
        gray = immunohistochemistry()[:60, :70, 0]
        rgb = np.dstack([gray] * 3)
        forms = {
            "rgb.png": Image.fromarray(rgb),
            "gray.png": Image.fromarray(gray),
            "16 bits é.png": Image.fromarray(gray * np.uint16(256)),
            "rgba.png": Image.fromarray(rgb).convert("RGBA"),
            "palette.png": Image.fromarray(gray).convert("P"),
            "pages.tif": Image.fromarray(rgb),
        }
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        maps = []
        for name, image in forms.items():
            pages = {"save_all": True, "append_images": [image.rotate(180)]} if name == "pages.tif" else {}
            image.save(folder / name, None, **pages)
            subprocess.run([PROGRAM, name, "picture.png"], cwd=folder, check=True)
            maps.append(imread(folder / "picture.png")[:, 70:])
            np.testing.assert_array_equal(maps[-1], maps[0], name)

    def test_names_a_missing_file(self) -> None:
        run = subprocess.run([PROGRAM, "missing.svs", "out.png"], capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, 1)
        self.assertIn("missing.svs", run.stderr)


if __name__ == "__main__":
    unittest.main()
