"""What the two extractors of keywords share."""

from __future__ import annotations

from hmmkit import _native
from hmmkit.jieba import posseg
from hmmkit.jieba._tokenizer import existing, strdecode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from hmmkit._corpus import FilePath

_STOP_WORDS = (
    "all an and are as at be by can for from has have if in is it not of on one or that the then "
    "this to we which with you"
)


class KeywordExtractor:
    """Stop words can be added to `stop_words`. Those that it starts with always apply."""

    STOP_WORDS: ClassVar[set[str]] = set(_STOP_WORDS.split())

    def __init__(self) -> None:
        self.postokenizer = posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        # The last extractor, with what it was made of. Making one takes time for each stop word.
        self._made: tuple[tuple[Any, ...], _native.Keywords] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_made": None}

    def set_stop_words(self, stop_words_path: FilePath) -> None:
        """Adds the lines of a file to the stop words."""
        with open(existing(stop_words_path), encoding="utf-8-sig") as file:
            self.stop_words.update(file.read().splitlines())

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
            # jieba compares a word in lower case with the stop words as they are.
            stops = [word for word in self.stop_words if word == word.lower().strip()]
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
