"""Words with their parts of speech."""

from __future__ import annotations

from _thread import RLock

from hmmkit import jieba
from hmmkit.jieba._alias import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator, Mapping
    from typing import Any

    from hmmkit import _native
    from hmmkit._corpus import FilePath
    from hmmkit.jieba._dictionary import Lexicon

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]


class pair:
    """A `word` and its `flag`. It unpacks into the two."""

    def __init__(self, word: str, flag: str) -> None:
        self.word = word
        self.flag = flag

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __lt__(self, other: pair) -> bool:
        return self.word < other.word

    def __eq__(self, other: object) -> bool:
        return isinstance(other, pair) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(self.word)

    def encode(self, arg: str) -> bytes:
        """`word/flag` in the encoding `arg`."""
        return str(self).encode(arg)


class _Tagged:
    """The segmenter with tags that follows a lexicon's words."""

    def __init__(self, lexicon: Lexicon, segmenter: _native.Segmenter) -> None:
        self.lexicon = lexicon
        self.segmenter = segmenter
        self.batches_added = 0

    def is_up_with(self, lexicon: Lexicon) -> bool:
        is_same = lexicon is self.lexicon and not lexicon.waiting
        return is_same and self.batches_added == len(lexicon.batches)


class POSTokenizer:
    """Tags the words of a Tokenizer.

    As in jieba, the tags are those of the main dictionary that the tokenizer had when this was made
    or last initialized, and those of the user's words.
    """

    def __init__(self, tokenizer: jieba.Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or jieba.Tokenizer()
        self._tags = self.tokenizer._lexicon().base
        self._tagged: _Tagged | None = None
        self._lock = RLock()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("cut_for_search", "lcut_for_search", "tokenize"):
            raise NotImplementedError(f"a POSTokenizer has no {name}")
        if name == "tokenizer" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.tokenizer, self._tags

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.tokenizer, self._tags = state
        self._tagged, self._lock = None, RLock()

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Takes the tags from the tokenizer's main dictionary, or from this one in its place."""
        self.tokenizer.initialize(dictionary)
        self._tags, self._tagged = self.tokenizer._lexicon().base, None

    @property
    def word_tag_tab(self) -> Mapping[str, str]:
        """Each word's tag, to be read. `add_word` changes one."""
        from collections import ChainMap
        from types import MappingProxyType

        return MappingProxyType(ChainMap(self.tokenizer.user_word_tag_tab, self._tags.tags()))

    def _segmenter(self, HMM: bool) -> _native.Segmenter:
        lexicon = self.tokenizer._lexicon()
        tagged = self._tagged
        if tagged is None or not tagged.is_up_with(lexicon):
            tagged = self._catch_up(lexicon)
        return tagged.segmenter if HMM else tagged.segmenter.without_hmm()

    def _catch_up(self, lexicon: Lexicon) -> _Tagged:
        lexicon.current()
        with self._lock:
            if self._tagged is None or self._tagged.lexicon is not lexicon:
                added = {row[0] for batch in lexicon.batches for row in batch}
                user_tags = self.tokenizer.user_word_tag_tab.items()
                earlier = {word: tag for word, tag in user_tags if word not in added}
                self._tagged = _Tagged(lexicon, lexicon.base.tagged(self._tags, earlier))
            tagged = self._tagged
            for batch in lexicon.batches[tagged.batches_added :]:
                tagged.segmenter = tagged.segmenter.with_words(self._with_tags(batch))
                tagged.batches_added += 1
            return tagged

    def _with_tags(self, batch: list[tuple[str, int, str | None]]) -> list[_native._Row]:
        def listed_tag(word: str) -> str | None:
            return (self._tags.segmenter.look_up(word) or (0, None))[1]

        return [(word, frequency, tag or listed_tag(word)) for word, frequency, tag in batch]

    def lcut(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        """The words of `sentence`, each with its tag."""
        return self._segmenter(HMM).cut_with_tags(jieba.strdecode(sentence), pair)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Generator[pair, None, None]:
        """`lcut`, as a generator."""
        yield from POSTokenizer.lcut(self, sentence, HMM)


dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def cut(
    sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
) -> Generator[pair, None, None]:
    """`lcut`, as a generator."""
    yield from dt.lcut(sentence, HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    """The words of `sentence` by the default tokenizer, each with its tag."""
    return dt.lcut(sentence, HMM)


share(__name__)
