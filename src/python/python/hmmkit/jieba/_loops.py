"""jieba's ways of cutting as plain loops, for a program that has replaced a part of them.

They read each pattern and call each method where jieba does. Only the HMM runs in the library.
"""

from __future__ import annotations

import sys

from hmmkit.jieba._dictionary import built_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from re import Pattern
    from typing import Any

    from hmmkit import _native
    from hmmkit.jieba._tokenizer import Tokenizer
    from hmmkit.jieba.posseg import POSTokenizer

_HMMS: dict[str, _native.Segmenter] = {}


def _module(name: str = "") -> Any:
    return sys.modules["hmmkit.jieba" + name]


def split(pattern: Pattern[str], text: str) -> Iterator[tuple[str, bool]]:
    """The pieces of `text`, each with whether `pattern` matches it."""
    return ((piece, bool(pattern.match(piece))) for piece in pattern.split(text) if piece)


def decode(han: str, model: str) -> list[tuple[str, str]]:
    """The words and tags that the HMM of the built-in `model` gives."""
    if model not in _HMMS:
        _HMMS[model] = built_in(model).with_empty_dictionary()
    # A lone character would not be given to the HMM, so a digit follows, which is its own token.
    return _HMMS[model].cut_with_tags(han + "0", lambda word, tag: (word, tag))[:-1]


def _route(tokenizer: Tokenizer, block: str, joined: Pattern[str] | None) -> list[tuple[str, bool]]:
    """The words of the best route, each with whether it is a run of single characters.

    A run holds those that `joined` matches, or any if that is None.
    """
    route: dict[int, tuple[float, int]] = {}
    tokenizer.calc(block, tokenizer.get_DAG(block), route)
    spans: list[tuple[int, int, bool]] = []
    start = 0
    while start < len(block):
        end = route[start][1] + 1
        is_run = end - start == 1 and (joined is None or bool(joined.match(block[start])))
        if is_run and spans and spans[-1][2]:
            start = spans.pop()[0]
        spans.append((start, end, is_run))
        start = end
    return [(block[start:end], is_run) for start, end, is_run in spans]


def _words_and_gaps(tokenizer: Tokenizer, block: str) -> Iterator[tuple[str, bool]]:
    """The words of the best route, and the runs of characters that are left to the HMM."""
    for word, is_run in _route(tokenizer, block, None):
        if is_run and (len(word) == 1 or tokenizer.FREQ.get(word)):
            yield from ((character, False) for character in word)
        else:
            yield word, is_run


def _all_words(tokenizer: Tokenizer, block: str) -> Iterator[str]:
    """Full mode: every dictionary word, and what none covers, with Latin letters joined."""
    is_latin = _module().re_eng.match
    latin, covered = "", -1
    for start, ends in tokenizer.get_DAG(block).items():
        if latin and not is_latin(block[start]):
            yield latin
            latin = ""
        if len(ends) > 1 or start <= covered:
            for end in ends:
                if end > start:
                    yield block[start : end + 1]
                    covered = end
            continue
        covered = ends[0]
        word = block[start : covered + 1]
        if is_latin(word):
            latin += word
        else:
            yield word
    if latin:
        yield latin


def cut(tokenizer: Tokenizer, text: str, cut_all: bool, HMM: bool) -> Iterator[str]:
    jieba = _module()
    deleted = tokenizer._lexicon().deleted
    for block, is_words in split(jieba.re_han_default, text):
        if not is_words:
            for piece, is_space in split(jieba.re_skip_default, block):
                yield from [piece] if is_space or cut_all else piece
        elif cut_all:
            yield from _all_words(tokenizer, block)
        elif not HMM:
            yield from (word for word, _ in _route(tokenizer, block, jieba.re_eng))
        else:
            for piece, is_gap in _words_and_gaps(tokenizer, block):
                for word in jieba.finalseg.cut(piece) if is_gap else [piece]:
                    is_split = is_gap and word in deleted and jieba.finalseg.re_han.match(word)
                    yield from word if is_split else [word]


def spans(
    tokenizer: Tokenizer, words: Iterable[str], *, with_parts: bool
) -> Iterator[tuple[str, int, int]]:
    """Each word with its offsets, perhaps after the dictionary words of 2 or 3 characters in it."""
    start = 0
    for word in words:
        sizes = [size for size in (2, 3) if with_parts and size < len(word)]
        for size in sizes:
            for at in range(len(word) - size + 1):
                if tokenizer.FREQ.get(word[at : at + size]):
                    yield word[at : at + size], start + at, start + at + size
        yield word, start, start + len(word)
        start += len(word)


def tag(tagger: POSTokenizer, text: str, HMM: bool) -> Iterator[tuple[str, str]]:
    posseg, tokenizer = _module(".posseg"), tagger.tokenizer
    table = tagger.word_tag_tab

    def by_table(word: str) -> tuple[str, str]:
        return word, tokenizer.user_word_tag_tab.get(word) or table.get(word, "x")

    def by_rule(word: str) -> tuple[str, str]:
        if posseg.re_num.match(word):
            return word, "m"
        return word, "eng" if posseg.re_eng.match(word) else "x"

    def unknown(gap: str) -> Iterator[tuple[str, str]]:
        for piece, is_han in split(posseg.re_han_detail, gap):
            if is_han:
                yield from decode(piece, "jieba-tagged")
            else:
                yield from map(by_rule, filter(None, posseg.re_skip_detail.split(piece)))

    for block, is_words in split(posseg.re_han_internal, text):
        if not is_words:
            for piece, is_space in split(posseg.re_skip_internal, block):
                yield from [(piece, "x")] if is_space else map(by_rule, piece)
        elif HMM:
            for piece, is_gap in _words_and_gaps(tokenizer, block):
                yield from unknown(piece) if is_gap else [by_table(piece)]
        else:
            for word, is_run in _route(tokenizer, block, posseg.re_eng1):
                yield (word, "eng") if is_run else by_table(word)
