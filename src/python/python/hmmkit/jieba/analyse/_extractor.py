"""What the two extractors of keywords share."""

from __future__ import annotations

from hmmkit import _native
from hmmkit.jieba import posseg
from hmmkit.jieba._tokenizer import Tokenizer, existing, strdecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from hmmkit._corpus import FilePath

_STOP_WORDS = (
    "all an and are as at be by can for from has have if in is it not of on one or that the then "
    "this to we which with you"
)
_BUILT_IN_STOP_WORDS = frozenset(_STOP_WORDS.split())


class KeywordExtractor:
    """The library extracts, unless the program has replaced a part. Then loops in Python do."""

    STOP_WORDS: ClassVar[set[str]] = set(_BUILT_IN_STOP_WORDS)

    # The last extractor, with what it was made of. Making one takes time for each stop word.
    _made: tuple[tuple[Any, ...], _native.Keywords] | None = None

    def __init__(self) -> None:
        self.postokenizer = posseg.dt
        self.stop_words = self.STOP_WORDS.copy()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_made": None}

    def set_stop_words(self, stop_words_path: FilePath) -> None:
        """Adds the lines of a file to the stop words."""
        with open(existing(stop_words_path), encoding="utf-8-sig") as file:
            self.stop_words.update(file.read().splitlines())

    def extract_tags(self, *args: Any, **kwargs: Any) -> list[Any]:
        raise NotImplementedError

    def _is_candidate(self, word: str) -> bool:
        return len(word.strip()) > 1 and word.lower() not in self.stop_words

    def _native_segmenter(self, tokenizer: object, *, tags: bool) -> _native.Segmenter | None:
        """The segmenter that cuts as `tokenizer` does, if the library can do all the work."""
        if not isinstance(tokenizer, (Tokenizer, posseg.POSTokenizer)):
            return None
        if isinstance(tokenizer, posseg.POSTokenizer) != tags or tokenizer._is_customised():
            return None
        # The library always leaves out jieba's own stop words.
        if not isinstance(self.stop_words, set) or not self.stop_words >= _BUILT_IN_STOP_WORDS:
            return None
        return tokenizer._segmenter(HMM=True)

    def _extract(
        self,
        sentence: str | bytes,
        segmenter: _native.Segmenter,
        idf: _native.Idf | None,
        *,
        tags: list[str],
        top: int | None,
        with_weight: bool,
        with_flag: bool,
        window: int | None = None,
    ) -> list[Any]:
        parts = (segmenter, idf, tags, with_flag, window)
        made = self._made
        if made is None or made[0] != (*parts, self.stop_words):
            stops = list(filter(_can_match, self.stop_words))
            keywords = _native.Keywords(
                segmenter, idf, stops, tags, per_tag=with_flag, window=window
            )
            made = self._made = ((*parts, set(self.stop_words)), keywords)
        text = strdecode(sentence)
        found = made[1].extract(text, top if top and top > 0 else None)[: top or None]
        words: list[Any] = [text[start:end] for start, end, _ in found]
        if with_flag:
            spans = segmenter.cut_with_offsets(text, "best")
            pairs = segmenter.cut_with_tags(text, posseg.pair)
            by_start = {span[1]: pair for span, pair in zip(spans, pairs)}
            words = [by_start[start] for start, _, _ in found]
        return [(word, row[2]) for word, row in zip(words, found)] if with_weight else words


def _can_match(stop_word: object) -> bool:
    """Whether jieba could match it. The library would also match other cases and widths of it.

    jieba's keywords have only Han and ASCII, and it compares them in lower case.
    """
    if not isinstance(stop_word, str) or stop_word != stop_word.lower().strip():
        return False
    return all(c.isascii() or "\u4e00" <= c <= "\u9fd5" for c in stop_word)


def best(weights: dict[Any, float], top: int | None, with_weight: bool) -> list[Any]:
    ranked = sorted(weights.items(), key=lambda item: -item[1])[: top or None]
    return ranked if with_weight else [word for word, _ in ranked]
