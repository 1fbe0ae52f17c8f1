"""Cutting by the HMM alone."""

from __future__ import annotations

import sys

from hmmkit.jieba import _loops
from hmmkit.jieba._alias import share
from hmmkit.jieba._hooks import FORCED_SPLITS, watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

_PATTERNS = {"re_han": "([\u4e00-\u9fd5]+)", "re_skip": "([a-zA-Z0-9]+(?:\\.\\d+)?%?)"}

Force_Split_Words = FORCED_SPLITS


def add_force_split(word: str) -> None:
    """Makes the HMM of every tokenizer give the characters of `word` in its place."""
    Force_Split_Words.add(word)


def cut(sentence: str | bytes) -> Generator[str, None, None]:
    """The words of `sentence`, without any dictionary."""
    from hmmkit.jieba._tokenizer import strdecode

    module: Any = sys.modules[__name__]
    for block, is_han in _loops.split(module.re_han, strdecode(sentence)):
        if is_han:
            for word, _ in _loops.decode(block, "jieba"):
                yield from word if word in Force_Split_Words else [word]
        else:
            yield from filter(None, module.re_skip.split(block))


watch(
    __name__,
    _PATTERNS,
    hooks=("Force_Split_Words", "cut"),
    refused=("emit_P", "start_P", "trans_P", "viterbi"),
    advice="build a hmmkit.Model of your tables",
)
share(__name__)
