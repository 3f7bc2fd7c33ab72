"""Writes image files of the kinds that users bring, without ITK, for the tests of the examples."""

import gzip
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[Any]

META_TYPES = {"int16": "MET_SHORT", "uint8": "MET_UCHAR", "float32": "MET_FLOAT", "float64": "MET_DOUBLE"}
META_HEADER_END = b"ElementDataFile = LOCAL\n"
NIFTI_TYPES = {"uint8": 2, "int16": 4, "float32": 16}
NIFTI_HEADER_BYTES = 352
LPS_TO_RAS = np.diag([-1, -1, 1])


def write_meta_image(path: Path, pixels: Pixels) -> Path:
    size = " ".join(map(str, reversed(pixels.shape)))
    header = f"NDims = {pixels.ndim}\nDimSize = {size}\nElementType = {META_TYPES[pixels.dtype.name]}\n"
    path.write_bytes(header.encode() + META_HEADER_END + pixels.tobytes())
    return path


def rotation(axis: int, degrees: float) -> Pixels:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.roll([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]], axis, (0, 1))


def write_nifti(path: Path, pixels: Pixels, steps: ArrayLike, origin: ArrayLike = (0, 0, 0)) -> Path:
    """Write a .nii.gz file. The columns of `steps` lead from a pixel to the next along x, y and z, in LPS."""
    header = bytearray(NIFTI_HEADER_BYTES)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<8h", header, 40, pixels.ndim, *pixels.shape[::-1], *[1] * (7 - pixels.ndim))
    struct.pack_into("<2h", header, 70, NIFTI_TYPES[pixels.dtype.name], 8 * pixels.itemsize)
    struct.pack_into("<9f", header, 76, 1, *np.linalg.norm(steps, axis=0), 1, 1, 1, 1, NIFTI_HEADER_BYTES)
    struct.pack_into("<h", header, 254, 1)
    struct.pack_into("<12f", header, 280, *(LPS_TO_RAS @ np.column_stack([np.array(steps), np.array(origin)])).flat)
    header[344:348] = b"n+1\0"
    path.write_bytes(gzip.compress(header + pixels.tobytes(), 1))
    return path


def read_nifti(path: Path) -> tuple[Pixels, Pixels]:
    """Return a .nii.gz file's pixels, and its steps with its origin as a fourth column."""
    data = gzip.decompress(path.read_bytes())
    axes, *size = struct.unpack_from("<8h", data, 40)
    dtype = {code: name for name, code in NIFTI_TYPES.items()}[struct.unpack_from("<h", data, 70)[0]]
    pixels = np.frombuffer(data, dtype, offset=NIFTI_HEADER_BYTES).reshape(size[:axes][::-1])
    return pixels, LPS_TO_RAS @ np.frombuffer(data, "<f4", 12, 280).reshape(3, 4)


def _dicom_element(tag: int, kind: str, value: str | int | bytes | Sequence[float]) -> bytes:
    if isinstance(value, int):
        data = struct.pack("<H" if kind == "US" else "<I", value)
    elif isinstance(value, bytes):
        data = value
    else:
        data = (value if isinstance(value, str) else "\\".join(f"{number:.9g}" for number in value)).encode()
        data += (b"\0" if kind == "UI" else b" ") * (len(data) % 2)
    length = struct.pack("<xxI" if kind in {"OB", "OW"} else "<H", len(data))
    return struct.pack("<HH", *divmod(tag, 0x10000)) + kind.encode() + length + data


def write_dicom_series(folder: Path, hounsfield: Pixels, steps: ArrayLike, number: int = 1) -> Path:
    """Write a CT as scanners do: unsigned with an intercept, and in files whose names do not give the slices' order."""
    folder.mkdir(exist_ok=True)
    row_step, column_step, slice_step = np.transpose(steps)
    spacing = [float(np.linalg.norm(column_step)), float(np.linalg.norm(row_step))]
    ct_storage, series = "1.2.840.10008.5.1.4.1.1.2", f"2.25.{number}"
    for name, index in enumerate(np.random.default_rng(0).permutation(len(hounsfield))):
        meta = _dicom_element(0x00020001, "OB", b"\0\1") + b"".join(
            _dicom_element(tag, "UI", value)
            for tag, value in {
                0x00020002: ct_storage,
                0x00020003: f"{series}.{index}",
                0x00020010: "1.2.840.10008.1.2.1",
            }.items()
        )
        elements = [
            _dicom_element(0x00020000, "UL", len(meta)),
            meta,
            _dicom_element(0x00080016, "UI", ct_storage),
            _dicom_element(0x00080018, "UI", f"{series}.{index}"),
            _dicom_element(0x00080060, "CS", "CT"),
            _dicom_element(0x0008103E, "LO", f"Phantom {number}"),
            _dicom_element(0x0020000D, "UI", "2.25.0"),
            _dicom_element(0x0020000E, "UI", series),
            _dicom_element(0x00200011, "IS", str(number)),
            _dicom_element(0x00200032, "DS", index * slice_step),
            _dicom_element(0x00200037, "DS", [*row_step / spacing[1], *column_step / spacing[0]]),
            _dicom_element(0x00280002, "US", 1),
            _dicom_element(0x00280004, "CS", "MONOCHROME2"),
            _dicom_element(0x00280010, "US", hounsfield.shape[1]),
            _dicom_element(0x00280011, "US", hounsfield.shape[2]),
            _dicom_element(0x00280030, "DS", spacing),
            _dicom_element(0x00280100, "US", 16),
            _dicom_element(0x00280101, "US", 16),
            _dicom_element(0x00280102, "US", 15),
            _dicom_element(0x00280103, "US", 0),
            _dicom_element(0x00281052, "DS", "-1024"),
            _dicom_element(0x00281053, "DS", "1"),
            _dicom_element(0x7FE00010, "OW", (hounsfield[index] + 1024).astype("<u2").tobytes()),
        ]
        (folder / f"S{number}I{name}").write_bytes(bytes(128) + b"DICM" + b"".join(elements))
    return folder
