"""Run Python functions for test/Support/Reference.cxx, which connects a socket to the standard input.

A message is a 64-bit length and that many bytes. The first one says what is missing here, or is empty.
A request is "FUNCTION ARRAYS RESULT_TYPE KEYWORDS", then "TYPE SHAPE..." and the bytes of each array.
Its answer is a traceback, or else an empty message, "SHAPE..." and the result's bytes.
"""

import ast
import contextlib
import importlib
import importlib.util
import socket
import struct
import sys
import traceback
from typing import Any

PACKAGES = ("numpy", "skimage", "cv2")
LENGTH = struct.Struct("=Q")


class Channel:
    def __init__(self) -> None:
        self.socket = socket.socket(fileno=sys.stdin.fileno())
        self.reader = self.socket.makefile("rb")

    def send(self, *messages: bytes) -> None:
        for message in messages:
            self.socket.sendall(LENGTH.pack(len(message)) + message)

    def receive(self) -> bytes:
        header = self.reader.read(LENGTH.size)
        if not header:
            raise EOFError
        return self.reader.read(LENGTH.unpack(header)[0])


def parse_keywords(text: str) -> dict[str, Any]:
    call = ast.parse(f"f({text})", mode="eval").body
    assert isinstance(call, ast.Call)
    return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}


def answer(channel: Channel) -> None:
    import numpy as np

    name, count, result_type, keywords = channel.receive().decode().split(" ", 3)
    arrays = []
    for _ in range(int(count)):
        scalar, *shape = channel.receive().decode().split()
        arrays.append(np.frombuffer(channel.receive(), scalar.lower()).reshape([int(n) for n in shape]).copy())
    try:
        module, function = name.rsplit(".", 1)
        result = getattr(importlib.import_module(module), function)(*arrays, **parse_keywords(keywords))
        result = np.asarray(result).astype(result_type.lower())
    except Exception:
        channel.send(traceback.format_exc().encode())
    else:
        channel.send(b"", " ".join(map(str, result.shape)).encode(), result.tobytes())


def main() -> None:
    sys.dont_write_bytecode = True
    channel = Channel()
    missing = [package for package in PACKAGES if importlib.util.find_spec(package) is None]
    channel.send(f"{sys.executable} lacks {', '.join(missing)}.".encode() if missing else b"")
    with contextlib.suppress(EOFError):
        while not missing:
            answer(channel)


if __name__ == "__main__":
    main()
