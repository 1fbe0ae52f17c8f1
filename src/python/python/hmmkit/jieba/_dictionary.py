"""A main dictionary, and the words that are laid over it."""

from __future__ import annotations

from _thread import RLock

from hmmkit import _native
from hmmkit._corpus import word_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

# jieba's own file lists one word twice, so this is more than the sum over its words.
_BUILT_IN_TOTAL = 60_101_967
_LONGEST_WORD = 256

# The last file that was unpickled, since a pool of processes sends it again with every task.
_unpickled: dict[bytes | None, Base] = {}


class Base:
    """The bytes of a file such as jieba's `dict.txt`, or None for the built-in one."""

    def __init__(self, file: bytes | None, name: str = "") -> None:
        self.file = file
        self._name = name
        self._sorted: list[str] | None = None
        self._tags: dict[str, str] | None = None
        if file is None:
            self.total = _BUILT_IN_TOTAL
            self.segmenter = _built_in("jieba")
        else:
            rows = list(self.rows())
            self.total = sum(frequency for _, frequency, _ in rows)
            self.segmenter = _segmenter(rows, "jieba-seg")

    def rows(self) -> Iterator[tuple[str, int, str | None]]:
        if self.file is None:
            yield from self.segmenter.words()
            return
        for number, line in enumerate(self.file.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
            try:
                if fields := line.decode().split():
                    yield fields[0], int(fields[1]), fields[2] if fields[2:] else None
            except (IndexError, ValueError) as cause:
                entry = line.decode(errors="replace")
                message = f"invalid dictionary entry in {self._name} at Line {number}: {entry}"
                raise ValueError(message) from cause

    def tags(self) -> dict[str, str]:
        if self._tags is None:
            self._tags = {word: tag for word, _, tag in self.rows() if tag}
        return self._tags

    def tagged(self, tags: Base, user_tags: dict[str, str]) -> _native.Segmenter:
        """A segmenter of these words, with the tags of another dictionary and of the user."""
        if self.file is None and tags.file is None and not user_tags:
            return _built_in("jieba-tagged")
        tag_of = tags.tags() | user_tags
        rows = [(word, frequency, tag_of.get(word)) for word, frequency, _ in self.rows()]
        # A character has its tag even where it is no word.
        characters = [(word, 0, tag) for word, tag in tag_of.items() if len(word) == 1]
        return _segmenter(characters + rows, "jieba-pos")

    def starts_a_word(self, prefix: str) -> bool:
        from bisect import bisect_left

        if self._sorted is None:
            self._sorted = sorted(word for word, _, _ in self.rows())
        at = bisect_left(self._sorted, prefix)
        return at < len(self._sorted) and self._sorted[at].startswith(prefix)

    def __reduce__(self) -> tuple[Callable[..., Base], tuple[bytes | None]]:
        return _unpickle, (self.file,)


def _unpickle(file: bytes | None) -> Base:
    base = _unpickled.get(file) or Base(file)
    _unpickled.clear()
    _unpickled[file] = base
    return base


def _built_in(name: str) -> _native.Segmenter:
    segmenter: _native.Segmenter = _native.load(name, [], "Segmenter")[0]
    return segmenter.like_jieba()


def _segmenter(rows: list[tuple[str, int, str | None]], hmm: str) -> _native.Segmenter:
    # jieba never finds a word that holds a quote, so another mark can stand for it.
    rows = [(word.replace('"', "\uff02"), frequency, tag) for word, frequency, tag in rows]
    text = "".join(f'"{word}" {frequency} {tag or ""}\n' for word, frequency, tag in rows)
    return _native.Segmenter.from_dictionary(text, hmm).like_jieba()


class Lexicon:
    """A base with the user's words. They are added in batches, when a segmenter is next needed."""

    def __init__(self, base: Base) -> None:
        self.base = base
        self.segmenter = base.segmenter
        # Each has a word once, with its frequency worked out.
        self.batches: list[list[tuple[str, int, str | None]]] = []
        self.waiting: dict[str, _native._Row] = {}
        self._without_hmm: _native.Segmenter | None = None
        self._prefixes: set[str] = set()
        self._prefixed_batches = 0
        self._lock = RLock()

    def add(self, word: str, frequency: int | None, tag: str | None) -> None:
        row = word_row(word, frequency, tag)
        if len(word) > _LONGEST_WORD or not (word + (tag or "")).isprintable():
            # A bad row must fail now, and not take its batch with it later.
            self.segmenter.with_words([row])
        with self._lock:
            if word in self.waiting:
                self.current()
            self.waiting[word] = row

    def current(self) -> _native.Segmenter:
        with self._lock:
            if self.waiting:
                self._admit(list(self.waiting.values()))
                self.waiting = {}
            return self.segmenter

    def _admit(self, rows: list[_native._Row]) -> None:
        segmenter = self.segmenter.with_words(rows)
        found = [(word, segmenter.look_up(word) or (0, None), tag) for word, _, tag in rows]
        self.batches.append([(word, listed[0], tag) for word, listed, tag in found])
        self.segmenter, self._without_hmm = segmenter, None

    def without_hmm(self) -> _native.Segmenter:
        with self._lock:
            segmenter = self.current()
            self._without_hmm = self._without_hmm or segmenter.without_hmm()
            return self._without_hmm

    def total(self) -> int:
        self.current()
        return self.base.total + sum(row[1] for batch in self.batches for row in batch)

    def frequency(self, word: str) -> int | None:
        """As jieba has it: 0 for a word that was deleted, and for the start of any word."""
        if listed := self.current().look_up(word):
            return listed[0]
        with self._lock:
            for batch in self.batches[self._prefixed_batches :]:
                self._prefixes.update(prefix for row in batch for prefix in prefixes(row[0]))
            self._prefixed_batches = len(self.batches)
        return 0 if word and (word in self._prefixes or self.base.starts_a_word(word)) else None

    def __getstate__(self) -> tuple[Any, ...]:
        self.current()
        return self.base, self.batches

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        base, batches = state
        Lexicon.__init__(self, base)
        for batch in batches:
            self._admit(batch)


def prefixes(word: str) -> list[str]:
    return [word[:end] for end in range(1, len(word) + 1)]
