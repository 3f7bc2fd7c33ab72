"""Lets setters, and so keyword arguments, take what is natural in Python: names for enumerators, and mappings."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._filters import TRAITS
from ._images import Source, Template


def _converting(setter: Callable[[Any, object], None], convert: Callable[[Any], object]) -> Callable[[Any, Any], None]:
    @functools.wraps(setter)
    def set_converted(self: object, value: object) -> None:
        setter(self, convert(value))

    return set_converted


def _set_parameters(self: Source, parameters: Mapping[str, float]) -> None:
    """Call SetParameter() for each name and value."""
    for name, value in parameters.items():
        self.SetParameter(name, float(value))


def _instantiations(namespace: dict[str, Any], class_name: str) -> Iterator[Template]:
    for name, wrapped in namespace.items():
        if name.startswith(f"itk{class_name}") and isinstance(wrapped, type) and "Superclass" not in name:
            yield wrapped


def extend(namespace: dict[str, Any]) -> None:
    for class_name, traits in TRAITS.items():
        for wrapped in _instantiations(namespace, class_name):
            for setter, convert in traits.setters.items():
                # ITK's loader runs a module twice.
                setattr(wrapped, setter, _converting(inspect.unwrap(getattr(wrapped, setter)), convert))
    for wrapped in _instantiations(namespace, "AccelKernelImageFilter"):
        wrapped.SetParameters = _set_parameters
