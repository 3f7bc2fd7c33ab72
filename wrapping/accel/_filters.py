"""What Python needs to know about each filter, beyond what its wrapping says."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import itk
import numpy as np
from numpy.typing import ArrayLike

from . import _images
from ._enumerations import value_of
from ._images import Template
from ._libraries import on_host

# A function's keyword arguments, in snake case.
Options: TypeAlias = dict[str, Any]

_MASK = {"mask_image": np.bool_}
_COLOR_SPACE = "AccelColorConversionEnums.ColorSpace"
_PATTERN_METHOD = "AccelLocalBinaryPatternEnums.Method"


class Traits(NamedTuple):
    # For each setter that takes more in Python than in C++, what converts its argument.
    setters: Mapping[str, Callable[[Any], object]] = {}
    # For each keyword that takes an image, the type that its values are converted to. Masks have bool.
    images: Mapping[str, type[np.generic]] = {}
    # The type that input arrays of the same kind are converted to, where a filter takes only one precision.
    precision: type[np.generic] | None = None
    # Chooses among the instantiations for the input, of which the first is the C++ default. It may change the options.
    choose_types: Callable[[list[tuple[Template, ...]], Options], tuple[Template, ...]] = lambda wrapped, _: wrapped[0]
    # Whether an array's last axis holds channels, unless is_vector says otherwise.
    expects_channels: Callable[[Options], bool] = lambda _: False
    # Whether an array with one channel comes without an axis for it.
    drops_single_channel: bool = False
    takes_several_inputs: bool = False
    # False if, whatever the options, each pixel of the result depends on the whole image.
    may_be_local: bool = True


def _named(enumeration: str) -> Callable[[str | int], int]:
    return functools.partial(value_of, enumeration)


def _features(choices: Sequence[str | int] | str | int) -> list[int]:
    several = [choices] if isinstance(choices, str | int) else choices
    return [value_of("AccelCooccurrenceEnums.Feature", choice) for choice in several]


def _offsets(offsets: ArrayLike) -> object:
    return np.atleast_2d(offsets).tolist()


def _types_for_kernel(wrapped: list[tuple[Template, ...]], options: Options) -> tuple[Template, ...]:
    """Keep a kernel of a wrapped type, and convert any other to the last type, which is the widest."""
    kernel = options.get("kernel_image")
    if kernel is None:
        return wrapped[0]
    for types in wrapped:
        if isinstance(kernel, itk.Object) and _images.type_of(kernel) is types[1]:
            return types
    weights, widest = on_host(kernel), wrapped[-1][1]
    if weights.ndim != widest.GetImageDimension() or weights.dtype.kind not in "biuf":
        raise ValueError(
            f"A {widest.GetImageDimension()}-D image needs a real kernel with as many axes, not one of {weights.dtype} "
            f"with shape {weights.shape}. If the last axis of the image holds channels, pass is_vector=True."
        )
    options["kernel_image"] = _images.image_view_from_array(np.asarray(weights, _images.dtype_of(widest)))
    return wrapped[-1]


def _types_for_patterns(wrapped: list[tuple[Template, ...]], options: Options) -> tuple[Template, ...]:
    pixel = itk.UI if options.get("number_of_points", 8) > 8 else itk.UC
    if value_of(_PATTERN_METHOD, options.get("method", "default")) == value_of(_PATTERN_METHOD, "variance"):
        pixel = itk.F
    return wrapped[0][0], itk.Image[pixel, wrapped[0][0].GetImageDimension()]


def _is_coloured(options: Options) -> bool:
    return value_of(_COLOR_SPACE, options.get("input_color_space", "sRGB")) != value_of(_COLOR_SPACE, "gray")


_CONVOLUTION = Traits(
    setters={"SetOutputRegionMode": _named("ConvolutionImageFilterBaseEnums.ConvolutionImageFilterOutputRegion")},
    choose_types=_types_for_kernel,
)
_SCOPE = {"SetScope": _named("AccelTextureEnums.Scope")}
_FROM_MOMENTS = Traits(expects_channels=lambda _: True)
_FROM_KSPACE = Traits(images={**_MASK, "sensitivity_maps": np.complex64}, precision=np.complex64, may_be_local=False)

TRAITS = {
    "AccelCannyEdgeDetectionImageFilter": Traits(may_be_local=False),
    "AccelCoilCombinationImageFilter": _FROM_KSPACE,
    "AccelCoilSensitivityImageFilter": _FROM_KSPACE,
    "AccelColorConversionImageFilter": Traits(
        setters={"SetInputColorSpace": _named(_COLOR_SPACE), "SetOutputColorSpace": _named(_COLOR_SPACE)},
        expects_channels=_is_coloured,
        drops_single_channel=True,
    ),
    "AccelComplexToComplexFFTImageFilter": Traits(
        setters={"SetTransformDirection": _named("ComplexToComplexFFTImageFilterEnums.TransformDirection")},
        may_be_local=False,
    ),
    "AccelConvolutionImageFilter": _CONVOLUTION,
    "AccelCooccurrenceFeaturesImageFilter": Traits(
        setters={
            **_SCOPE,
            "SetAggregation": _named("AccelCooccurrenceEnums.Aggregation"),
            "SetFeatures": _features,
            "SetOffsets": _offsets,
        },
        images=_MASK,
    ),
    "AccelFFTConvolutionImageFilter": _CONVOLUTION,
    "AccelKernelImageFilter": Traits(takes_several_inputs=True),
    "AccelLegendreMomentsImageFilter": Traits(setters=_SCOPE),
    "AccelLegendreReconstructionImageFilter": _FROM_MOMENTS,
    "AccelLocalBinaryPatternImageFilter": Traits(
        setters={
            "SetMethod": _named(_PATTERN_METHOD),
            "SetNeighborhood": _named("AccelLocalBinaryPatternEnums.Neighborhood"),
            "SetPlanes": _named("AccelLocalBinaryPatternEnums.Planes"),
        },
        images=_MASK,
        choose_types=_types_for_patterns,
    ),
    "AccelRootSumOfSquaresReconstructionImageFilter": _FROM_KSPACE,
    "AccelSENSEReconstructionImageFilter": _FROM_KSPACE,
    "AccelSobelCannyImageFilter": Traits(may_be_local=False),
    "AccelTotalVariationReconstructionImageFilter": _FROM_KSPACE,
    "AccelZernikeMomentsImageFilter": Traits(
        setters={
            **_SCOPE,
            "SetForm": _named("AccelZernikeMomentsEnums.Form"),
            "SetNormalization": _named("AccelZernikeMomentsEnums.Normalization"),
            "SetSampling": _named("AccelZernikeMomentsEnums.Sampling"),
        }
    ),
    "AccelZernikeReconstructionImageFilter": _FROM_MOMENTS,
}
