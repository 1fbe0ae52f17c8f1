"""Standing in `sys.modules` as `jieba`, and noticing when the real jieba is there instead."""

import sys


def share(name: str) -> None:
    """Makes the module `name`, such as `jieba.posseg`, the one under `hmmkit.jieba`.

    Python would otherwise run its file twice, and each copy would have defaults of its own.
    """
    if name.startswith("hmmkit."):
        return
    own = "hmmkit.jieba." + name.rpartition(".")[2]
    __import__(own)
    for other, module in list(sys.modules.items()):
        if other == own or other.startswith(own + "."):
            sys.modules[name + other.removeprefix(own)] = module


def warn_if_both_are_loaded() -> None:
    """Warns now or when the real jieba is imported, since that one lacks the words added here."""
    if "hmmkit_as_jieba" in sys.modules:
        return
    loaded = sys.modules.get("jieba")
    if loaded is not None and loaded.__name__ == "jieba":
        _warn()
    else:
        sys.meta_path.insert(0, _Watcher())


class _Watcher:
    """An import hook that finds nothing. Python asks it only for a module that is not loaded."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "jieba":
            _warn()


def _warn() -> None:
    import warnings

    warnings.warn(
        "both jieba and hmmkit.jieba are imported, and they share no words or settings: import "
        "posseg and analyse from hmmkit.jieba, or install the package hmmkit-as-jieba",
        RuntimeWarning,
        stacklevel=3,
    )
