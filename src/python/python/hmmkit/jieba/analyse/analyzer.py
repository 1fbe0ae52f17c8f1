"""An analyzer for the search engine Whoosh."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from whoosh import analysis  # type: ignore[import-untyped]
from whoosh.lang.porter import stem  # type: ignore[import-untyped]

from hmmkit import jieba

STOP_WORDS = frozenset(analysis.STOP_WORDS | {"的", "了", "和"})


class ChineseTokenizer(analysis.Tokenizer):  # type: ignore[misc]
    """The words of search mode, without single characters other than Han."""

    def __call__(self, text: str, **kargs: Any) -> Iterator[Any]:
        token = analysis.Token()
        for word, start, end in jieba.tokenize(text, mode="search"):
            if len(word) > 1 or "\u4e00" <= word <= "\u9fd5":
                token.text = token.original = word
                token.pos = token.startchar = start
                token.endchar = end
                yield token


def ChineseAnalyzer(
    stoplist: Collection[str] = STOP_WORDS,
    minsize: int = 1,
    stemfn: Callable[[str], str] = stem,
    cachesize: int = 50000,
) -> Any:
    """A ChineseTokenizer whose words are put in lower case, filtered and stemmed."""
    stop = analysis.StopFilter(stoplist=stoplist, minsize=minsize)
    stemming = analysis.StemFilter(stemfn=stemfn, ignore=None, cachesize=cachesize)
    return ChineseTokenizer() | analysis.LowercaseFilter() | stop | stemming
