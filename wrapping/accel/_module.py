"""Completes the wrapped module when ITK loads it."""

from typing import Any

from . import _functions, _nvidia, _setters


def complete(namespace: dict[str, Any]) -> None:
    _nvidia.load_libraries()
    _setters.extend(namespace)
    _functions.accept_arrays(namespace)
