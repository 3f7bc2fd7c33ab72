"""Turns the arguments of a snake_case function into a filter."""

import functools
import re
from collections.abc import Sequence

import itk
import numpy as np

from . import _images, _labelled
from ._filters import TRAITS, Options, Traits
from ._images import Array, Image, Source, Template
from ._libraries import on_host

_PLAIN = Traits()


@functools.cache
def _snake_case(keyword: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", keyword).lower()


@functools.cache
def _instantiations_for(class_name: str, input_type: Template) -> list[tuple[Template, ...]]:
    template = getattr(itk, class_name)
    wrapped = [types for types, _ in template.items() if types[0] is input_type]
    if not wrapped:
        raise itk.TemplateTypeError(template, (input_type,))
    # Those that spell out more template arguments are reached through ttype.
    return [types for types in wrapped if len(types) == len(wrapped[0])]


class Call:
    def __init__(self, class_name: str, inputs: Sequence[Source | Array], options: Options) -> None:
        self.class_name = class_name
        # ITK takes KernelImage as well as kernel_image.
        self.options = {_snake_case(keyword): value for keyword, value in options.items()}
        self.inputs = [self.options.pop("input"), *inputs] if "input" in self.options else list(inputs)
        if not self.inputs or (len(self.inputs) > 1 and not self.traits.takes_several_inputs):
            raise TypeError(f"{class_name} needs one input image, not {len(self.inputs)}. Pass the rest by keyword.")
        self.is_vector: bool = self.options.pop("is_vector", self.traits.expects_channels(self.options))
        self.is_vector |= any(map(_labelled.has_channels, self.inputs))

    @property
    def traits(self) -> Traits:
        return TRAITS.get(self.class_name, _PLAIN)

    def image_for(self, keyword: str, value: Source | Array, beside: Image | None = None) -> Source:
        """Return the value as an image of the keyword's type. An array takes the geometry of an image of its size."""
        dtype = self.traits.images[keyword]
        stored = np.uint8 if dtype is np.bool_ else dtype
        is_image = isinstance(value, itk.Object)
        if value is None or (is_image and _images.dtype_of(_images.type_of(value)) == stored):
            return value
        image = _images.image_view_from_array(on_host(value).astype(dtype, copy=False).view(stored))
        model = itk.output(value) if is_image else beside
        if model is not None:
            _images.place_on(image, model)
        return image

    def new_filter(self, sources: Sequence[Source], **more_options: object) -> Source:
        options = {**self.options, **more_options}
        images = [itk.output(source) for source in sources]
        for keyword in self.traits.images.keys() & options.keys():
            options[keyword] = self.image_for(keyword, options[keyword], images[0])
        types = self.traits.choose_types(_instantiations_for(self.class_name, _images.type_of(images[0])), options)
        instance = getattr(itk, self.class_name)[options.pop("ttype", types)].New(**options)
        instance.SetInput(images[0])
        for index, image in enumerate(images[1:], 1):
            instance.SetInput(index, image)
        return instance

    def finish(self, array: Array, dimension: int) -> Array:
        """Return the pixels of the filter's output in the shape that the caller gets."""
        is_single = self.traits.drops_single_channel and tuple(array.shape[dimension:]) == (1,)
        return array[..., 0] if is_single else array
