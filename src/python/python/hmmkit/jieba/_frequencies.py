"""jieba's `FREQ`."""

from collections.abc import Iterator, Mapping

from hmmkit.jieba._dictionary import Lexicon, prefixes


class Frequencies(Mapping[str, int]):
    """Each word with its frequency, and each prefix of a word with 0. `add_word` changes it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def __getitem__(self, word: str) -> int:
        frequency = self._lexicon.frequency(word) if isinstance(word, str) else None
        if frequency is None:
            raise KeyError(word)
        return frequency

    def __iter__(self) -> Iterator[str]:
        rows = [*self._lexicon.base.rows(), *self._lexicon.rows]
        return iter({prefix: None for row in rows for prefix in prefixes(row[0])})

    def __len__(self) -> int:
        return sum(1 for _ in self)
