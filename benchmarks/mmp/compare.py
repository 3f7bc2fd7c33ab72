"""Compares MMP's quality and lossless sizes with those of other codecs, from real files decoded again."""

import argparse
import gzip
import re
import shutil
import struct
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import peers
import plot
from peers import Array
from PIL import Image
from plot import Curve, Point
from skimage import data

RATES = (0.2, 0.4, 0.6, 0.9, 1.3)
FRACTIONS_OF_LOSSLESS = (0.1, 0.2, 0.4, 0.8)
"""The rates of an image that is too small without loss for the usual ones."""


@dataclass(frozen=True)
class Comparison:
    name: str
    curves: dict[str, Curve]
    lossless_bytes: tuple[int, int, int]


def load(path: Path) -> Array:
    """An image with the axes slice, row, column and, if it has colour, channel."""
    if path.name.endswith((".nii", ".nii.gz")):
        file = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if struct.unpack_from("<h", file, 70) != (2,):
            raise SystemExit(f"{path} is not a little-endian NIfTI file of 8-bit pixels.")
        size, start = struct.unpack_from("<3h", file, 42), int(struct.unpack_from("<f", file, 108)[0])
        return np.frombuffer(file, np.uint8, int(np.prod(size)), start).reshape(size[::-1])
    colours = np.asarray(Image.open(path).convert("RGB"))[None]
    return colours[..., 0] if np.ptp(colours, axis=-1).max() == 0 else colours


def point(image: Array, size: int, decoded: Array) -> Point:
    error = np.mean(np.square(decoded.reshape(image.shape).astype(np.int32) - image))
    return 8 * size / float(np.prod(image.shape[:3])), float(10 * np.log10(255**2 / error)) if error else np.inf


def mmp(program: Path, raw: Path, image: Array, rate: float) -> tuple[int, Array]:
    shape = (*image.shape[2::-1], image[0, 0, 0].size)
    subprocess.run([program, raw, *map(str, shape), str(rate)], check=True)
    return Path(f"{raw}.mmp").stat().st_size, np.fromfile(f"{raw}.raw", np.uint8)


def jpeg_2000(image: Array, size: float) -> Point:
    """Each slice gets a share of the bytes by its lossless size."""
    shares = np.array([peers.lossless_sizes(plane)[1] for plane in image] if len(image) > 1 else [1])
    coded = [
        peers.code_jpeg_2000(plane, size * share / shares.sum()) for plane, share in zip(image, shares, strict=True)
    ]
    return point(image, sum(length for length, _ in coded), np.stack([decoded for _, decoded in coded]))


def x264(raw: Path, image: Array, quantiser: int) -> Point:
    """Every slice is an intra frame. The stream's note of its own settings is not counted."""
    stream, decoded = Path(f"{raw}.264"), Path(f"{raw}.yuv")
    options = f"--input-csp i400 --output-csp i400 --input-res {image.shape[2]}x{image.shape[1]} --demuxer raw "
    options += f"--preset veryslow --tune psnr --keyint 1 --qp {quantiser} --threads 1 --quiet --no-progress"
    subprocess.run(
        ["x264", *options.split(), "--dump-yuv", decoded, "-o", stream, raw], check=True, capture_output=True
    )
    units = re.split(b"(?=\0\0\1)", stream.read_bytes())
    return point(image, sum(len(unit) for unit in units if unit[3:4] != b"\6"), np.fromfile(decoded, np.uint8))


def measure(codec: str, program: Path, image: Array, setting: float) -> Point:
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder) / "image"
        image.tofile(raw)
        if codec == "MMP":
            return point(image, *mmp(program, raw, image, setting))
        if codec == "JPEG 2000":
            return jpeg_2000(image, setting * float(np.prod(image.shape[:3])) / 8)
        return x264(raw, image, int(setting))


def middle(image: Array, size: list[int]) -> Array:
    """At most that width, height and number of slices."""
    starts = [max(whole - part, 0) // 2 for whole, part in zip(image.shape, size[::-1], strict=False)]
    return image[tuple(slice(start, start + part) for start, part in zip(starts, size[::-1], strict=True))]


def compare(pool: ProcessPoolExecutor, program: Path, name: str, whole: Array, size: list[int] | None) -> Comparison:
    peer_sizes = pool.map(peers.lossless_sizes, whole)
    whole_rate, quality = measure("MMP", program, whole, 0)
    if quality != np.inf:
        raise SystemExit(f"The lossless file of {name} differs from the image.")
    image = middle(whole, size) if size else whole
    lossless_rate = whole_rate if image.shape == whole.shape else measure("MMP", program, image, 0)[0]
    rates = RATES if lossless_rate > RATES[-1] else tuple(lossless_rate * part for part in FRACTIONS_OF_LOSSLESS)

    settings: dict[str, tuple[float, ...]] = {"MMP": rates, "JPEG 2000": (0.9 * rates[0], *rates, 1.1 * rates[-1])}
    if shutil.which("x264") and image.ndim == 3:
        settings["x264 intra"] = tuple(range(18, 70, 3))
    pending = {
        codec: [pool.submit(measure, codec, program, image, one) for one in settings[codec]] for codec in settings
    }
    curves = {codec: sorted(future.result() for future in futures) for codec, futures in pending.items()}
    png, jpeg = map(sum, zip(*peer_sizes, strict=True))
    return Comparison(name, curves, (round(whole_rate * float(np.prod(whole.shape[:3])) / 8), png, jpeg))


def quality_at(curve: Curve | None, rate: float) -> str:
    if not curve or not curve[0][0] <= rate <= curve[-1][0]:
        return "-"
    rates, qualities = zip(*curve, strict=True)
    return f"{np.interp(np.log(rate), np.log(rates), qualities):.2f}"


def tabulate(comparisons: list[Comparison]) -> str:
    codecs = ("MMP", "JPEG 2000", "x264 intra")
    lines = [f"| Image | Bits per pixel | {' | '.join(f'{codec}, dB' for codec in codecs)} |", "|---" * 5 + "|"]
    for one in comparisons:
        for rate, _ in one.curves["MMP"]:
            qualities = " | ".join(quality_at(one.curves.get(codec), rate) for codec in codecs)
            lines.append(f"| {one.name} | {rate:.3f} | {qualities} |")
    lines += ["", "| Lossless bytes | MMP | PNG | JPEG 2000 |", "|---" * 4 + "|"]
    lines += [f"| {one.name} | {' | '.join(f'{size:,}' for size in one.lossless_bytes)} |" for one in comparisons]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare-mmp", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="where to draw the curves")
    parser.add_argument(
        "--middle", type=int, nargs=3, metavar=("WIDTH", "HEIGHT", "SLICES"), help="the part to code with loss"
    )
    parser.add_argument("images", nargs="*", type=Path, metavar="IMAGE")
    arguments = parser.parse_args()

    images = {"camera": data.camera()[None], "page": data.page()[None]}
    images |= {path.name: load(path) for path in arguments.images}
    with ProcessPoolExecutor() as pool:
        program = arguments.program.resolve()
        comparisons = [compare(pool, program, name, image, arguments.middle) for name, image in images.items()]
    print(tabulate(comparisons))
    if arguments.plot:
        arguments.plot.write_text(plot.draw({one.name: one.curves for one in comparisons}), encoding="utf-8")


if __name__ == "__main__":
    main()
