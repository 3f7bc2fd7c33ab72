"""Finds enumerators by name."""

import functools

import itk


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


@functools.cache
def value_of(enumeration: str, choice: str | int) -> int:
    """Return an enumerator of "Holder.Enumeration", given itself or its name in any case and with any underscores."""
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
