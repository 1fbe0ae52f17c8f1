"""Tags for words that are already cut."""

from __future__ import annotations

import hmmkit
from hmmkit import _native
from hmmkit._arguments import listed
from hmmkit._corpus import read_corpus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from typing_extensions import Unpack

    from hmmkit._corpus import Corpus, FilePath, Progress, Reading

    Features = Mapping[str, Sequence[str]] | None


class Tagger:
    """Tags words, split as its corpus was. It never changes, so threads can share it.

    A tagger that learned from `feature_columns` needs `features`: for each column's number, as a
    string, a value for each word.
    """

    __module__ = "hmmkit"
    __slots__ = ("_inner", "_pickled")
    _inner: _native.Tagger
    _pickled: str

    def __init__(self) -> None:
        raise TypeError("a Tagger comes from Tagger.train or hmmkit.load")

    @classmethod
    def _of(cls, native: _native.Tagger) -> Tagger:
        tagger = cls.__new__(cls)
        tagger._inner = native
        return tagger

    @classmethod
    def train(
        cls, corpus: Corpus, *, progress: Progress | None = None, **reading: Unpack[Reading]
    ) -> Tagger:
        """Learns from a file, a list of files, or sentences that are lists of (word, tag).

        `progress` is called with the share that is done. A file's format is told from its name and
        its text, unless `format`, `encoding`, `column`, `word_column` or `feature_columns` say.
        """
        return cls._of(_native.Tagger.train(read_corpus(corpus, "tags", **reading), progress))

    @property
    def tags(self) -> list[str]:
        """Every tag that it can give."""
        return self._inner.tags()

    def tag(self, words: Iterable[str], features: Features = None) -> list[str]:
        """A tag for each word of a sentence."""
        return self._inner.tag(listed("words", words), _by_name(features))

    def tag_with_confidence(
        self, words: Iterable[str], features: Features = None
    ) -> list[tuple[str, float]]:
        """A tag for each word, with its posterior probability."""
        return self._inner.tag_with_confidence(listed("words", words), _by_name(features))

    def tag_batch(self, sentences: Iterable[Iterable[str]]) -> list[list[str]]:
        """The tags of each sentence, on every core."""
        batch = listed("sentences", sentences)
        return self._inner.tag_batch([listed("a sentence", words) for words in batch])

    def entities(self, words: Iterable[str], features: Features = None) -> list[hmmkit.Entity]:
        """The spans of words that tags such as B-PER and I-PER mark."""
        given = listed("words", words)
        entities = [hmmkit.Entity(*row) for row in self._inner.entities(given, _by_name(features))]
        for entity in entities:
            entity.text = " ".join(given[entity.start : entity.end])
        return entities

    def accuracy(self, corpus: Corpus, **reading: Unpack[Reading]) -> float:
        """The share of a corpus's words that it tags as the corpus does."""
        return self._inner.accuracy(read_corpus(corpus, "tags", self._inner, **reading))

    def save(self, path: FilePath) -> None:
        """Writes a RON file, which `hmmkit.load`, the command and the Rust library open."""
        self._inner.save(path)

    def __getstate__(self) -> str:
        if not hasattr(self, "_pickled"):
            self._pickled = self._inner.to_ron()
        return self._pickled

    def __setstate__(self, ron: str) -> None:
        from hmmkit._pickling import restored

        self._inner = restored(_native.Tagger.from_ron, ron)

    def __repr__(self) -> str:
        return f"<hmmkit.Tagger of {len(self.tags)} tags>"


def _by_name(features: Features) -> _native._Features:
    if features is None:
        return {}
    return {str(name): listed(f"the feature {name!r}", row) for name, row in features.items()}
