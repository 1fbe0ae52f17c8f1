"""Noticing what a program replaces in jieba's modules and classes, so that none of it is ignored."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping
    from typing import Any

# The (module, name) of each pattern or function that no longer has jieba's value.
REPLACED: set[tuple[str, str]] = set()
# jieba's `finalseg.Force_Split_Words`.
FORCED_SPLITS: set[str] = set()


def is_overridden(instance: object, name: str, own: Mapping[str, Any]) -> bool:
    """Whether a method is no longer the one in `own`, on the object, in a subclass or in place."""
    original = getattr(own[name], "__func__", own[name])
    return getattr(type(instance), name) is not original or name in vars(instance)


def watch(
    module_name: str,
    patterns: Mapping[str, str],
    *,
    hooks: Collection[str] = (),
    harmless: Collection[str] = (),
    refused: Collection[str],
    advice: str,
) -> None:
    """Gives a module its `patterns`, which are compiled on first use because `re` is slow to import.

    Setting one of them or of `hooks` is noted in REPLACED, unless it is `harmless` to the library's
    cuts. Setting a name that is `refused` is an error that gives the `advice`.
    """
    module = sys.modules[module_name]
    originals = {name: getattr(module, name) for name in hooks}

    def original(name: str) -> object:
        import re

        return re.compile(patterns[name]) if name in patterns else originals[name]

    class Watched(type(sys)):  # type: ignore[misc]
        def __getattr__(self, name: str) -> object:
            if name in patterns:
                return vars(module).setdefault(name, original(name))
            return type(sys).__getattribute__(self, name)

        def __setattr__(self, name: str, value: object) -> None:
            if name in refused:
                raise AttributeError(f"{module_name}.{name} cannot be set: {advice}")
            if name in hooks or (name in patterns and name not in harmless):
                is_original = value is original(name) or (
                    name in patterns and value == original(name)
                )
                (REPLACED.discard if is_original else REPLACED.add)((module_name, name))
            super().__setattr__(name, value)

    module.__class__ = Watched
