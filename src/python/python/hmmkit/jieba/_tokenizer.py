"""jieba's `Tokenizer`."""

from __future__ import annotations

import os

from hmmkit.jieba._dictionary import Base, Lexicon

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
    """A main dictionary, the built-in one unless a path is given, and the words added to it."""

    def __init__(self, dictionary: FilePath | None = None) -> None:
        self.dictionary = None if dictionary is None else os.path.abspath(dictionary)
        self.user_word_tag_tab: dict[str, str] = {}
        # There is no cache, so these two have no effect.
        self.tmp_dir: FilePath | None = None
        self.cache_file: FilePath | None = None
        self._loaded: Lexicon | None = None

    def __repr__(self) -> str:
        return f"<Tokenizer dictionary={self.dictionary!r}>"

    @property
    def initialized(self) -> bool:
        """Whether the dictionary is loaded. Setting it to False drops the words that were added."""
        return self._loaded is not None

    @initialized.setter
    def initialized(self, value: bool) -> None:
        self._loaded = self._lexicon() if value else None

    def _lexicon(self) -> Lexicon:
        if self._loaded is None:
            if self.dictionary is None:
                lexicon = Lexicon(Base(None))
            else:
                with self.get_dict_file() as file:
                    lexicon = Lexicon(Base(file.read(), self.dictionary))
            # Another thread may have been quicker, and added words since.
            self._loaded = self._loaded or lexicon
        return self._loaded

    def _segmenter(self, HMM: bool) -> _native.Segmenter:
        lexicon = self._lexicon()
        if not HMM:
            return lexicon.without_hmm()
        return lexicon.current() if lexicon.waiting else lexicon.segmenter

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Loads the main dictionary now, or this one in its place."""
        if dictionary and os.path.abspath(dictionary) != self.dictionary:
            self.set_dictionary(dictionary)
        self._lexicon()

    def check_initialized(self) -> None:
        """Loads the main dictionary now."""
        self._lexicon()

    def set_dictionary(self, dictionary_path: FilePath) -> None:
        """Replaces the main dictionary, and drops the words that were added."""
        self.dictionary = existing(dictionary_path)
        self._loaded = None

    def get_dict_file(self) -> BinaryIO:
        """The main dictionary, open for reading."""
        return open(self.dictionary or os.path.join(os.path.dirname(__file__), "dict.txt"), "rb")

    def lcut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> list[str]:
        """The words of `sentence`: all that are listed if `cut_all`, and no new ones without HMM."""
        lexicon = self._loaded
        # On a short sentence each further call in Python would show.
        if lexicon and HMM and not (cut_all or lexicon.waiting) and type(sentence) is str:
            return lexicon.segmenter.cut(sentence)
        return self._segmenter(HMM).cut(strdecode(sentence), "all" if cut_all else "best")

    def cut(
        self,
        sentence: str | bytes,
        cut_all: bool = False,
        HMM: bool = True,
        use_paddle: bool = False,
    ) -> Generator[str, None, None]:
        """`lcut`, as a generator."""
        yield from Tokenizer.lcut(self, sentence, cut_all, HMM)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        """Each word, after the listed words of two and three characters inside it."""
        return self._segmenter(HMM).cut(strdecode(sentence), "search")

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Generator[str, None, None]:
        """`lcut_for_search`, as a generator."""
        yield from Tokenizer.lcut_for_search(self, sentence, HMM)

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Generator[tuple[str, int, int], None, None]:
        """Yields (word, start, end), in the mode "default" or "search"."""
        if not isinstance(unicode_sentence, str):
            raise ValueError("jieba: the input parameter should be unicode.")  # noqa: TRY004
        mode = "best" if mode == "default" else "search"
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
                self.add_word(word, frequency, tag and tag.strip())

    def add_word(
        self, word: str | bytes, freq: float | str | None = None, tag: str | None = None
    ) -> None:
        """Adds a word. Without `freq` it gets just enough to hold together."""
        word = strdecode(word)
        frequency = None if freq is None else int(freq)
        # jieba never finds a word with white space at an end, and the library would trim it.
        if word and word == word.strip():
            self._lexicon().add(word, frequency, tag or self.user_word_tag_tab.get(word))
        if tag:
            self.user_word_tag_tab[word] = tag

    def del_word(self, word: str | bytes) -> None:
        """Takes a word away, from the HMM too."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str | bytes], tune: bool = False) -> int:
        """The frequency that joins a word, or that parts it into a tuple's words.

        With `tune` the word is given that frequency.
        """
        lexicon = self._lexicon()
        if isinstance(segment, str):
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
        """Each word's frequency, to be read. The start of a word has 0."""
        from hmmkit.jieba._frequencies import Frequencies

        return Frequencies(self._lexicon())

    @property
    def total(self) -> int:
        """What the frequencies are shares of."""
        return self._lexicon().total()

    def get_DAG(self, sentence: str) -> dict[int, list[int]]:
        """For each character, the last index of each listed word that starts there, or its own."""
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
        log_total = log(lexicon.total())
        route[len(sentence)] = (0, 0)
        for start in reversed(range(len(sentence))):
            counts = {end: lexicon.frequency(sentence[start : end + 1]) or 1 for end in DAG[start]}
            route[start] = max((log(n) - log_total + route[e + 1][0], e) for e, n in counts.items())


def existing(path: FilePath) -> str:
    absolute = os.path.abspath(path)
    if not os.path.isfile(absolute):
        raise FileNotFoundError(f"jieba: file does not exist: {absolute}")
    return absolute
