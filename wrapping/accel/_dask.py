"""Maps a filter over a Dask array.

A block is one piece of ITK's own streaming: the filter sees the geometry of the whole image, and the pixels that it
requests for that piece. So its halo, its borders and its grid of tiles are those of the whole image.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import itk
import numpy as np

from . import _images, _labelled, _workers
from ._calls import Call
from ._functions import class_name_of
from ._images import Array, Image, Region, Source
from ._libraries import is_instance

# Indices along one axis. Axes are in an array's order throughout.
Span: TypeAlias = range

# A halo that covers an image this many times as long counts as the whole image.
_PROBE_SCALE = 64


def _region_of(spans: Sequence[Span]) -> Region:
    return itk.ImageRegion[len(spans)]([span.start for span in spans[::-1]], [len(span) for span in spans[::-1]])


def _spans_of(region: Region) -> list[Span]:
    return [
        range(start, start + size)
        for start, size in zip(_images.start_of(region), _images.size_of(region), strict=True)
    ]


class _Recipe(NamedTuple):
    """All that a worker needs in order to build the filter. `call` holds no Dask array."""

    call: Call
    size: tuple[int, ...]
    spacing: Sequence[float]
    # For each Dask array, the keyword that takes it, or None for an input.
    keywords: list[str | None]
    devices: Sequence[str] | None

    def new_filter(
        self, blocks: Sequence[Array], spans: Sequence[Span], scale: int = 1, **options: object
    ) -> tuple[Source, Image]:
        """Return the filter and its first input, whose blocks hold those spans of the whole image."""
        inputs = []
        for keyword, block in zip(self.keywords, blocks, strict=True):
            if keyword:
                options[keyword] = image = self.call.image_for(keyword, block)
            else:
                inputs.append(image := _images.image_view_from_array(block, is_vector=self.call.is_vector))
            image.SetRegions(_region_of(spans))
            image.SetLargestPossibleRegion(_region_of([range(scale * length) for length in self.size]))
            image.SetSpacing(self.spacing)
        return self.call.new_filter(inputs, **options), inputs[0]


class _Probe:
    """A filter that never runs, and only says what it would make and what it would read."""

    def __init__(self, recipe: _Recipe, arrays: Sequence[Array], scale: int = 1) -> None:
        dimension = len(recipe.size)
        pixels = [np.zeros((1,) * dimension + array.shape[dimension:], array.dtype) for array in arrays]
        self._filter, self.input = recipe.new_filter(pixels, [range(1)] * dimension, scale)
        self.input.SetBufferedRegion(_region_of([range(scale * length) for length in recipe.size]))
        self._filter.UpdateOutputInformation()
        self.output = self._filter.GetOutput()
        self.output_spans = _spans_of(self.output.GetLargestPossibleRegion())

    def footprint(self, spans: Sequence[Span]) -> list[Span]:
        self.output.SetRequestedRegion(_region_of(spans))
        self._filter.PropagateRequestedRegion(self.output)
        return _spans_of(self.input.GetRequestedRegion())

    def is_local(self) -> bool:
        middle = [span[len(span) // 2 :][:1] for span in self.output_spans]
        whole = _spans_of(self.input.GetLargestPossibleRegion())
        return len(middle) == len(whole) and self.footprint(middle) != whole


class _Piece(NamedTuple):
    """Along one axis, a block of the output and what it reads."""

    output: Span
    input: Span


def _pieces_along(axis: int, chunks: Sequence[int], probe: _Probe) -> list[_Piece]:
    """Cut the output in the proportions of the input's chunks."""
    whole = probe.output_spans
    cuts = sorted({0, *(end * len(whole[axis]) // sum(chunks) for end in itertools.accumulate(chunks))})
    spans = [whole[axis][begin:end] for begin, end in itertools.pairwise(cuts)]
    return [_Piece(span, probe.footprint([*whole[:axis], span, *whole[axis + 1 :]])[axis]) for span in spans]


def _with_halos(array: Array, grid: list[list[_Piece]]) -> Array:
    """Return an array whose blocks are what the pieces read."""
    import dask.array

    array = array.rechunk(dict.fromkeys(range(len(grid), array.ndim), -1))
    for axis, pieces in enumerate(grid):
        parts = (array[(slice(None),) * axis + (slice(piece.input.start, piece.input.stop),)] for piece in pieces)
        array = dask.array.concatenate([part.rechunk({axis: -1}) for part in parts], axis)
    return array


def _filter_block(recipe: _Recipe, pieces: tuple[_Piece, ...], *blocks: Array) -> Array:
    options = recipe.call.options
    device = options["device"] if "device" in options else _workers.own_device(recipe.devices)
    instance, _ = recipe.new_filter(blocks, [piece.input for piece in pieces], device=device)
    instance.UpdateOutputInformation()
    output = instance.GetOutput()
    output.SetRequestedRegion(_region_of([piece.output for piece in pieces]))
    output.Update()
    # A filter may make more than it was asked for.
    starts = _images.start_of(output.GetBufferedRegion())
    part = (
        slice(each.output.start - start, each.output.stop - start) for each, start in zip(pieces, starts, strict=True)
    )
    return _images.array_view_from_image(output)[tuple(part)]


def _lazy_result(recipe: _Recipe, arrays: list[Array], probe: _Probe) -> Array:
    import dask.array
    from dask.base import tokenize
    from dask.highlevelgraph import HighLevelGraph

    dimension = len(recipe.size)
    grid = [_pieces_along(axis, arrays[0].chunks[axis], probe) for axis in range(dimension)]
    channels = _images.shape_of(probe.output, probe.output.GetLargestPossibleRegion())[dimension:]
    padded = [_with_halos(array, grid) for array in arrays]
    name = f"{recipe.call.class_name}-{tokenize(recipe, *arrays)}"
    tasks = {}
    for place in np.ndindex(*map(len, grid)):
        pieces = tuple(along[index] for along, index in zip(grid, place, strict=True))
        blocks = [(array.name, *place, *[0] * (array.ndim - dimension)) for array in padded]
        tasks[(name, *place, *[0] * len(channels))] = (functools.partial(_filter_block, recipe, pieces), *blocks)

    chunks = [tuple(len(piece.output) for piece in along) for along in grid] + [(count,) for count in channels]
    graph = HighLevelGraph.from_collections(name, tasks, padded)
    return dask.array.Array(graph, name, chunks, _images.dtype_of(type(probe.output)))


def _separate_arrays(call: Call) -> tuple[list[Array], list[str | None]]:
    """Take out of the call the arrays that are cut into blocks: its inputs, and masks."""
    import dask.array

    keywords = [keyword for keyword in call.traits.images if call.options.get(keyword) is not None]
    arrays = [*call.inputs, *(call.options.pop(keyword) for keyword in keywords)]
    count, call.inputs = len(call.inputs), []
    return [dask.array.asarray(array) for array in arrays], [*[None] * count, *keywords]


def map_blocks(
    function: Callable[..., object],
    *inputs: Array,
    spacing: Sequence[float] | float | None = None,
    devices: Sequence[str] | None = None,
    **options: object,
) -> Array:
    """Return a Dask array of what one of Accel's functions gives for the whole image. Nothing is computed yet.

    The input is a Dask array, or xarray's around one. The options are the function's. The spacing has x first, as they
    do, and by default comes from xarray's coordinates or is 1. Each worker takes one of `devices`, by default one of
    its machine's GPUs. A filter whose every pixel depends on the whole image raises ValueError.
    """
    call = Call(class_name_of(function), inputs, options)
    original = call.inputs[0]
    is_labelled = is_instance(original, "xarray", "DataArray")
    if is_labelled:
        contents = [_labelled.contents_of(each, call.is_vector) for each in call.inputs]
        call.inputs, call.is_vector = [each.pixels for each in contents], contents[0].is_vector
        spacing = contents[0].spacing if spacing is None else spacing
    arrays, keywords = _separate_arrays(call)
    size = arrays[0].shape[: arrays[0].ndim - call.is_vector]
    if np.isnan(size).any():
        raise ValueError("The array's size is unknown. Call compute_chunk_sizes() on it.")
    for array in arrays:
        if array.shape[: len(size)] != size:
            raise ValueError(f"Every image needs the size {size} of the first, but one has the shape {array.shape}.")
    spacing = 1.0 if spacing is None else spacing
    if np.size(spacing) not in (1, len(size)):
        raise ValueError(f"The spacing {spacing} does not suit an image with {len(size)} axes.")
    steps = np.broadcast_to(spacing, len(size))
    recipe = _Recipe(call, size, [float(step) for step in steps], keywords, devices)

    probe = _Probe(recipe, arrays)
    if not (probe.is_local() or _Probe(recipe, arrays, _PROBE_SCALE).is_local()):
        raise ValueError(
            f"With these options {call.class_name} is not local: each pixel of its result depends on the whole image. "
            "Call it on the whole array, which may be larger than the device's memory."
        )
    result = call.finish(_lazy_result(recipe, arrays, probe), len(size))
    return _labelled.like(original, probe.input, probe.output, result) if is_labelled else result
