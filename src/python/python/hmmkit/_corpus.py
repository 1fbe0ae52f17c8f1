"""Corpora and word lists, from files or from lists."""

from __future__ import annotations

import os

from hmmkit import _native
from hmmkit._arguments import as_list, as_sequence, is_file, is_mapping, is_series, native_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import IO, Any, Literal, TypedDict

    FilePath = str | os.PathLike[str]
    File = FilePath | IO[str] | IO[bytes]
    Corpus = File | Iterable[File | Iterable[str] | Iterable[Sequence[str]]]
    Words = File | Iterable[str | tuple[str, int | None] | tuple[str, int | None, str | None]]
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
    feature_columns = as_list("feature_columns", feature_columns)
    if any(number is not None and number < 1 for number in (word_column, *feature_columns)):
        raise ValueError("word_column and feature_columns count from 1")
    reading = (purpose, encoding, format, column, word_column, feature_columns)
    sentences = _native.Corpus()
    items = [corpus] if is_file(corpus) else as_list("a corpus", corpus)
    if reading[1:] != ("utf-8", None, None, None, []) and not any(map(is_file, items)):
        raise TypeError("encoding, format and the columns are for files, and this corpus has none")
    for number, item in enumerate(items):
        if isinstance(item, str) and item is not corpus and not os.path.exists(item):
            raise FileNotFoundError(f"{item!r:.60} is no file, and a sentence must be a list")
        if is_file(item):
            sentences.read(native_file(item, encoding), reading, tagger)
            continue
        name = f"sentence {number}"
        words = as_list(name, item)
        words = [word if isinstance(word, str) else as_list(name, word) for word in words]
        if purpose != "words":
            if not all(_is_pair(word) for word in words):
                raise TypeError(f"{name} is not a list of (word, tag): {words!r:.60}")
            sentences.add_tagged([(word, tag) for word, tag in words])
        elif all(isinstance(word, str) or len(word) == 2 for word in words):
            sentences.add_words([word if isinstance(word, str) else word[0] for word in words])
        else:
            raise TypeError(f"{name} is not a list of words or of (word, tag): {words!r:.60}")
    return sentences


def _is_pair(word: Any) -> bool:
    return not isinstance(word, str) and [isinstance(part, str) for part in word] == [True, True]


def read_words(words: Any, encoding: str = "utf-8") -> list[_native._Row]:
    if is_file(words):
        return _native.Segmenter.read_words(native_file(words, encoding), encoding)
    if encoding != "utf-8":
        raise TypeError("encoding is for a file of words, not for a list")
    if is_mapping(words) or (is_series(words) and any(isinstance(key, str) for key in words.index)):
        words = list(words.items())
    elif isinstance(words, (set, frozenset)):
        # A word's frequency depends on those before it, so the order must not vary between runs.
        words = sorted(words, key=repr)
    return [
        _bare_word(row) if isinstance(row, str) else word_row(*as_sequence("a word's row", row))
        for row in as_list("words", words)
    ]


def _bare_word(word: str) -> _native._Row:
    if not word.isalnum():
        if "\n" in word.strip():
            raise ValueError(f"{word!r:.40} has several lines: give a file, or a list of words")
        _native.Segmenter.check_bare_word(word)
    return word, None, None


def word_row(word: str, frequency: float | None = None, tag: str | None = None) -> _native._Row:
    if frequency is None:
        return word, None, tag
    if isinstance(frequency, str):
        raise TypeError(f"give (word, frequency, tag), as in ({word!r}, None, {frequency!r})")
    if not 0 <= frequency <= 1e18 or frequency % 1:
        raise ValueError(
            f"the frequency of {word!r:.40} must be a whole number from 0 to 1e18, not {frequency}"
        )
    return word, int(frequency), tag


def read_idf(table: Any) -> _native.Idf:
    if table is None:
        return _native.Idf(None)
    if is_file(table):
        return _native.Idf.read(native_file(table))
    if not (is_mapping(table) or is_series(table)):
        raise TypeError("idf must be a file, or a mapping from words to values")
    return _native.Idf(list(table.items()))
