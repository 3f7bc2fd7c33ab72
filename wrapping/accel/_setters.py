"""Lets setters, and so keyword arguments, take what is natural in Python: names for enumerators, and mappings."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import itk

from ._images import Source, Template

# For each class, its setters and their enumerations.
_ENUMERATIONS = {
    "AccelColorConversionImageFilter": {
        "SetInputColorSpace": "AccelColorConversionEnums.ColorSpace",
        "SetOutputColorSpace": "AccelColorConversionEnums.ColorSpace",
    },
    "AccelConvolutionImageFilter": {
        "SetOutputRegionMode": "ConvolutionImageFilterBaseEnums.ConvolutionImageFilterOutputRegion",
    },
    "AccelLocalBinaryPatternImageFilter": {
        "SetMethod": "AccelLocalBinaryPatternEnums.Method",
        "SetNeighborhood": "AccelLocalBinaryPatternEnums.Neighborhood",
        "SetPlanes": "AccelLocalBinaryPatternEnums.Planes",
    },
}


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def value_of(enumeration: str, choice: str | int) -> int:
    """Return an enumerator, given itself or its name in any case and with any underscores."""
    holder, name = enumeration.split(".")
    members: dict[str, int] = {
        key.removeprefix(f"{name}_"): value
        for key, value in vars(getattr(itk, holder)).items()
        if key.startswith(f"{name}_")
    }
    for key, value in members.items():
        if _plain(choice) == _plain(key) if isinstance(choice, str) else choice == value:
            return value
    raise ValueError(f"{choice!r} is no {name}. Choose from {', '.join(members)}.")


def _by_name(setter: Callable[[Any, int], None], enumeration: str) -> Callable[[Any, str | int], None]:
    @functools.wraps(setter)
    def set_by_name(self: object, choice: str | int) -> None:
        setter(self, value_of(enumeration, choice))

    return set_by_name


def _set_parameters(self: Source, parameters: Mapping[str, float]) -> None:
    """Call SetParameter() for each name and value."""
    for name, value in parameters.items():
        self.SetParameter(name, float(value))


def _instantiations(namespace: dict[str, Any], class_name: str) -> Iterator[Template]:
    for name, wrapped in namespace.items():
        if name.startswith(f"itk{class_name}") and isinstance(wrapped, type) and "Superclass" not in name:
            yield wrapped


def extend(namespace: dict[str, Any]) -> None:
    for class_name, setters in _ENUMERATIONS.items():
        for wrapped in _instantiations(namespace, class_name):
            for setter, enumeration in setters.items():
                setattr(wrapped, setter, _by_name(getattr(wrapped, setter), enumeration))
    for wrapped in _instantiations(namespace, "AccelKernelImageFilter"):
        wrapped.SetParameters = _set_parameters
