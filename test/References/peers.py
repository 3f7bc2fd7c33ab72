"""The image codecs that MMP is compared with, through Pillow."""

import io
from typing import Any

import numpy as np
from PIL import Image

Array = np.ndarray[Any, Any]


def _encode(image: Array, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    Image.fromarray(image).save(file, kind, **options)
    return file.getvalue()


def _encode_jpeg_2000(image: Array, **options: object) -> bytes:
    return _encode(image, "JPEG2000", no_jp2=True, mct=int(image.ndim == 3), **options)


def lossless_sizes(image: Array) -> tuple[int, int]:
    """The bytes of PNG and of JPEG 2000."""
    return len(_encode(image, "PNG", optimize=True)), len(_encode_jpeg_2000(image))


def code_jpeg_2000(image: Array, size: float) -> tuple[int, Array]:
    """The length and the decoded image of an OpenJPEG 9/7 stream of about that many bytes."""
    stream = _encode_jpeg_2000(image, irreversible=True, quality_layers=[image.nbytes / size])
    return len(stream), np.asarray(Image.open(io.BytesIO(stream)))


def jpeg_2000(image: Array, size: int) -> Array:
    """The decoded image of the first such stream that has at least that many bytes."""
    streams = (code_jpeg_2000(image, size * (1 + step / 500)) for step in range(50))
    return next(decoded for length, decoded in streams if length >= size)
