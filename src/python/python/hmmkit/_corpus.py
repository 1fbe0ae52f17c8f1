"""Corpora and word lists, from files or from lists."""

from __future__ import annotations

import os

from hmmkit import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, Literal, TypedDict

    FilePath = str | os.PathLike[str]
    Corpus = FilePath | Iterable[FilePath | Iterable[str] | Iterable[Sequence[str]]]
    Words = FilePath | Iterable[str | tuple[str, int | None] | tuple[str, int | None, str | None]]
    Progress = Callable[[float], object]

    class Reading(TypedDict, total=False):
        encoding: str
        format: Literal["conllu", "slash", "underscore", "columns", "words"]
        column: str | int
        word_column: int
        feature_columns: Sequence[int]


def read_corpus(
    corpus: Corpus,
    purpose: Literal["tags", "words", "both"],
    tagger: _native.Tagger | None = None,
    *,
    encoding: str = "utf-8",
    format: str | None = None,
    column: str | int | None = None,
    word_column: int | None = None,
    feature_columns: Sequence[int] = (),
) -> _native.Corpus:
    column = None if column is None else str(column)
    reading = (purpose, encoding, format, column, word_column, feature_columns)
    sentences = _native.Corpus()
    if hasattr(corpus, "read"):
        raise TypeError("give the path of a corpus, not an open file")
    for number, item in enumerate([corpus] if isinstance(corpus, (str, os.PathLike)) else corpus):
        if isinstance(item, str) and item is not corpus and not os.path.exists(item):
            raise FileNotFoundError(f"{item!r:.60} is no file, and a sentence must be a list")
        if isinstance(item, (str, os.PathLike)):
            sentences.read(item, reading, tagger)
            continue
        words: list[Any] = list(item)
        if purpose == "words":
            sentences.add_words([word if isinstance(word, str) else word[0] for word in words])
        elif all(_is_pair(word) for word in words):
            sentences.add_tagged([(word, tag) for word, tag in words])
        else:
            raise TypeError(f"sentence {number} is not a list of (word, tag): {words!r:.60}")
    return sentences


def _is_pair(word: Any) -> bool:
    return not isinstance(word, str) and [isinstance(part, str) for part in word] == [True, True]


def read_words(words: Words, encoding: str = "utf-8") -> list[_native._Row]:
    if isinstance(words, (str, os.PathLike)):
        return _native.Segmenter.read_words(words, encoding)
    rows: Iterable[Any] = words.items() if hasattr(words, "items") else words
    return [word_row(row) if isinstance(row, str) else word_row(*row) for row in rows]


def word_row(word: str, frequency: int | None = None, tag: str | None = None) -> _native._Row:
    if isinstance(frequency, str):
        raise TypeError(f"give (word, frequency, tag), as in ({word!r}, None, {frequency!r})")
    if frequency is not None and not 0 <= frequency <= 1e18:
        raise ValueError(f"the frequency of {word!r:.40} must be from 0 to 1e18, not {frequency}")
    return word, frequency, tag


def listed(name: str, items: Iterable[str]) -> list[str]:
    """Refuses a string, which would be taken for a list of its characters."""
    if isinstance(items, str):
        raise TypeError(f"{name} must be a list of strings, not one string")
    return list(items)


def read_idf(path: FilePath | None) -> _native.Idf:
    if path is None:
        return _native.Idf(None)
    with open(path, "rb") as file:
        return _native.Idf(file.read())
