"""From raw text to words, tags and sentences."""

from __future__ import annotations

import hmmkit
from hmmkit import _native
from hmmkit._arguments import as_list, as_strings
from hmmkit._corpus import read_corpus, read_idf, read_words
from hmmkit._tagger import Tagger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from os import PathLike
    from typing import IO, Any, Literal

    from typing_extensions import Unpack

    from hmmkit._corpus import Corpus, File, FilePath, Progress, Reading, Words

    Mode = Literal["best", "search", "all"]


class Segmenter:
    """Cuts text into words. It never changes, so threads can share it.

    The mode "search" also gives the words inside words, for an index, and "all" gives every
    dictionary word. Offsets count characters.
    """

    __module__ = "hmmkit"
    __slots__ = ("_built_in", "_inner", "_pickled")
    _inner: _native.Segmenter
    # The name of the built-in that it was made from, which pickles in far less than its file.
    _built_in: str | None
    _pickled: str | tuple[Any, ...]

    def __init__(self) -> None:
        raise TypeError("a Segmenter comes from hmmkit.load or Segmenter.train")

    @classmethod
    def _of(cls, native: _native.Segmenter, built_in: str | None = None) -> Segmenter:
        segmenter = cls.__new__(cls)
        segmenter._inner = native
        segmenter._built_in = built_in
        return segmenter

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        *,
        tags: bool = False,
        words: Words = (),
        progress: Progress | None = None,
        **reading: Unpack[Reading],
    ) -> Segmenter:
        """Learns from a file, a list of files, or sentences that are lists of words.

        With `tags` the words are (word, tag) pairs, and it learns their tags, and any sentences,
        lemmas and features that a treebank has. `words` is a word list, as evidence, and its file
        is read as UTF-8 whatever `encoding` says. The other arguments are those of `Tagger.train`.
        """
        sentences = read_corpus(corpus, "both" if tags else "words", **reading)
        return cls._of(_native.Segmenter.train(sentences, read_words(words), progress, tags=tags))

    def with_words(self, words: Words, *, encoding: str = "utf-8") -> Segmenter:
        """A segmenter that also knows the words of a path, an open file or a list.

        An item is a word, (word, frequency) or (word, frequency, tag), and a dict gives frequencies.
        A frequency of None is just enough to keep the word whole, and 0 deletes the word.
        """
        return self._of(self._inner.with_words(read_words(words, encoding)), self._built_in)

    def cut(self, text: str, mode: Mode = "best") -> list[str]:
        """The words of `text`, without its white space."""
        return self._inner.cut(text, mode)

    def cut_batch(self, texts: Iterable[str]) -> list[list[str]]:
        """The words of each text, on every core. The texts of an open file are its lines."""
        return self._inner.cut_batch(_texts(texts))

    def tokens(
        self, text: str, mode: Mode = "best", *, lemmas: bool = False, confidence: bool = False
    ) -> list[hmmkit.Token]:
        """The words of one sentence, with their offsets and tags.

        `lemmas` adds the lemmas, XPOS and FEATS of a segmenter that learned them. `confidence` adds
        each token's posterior probability.
        """
        if mode != "best" and (lemmas or confidence):
            raise ValueError('lemmas and confidence need the mode "best"')
        [row] = self._inner.tokens(text, mode, _wanted(lemmas, confidence, entities=False))
        return _sentence(text, row).tokens

    def sentences(
        self, text: str, *, lemmas: bool = False, confidence: bool = False, entities: bool = False
    ) -> list[hmmkit.Sentence]:
        """The sentences of running text, with their `tokens`. A blank line ends a paragraph."""
        rows = self._inner.sentences(text, _wanted(lemmas, confidence, entities))
        return [_sentence(text, row) for row in rows]

    def sentences_batch(
        self,
        texts: Iterable[str],
        *,
        lemmas: bool = False,
        confidence: bool = False,
        entities: bool = False,
    ) -> list[list[hmmkit.Sentence]]:
        """The sentences of each text, on every core. The texts of an open file are its lines."""
        batch = _texts(texts)
        found = self._inner.sentences_batch(batch, _wanted(lemmas, confidence, entities))
        return [[_sentence(batch[at], row) for row in rows] for at, rows in enumerate(found)]

    def tag_words(
        self,
        words: Iterable[str],
        *,
        lemmas: bool = False,
        confidence: bool = False,
        entities: bool = False,
    ) -> hmmkit.Sentence:
        """A sentence of words that are already cut. Its text is the words joined by spaces."""
        given = as_list("words", words)
        [row] = self._inner.tag_words(given, _wanted(lemmas, confidence, entities))
        return _sentence(" ".join(given), row)

    def conllu(self, text: str) -> str:
        """Running text as CoNLL-U, with every column that the segmenter has learned."""
        return self._inner.conllu(text)

    def entities(self, text: str) -> list[hmmkit.Entity]:
        """The spans of running text that tags such as B-PER and I-PER mark."""
        return [_entity(text, row) for row in self._inner.entities(text)]

    def keywords(
        self,
        text: str,
        top: int | None = 20,
        *,
        method: Literal["tfidf", "textrank"] = "tfidf",
        tags: Iterable[str] | None = None,
        stop_words: Iterable[str] | PathLike[str] | IO[bytes] = (),
        idf: File | Mapping[str, float] | None = None,
    ) -> list[tuple[str, float]]:
        """The `top` keywords with their weights, best first.

        `tags` and TextRank need a segmenter with tags. `idf` is a dict or a file of `word value`
        lines, which is read at each call, in place of jieba's table.
        """
        if method not in ("tfidf", "textrank"):
            raise ValueError(f'method must be "tfidf" or "textrank", not {method!r}')
        if method == "textrank" and idf is not None:
            raise ValueError('idf is for the method "tfidf"')
        table = read_idf(idf) if method == "tfidf" else None
        tags = None if tags is None else as_strings("tags", tags)
        keywords = _native.Keywords(self._inner, table, as_strings("stop_words", stop_words), tags)
        return [(text[start:end], weight) for start, end, weight in keywords.extract(text, top)]

    @property
    def tagger(self) -> Tagger | None:
        """The tagger inside a segmenter that was trained with tags."""
        native = self._inner.tagger()
        return native and Tagger._of(native)

    def word_f1(self, corpus: Corpus, **reading: Unpack[Reading]) -> float:
        """The F1 of its words against those of a corpus."""
        return self._inner.word_f1(read_corpus(corpus, "words", **reading))

    def save(self, path: FilePath) -> None:
        """Writes a RON file, with any words that were added."""
        self._inner.save(path)

    def __getstate__(self) -> str | tuple[Any, ...]:
        import pickle

        if not hasattr(self, "_pickled"):
            inner, name = self._inner, self._built_in
            self._pickled = (name, pickle.dumps(inner.user_words())) if name else inner.to_ron()
        return self._pickled

    def __setstate__(self, state: str | tuple[Any, ...]) -> None:
        import pickle

        from hmmkit._pickling import restored

        if isinstance(state, str):
            self._built_in, self._inner = None, restored(_native.Segmenter.from_ron, state)
            return
        # Older pickles hold a list of rows for each call of `with_words`.
        self._built_in, *lists = state
        pickled = [rows if isinstance(rows, bytes) else pickle.dumps(rows) for rows in lists]
        self._inner = restored(_built_in_with_words, self._built_in, *pickled)

    def __repr__(self) -> str:
        return f"<hmmkit.Segmenter {self._built_in}>" if self._built_in else "<hmmkit.Segmenter>"


def _built_in_with_words(name: str, *lists: bytes) -> _native.Segmenter:
    import pickle

    segmenter: _native.Segmenter = _native.Registry().load(name, "Segmenter")[0]
    return segmenter.with_words_in_turn([row for rows in lists for row in pickle.loads(rows)])


def _texts(texts: Iterable[str]) -> list[str]:
    return as_list("texts", [*texts] if hasattr(texts, "read") else texts)


def _wanted(lemmas: bool, confidence: bool, entities: bool) -> dict[str, bool]:
    return {"lemmas": lemmas, "confidence": confidence, "entities": entities}


def _sentence(text: str, row: _native._SentenceRow) -> hmmkit.Sentence:
    start, end, tokens, entities = row
    sentence = hmmkit.Sentence(text[start:end], start, end, [_token(text, own) for own in tokens])
    if entities:
        sentence.entities = tuple([_entity(text, own) for own in entities])
    return sentence


def _entity(text: str, row: _native._Span) -> hmmkit.Entity:
    entity = hmmkit.Entity(*row)
    entity.text = text[entity.start : entity.end]
    return entity


def _token(text: str, row: _native._TokenRow) -> hmmkit.Token:
    start, end, tag, confidence, words = row
    if len(words) == 1:
        _, _, lemma, xpos, feats = words[0]
        return hmmkit.Token(text[start:end], start, end, tag, lemma, xpos, feats, confidence)
    several = tuple([hmmkit.Word(*word) for word in words])
    return hmmkit.Token(text[start:end], start, end, tag, None, None, None, confidence, several)
