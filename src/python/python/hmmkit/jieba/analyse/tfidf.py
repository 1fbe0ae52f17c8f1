"""Keywords by TF-IDF."""

from __future__ import annotations

from hmmkit import jieba
from hmmkit._corpus import read_idf
from hmmkit.jieba._tokenizer import existing
from hmmkit.jieba.analyse._extractor import KeywordExtractor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from hmmkit._corpus import FilePath

__all__ = ["TFIDF", "KeywordExtractor"]


class TFIDF(KeywordExtractor):
    """Weighs words by jieba's table of IDF, or by a file of `word value` lines."""

    def __init__(self, idf_path: FilePath | None = None) -> None:
        super().__init__()
        self.tokenizer = jieba.dt
        self._idf = read_idf(idf_path or None)

    def set_idf_path(self, idf_path: FilePath) -> None:
        """Replaces the table of IDF."""
        self._idf = read_idf(existing(idf_path))

    def extract_tags(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] | None = (),
        withFlag: bool = False,
    ) -> list[Any]:
        """The `topK` keywords, or all for None, each in a tuple with its weight if `withWeight`.

        `allowPOS` limits their tags. With it, `withFlag` gives each as a `posseg.pair`.
        """
        tags = list(allowPOS or ())
        return self._extract(
            sentence,
            (self.postokenizer if tags else self.tokenizer)._segmenter(HMM=True),
            self._idf,
            tags=tags,
            top=topK,
            with_weight=withWeight,
            with_flag=bool(withFlag and tags),
        )
