"""Keywords by TextRank."""

from __future__ import annotations

from hmmkit.jieba.analyse._extractor import KeywordExtractor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class TextRank(KeywordExtractor):
    """Weighs words by how central they are among those within `span` tokens of each other."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer
        self.span = 5

    def textrank(
        self,
        sentence: str | bytes,
        topK: int | None = 20,
        withWeight: bool = False,
        allowPOS: Iterable[str] = ("ns", "n", "vn", "v"),
        withFlag: bool = False,
    ) -> list[Any]:
        """The keywords among the words with the tags `allowPOS`, as `TFIDF.extract_tags` gives."""
        tags = list(allowPOS)
        if not tags:
            return []
        return self._extract(
            sentence,
            self.tokenizer._segmenter(HMM=True),
            None,
            tags=tags,
            top=topK,
            with_weight=withWeight,
            with_flag=bool(withFlag),
            window=self.span,
        )

    extract_tags = textrank
