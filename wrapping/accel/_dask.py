"""Maps a filter over a Dask array.

A block is one piece of ITK's own streaming: the filter sees the geometry of the whole image, and the pixels that it
requests for that piece. So its halo, its borders and its grid of tiles are those of the whole image.
"""

import functools
import itertools
import pickle
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import itk
import numpy as np

from . import _images, _labelled, _pickling, _workers
from ._calls import Call
from ._functions import class_name_of
from ._images import Array, Region
from ._libraries import on_host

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
    whole: list[Span]
    spacing: list[float]
    # For each Dask array, the keyword that takes it, or None for an input.
    keywords: list[str | None]
    devices: Sequence[str] | None


class _Pipeline:
    """A filter whose inputs have the geometry of the whole image, and the pixels of one block each."""

    def __init__(self, recipe: _Recipe, blocks: Sequence[Array], **options: object) -> None:
        inputs, self._images = [], []
        for keyword, block in zip(recipe.keywords, blocks, strict=True):
            if keyword:
                options[keyword] = image = recipe.call.image_for(keyword, block)
            else:
                inputs.append(image := _images.image_view_from_array(block, is_vector=recipe.call.is_vector))
            image.SetRegions(_region_of(recipe.whole))
            image.SetSpacing(recipe.spacing)
            # ITK would shrink an image without a source to its buffered region, unless that is empty.
            image.SetBufferedRegion(_region_of([range(0)] * len(recipe.whole)))
            self._images.append(image)
        self._filter = recipe.call.new_filter(inputs, **options)
        self._filter.UpdateOutputInformation()
        self.input, self.output = inputs[0], self._filter.GetOutput()
        self.output_spans = _spans_of(self.output.GetLargestPossibleRegion())

    def footprint(self, spans: Sequence[Span]) -> list[Span]:
        """Request a part of the output, and return the part of the input that it reads."""
        self.output.SetRequestedRegion(_region_of(spans))
        self._filter.PropagateRequestedRegion(self.output)
        return _spans_of(self.input.GetRequestedRegion())

    def compute(self, spans: Sequence[Span]) -> Array:
        """Return a part of the output. The blocks must hold its footprint."""
        footprint = _region_of(self.footprint(spans))
        for image in self._images:
            image.SetBufferedRegion(footprint)
        self._filter.UpdateOutputData(self.output)
        # A filter may make more than it was asked for.
        starts = _images.start_of(self.output.GetBufferedRegion())
        part = (slice(span.start - start, span.stop - start) for span, start in zip(spans, starts, strict=True))
        return _images.array_view_from_image(self.output)[tuple(part)]


def _probe(recipe: _Recipe, arrays: Sequence[Array]) -> _Pipeline:
    """Return a filter that never runs, and only says what it would make and what it would read."""
    dimension = len(recipe.whole)
    return _Pipeline(recipe, [np.zeros((1,) * dimension + array.shape[dimension:], array.dtype) for array in arrays])


def _middle_footprint(probe: _Pipeline) -> list[Span]:
    return probe.footprint([span[len(span) // 2 :][:1] for span in probe.output_spans])


def _is_local(recipe: _Recipe, arrays: Sequence[Array], probe: _Pipeline) -> bool:
    if _middle_footprint(probe) != recipe.whole:
        return True
    larger = recipe._replace(whole=[range(_PROBE_SCALE * len(span)) for span in recipe.whole])
    try:
        return _middle_footprint(_probe(larger, arrays)) != larger.whole
    except RuntimeError:  # A limit on the size of a patch, which is the whole image.
        return False


def _unwrap(recipe: _Recipe, probe: _Pipeline) -> _Recipe:
    """Extend the image past its periodic borders, since a request that crosses one would take in the whole axis."""
    if not any("PeriodicBoundaryCondition" in type(value).__name__ for value in recipe.call.options.values()):
        return recipe
    corner = probe.footprint([span[:1] for span in probe.output_spans])
    whole = []
    for span, at_corner, at_middle in zip(recipe.whole, corner, _middle_footprint(probe), strict=True):
        margin = len(at_middle) // 2 if len(at_middle) < len(at_corner) == len(span) else 0
        whole.append(range(-margin, span.stop + margin))
    return recipe._replace(whole=whole)


class _Piece(NamedTuple):
    """Along one axis, a block of the output and what it reads."""

    output: Span
    input: Span


def _pieces_along(axis: int, chunks: Sequence[int], output: list[Span], probe: _Pipeline) -> list[_Piece]:
    """Cut the output in the proportions of the input's chunks."""
    cuts = sorted({0, *(end * len(output[axis]) // sum(chunks) for end in itertools.accumulate(chunks))})
    spans = [output[axis][begin:end] for begin, end in itertools.pairwise(cuts)]
    return [_Piece(span, probe.footprint([*output[:axis], span, *output[axis + 1 :]])[axis]) for span in spans]


def _take(array: Array, axis: int, span: Span) -> Array:
    """Return a span as one chunk. Past either end, the array repeats."""
    import dask.array

    length = array.shape[axis]
    periods = range(span.start // length * length, span.stop, length)
    parts = [array[(slice(None),) * axis + (slice(max(span.start - at, 0), span.stop - at),)] for at in periods]
    return dask.array.concatenate(parts, axis).rechunk({axis: -1})


def _with_halos(array: Array, grid: list[list[_Piece]]) -> Array:
    """Return an array whose blocks are what the pieces read."""
    import dask.array

    array = array.rechunk(dict.fromkeys(range(len(grid), array.ndim), -1))
    for axis, pieces in enumerate(grid):
        array = dask.array.concatenate([_take(array, axis, piece.input) for piece in pieces], axis)
    return array


def _filter_block(pickled_recipe: bytes, spans: list[Span], *blocks: Array) -> Array:
    recipe: _Recipe = pickle.loads(pickled_recipe)
    options = recipe.call.options
    device = options["device"] if "device" in options else _workers.own_device(recipe.devices)
    return _Pipeline(recipe, blocks, device=device).compute(spans)


def _lazy_result(recipe: _Recipe, arrays: list[Array], probe: _Pipeline) -> Array:
    import dask.array
    from dask.base import tokenize
    from dask.highlevelgraph import HighLevelGraph

    dimension = len(recipe.whole)
    recipe = _unwrap(recipe, probe)
    unwrapped = _probe(recipe, arrays)
    grid = [_pieces_along(axis, arrays[0].chunks[axis], probe.output_spans, unwrapped) for axis in range(dimension)]
    channels = _images.shape_of(probe.output, probe.output.GetLargestPossibleRegion())[dimension:]
    padded = [_with_halos(array, grid) for array in arrays]
    pickled_recipe = _pickling.dumps(recipe)
    name = f"{recipe.call.class_name}-{tokenize(pickled_recipe, *arrays)}"
    tasks = {}
    for place in np.ndindex(*map(len, grid)):
        spans = [along[index].output for along, index in zip(grid, place, strict=True)]
        blocks = [(array.name, *place, *[0] * (array.ndim - dimension)) for array in padded]
        tasks[(name, *place, *[0] * len(channels))] = (functools.partial(_filter_block, pickled_recipe, spans), *blocks)

    chunks = [tuple(len(piece.output) for piece in along) for along in grid] + [(count,) for count in channels]
    graph = HighLevelGraph.from_collections(name, tasks, padded)
    return dask.array.Array(graph, name, chunks, _images.dtype_of(_images.type_of(probe.output)))


def _separate_arrays(call: Call) -> tuple[list[Array], list[str | None]]:
    """Take out of the call the arrays that are cut into blocks: its inputs, and masks."""
    import dask.array

    keywords = [keyword for keyword in call.traits.images if call.options.get(keyword) is not None]
    inputs = [
        _labelled.contents_of(each, call.is_vector).pixels if _labelled.is_labelled(each) else each
        for each in call.inputs
    ]
    call.inputs = []
    arrays = [*inputs, *(call.options.pop(keyword) for keyword in keywords)]
    arrays = [dask.array.asarray(on_host(each) if isinstance(each, itk.Object) else each) for each in arrays]
    return arrays, [*[None] * len(inputs), *keywords]


def _common_size(arrays: Sequence[Array], is_vector: bool) -> tuple[int, ...]:
    size: tuple[int, ...] = arrays[0].shape[: arrays[0].ndim - is_vector]
    if np.isnan(size).any():
        raise ValueError("The array's size is unknown. Call compute_chunk_sizes() on it.")
    for array in arrays:
        if array.shape[: len(size)] != size:
            raise ValueError(f"Every image needs the size {size} of the first, but one has the shape {array.shape}.")
    return size


def _refusal(subject: str) -> ValueError:
    return ValueError(
        f"{subject} is not local: each pixel of its result depends on the whole image. "
        "Call it on the whole array, which may be larger than the device's memory."
    )


def map_blocks(
    function: Callable[..., object],
    *inputs: Array,
    spacing: Sequence[float] | float | None = None,
    devices: Sequence[str] | str | None = None,
    **options: object,
) -> Array:
    """Return a Dask array of what one of Accel's functions gives for the whole image. Nothing is computed yet.

    The input is a Dask array, or xarray's around one. The options are the function's. The spacing has x first, as they
    do, and by default comes from xarray's coordinates or is 1. Each worker takes one of `devices`, by default one of
    its machine's GPUs. A filter whose every pixel depends on the whole image raises ValueError.
    """
    call = Call(class_name_of(function), inputs, options)
    if not call.traits.may_be_local:
        raise _refusal(call.class_name)
    original = call.inputs[0]
    is_labelled = _labelled.is_labelled(original)
    arrays, keywords = _separate_arrays(call)
    size = _common_size(arrays, call.is_vector)
    if spacing is None:
        spacing = _labelled.contents_of(original, call.is_vector).spacing if is_labelled else 1.0
    if np.size(spacing) not in (1, len(size)):
        raise ValueError(f"The spacing {spacing} does not suit an image with {len(size)} axes.")
    steps = [float(step) for step in np.broadcast_to(spacing, len(size))]
    if isinstance(devices, str):
        devices = devices.split(",")
    recipe = _Recipe(call, [range(length) for length in size], steps, keywords, devices)

    probe = _probe(recipe, arrays)
    if not _is_local(recipe, arrays, probe):
        raise _refusal(f"With these options {call.class_name}")
    result = call.finish(_lazy_result(recipe, arrays, probe), len(size))
    return _labelled.like(original, probe.input, probe.output, result) if is_labelled else result
