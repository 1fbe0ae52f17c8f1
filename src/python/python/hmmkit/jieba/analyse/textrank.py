"""Keywords by TextRank."""

from __future__ import annotations

from hmmkit.jieba._hooks import is_overridden
from hmmkit.jieba.analyse._extractor import KeywordExtractor, best

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from hmmkit.jieba.posseg import pair

_DAMPING = 0.85
_ROUNDS = 10


class TextRank(KeywordExtractor):
    """Weighs words by how central they are among those within `span` tokens of each other."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = self.postokenizer
        self.pos_filt = frozenset(("ns", "n", "vn", "v"))
        self.span = 5

    def pairfilter(self, wp: pair) -> bool:
        """Whether a word with its tag may be a keyword."""
        return wp.flag in self.pos_filt and self._is_candidate(wp.word)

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
        self.pos_filt = frozenset(tags)
        segmenter = self._native_segmenter(self.tokenizer, tags=True)
        if segmenter is None or is_overridden(self, "pairfilter", _OWN) or self.span < 2:
            return best(_rank(self._links(sentence, bool(tags and withFlag))), topK, withWeight)
        if not tags:
            return []
        return self._extract(
            sentence,
            segmenter,
            None,
            tags=tags,
            top=topK,
            with_weight=withWeight,
            with_flag=bool(withFlag),
            window=self.span,
        )

    extract_tags = textrank

    def _links(self, sentence: str | bytes, with_flag: bool) -> dict[Any, dict[Any, int]]:
        """For each word, how often each other one is near it."""
        nodes = [
            (one if with_flag else one.word) if self.pairfilter(one) else None
            for one in self.tokenizer.cut(sentence)
        ]
        links: dict[Any, dict[Any, int]] = {}
        for at, node in enumerate(nodes):
            if node is None:
                continue
            for other in nodes[at + 1 : at + max(self.span, 1)]:
                if other is None:
                    continue
                for source, target in ((node, other), (other, node)):
                    row = links.setdefault(source, {})
                    row[target] = row.get(target, 0) + 1
        return links


_OWN = dict(vars(TextRank))


def _rank(links: dict[Any, dict[Any, int]]) -> dict[Any, float]:
    """PageRank as jieba runs it: in place, in sorted order, and scaled so that the best is 1."""
    if not links:
        return {}
    ranks = dict.fromkeys(links, 1 / len(links))
    degrees = {node: sum(row.values()) for node, row in links.items()}
    for node in sorted(links) * _ROUNDS:
        inflow = sum(count / degrees[other] * ranks[other] for other, count in links[node].items())
        ranks[node] = 1 - _DAMPING + _DAMPING * inflow
    offset, most = min(ranks.values()) / 10, max(ranks.values())
    return {node: (rank - offset) / (most - offset) for node, rank in ranks.items()}
