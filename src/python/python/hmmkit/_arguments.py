"""What callers pass for a list or a file, read as they mean it or refused.

Arrays, tensors and frames are known by their attributes, so that only their users need those
libraries.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hmmkit import _native


def is_frame(value: object) -> bool:
    return hasattr(value, "columns")


def is_series(value: object) -> bool:
    return hasattr(value, "iloc") and not is_frame(value)


def is_mapping(value: object) -> bool:
    return hasattr(value, "items") and not hasattr(value, "iloc")


def is_file(value: object) -> bool:
    """Whether it is a path or an open file."""
    return isinstance(value, (str, os.PathLike)) or hasattr(value, "read")


def plain_array(name: str, array: Any) -> Any:
    """An array that numpy can read, from a tensor, a sparse matrix or a masked array."""
    if hasattr(array, "filled") and array.mask.any():
        raise ValueError(f"{name} has masked entries: say what they stand for with .filled()")
    if hasattr(array, "detach") and hasattr(array, "cpu"):
        return array.detach().cpu()
    return array.toarray() if hasattr(array, "toarray") else array


def check_ordered(name: str, items: object) -> None:
    """Refuses what a loop would not go through as its owner expects."""
    if isinstance(items, (set, frozenset)):
        raise TypeError(f"{name} must be a list, since a set has no order")
    if is_frame(items):
        raise TypeError(f"{name} must be a list, not a frame: give one column, or a list of rows")
    if is_mapping(items):
        raise TypeError(f"{name} must be a list, not a mapping: give its keys, values or items")
    if hasattr(items, "read") or isinstance(items, os.PathLike):
        raise TypeError(f"{name} must be a list, not a file: read it and split it first")


def as_sequence(name: str, items: Any) -> list[Any]:
    """The items of a list, an array, a series or any other iterable that has an order."""
    if type(items) is list:
        return items
    items = plain_array(name, items)
    check_ordered(name, items)
    return list(items.tolist() if hasattr(items, "tolist") else items)


def as_list(name: str, items: Any) -> list[Any]:
    """`as_sequence`, but not of a string, which would be taken for a list of its characters."""
    if isinstance(items, (str, bytes)):
        raise TypeError(f"{name} must be a list, not one string")
    return as_sequence(name, items)


def as_strings(name: str, items: Any) -> list[str]:
    """Strings whose order does not matter, so a set will do, or a file with one on each line."""
    if isinstance(items, (set, frozenset)):
        return list(items)
    if isinstance(items, os.PathLike):
        with open(items, "rb") as file:
            return as_strings(name, file)
    if hasattr(items, "read"):
        text = items.read()
        lines = (text if isinstance(text, str) else text.decode()).lstrip("\ufeff").splitlines()
        return [line.strip() for line in lines if line.strip()]
    return list(items) if is_mapping(items) else as_list(name, items)


def native_file(file: Any, encoding: str = "utf-8") -> _native._File:
    """A path as it is, or the contents and the name of an open file."""
    if not hasattr(file, "read"):
        path: str = os.fspath(file)
        return path
    contents = file.read()
    if isinstance(contents, str):
        if encoding != "utf-8":
            raise ValueError("a file that is open as text is decoded already: leave out encoding")
        contents = contents.encode()
    name = getattr(file, "name", None)
    return contents, name if isinstance(name, str) else "<file>"
