"""Models by name or by path."""

from __future__ import annotations

import os

from hmmkit import _native
from hmmkit._model import Model
from hmmkit._segmenter import Segmenter
from hmmkit._tagger import Tagger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol, TypeVar, overload

    from hmmkit._corpus import FilePath

    Kind = TypeVar("Kind", Model, Segmenter, Tagger)

    class Loader(Protocol):
        @overload
        def __call__(self, name_or_path: FilePath, kind: None = None) -> Any: ...
        @overload
        def __call__(self, name_or_path: FilePath, kind: type[Kind]) -> Kind: ...


def _typed(function: Loader) -> Loader:
    """Gives `load` its overloads, without importing `typing` to do so."""
    return function


@_typed
def load(name_or_path: FilePath, kind: type[Any] | None = None) -> Any:
    """The Segmenter, Tagger or Model in a file, or of a name such as "jieba".

    A string is a path if it ends in `.ron` or holds a `/`.
    A name is looked for in the folders of the variable HMMKIT_MODEL_PATH, and then among the
    built-ins: jieba, jieba-tagged, jieba-seg, jieba-pos, weather and boxes. Give the class as
    `kind` to insist on it, or to load a model of B/M/E/S states as a Segmenter.
    """
    folders = os.environ.get("HMMKIT_MODEL_PATH", "").split(os.pathsep)
    folders = [folder for folder in folders if folder]
    loaded, is_built_in = _native.load(name_or_path, folders, kind.__name__ if kind else None)
    if isinstance(loaded, _native.Segmenter):
        return Segmenter._of(loaded, str(name_or_path) if is_built_in else None)
    return Tagger._of(loaded) if isinstance(loaded, _native.Tagger) else Model._of(loaded)
