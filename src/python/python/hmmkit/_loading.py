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
        def __call__(
            self, name_or_path: FilePath, kind: None = None, *, model_dir: FilePath | None = None
        ) -> Any: ...
        @overload
        def __call__(
            self, name_or_path: FilePath, kind: type[Kind], *, model_dir: FilePath | None = None
        ) -> Kind: ...


# By `model_dir` and HMMKIT_MODEL_PATH: their registry, and the objects that it has given, by name
# and by the kind that was asked for.
_registries: dict[
    tuple[str | None, str | None], tuple[_native.Registry, dict[tuple[str, type[Any] | None], Any]]
] = {}


def _typed(function: Loader) -> Loader:
    """Gives `load` its overloads, without importing `typing` to do so."""
    return function


@_typed
def load(
    name_or_path: FilePath, kind: type[Any] | None = None, *, model_dir: FilePath | None = None
) -> Any:
    """The Segmenter, Tagger or Model in a file, or of a name such as "jieba".

    A string is a path if it ends in `.ron` or holds a `/`. A path is read again at each call.

    A name is looked for as NAME.ron in `model_dir`, then in the folders of the variable
    HMMKIT_MODEL_PATH, and then among the built-ins: jieba, jieba-tagged, jieba-seg, jieba-pos,
    weather and boxes. It is loaded once, and later calls with the same folders give the same object.

    Give the class as `kind` to insist on it, or to load a model of B/M/E/S states as a Segmenter.
    """
    if not _native.is_name(name_or_path):
        if model_dir is not None:
            raise ValueError(f"model_dir is for names, and {str(name_or_path)!r} is a path")
        return _load(_native.Registry(), name_or_path, kind)
    folder = None if model_dir is None else os.path.abspath(model_dir)
    if folder is not None and not os.path.isdir(folder):
        raise FileNotFoundError(f"model_dir: {folder} is not a folder")
    folders = folder, os.environ.get("HMMKIT_MODEL_PATH") or None
    registry, given = _registries.setdefault(folders, (_native.Registry(*folders), {}))
    name = str(name_or_path)
    if (name, kind) not in given:
        model = _load(registry, name, kind)
        given[name, kind] = given.setdefault((name, type(model)), model)
    return given[name, kind]


def _load(
    registry: _native.Registry, source: FilePath, kind: type[Any] | None
) -> Model | Segmenter | Tagger:
    loaded, is_built_in = registry.load(source, kind.__name__ if kind else None)
    if isinstance(loaded, _native.Segmenter):
        return Segmenter._of(loaded, str(source) if is_built_in else None)
    return Tagger._of(loaded) if isinstance(loaded, _native.Tagger) else Model._of(loaded)
