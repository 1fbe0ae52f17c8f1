"""Keywords, by TF-IDF and by TextRank."""

from __future__ import annotations

from hmmkit.jieba._alias import share
from hmmkit.jieba.analyse.textrank import TextRank
from hmmkit.jieba.analyse.tfidf import TFIDF

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hmmkit._corpus import FilePath

__all__ = [
    "TFIDF",
    "TextRank",
    "default_textrank",
    "default_tfidf",
    "extract_tags",
    "set_idf_path",
    "set_stop_words",
    "textrank",
    "tfidf",
]

default_tfidf = TFIDF()
default_textrank = TextRank()

extract_tags = tfidf = default_tfidf.extract_tags
set_idf_path = default_tfidf.set_idf_path
textrank = default_textrank.textrank


def set_stop_words(stop_words_path: FilePath) -> None:
    """Adds the lines of a file to the stop words of both default extractors."""
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)


def __getattr__(name: str) -> Any:
    """`ChineseAnalyzer`, which is there if Whoosh is installed."""
    if name == "ChineseAnalyzer":
        try:
            from hmmkit.jieba.analyse.analyzer import ChineseAnalyzer
        except ImportError as cause:
            raise AttributeError("ChineseAnalyzer needs Whoosh") from cause
        return ChineseAnalyzer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


share(__name__)
