"""Words with their parts of speech."""

from __future__ import annotations

from hmmkit import jieba
from hmmkit.jieba import _loops
from hmmkit.jieba._alias import share
from hmmkit.jieba._hooks import is_overridden, watch
from hmmkit.jieba._tokenizer import read_base

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator, MutableMapping
    from typing import Any, BinaryIO

    from hmmkit import _native
    from hmmkit._corpus import FilePath
    from hmmkit.jieba._dictionary import Base

__all__ = ["POSTokenizer", "cut", "dt", "initialize", "lcut", "pair"]

_PATTERNS = {
    "re_han_detail": "([\u4e00-\u9fd5]+)",
    "re_skip_detail": "([\\.0-9]+|[a-zA-Z0-9]+)",
    "re_han_internal": "([\u4e00-\u9fd5a-zA-Z0-9+#&\\._]+)",
    "re_skip_internal": "(\r\n|\\s)",
    "re_eng": "[a-zA-Z0-9]+",
    "re_num": "[\\.0-9]+",
    "re_eng1": "^[a-zA-Z0-9]$",
}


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


class POSTokenizer:
    """Tags the words of a Tokenizer.

    As in jieba, the tags are those of the main dictionary that the tokenizer had when this was made
    or last initialized, and those of the user's words.
    """

    # A table of tags that the program has set in place of the dictionary's.
    _own_tags: MutableMapping[str, str] | None = None
    # The main dictionary that was last used, and its segmenter with tags.
    _tagged_base: tuple[Base, _native.Segmenter] | None = None
    # The tokenizer's segmenter that was last used, and ours with its words, with and without HMM.
    _tagged: tuple[_native.Segmenter, _native.Segmenter, _native.Segmenter] | None = None

    def __init__(self, tokenizer: jieba.Tokenizer | None = None) -> None:
        self.tokenizer = tokenizer or jieba.Tokenizer()
        self._take_tags()

    def __repr__(self) -> str:
        return f"<POSTokenizer tokenizer={self.tokenizer!r}>"

    def __getattr__(self, name: str) -> Any:
        if name in ("cut_for_search", "lcut_for_search", "tokenize"):
            raise NotImplementedError(f"a POSTokenizer has no {name}")
        if name == "tokenizer" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.tokenizer, name)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_tagged_base": None, "_tagged": None}

    def initialize(self, dictionary: FilePath | None = None) -> None:
        """Takes the tags from the tokenizer's main dictionary, or from this one in its place."""
        self.tokenizer.initialize(dictionary)
        self._take_tags()

    def _take_tags(self) -> None:
        self._set_tags(self.tokenizer._lexicon().base)
        if is_overridden(self, "load_word_tag", _OWN):
            self.load_word_tag(self.tokenizer.get_dict_file())

    def load_word_tag(self, f: BinaryIO) -> None:
        """Takes the tags from a dictionary that is open for reading."""
        self._set_tags(read_base(f))

    def _set_tags(self, tags: Base) -> None:
        self._tags, self._own_tags, self._tagged_base, self._tagged = tags, None, None, None

    def makesure_userdict_loaded(self) -> None:
        """Does nothing, since the user's tags always apply."""

    @property
    def word_tag_tab(self) -> MutableMapping[str, str]:
        """Each word's tag. One that is set here goes to the tokenizer's `user_word_tag_tab`."""
        from collections import ChainMap

        if self._own_tags is not None:
            return self._own_tags
        return ChainMap(self.tokenizer.user_word_tag_tab, self._tags.tags())

    @word_tag_tab.setter
    def word_tag_tab(self, tags: MutableMapping[str, str]) -> None:
        self._own_tags = tags

    def _segmenter(self, HMM: bool) -> _native.Segmenter:
        lexicon = self.tokenizer._lexicon()
        plain, cached = lexicon.current(), self._tagged
        if cached is None or cached[0] is not plain:
            base = self._tagged_base
            if base is None or base[0] is not lexicon.base:
                base = self._tagged_base = (lexicon.base, lexicon.base.tagged(self._tags))
            tagged = base[1].with_user_words_of(plain)
            cached = self._tagged = (plain, tagged, tagged.without_hmm())
        return cached[1] if HMM else cached[2]

    def _needs_loops(self) -> bool:
        return self._own_tags is not None or self.tokenizer._has_own_routes()

    def _may_lack_tags(self) -> bool:
        """Whether `word_tag_tab` may have a tag that the library was not given."""
        lexicon = self.tokenizer._lexicon()
        is_edited = getattr(self.tokenizer.user_word_tag_tab, "is_edited", True)
        return is_edited or (bool(lexicon.rows) and lexicon.base.file is not self._tags.file)

    def _is_customised(self) -> bool:
        return is_overridden(self, "cut", _OWN) or self._needs_loops() or self._may_lack_tags()

    def _pairs(self, sentence: str | bytes, HMM: bool = True) -> list[pair]:
        text = jieba.strdecode(sentence)
        if not self._needs_loops():
            pairs = self._segmenter(HMM).cut_with_tags(text, pair)
            if not self._may_lack_tags() or not any(map(self._lacks_its_tag, pairs)):
                return pairs
        return [pair(word, tag) for word, tag in _loops.tag(self, text, HMM)]

    def _lacks_its_tag(self, found: pair) -> bool:
        tag = self.tokenizer.user_word_tag_tab.get(found.word)
        if tag is None and found.flag == "x":
            tag = (self._tags.segmenter.look_up(found.word) or (0, None))[1]
        return tag not in (None, found.flag)

    def lcut(self, sentence: str | bytes, *args: Any, **kwargs: Any) -> list[pair]:
        """`cut`, as a list."""
        if is_overridden(self, "cut", _OWN):
            return list(self.cut(sentence, *args, **kwargs))
        return self._pairs(sentence, *args, **kwargs)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Generator[pair, None, None]:
        """The words of `sentence`, each with its tag."""
        yield from self._pairs(sentence, HMM)


_OWN = dict(vars(POSTokenizer))

dt = POSTokenizer(jieba.dt)
initialize = dt.initialize


def cut(
    sentence: str | bytes, HMM: bool = True, use_paddle: bool = False
) -> Generator[pair, None, None]:
    """`lcut`, as a generator."""
    yield from dt.cut(sentence, HMM=HMM)


def lcut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
    """The words of `sentence` by the default tokenizer, each with its tag."""
    return list(dt.cut(sentence, HMM=HMM))


watch(
    __name__,
    _PATTERNS,
    refused=("char_state_tab_P", "emit_P", "start_P", "trans_P", "viterbi"),
    advice="build a hmmkit.Model of your tables",
)
share(__name__)
