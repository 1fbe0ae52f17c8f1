"""Keywords by TF-IDF."""

from __future__ import annotations

from hmmkit import jieba
from hmmkit._corpus import read_idf
from hmmkit.jieba._tokenizer import existing
from hmmkit.jieba.analyse._extractor import KeywordExtractor, best

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from hmmkit._corpus import FilePath

__all__ = ["TFIDF", "IDFLoader", "KeywordExtractor"]


class IDFLoader:
    """A table of IDF. It stays in the library until the program asks for it as a dict."""

    idf_freq: dict[str, float]
    median_idf: float

    def __init__(self, idf_path: FilePath | None = None) -> None:
        self.path: FilePath = idf_path or ""
        self._table = read_idf(idf_path or None)

    def set_new_path(self, new_idf_path: FilePath) -> None:
        """Replaces the table with that of a file."""
        self.path, self._table = new_idf_path, read_idf(new_idf_path)
        _forget_table(self)

    def get_idf(self) -> tuple[dict[str, float], float]:
        """Each word's value, and the median of them."""
        return self.idf_freq, self.median_idf

    def __getattr__(self, name: str) -> Any:
        if name not in _TABLE_NAMES:
            raise AttributeError(name)
        table = dict(self._table.entries())
        vars(self).setdefault("idf_freq", table)
        vars(self).setdefault("median_idf", sorted(table.values())[len(table) // 2])
        return vars(self)[name]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) if self.path else vars(self) | {"_table": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _table=state["_table"] or read_idf(None))


_TABLE_NAMES = ("idf_freq", "median_idf")


def _forget_table(holder: object) -> None:
    for name in _TABLE_NAMES:
        vars(holder).pop(name, None)


def _holds_table(holder: object) -> bool:
    return any(name in vars(holder) or hasattr(type(holder), name) for name in _TABLE_NAMES)


class TFIDF(KeywordExtractor):
    """Weighs words by jieba's table of IDF, or by a file of `word value` lines."""

    idf_freq: dict[str, float]
    median_idf: float

    def __init__(self, idf_path: FilePath | None = None) -> None:
        super().__init__()
        self.tokenizer = jieba.dt
        self.idf_loader = IDFLoader(idf_path)

    def __getattr__(self, name: str) -> Any:
        if name not in _TABLE_NAMES:
            raise AttributeError(name)
        return vars(self).setdefault(name, self.idf_loader.get_idf()[_TABLE_NAMES.index(name)])

    def set_idf_path(self, idf_path: FilePath) -> None:
        """Replaces the table of IDF."""
        self.idf_loader.set_new_path(existing(idf_path))
        _forget_table(self)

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
        segmenter = self._native_segmenter(
            self.postokenizer if tags else self.tokenizer, tags=bool(tags)
        )
        loader = self.idf_loader
        has_own_table = _holds_table(self) or type(loader) is not IDFLoader or _holds_table(loader)
        if segmenter is None or has_own_table:
            return best(self._weigh(sentence, tags, withFlag), topK, withWeight)
        return self._extract(
            sentence,
            segmenter,
            loader._table,
            tags=tags,
            top=topK,
            with_weight=withWeight,
            with_flag=bool(withFlag and tags),
        )

    def _weigh(self, sentence: str | bytes, tags: list[str], with_flag: bool) -> dict[Any, float]:
        from collections import Counter

        found: list[tuple[Any, str]]
        if tags:
            pairs = [one for one in self.postokenizer.cut(sentence) if one.flag in tags]
            found = [(one if with_flag else one.word, one.word) for one in pairs]
        else:
            found = [(word, word) for word in self.tokenizer.cut(sentence)]
        counts = Counter(item for item in found if self._is_candidate(item[1]))
        total = counts.total()
        return {
            key: count * (self.idf_freq.get(word, self.median_idf) / total)
            for (key, word), count in counts.items()
        }
