"""A main dictionary, and the user's words."""

from __future__ import annotations

from hmmkit import _native
from hmmkit._corpus import word_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

_LONGEST_WORD = 256


class Base:
    """The bytes of a file such as jieba's `dict.txt`, or None for the built-in one."""

    def __init__(self, file: bytes | None, name: str = "") -> None:
        self.file = file
        self._name = name
        self._sorted: list[str] | None = None
        self._tags: dict[str, str] | None = None
        self.segmenter = built_in("jieba") if file is None else _segmenter(self.rows(), "jieba-seg")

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

    def tagged(self, tags: Base) -> _native.Segmenter:
        """A segmenter of these words, with the tags of the dictionary `tags`."""
        if self.file is None and tags.file is None:
            return built_in("jieba-tagged")
        tag_of = tags.tags()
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

    def __reduce__(self) -> tuple[Callable[..., Base], tuple[Any, ...]]:
        from hmmkit._pickling import restored

        return restored, (Base, self.file)


def built_in(name: str) -> _native.Segmenter:
    segmenter: _native.Segmenter = _native.Registry().load(name, "Segmenter")[0]
    return segmenter.like_jieba()


def _segmenter(rows: Iterable[_native._Row], hmm: str) -> _native.Segmenter:
    return _native.Segmenter.from_words(list(rows), hmm).like_jieba()


class Lexicon:
    """A base with the user's words, which go to the library when a segmenter is next needed.

    It has no lock, since a child of a fork would inherit one that another thread held. `rows` only
    grows, and each cache is one tuple that says how many rows it covers, so a race can only repeat
    some work.
    """

    def __init__(self, base: Base) -> None:
        self.base = base
        self.rows: list[_native._Row] = []
        self.deleted: set[str] = set()
        self.built = (0, base.segmenter)
        self._without_hmm: tuple[_native.Segmenter, _native.Segmenter] | None = None
        self._prefixes: tuple[int, set[str]] = (0, set())
        self._pickled = (0, b"")

    def add(self, word: str, frequency: int | None, tag: str | None) -> None:
        row = word_row(word, frequency, tag)
        if len(word) > _LONGEST_WORD or not (word + (tag or "")).isprintable():
            # A bad row must fail now, and not take other rows with it later.
            self.base.segmenter.with_words([row])
        if frequency == 0:
            self.deleted.add(word)
        self.rows.append(row)

    def current(self) -> _native.Segmenter:
        count, segmenter = self.built
        if rows := self.rows[count:]:
            segmenter = segmenter.with_words_in_turn(rows)
            self.built = (count + len(rows), segmenter)
        return segmenter

    def without_hmm(self) -> _native.Segmenter:
        segmenter, cached = self.current(), self._without_hmm
        if cached is None or cached[0] is not segmenter:
            cached = self._without_hmm = (segmenter, segmenter.without_hmm())
        return cached[1]

    def frequency(self, word: str) -> int | None:
        """As jieba has it: 0 for a word that was deleted, and for a prefix of any word."""
        if listed := self.current().look_up(word):
            return listed[0]
        count, known = self._prefixes
        if rows := self.rows[count:]:
            known.update(prefix for row in rows for prefix in prefixes(row[0]))
            self._prefixes = (count + len(rows), known)
        return 0 if word and (word in known or self.base.starts_a_word(word)) else None

    def __getstate__(self) -> tuple[Base, bytes]:
        from hmmkit._pickling import packed

        pickled = self._pickled
        if pickled[0] != len(self.rows):
            rows = self.rows.copy()
            pickled = self._pickled = (len(rows), packed(rows))
        return self.base, pickled[1]

    def __setstate__(self, state: tuple[Base, bytes]) -> None:
        from hmmkit._pickling import restored

        shared = restored(_unpickle, *state)
        Lexicon.__init__(self, shared.base)
        self.rows, self.deleted = shared.rows.copy(), shared.deleted.copy()
        self.built = shared.built


def _unpickle(base: Base, rows: bytes) -> Lexicon:
    from hmmkit._pickling import unpacked

    lexicon = Lexicon(base)
    for row in unpacked(rows) if rows else ():
        lexicon.add(*row)
    lexicon.current()
    return lexicon


class UserTags(dict[str, str]):
    """jieba's `user_word_tag_tab`. It notes an edit, since the library has only `add_word`'s tags."""

    is_edited = False
    _pickled: bytes | None = None

    def record(self, word: str, tag: str) -> None:
        """Sets a tag that the library has too."""
        dict.__setitem__(self, word, tag)
        self._pickled = None

    def __setitem__(self, word: str, tag: str) -> None:
        self.is_edited = True
        super().__setitem__(word, tag)

    def update(self, *others: Any, **tags: str) -> None:
        self.is_edited = True
        super().update(*others, **tags)

    def setdefault(self, word: str, tag: Any = None) -> Any:
        self.is_edited = True
        return super().setdefault(word, tag)

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        self.update(other)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from hmmkit._pickling import packed

        if self.is_edited:
            return dict, (dict(self),)
        self._pickled = self._pickled or packed(dict(self))
        return _unpickle_tags, (self._pickled,)


def _unpickle_tags(pickled: bytes) -> UserTags:
    from hmmkit._pickling import restored, unpacked

    return UserTags(restored(unpacked, pickled))


def prefixes(word: str) -> list[str]:
    return [word[:end] for end in range(1, len(word) + 1)]
