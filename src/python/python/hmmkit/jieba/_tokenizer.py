"""jieba's `Tokenizer`."""

from __future__ import annotations

import os
import sys

from hmmkit.jieba import _loops
from hmmkit.jieba._dictionary import Base, Lexicon, UserTags, prefixes
from hmmkit.jieba._hooks import FORCED_SPLITS, REPLACED, is_overridden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable, Mapping
    from typing import Any, BinaryIO

    from hmmkit import _native
    from hmmkit._corpus import FilePath


def strdecode(sentence: str | bytes) -> str:
    """Text as it is, and bytes as UTF-8 or else as GBK."""
    if isinstance(sentence, str):
        return sentence
    # Anything but bytes raises AttributeError here, as it does in jieba.
    try:
        return sentence.decode()
    except UnicodeDecodeError:
        return sentence.decode("gbk", "ignore")


class Tokenizer:
    """A main dictionary, the built-in one unless a path is given, and the words added to it.

    The library cuts, unless the program has replaced a method or a pattern that jieba cuts by. Then
    loops in Python do, which call the replacement.
    """

    # Whether a method was replaced on this very object.
    _is_patched = False

    def __init__(self, dictionary: FilePath | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.user_word_tag_tab: dict[str, str] = UserTags()
        # There is no cache, so these two have no effect.
        self.tmp_dir: FilePath | None = None
        self.cache_file: FilePath | None = None
        self._loaded: Lexicon | None = None

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("FREQ", "total"):
            raise AttributeError(f"{name} can only be read: call add_word or set_dictionary")
        if name in ("cut", "get_DAG", "calc"):
            super().__setattr__("_is_patched", True)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def initialized(self) -> bool:
        """Whether the dictionary is loaded. Setting it to False drops the words that were added."""
        return self._loaded is not None

    @initialized.setter
    def initialized(self, value: bool) -> None:
        if value:
            self._load()
        else:
            self._unload()

    def _lexicon(self) -> Lexicon:
        if self._loaded is None:
            self.check_initialized()
        return self._loaded or self._load()

    def _load(self) -> Lexicon:
        if self._loaded is None:
            if is_overridden(self, "gen_pfdict", _OWN):
                raise NotImplementedError("gen_pfdict is not called: override get_dict_file")
            if self.dictionary is None and not is_overridden(self, "get_dict_file", _OWN):
                lexicon = Lexicon(Base(None))
            else:
                lexicon = Lexicon(read_base(self.get_dict_file()))
            # Another thread may have been quicker, and added words since.
            self._loaded = self._loaded or lexicon
        return self._loaded

    def _unload(self) -> None:
        self._loaded = None
        # The tags outlive the words that they came with.
        if self.user_word_tag_tab and isinstance(self.user_word_tag_tab, UserTags):
            self.user_word_tag_tab.is_edited = True

    def _has_own_routes(self) -> bool:
        """Whether the program has changed how a text is cut, short of replacing `cut`."""
        cls = type(self)
        if REPLACED or FORCED_SPLITS or cls.get_DAG is not _GET_DAG or cls.calc is not _CALC:
            return True
        return self._is_patched and ("get_DAG" in vars(self) or "calc" in vars(self))

    def _is_customised(self) -> bool:
        return self._is_patched or type(self).cut is not _CUT or self._has_own_routes()

    def _segmenter(self, HMM: bool) -> _native.Segmenter:
        lexicon = self._lexicon()
        return lexicon.current() if HMM else lexicon.without_hmm()

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Loads the main dictionary now, or this one in its place."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self._load()

    def check_initialized(self) -> None:
        """Loads the main dictionary now."""
        if self._loaded is None:
            self.initialize()

    def set_dictionary(self, dictionary_path: FilePath) -> None:
        """Replaces the main dictionary, and drops the words that were added."""
        self.dictionary = existing(dictionary_path)
        self._unload()

    def get_dict_file(self) -> BinaryIO:
        """The main dictionary, open for reading."""
        return open(self.dictionary or os.path.join(os.path.dirname(__file__), "dict.txt"), "rb")

    @staticmethod
    def gen_pfdict(f: BinaryIO) -> tuple[dict[str, int], int]:
        """The `FREQ` and the `total` of a dictionary that is open for reading."""
        rows = list(read_base(f).rows())
        starts = {prefix: 0 for word, _, _ in rows for prefix in prefixes(word)}
        return starts | {word: count for word, count, _ in rows}, sum(row[1] for row in rows)

    def lcut(self, sentence: str | bytes, *args: Any, **kwargs: Any) -> list[str]:
        """`cut`, as a list."""
        cls, lexicon = type(self), self._loaded
        # On a short sentence each further call in Python would show, so this repeats the tests of
        # `_is_customised` and `Lexicon.current`.
        if (
            lexicon
            and type(sentence) is str
            and not (args or kwargs or REPLACED or FORCED_SPLITS or self._is_patched)
            and cls.cut is _CUT
            and cls.get_DAG is _GET_DAG
            and cls.calc is _CALC
        ):
            count, segmenter = lexicon.built
            if count == len(lexicon.rows):
                return segmenter.cut(sentence)
        if self._is_customised():
            return list(self.cut(sentence, *args, **kwargs))
        return self._cut_natively(sentence, *args, **kwargs)

    def _cut_natively(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        return self._segmenter(HMM).cut(strdecode(sentence), "all" if cut_all else "best")

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Generator[str, None, None]:
        """The words of `sentence`: all dictionary words if `cut_all`, and no new ones without HMM."""
        if self._has_own_routes():
            yield from _loops.cut(self, strdecode(sentence), cut_all, HMM)
        else:
            yield from self._cut_natively(sentence, cut_all, HMM)

    def lcut_for_search(self, sentence: str | bytes, *args: Any, **kwargs: Any) -> list[str]:
        """`cut_for_search`, as a list."""
        return list(self.cut_for_search(sentence, *args, **kwargs))

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Generator[str, None, None]:
        """Each word, after the dictionary words of 2 and 3 characters inside it."""
        if self._is_customised():
            words = self.cut(sentence, HMM=HMM)
            yield from (word for word, _, _ in _loops.spans(self, words, with_parts=True))
        else:
            yield from self._segmenter(HMM).cut(strdecode(sentence), "search")

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Generator[tuple[str, int, int], None, None]:
        """Yields (word, start, end), in the mode "default" or "search"."""
        if not isinstance(unicode_sentence, str):
            raise ValueError("jieba: the input parameter should be unicode.")  # noqa: TRY004
        mode = "best" if mode == "default" else "search"
        if self._is_customised():
            words = self.cut(unicode_sentence, HMM=HMM)
            yield from _loops.spans(self, words, with_parts=mode == "search")
        else:
            yield from self._segmenter(HMM).cut_with_offsets(unicode_sentence, mode)

    def load_userdict(self, f: FilePath | Iterable[str] | Iterable[bytes]) -> None:
        """Adds `word [frequency] [tag]` from each line of a path or an open file, in UTF-8."""
        from hmmkit import jieba

        lines: Iterable[str | bytes]
        if isinstance(f, (str, os.PathLike)):
            with open(f, "rb") as file:
                lines = file.read().splitlines()
        else:
            lines = f
        pattern: Any = jieba.re_userdict
        for line in lines:
            try:
                row = line.strip() if isinstance(line, str) else line.strip().decode()
            except UnicodeDecodeError as cause:
                raise ValueError(
                    f"dictionary file {getattr(f, 'name', f)} must be utf-8"
                ) from cause
            if row := row.lstrip("\ufeff"):
                word, frequency, tag = pattern.match(row).groups()
                self.add_word(
                    word, frequency and frequency.strip(), tag and sys.intern(tag.strip())
                )

    def add_word(
        self, word: str | bytes, freq: float | str | None = None, tag: str | None = None
    ) -> None:
        """Adds a word. Without `freq` it gets just enough to stay whole."""
        word = strdecode(word)
        lexicon, tags = self._loaded or self._lexicon(), self.user_word_tag_tab
        if freq is None and (self._is_customised() or is_overridden(self, "suggest_freq", _OWN)):
            freq = self.suggest_freq(word, False)
        frequency = None if freq is None else int(freq)
        # jieba never finds a word with white space at an end, and the library would trim it.
        if word and word == word.strip():
            lexicon.add(word, frequency, tag or None)
        if tag and isinstance(tags, UserTags):
            tags.record(word, tag)
        elif tag:
            tags[word] = tag

    def del_word(self, word: str | bytes) -> None:
        """Deletes a word, so that the HMM does not give it either."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """A frequency that keeps a word whole, or that splits it into a tuple's words.

        With `tune` the word is given that frequency.
        """
        lexicon = self._lexicon()
        if isinstance(segment, str) and self._is_customised():
            word, total, share = segment, self.total, 1.0
            for part in self.cut(word, HMM=False):
                share *= self.FREQ.get(part, 1) / total
            frequency = max(int(share * total) + 1, self.FREQ.get(word, 1))
        elif isinstance(segment, str):
            word = segment
            frequency = lexicon.current().frequency_to_join(word)
            # jieba takes an unknown part for seen once, unless it starts some word.
            is_one_part = len(word) == 1 or (word.isascii() and word.isalnum())
            if frequency == 2 and is_one_part and lexicon.frequency(word) == 0:
                frequency = 1
        else:
            parts = [strdecode(part) for part in segment]
            word = "".join(parts)
            frequency = lexicon.current().frequency_to_part(parts)
        if tune:
            self.add_word(word, frequency)
        return frequency

    @property
    def FREQ(self) -> Mapping[str, int]:
        """Each word's frequency, read-only. A prefix of a word has 0."""
        from hmmkit.jieba._frequencies import Frequencies

        return Frequencies(self._lexicon())

    @property
    def total(self) -> int:
        """The sum of the frequencies, by which each is divided."""
        return self._lexicon().current().total_frequency()

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """For each character, the last index of each word that starts there, or else its own."""
        lexicon = self._lexicon()
        graph: dict[int, list[int]] = {}
        for start in range(len(sentence)):
            ends = []
            for end in range(start, len(sentence)):
                frequency = lexicon.frequency(sentence[start : end + 1])
                if frequency is None:
                    break
                if frequency:
                    ends.append(end)
            graph[start] = ends or [start]
        return graph

    def calc(
        self, sentence: str, DAG: dict[int, list[int]], route: dict[int, tuple[float, int]]
    ) -> None:
        """Fills `route` with the best log probability from each index, and its first word's end."""
        from math import log

        lexicon = self._lexicon()
        log_total = log(self.total)
        route[len(sentence)] = (0, 0)
        for start in reversed(range(len(sentence))):
            counts = {end: lexicon.frequency(sentence[start : end + 1]) or 1 for end in DAG[start]}
            route[start] = max((log(n) - log_total + route[e + 1][0], e) for e, n in counts.items())


_OWN = dict(vars(Tokenizer))
_CUT, _GET_DAG, _CALC = Tokenizer.cut, Tokenizer.get_DAG, Tokenizer.calc


def read_base(file: BinaryIO) -> Base:
    """Reads and closes a main dictionary."""
    try:
        return Base(b"\n".join(line.rstrip() for line in file), str(getattr(file, "name", file)))
    finally:
        file.close()


def existing(path: FilePath) -> str:
    absolute = os.path.abspath(path)
    if not os.path.isfile(absolute):
        raise FileNotFoundError(f"jieba: file does not exist: {absolute}")
    return absolute
