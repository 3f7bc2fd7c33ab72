"""A decoder of MMP files that follows Documentation/MMP.md, and shares nothing with the library's."""

import itertools
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[np.int64]]
Rectangle = tuple[int, int, int, int]
"""Left, top, width and height."""

MASK = 2**32 - 1
SPREADS = [(i + 1) * 0x9E3779B1 & MASK for i in range(256)]
FACTORS = np.array([(t ^ t >> 15) * 0x85EBCA6B & MASK | 1 for t in SPREADS])
NEIGHBOURS = ((-1, 0), (0, -1), (-1, -1), (1, -1), (-2, 0), (0, -2), (1, -2), (-1, -2), (-2, -1), (2, -1))
REFERENCE_NEIGHBOURS = ((0, 0), (-1, 0), (0, -1), (-1, -1), (1, -1), (1, 0), (0, 1), (-1, 1))


def log2(value: int) -> int:
    return value.bit_length() - 1


def clamp(value: int, lowest: int, highest: int) -> int:
    return min(max(value, lowest), highest)


def part(array: Array, rectangle: Rectangle) -> Array:
    left, top, width, height = rectangle
    return array[top : top + height, left : left + width]


class Stream:
    def __init__(self, payload: bytes) -> None:
        self.width, self.offset, self.rest = MASK, int.from_bytes(payload[:4], "big"), iter(payload[4:])
        self.models: dict[Hashable, tuple[int, int]] = {}

    def narrow(self, start: int, width: int) -> None:
        self.offset, self.width = self.offset - start, width
        while self.width < 2**24:
            self.offset, self.width = self.offset * 256 + next(self.rest), self.width * 256

    def uniform(self, count: int) -> int:
        share = self.width // count
        value = self.offset // share
        assert value < count
        self.narrow(value * share, share)
        return value

    def flag(self, *model: Hashable) -> bool:
        p, count = self.models.get(model, (2**23, 0))
        bound = (self.width >> 16) * clamp(p >> 8, 16, 65520)
        is_set, shift = self.offset >= bound, log2(count + 2)
        self.narrow(*((bound, self.width - bound) if is_set else (0, bound)))
        self.models[model] = (p - (p >> shift) if is_set else p + (2**24 - 1 - p >> shift), min(count + 1, 254))
        return is_set

    def count_flags(self, most: int, *model: Hashable) -> int:
        return next((count for count in range(most) if not self.flag(*model, count)), most)

    def number(self, *model: Hashable) -> int:
        bucket = self.count_flags(31, *model)
        return bucket if bucket < 4 else (2 + bucket % 2 << bucket // 2 - 1) + self.uniform(1 << bucket // 2 - 1)

    def halves(self, rectangle: Rectangle, context: int) -> list[Rectangle]:
        x, y, w, h = rectangle
        if not self.flag("halved", context, w, h):
            return []
        if w == 1 or (h > 1 and self.flag("height", context, w, h)):
            return [(x, y, w, h // 2), (x, y + h // 2, w, h // 2)]
        return [(x, y, w // 2, h), (x + w // 2, y, w // 2, h)]


@dataclass(eq=False)
class Slot:
    pattern: Array
    key: int
    merit: int

    @property
    def rank(self) -> int:
        return self.merit if self.merit < 2 else 2 + log2(self.merit - 1)


@dataclass
class Shelf:
    slots: list[Slot] = field(default_factory=list)
    ranks: list[list[Slot]] = field(default_factory=lambda: [[] for _ in range(15)])
    table: dict[int, int] = field(default_factory=dict)
    hand: int = 0

    def leave(self, slot: Slot, rank: int) -> None:
        members = self.ranks[rank]
        members[members.index(slot)] = members[-1]
        members.pop()

    def set_merit(self, slot: Slot, merit: int) -> None:
        old, slot.merit = slot.rank, merit
        if slot.rank != old:
            self.leave(slot, old)
            self.ranks[slot.rank].append(slot)

    def read(self, stream: Stream) -> Array:
        *earlier, last = (rank for rank, members in enumerate(self.ranks) if members)
        members = self.ranks[next((rank for rank in earlier if not stream.flag("later", id(self), rank)), last)]
        slot = members[stream.uniform(len(members))]
        self.set_merit(slot, clamp(slot.merit + 1, 2, 4097))
        return slot.pattern

    def offer(self, pattern: Array, fineness: int, merit: int) -> None:
        cells = pattern.ravel().astype(np.int16).astype(np.int64) * fineness + 32768 >> 16
        total = int(cells @ FACTORS[: cells.size])
        slot = Slot(pattern.copy(), 2 * min(total & MASK, -total & MASK) & MASK, merit)
        if self.slots and self.slots[self.table.get(slot.key >> 17, 0)].key == slot.key:
            return
        index = len(self.slots)
        while index == 8192:
            met = self.slots[self.hand]
            if met.merit < 2:
                index = self.hand
                self.leave(met, met.rank)
            else:
                self.set_merit(met, (met.merit + 1) // 2)
            self.hand = (self.hand + 1) % 8192
        self.slots[index : index + 1] = [slot]
        self.table[slot.key >> 17] = index
        self.ranks[merit].append(slot)


def rescale_rows(pattern: Array, height: int) -> Array:
    if height <= len(pattern):
        return pattern if height == len(pattern) else pattern[::2] + pattern[1::2] + 1 >> 1
    others = np.clip(np.arange(height) // 2 + np.arange(height) % 2 * 2 - 1, 0, len(pattern) - 1)
    return np.asarray(3 * pattern.repeat(2, axis=0) + pattern[others] + 2 >> 2)


def predict(window: Array, square: Rectangle, mode: int, highest: int) -> Array:
    left, top, n, _ = square
    edge = np.concatenate([window[top + n : top : -1, left], window[top, left : left + n + 1]])
    y, x = np.mgrid[:n, :n]
    if mode >= 11:
        x, y, edge, mode = y, x, edge[::-1], mode - 7
    beside, above = edge[n - 1 - y], edge[n + 1 + x]
    if mode >= 4:
        slope = (0, -1, 1, -2, 2, -4, 4)[mode - 4]
        t = 4 * (x + 1) + slope * (y + 1)
        t = np.minimum(np.where(t < 0, t * (-4 // (slope or 1)), t), 4 * n)
        return np.asarray(((4 - t % 4) * edge[n + t // 4] + t % 4 * edge[n + (t + 3) // 4] + 2) // 4)
    smooth = (n - 1 - x) * beside + (x + 1) * edge[-1] + (n - 1 - y) * above + (y + 1) * edge[0]
    values = (
        (n + edge.sum() - edge[n]) // (2 * n),
        (smooth + n) // (2 * n),
        beside + above - edge[n],
        highest + 1 >> 1,
    )
    return np.broadcast_to(values[mode], (n, n))


class Lossy:
    def __init__(self, stream: Stream, planes: Array, highest: int, step: int, fineness: int) -> None:
        self.stream, self.planes, self.highest, self.step, self.fineness = stream, planes, highest, step, fineness
        self.shelves: dict[tuple[int, int], Shelf] = defaultdict(Shelf)

    def read_window(self, plane: Array, left: int, top: int) -> Array:
        window = np.zeros((17, 17), np.int64)
        inner = part(plane, (left, top, 16, 16))
        window[1:, 1:] = np.pad(inner, [(0, 16 - length) for length in inner.shape], "edge")
        edge = [(max(-i, 0), max(i, 0)) for i in range(-16, 17)]
        inside = [i for i, (y, x) in enumerate(edge) if 0 < top + y <= len(plane) and 0 < left + x <= len(plane[0])]
        for i, place in enumerate(edge):
            y, x = edge[clamp(i, inside[0], inside[-1])] if inside else (0, 0)
            window[place] = plane[top + y - 1, left + x - 1] if inside else (self.highest + 1) // 2
        return window

    def read_node(self, node: Rectangle) -> None:
        stream, (w, h) = self.stream, node[2:]
        if w * h > 1 and (halves := stream.halves(node, self.activity)):
            for half in halves:
                self.read_node(half)
            self.joins.append(node)
        elif stream.flag("nonzero", self.activity, w, h):
            self.leaves += 1
            if self.shelves[w, h].slots and stream.flag("pattern", self.activity, w, h):
                part(self.residual, node)[:] = self.shelves[w, h].read(stream) * (1 - 2 * stream.flag("negated"))
            else:
                e = log2(w * h)
                q = max(((self.step * 181 >> 8 if e % 2 else self.step) >> e // 2) + 8 >> 4, 1)
                flat = min((stream.number("flat", w, h) + 1) * q, 65535)
                part(self.residual, node)[:] = flat * (1 - 2 * stream.uniform(2))

    def read_square(self, square: Rectangle, window: Array, reference: Array | None, channel: int) -> None:
        left, top, n, _ = square
        if n > 4 and self.stream.flag("divided", self.activity, n):
            for y, x in itertools.product((0, n // 2), repeat=2):
                self.read_square((left + x, top + y, n // 2, n // 2), window, reference, channel)
            return
        weight, m = 0 if reference is None else self.stream.count_flags(2, "weight", channel > 0, n), 1
        for _ in range(4):
            m = 2 * m + self.stream.flag("mode", weight > 0, n, m)
        self.read_node(square)
        value = predict(window, square, m - 16, self.highest)
        if reference is not None:
            error = part(reference[1:, 1:], square) - predict(reference, square, m - 16, self.highest)
            value = value + (weight * error + 1 >> 1)
        decoded = value.clip(0, self.highest) + part(self.residual, square)
        part(window[1:, 1:], square)[:] = decoded.clip(0, self.highest)

    def offer(self, pattern: Array) -> None:
        h, w = pattern.shape
        for width, height in itertools.product((w // 2, w, 2 * w), (h // 2, h, 2 * h)):
            if width * height >= 4 and max(width, height) <= 16:
                rescaled = rescale_rows(rescale_rows(pattern.T, width).T, height)
                self.shelves[width, height].offer(rescaled, self.fineness, int((width, height) == (w, h)))

    def read_waves(self) -> None:
        slices, channels, height, width = self.planes.shape
        blocks = itertools.product(range(channels), range(slices), range(0, height, 16), range(0, width, 16))
        waves = defaultdict(list)
        for channel, z, top, left in blocks:
            waves[(left + top) // 16 + z + (channel > 0)].append((channel, z, top, left))
        busyness: dict[tuple[int, int, int, int], int] = {}
        keeps = True
        for _, wave in sorted(waves.items()):
            kept: list[list[Array]] = []
            for channel, z, top, left in wave:
                near = [
                    busyness[b] for b in ((channel, z, top - 16, left), (channel, z, top, left - 16)) if min(b) >= 0
                ]
                self.activity: int = sum(2 * sum(near) // max(len(near), 1) >= bound for bound in (2, 12, 48))
                self.residual: Array = np.zeros((16, 16), np.int64)
                self.joins: list[Rectangle] = []
                self.leaves: int = 0
                window = self.read_window(self.planes[z, channel], left, top)
                reference = self.read_window(self.planes[z - (channel == 0), 0], left, top) if z or channel else None
                self.read_square((0, 0, 16, 16), window, reference, channel)
                self.planes[z, channel, top : top + 16, left : left + 16] = window[1:, 1:][
                    : height - top, : width - left
                ]
                busyness[channel, z, top, left] = min(self.leaves, 255)
                if self.joins and len(kept) < 256 and (keeps := self.stream.flag("keep", keeps)):
                    kept.append([part(self.residual, join).clip(-32767, 32767) for join in self.joins])
            for pattern in itertools.chain(*kept):
                self.offer(pattern)

    def smooth(self) -> Array:
        padded = np.pad(self.planes, [(0, 0), (0, 0), (2, 2), (2, 2)], "edge")
        total = np.zeros_like(self.planes)
        for x, y in ((1, 0), (0, 1), (1, 1), (-1, 1), (2, 0), (0, 2)):
            plain, clipped = (self.stream.uniform(511) - 255 for _ in range(2))
            for sign in (1, -1):
                d = np.roll(padded, (sign * y, sign * x), (2, 3))[..., 2:-2, 2:-2] - self.planes
                total += plain * d + clipped * d.clip(-(self.step // 24), self.step // 24)
        return (self.planes + (total + 128 >> 8)).clip(0, self.highest)


def around(patch: Array, x: int, y: int, offsets: tuple[tuple[int, int], ...]) -> list[list[int]]:
    """The tones and the errors of a pixel's neighbours."""
    return [[int(layer[2 + y + j, 2 + x + i]) for i, j in offsets] for layer in patch]


class Lossless:
    def __init__(self, stream: Stream, planes: Array, highest: int) -> None:
        self.stream, self.highest, self.shape = stream, highest, planes.shape
        self.shelves: dict[tuple[int, int], Shelf] = defaultdict(Shelf)
        self.weights = np.zeros((3, 18), np.int64)
        # Tones and errors, with zeros all round.
        self.state = np.pad(np.stack([planes, planes]), [(0, 0)] * 3 + [(2, 18)] * 2)

    def read_node(self, node: Rectangle, last: int, tones: Array, is_single: Array) -> int:
        w, h = node[2:]
        if w * h > 16 and (halves := self.stream.halves(node, last)):
            for half in halves:
                self.read_node(half, last, tones, is_single)
            return 2
        if self.shelves[w, h].slots and self.stream.flag("pattern", last, w, h):
            part(tones, node)[:] = self.shelves[w, h].read(self.stream)
            return 1
        part(is_single, node)[:] = 1
        return 0

    def read_pixel(self, channel: int, own: list[list[int]], other: list[list[int]] | None) -> tuple[int, int]:
        (n, d), (r, f) = own, other or [[0] * 8] * 2
        if len(set(n[:6])) <= 2:
            bits = [tone != n[0] for tone in n[1:]] + [r[i] != r[1] for i in (0, 5, 6)]
            u = min(d[0] + d[1], 3)
            if not self.stream.flag("first", channel, u > 0, *bits):
                return n[0], 0
            if any(bits[:9]) and not self.stream.flag("second", channel, u, *bits[:4]):
                return n[1 + bits.index(True)], 0
        base = n[0] + n[1] >> 1
        inputs = np.array([tone - base for tone in n] + [tone - (r[1] + r[2] >> 1) for tone in r])
        fine = clamp(65536 * base + int(self.weights[channel] @ inputs) >> 12, 0, 16 * self.highest)
        prediction = fine + 8 >> 4
        g = d[0] + d[1] + sum(d[:6])
        g = 3 * g + 4 * f[0] + 2 * f[5] + 2 * f[6] >> 2 if other else g
        g += abs(n[0] - n[2]) + abs(n[1] - n[2]) + abs(n[1] - n[3]) + 1
        c = min(g if g < 4 else 2 * log2(g) + (g >> log2(g) - 1 & 1), 35)
        k = max(c // 2 - 3, 0)
        count = (self.stream.number("error", channel, c) << k) + self.stream.uniform(1 << k)
        change = (count + 1) // 2 * (1 if count % 2 else -1)
        tone = (prediction + (change if fine >= 16 * prediction else -change)) % 65536
        assert count < 65536 and tone <= self.highest
        gain = (16 * tone - fine) * 2**31 >> log2(min(16 + int(inputs @ inputs), 2**35))
        self.weights[channel] = (self.weights[channel] + (gain * inputs + 2**23 >> 24)).astype(np.int32)
        return tone, abs(tone - prediction)

    def read_blocks(self) -> Array:
        slices, channels, height, width = self.shape
        last, keeps = 0, False
        for z, channel, top, left in itertools.product(
            range(slices), range(channels), range(0, height, 16), range(0, width, 16)
        ):
            patch = self.state[:, z, channel, top : top + 20, left : left + 20].copy()
            reference = self.state[:, z - (channel == 0), 0, top:, left:] if z or channel else None
            block, is_single = patch[:, 2:18, 2:], np.zeros((16, 16), np.int64)
            rows, columns = min(height - top, 16), min(width - left, 16)
            last = self.read_node((0, 0, 16, 16), last, block[0], is_single)
            if last != 1:
                for y in range(rows):
                    for x in np.flatnonzero(is_single[y, :columns]).tolist():
                        other = None if reference is None else around(reference, x, y, REFERENCE_NEIGHBOURS)
                        block[:, y, x] = self.read_pixel(channel, around(patch, x, y, NEIGHBOURS), other)
                    block[:, y, columns:] = block[:, y, columns - 1, None]
                block[:, rows:] = block[:, None, rows - 1]
                keeps = self.stream.flag("keep", keeps)
                for w, h in itertools.product((1, 2, 4, 8, 16), repeat=2):
                    if w * h >= (16 if keeps else 256):
                        for y, x in itertools.product(range(0, 16, h), range(0, 16, w)):
                            self.shelves[w, h].offer(part(block[0], (x, y, w, h)), 65536, 1)
            self.state[:, z, channel, top + 2 :, left + 2 :][:, :rows, :columns] = block[:, :rows, :columns]
        return self.state[0, ..., 2:-18, 2:-18]


def decode(file: Array) -> Array:
    """The samples of a file that is given as an array of bytes, in the order of ITK's buffer."""
    data = file.tobytes()
    signature, version, axes, flags, lowest, span, step, fineness, length = struct.unpack_from("<8sHBBHHIIQ", data)
    width, height, *others = *struct.unpack_from(f"<{axes}I", data, 32), 1
    end = 32 + 20 * axes + 8 * axes**2
    payload = data[end + 4 : -4]
    assert (signature, version, length) == (b"\x89MMP\r\n\x1a\n", 1, len(payload))
    assert struct.pack("<II", zlib.crc32(data[:end]), zlib.crc32(payload)) == data[end : end + 4] + data[-4:]

    stream = Stream(payload)
    planes = np.zeros((math.prod(others), 3 if flags & 4 else 1, height, width), np.int64)
    if flags & 8:
        lossy = Lossy(stream, planes, span, step, fineness)
        lossy.read_waves()
        planes = lossy.smooth()
    else:
        occurs = [False, True]
        has_palette = stream.uniform(2)
        for _ in range(span):
            occurs.append(not has_palette or stream.flag("palette", *occurs[-2:]))
        palette = np.flatnonzero(occurs[1:])
        planes = palette[Lossless(stream, planes, len(palette) - 1).read_blocks()]
    assert stream.offset == 0 and next(stream.rest, None) is None

    samples = planes[:, [1, 0, 2] if flags & 4 else [0]] + lowest - ((32768 if flags & 1 else 128) if flags & 2 else 0)
    return np.asarray(np.moveaxis(samples, 1, -1).ravel())
