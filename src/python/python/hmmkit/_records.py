"""The values that calls give back."""

from typing import Any, NamedTuple

_MIN_FLOAT = -3.14e100


class Word(NamedTuple):
    """A word of a multiword token, as `de` is of Portuguese `do`."""

    text: str
    tag: str | None
    lemma: str | None
    xpos: str | None
    feats: str | None


class Token(NamedTuple):
    """A token, which is `text[start:end]`. What was not asked for or not learned is None.

    A multiword token has `words`, which hold the lemmas, and their tags joined by `+`.
    """

    text: str
    start: int
    end: int
    tag: str | None = None
    lemma: str | None = None
    xpos: str | None = None
    feats: str | None = None
    confidence: float | None = None
    words: tuple[Word, ...] = ()


class _Entity(NamedTuple):
    kind: str
    start: int
    end: int
    confidence: float


class Entity(_Entity):
    """A span that tags mark. A segmenter counts characters, a tagger words, and a model rows.

    It unpacks as (kind, start, end, confidence), and also has its `text`.
    """

    text: str = ""


class _Sentence(NamedTuple):
    text: str
    start: int
    end: int
    tokens: list[Token]


class Sentence(_Sentence):
    """A sentence. Its offsets, and those of its tokens and entities, are the document's.

    It unpacks as (text, start, end, tokens), and also has any `entities` that were asked for.
    """

    entities: tuple[Entity, ...] = ()


class Path(NamedTuple):
    """A state for each observation.

    A floor hit is an emission that the model does not list. Of two paths, the one with fewer hits
    is the better, and then the one with the larger `finite_log_prob`.
    """

    states: list[Any]
    floor_hits: int
    finite_log_prob: float

    @property
    def log_prob(self) -> float:
        """The whole score, with jieba's -3.14e100 for each floor hit."""
        return self.finite_log_prob + self.floor_hits * _MIN_FLOAT


class Trellis(NamedTuple):
    """A picture of why a model chose its path. A notebook shows it."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg
