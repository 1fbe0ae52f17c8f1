"""Hidden Markov models, taggers and segmenters.

>>> import hmmkit
>>> hmmkit.load("jieba").cut("我来到北京")
['我', '来到', '北京']

`hmmkit.jieba` is a drop-in for jieba.
"""

# Importing `typing` or `re` takes longer than all of this package does. So the modules that
# cutting needs define TYPE_CHECKING themselves, and the others are imported on first use.

from __future__ import annotations

from hmmkit._loading import load
from hmmkit._model import Model
from hmmkit._native import VERSION as __version__
from hmmkit._native import NoPathError
from hmmkit._segmenter import Segmenter
from hmmkit._tagger import Tagger

_RECORDS = ("Entity", "Path", "Sentence", "Token", "Trellis", "Word")

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hmmkit._records import Entity, Path, Sentence, Token, Trellis, Word
else:

    def __getattr__(name: str) -> type:
        if name not in _RECORDS:
            raise AttributeError(f"module 'hmmkit' has no attribute {name!r}")
        from hmmkit import _records

        globals()[name] = getattr(_records, name)
        return globals()[name]


__all__ = [
    "Entity",
    "Model",
    "NoPathError",
    "Path",
    "Segmenter",
    "Sentence",
    "Tagger",
    "Token",
    "Trellis",
    "Word",
    "__version__",
    "load",
]
