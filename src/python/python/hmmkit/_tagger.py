"""Tags for words that are already cut."""

from __future__ import annotations

import hmmkit
from hmmkit import _native
from hmmkit._arguments import as_list, is_mapping
from hmmkit._corpus import read_corpus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from typing_extensions import Unpack

    from hmmkit._corpus import Corpus, FilePath, Progress, Reading

    WordFeatures = Iterable[Mapping[str, str | float | None]]
    Features = WordFeatures | Mapping[str, Iterable[str | float | None]] | None

# Training holds a value of each feature for every word.
_MAX_FEATURES = 1000


class Tagger:
    """Tags words, split as its corpus was. It never changes, so threads can share it.

    A tagger that was trained with features needs `features` to tag: a dict for each word, in which a
    key may be absent, or one dict with a list of values for each name. A feature from one of
    `feature_columns` has the column's number, as a string, for its name.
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
        cls,
        corpus: Corpus,
        *,
        features: Iterable[WordFeatures] | None = None,
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> Tagger:
        """Learns from a file, a list of files, or sentences that are lists of (word, tag).

        `features` has a list for each sentence, with a dict for each word, as the X of
        sklearn-crfsuite does. A value is a category: a string, a bool or a whole number.

        `progress` is called with the fraction that is done. A file's format is told from its name and
        its text, unless `format`, `encoding`, `column`, `word_column` or `feature_columns` say.
        """
        sentences = read_corpus(corpus, "tags", **reading)
        if features is not None:
            dicts = [_dicts(one) for one in as_list("features", features)]
            names = sorted({name for one in dicts for word in one for name in word})
            if len(names) > _MAX_FEATURES:
                raise ValueError(
                    f"{len(names)} names of features are too many: the limit is {_MAX_FEATURES}. "
                    "Write {'suffix': 'ing'}, and not {'suffix=ing': True}"
                )
            sentences.set_features([_by_name(one, names) for one in dicts])
        return cls._of(_native.Tagger.train(sentences, progress))

    @property
    def tags(self) -> list[str]:
        """Every tag that it can give."""
        return self._inner.tags()

    def tag(self, words: Iterable[str], features: Features = None) -> list[str]:
        """A tag for each word of a sentence."""
        return self._inner.tag(as_list("words", words), self._features(features))

    def tag_with_confidence(
        self, words: Iterable[str], features: Features = None
    ) -> list[tuple[str, float]]:
        """A tag for each word, with its posterior probability."""
        return self._inner.tag_with_confidence(as_list("words", words), self._features(features))

    def tag_batch(
        self, sentences: Iterable[Iterable[str]], features: Iterable[Features] | None = None
    ) -> list[list[str]]:
        """The tags of each sentence, on every core. `features` has an item for each sentence."""
        batch = [as_list("a sentence", words) for words in as_list("sentences", sentences)]
        given = [None] * len(batch) if features is None else as_list("features", features)
        if len(given) != len(batch):
            raise ValueError(f"there are features for {len(given)} of {len(batch)} sentences")
        return self._inner.tag_batch(list(zip(batch, map(self._features, given))))

    def entities(self, words: Iterable[str], features: Features = None) -> list[hmmkit.Entity]:
        """The spans of words that tags such as B-PER and I-PER mark."""
        given = as_list("words", words)
        entities = [
            hmmkit.Entity(*row) for row in self._inner.entities(given, self._features(features))
        ]
        for entity in entities:
            entity.text = " ".join(given[entity.start : entity.end])
        return entities

    def accuracy(self, corpus: Corpus, **reading: Unpack[Reading]) -> float:
        """The fraction of a corpus's words that it tags as the corpus does."""
        return self._inner.accuracy(read_corpus(corpus, "tags", self._inner, **reading))

    def save(self, path: FilePath) -> None:
        """Writes a RON file, which `hmmkit.load`, the command and the Rust library open."""
        self._inner.save(path)

    def _features(self, features: Any) -> _native._Features:
        if features is None:
            return {}
        names = self._inner.features()
        given: _native._Features
        if is_mapping(features):
            given = {
                str(name): [_category(name, value) for value in as_list(f"feature {name!r}", row)]
                for name, row in features.items()
            }
            unknown = given.keys() - names
        else:
            dicts = _dicts(features)
            given = _by_name(dicts, names)
            unknown = {name for word in dicts for name in word}.difference(names)
        if unknown:
            import warnings

            warnings.warn(f"the tagger was not trained with {sorted(unknown)}", stacklevel=3)
        return given

    def __getstate__(self) -> str:
        if not hasattr(self, "_pickled"):
            self._pickled = self._inner.to_ron()
        return self._pickled

    def __setstate__(self, ron: str) -> None:
        from hmmkit._pickling import restored

        self._inner = restored(_native.Tagger.from_ron, ron)

    def __repr__(self) -> str:
        return f"<hmmkit.Tagger of {len(self.tags)} tags>"


def _dicts(features: Any) -> list[Any]:
    dicts = as_list("a sentence's features", features)
    if not all(is_mapping(word) and all(isinstance(key, str) for key in word) for word in dicts):
        raise TypeError("a word's features must be a dict whose keys are strings")
    return dicts


def _by_name(dicts: list[Any], names: list[str]) -> _native._Features:
    return {name: [_category(name, word.get(name)) for word in dicts] for name in names}


def _category(name: str, value: Any) -> str:
    """A feature's value as text. One that is absent is the empty string."""
    if value is None or isinstance(value, str):
        return value or ""
    if not hasattr(value, "__float__") or float(value) % 1:
        raise ValueError(
            f"the feature {name!r} is {value!r:.40}, but features are categories and not weights: "
            "give a string, a bool or a whole number"
        )
    return str(int(value))
