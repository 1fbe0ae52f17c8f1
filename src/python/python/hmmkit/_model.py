"""A hidden Markov model over any labels."""

from __future__ import annotations

import os

import hmmkit
from hmmkit import _native
from hmmkit._arguments import as_list, as_sequence, is_frame
from hmmkit._logits import crf_scores, mask_array, native_batch, score_array, tag_names
from hmmkit._tables import (
    entries,
    has_scores_by_label,
    in_state_order,
    labels_in_order,
    native_observations,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any, Literal, TypedDict

    from typing_extensions import Unpack

    from hmmkit._corpus import FilePath

    Label = str | int | tuple[str | int, ...]
    Table = Mapping[Any, Any] | Iterable[Any]
    Observations = Iterable[Any]
    Progress = Callable[[int, float], object]

    class Search(TypedDict, total=False):
        top_k: int | None
        beam: float | None
        floor: Literal["count", "absorb"]
        constraints: Mapping[int, Iterable[Label]] | None
        unknown_symbols: Literal["floor", "reject"]
        mask: Any

    class Fitting(TypedDict, total=False):
        max_updates: int
        tolerance: float
        pseudo_count: float
        freeze: Sequence[Literal["start", "transition", "emission"]]


class Model:
    """A hidden Markov model whose states and symbols are strings, integers or tuples of those.

    Observations are a list, a string or an integer array of symbols. Your own log scores may stand
    in for emissions: a dict by state or a list in the order of `states` for one position, or a
    float array or a frame with a row for each position.

    Each search takes these keywords:

    - `top_k` and `beam` prune it.
    - `constraints` is a dict from a position to the state or states that it is limited to.
    - `mask` skips the rows of an array of scores at which it is false. The positions of
      `constraints`, like those of a path, count only the rows that are kept.
    - `floor="absorb"` sums unlisted emissions as jieba does, for its very paths.
    - `unknown_symbols="reject"` refuses a symbol that the model does not know. Otherwise it is an
      unlisted emission, and input with no known symbol draws a warning unless "floor" is given.

    It raises NoPathError if no path explains the observations. A model never changes.
    """

    __module__ = "hmmkit"
    __slots__ = ("_inner", "_pickled")
    _pickled: str

    def __init__(
        self,
        start: Table,
        transition: Table,
        emission: Table | None = None,
        *,
        states: Iterable[Label] | None = None,
        symbols: Iterable[Label] | None = None,
        allowed: Mapping[Any, Iterable[Label]] | None = None,
        end: Table | None = None,
        backoff: tuple[Table, Table] | None = None,
        scale: Literal["probability", "log"] | None = None,
    ) -> None:
        """Builds a model from dicts, such as `transition[source][target]`, frames or matrices.

        `states` and `symbols` name the rows and columns of matrices, which are otherwise numbered.
        Each is a list, or a mapping between labels and ids. A label outside them is an error.
        Weights from 0 to 1 are probabilities, and those up to 0 are logs. Any others need `scale`,
        which also turns off the warning about rows that do not sum to 1.

        A start or a transition that is not listed is impossible. An emission that is not listed is
        a last resort. `allowed` limits a symbol to some states, and `end` weighs the last state.
        `backoff` gives unlisted transitions a weight by source times one by target.
        """
        order = None if states is None else labels_in_order("states", states)
        starts = entries("start", start, order)
        if order is None and not hasattr(start, "items"):
            order = [state for state, _ in starts]

        def rows(name: str, table: Table, columns: list[Label] | None) -> list[tuple[Any, Any]]:
            table = entries(name, table, order)
            return [(state, entries(f"{name}[{state!r}]", row, columns)) for state, row in table]

        transitions = rows("transition", transition, order)
        columns = None if symbols is None else labels_in_order("symbols", symbols)
        emissions = [] if emission is None else rows("emission", emission, columns)
        ends = None if end is None else entries("end", end, order)
        factors = [entries("backoff", row, order) for row in (() if backoff is None else backoff)]
        limits = [] if allowed is None else list(allowed.items())
        if columns is not None:
            _check_symbols(columns, [*emissions, ("", limits)])
        every_row = [starts, ends or [], *factors, *(row for _, row in transitions + emissions)]
        named = {state for state, _ in starts + transitions + emissions}
        self._inner = _native.Model.build(
            {
                "scale": scale,
                "weights": None if scale else [weight for row in every_row for _, weight in row],
                "states": order,
                "start": starts,
                "transition": transitions,
                "backoff": tuple(factors) or None,
                "emission": emissions,
                "allowed": [
                    (symbol, [some] if _is_among(some, named) else list(some))
                    for symbol, some in limits
                ],
                "end": ends,
            }
        )
        for warning, is_about_sums in self._inner.warnings():
            if not (is_about_sums and scale):
                _warn(warning)

    @classmethod
    def _of(cls, native: _native.Model) -> Model:
        model = cls.__new__(cls)
        model._inner = native
        return model

    @classmethod
    def from_tags(
        cls,
        tags: Iterable[str] | Mapping[Any, Any],
        start: Table | None = None,
        transition: Table | None = None,
        end: Table | None = None,
        *,
        scheme: str | None = None,
    ) -> Model:
        """A model for decoding a network's scores. `tags` is a list, or a mapping like `id2label`.

        If the names mark spans in BIO, BIOES, BILOU or BMES, only legal sequences are allowed.
        `scheme` names one of those instead, or "iob1", or "free" to allow every sequence.
        `start`, `transition[source][target]` and `end` are a CRF layer's learned log scores.
        """
        names = tag_names(tags)
        crf = crf_scores(names, start, transition, end)
        return cls._of(_native.Model.from_tags(names, scheme, crf))

    @classmethod
    def estimate(cls, sequences: Iterable[Iterable[tuple[Label, Label]]]) -> Model:
        """Counts sequences of (state, symbol) pairs, and smooths the transitions."""
        pairs = [
            [tuple(as_list("a (state, symbol) pair", pair)) for pair in as_list("a sequence", one)]
            for one in as_list("sequences", sequences)
        ]
        return cls._of(_native.Model.estimate(pairs))

    @classmethod
    def fit_random(
        cls,
        states: int | Iterable[Label],
        sequences: Iterable[Observations],
        *,
        seed: int = 0,
        progress: Progress | None = None,
        **fitting: Unpack[Fitting],
    ) -> Model:
        """Runs `fit` from five random models, of these states or so many, and keeps the best."""
        given: Any = states
        is_count = hasattr(given, "__index__") and not getattr(given, "ndim", 0)
        labels = list(range(given)) if is_count else labels_in_order("states", given)
        options = _fitting(**fitting) | {"seed": seed}
        inputs = [native_observations(sequence, labels) for sequence in _sequences(sequences)]
        return cls._of(_native.Model.fit_random(labels, inputs, options, progress))

    def fit(
        self,
        sequences: Iterable[Observations],
        *,
        progress: Progress | None = None,
        **fitting: Unpack[Fitting],
    ) -> Model:
        """The model that Baum-Welch reaches from this one, on every core.

        It stops after `max_updates` (100), or when the log likelihood changes by less than
        `tolerance` (0.001). `pseudo_count` is added to every count, and `freeze` names tables to
        leave alone. `progress` is called after each update, with its number and that likelihood.
        """
        inputs = [self._native_input(sequence) for sequence in _sequences(sequences)]
        self._check_known(inputs)
        return self._of(self._inner.fit(inputs, _fitting(**fitting), progress))

    @property
    def states(self) -> list[Any]:
        """The states, in order."""
        return self._inner.states()

    @property
    def symbols(self) -> list[Any]:
        """The symbols: sorted if all are integers, and otherwise in the order of first mention."""
        symbols = self._inner.symbols()
        return sorted(symbols) if all(isinstance(one, int) for one in symbols) else symbols

    def matrices(self) -> tuple[Any, Any, Any]:
        """Start, transition and emission probabilities as arrays, by `states` and `symbols`."""
        from numpy import array

        states, symbols = self.states, self.symbols
        return (
            array([self.start(state) for state in states]),
            array([[self.transition(source, target) for target in states] for source in states]),
            array([[self.emission(state, symbol) for symbol in symbols] for state in states]),
        )

    def start(self, state: Label) -> float:
        """The probability of starting in `state`."""
        return self._inner.start(state)

    def transition(self, source: Label, target: Label) -> float:
        """The probability that `target` follows `source`."""
        return self._inner.transition(source, target)

    def emission(self, state: Label, symbol: Label) -> float:
        """The probability that `state` emits `symbol`."""
        return self._inner.emission(state, symbol)

    def decode(self, observations: Observations, **search: Unpack[Search]) -> hmmkit.Path:
        """The best path, by Viterbi."""
        return hmmkit.Path(*self._inner.decode(self._query(observations, **search)))

    def decode_batch(self, logits: Any, mask: Any = None, lengths: Any = None) -> list[hmmkit.Path]:
        """The best path for each sequence of an array or a tensor of (batch, time, states).

        A path has a state for each position that `mask` keeps, or for the first of its `lengths`.
        """
        rows = self._inner.decode_batch(native_batch(logits, self.states, mask, lengths))
        return list(map(hmmkit.Path._make, rows))

    def entities_batch(
        self, logits: Any, mask: Any = None, lengths: Any = None
    ) -> list[list[hmmkit.Entity]]:
        """The entities on each path of `decode_batch`. Their positions count masked ones too."""
        found = self._inner.entities_batch(native_batch(logits, self.states, mask, lengths))
        return [list(map(hmmkit.Entity._make, rows)) for rows in found]

    def n_best(
        self, observations: Observations, n: int, **search: Unpack[Search]
    ) -> list[hmmkit.Path]:
        """The `n` best paths, best first."""
        return [
            hmmkit.Path(*row) for row in self._inner.n_best(self._query(observations, **search), n)
        ]

    def score(self, observations: Observations, **search: Unpack[Search]) -> float:
        """The log likelihood over all paths, which for a network's scores is the log partition.

        An emission that no path can list costs -3.14e100.
        """
        return self._inner.score(self._query(observations, **search))

    def score_path(
        self, observations: Observations, states: Iterable[Label], **search: Unpack[Search]
    ) -> float:
        """The log score of one path, which is -inf if the model does not allow it."""
        query = self._query(observations, **search)
        return self._inner.score_path(query, as_list("states", states))

    def posteriors(self, observations: Observations, **search: Unpack[Search]) -> Any:
        """For each position, a dict of the possible states with their posterior probabilities.

        An array of observations gives an array, with a column for each of `states`. A frame of
        scores gives a frame.
        """
        query = self._query(observations, **search)
        mask = search.get("mask")
        if mask is None and not hasattr(observations, "__array__"):
            return [dict(column) for column in self._inner.posteriors(query)]
        import numpy

        matrix = bytearray(self._inner.posterior_matrix(query))
        array = numpy.frombuffer(matrix).reshape(-1, len(self.states))
        frame: Any = observations
        if not hasattr(frame, "iloc") or not has_scores_by_label(frame, self.states):
            return array
        index = frame.index if mask is None else frame.index[mask_array(mask, frame)]
        return type(frame)(array, index=index, columns=self.states)[frame.columns]

    def trellis(self, observations: Observations, **search: Unpack[Search]) -> hmmkit.Trellis:
        """A picture of the search, for a notebook or an SVG file."""
        query = self._query(observations, **search)
        given = query[0]
        items: Iterable[Any]
        if isinstance(given, tuple):
            items = range(len(given[0]) // (8 * given[1] or 1))
        else:
            items = _items(given)
        headings = [str(at if _is_scores(item) else item) for at, item in enumerate(items)]
        return hmmkit.Trellis(self._inner.svg(query, headings))

    def sample(self, length: int, *, seed: int | None = None) -> list[tuple[Any, Any]]:
        """A random sequence of (state, symbol) pairs."""
        if seed is None:
            seed = int.from_bytes(os.urandom(4), "little")
        return self._inner.sample(length, seed)

    def save(self, path: FilePath) -> None:
        """Writes a RON file, which `hmmkit.load`, the command and the Rust library open."""
        self._inner.save(path)

    def _query(
        self,
        observations: Observations,
        *,
        top_k: int | None = None,
        beam: float | None = None,
        floor: str = "count",
        constraints: Mapping[int, Iterable[Label]] | None = None,
        unknown_symbols: str | None = None,
        mask: Any = None,
        **unknown: object,
    ) -> _native._Query:
        _refuse(unknown, "top_k, beam, floor, constraints, unknown_symbols and mask")
        if mask is not None:
            observations = self._kept_rows(observations, mask)
        limits = [
            (position, [states] if self._is_one_state(states) else list(states))
            for position, states in (() if constraints is None else constraints.items())
        ]
        given = self._native_input(observations)
        if unknown_symbols is None:
            self._check_known([given])
            unknown_symbols = "floor"
        return given, limits, top_k, beam, floor, unknown_symbols

    def _is_one_state(self, states: Any) -> bool:
        if isinstance(states, tuple):
            return states in self.states
        return isinstance(states, str) or not hasattr(states, "__iter__")

    def _native_input(self, observations: Any) -> _native._Observations:
        if isinstance(observations, str) and not self._inner.has_characters():
            raise TypeError(f"no symbol is a character: give a list, not {observations!r:.40}")
        return native_observations(observations, self.states if is_frame(observations) else ())

    def _kept_rows(self, logits: Any, mask: Any) -> Any:
        states = self.states
        scores = score_array(in_state_order(logits, states), ("time",), len(states))
        kept = mask_array(mask, scores)
        rows = scores[kept]
        if not (rows < float("inf")).all():
            # This raises the error for NaN or +inf, with its position before masking.
            self.decode_batch(scores[None], kept[None])
        return rows

    def _check_known(self, sequences: list[_native._Observations]) -> None:
        """Warns of input that tells the model nothing, such as ids where its symbols are words."""
        first = None
        for sequence in sequences:
            if isinstance(sequence, tuple):
                return
            for item in _items(sequence):
                if _is_scores(item) or self._inner.has_symbol(item):
                    return
                first = item if first is None else first
        if first is not None:
            _warn(f"the model knows no symbol of this input, which starts with {first!r:.40}")

    def __getstate__(self) -> str:
        if not hasattr(self, "_pickled"):
            self._pickled = self._inner.to_ron()
        return self._pickled

    def __setstate__(self, ron: str) -> None:
        from hmmkit._pickling import restored

        self._inner = restored(_native.Model.from_ron, ron)

    def __repr__(self) -> str:
        return f"<hmmkit.Model of {len(self.states)} states and {len(self.symbols)} symbols>"


def _items(observations: list[Any] | bytes) -> Iterable[Any]:
    return memoryview(observations).cast("q") if isinstance(observations, bytes) else observations


def _is_scores(item: object) -> bool:
    return isinstance(item, (dict, list))


def _is_among(value: Any, states: set[Any]) -> bool:
    return value.__hash__ is not None and value in states


def _check_symbols(symbols: list[Label], rows: list[tuple[Any, Any]]) -> None:
    declared = set(symbols)
    for _, row in rows:
        for symbol, _ in row:
            if symbol not in declared:
                raise ValueError(f"the symbol {symbol!r} is not declared in `symbols`")


def _warn(message: str) -> None:
    """Warns at the line that called this module."""
    import sys
    import warnings

    level = 1
    while sys._getframe(level).f_globals is globals():
        level += 1
    warnings.warn(message, stacklevel=level + 1)


def _fitting(
    *,
    max_updates: int = 100,
    tolerance: float = 0.001,
    pseudo_count: float = 0.0,
    freeze: Sequence[str] = (),
    **unknown: object,
) -> dict[str, Any]:
    _refuse(unknown, "max_updates, tolerance, pseudo_count, freeze and progress")
    return {
        "max_updates": max_updates,
        "tolerance": tolerance,
        "pseudo_count": pseudo_count,
        "freeze": [freeze] if isinstance(freeze, str) else list(freeze),
        "seed": 0,
    }


def _refuse(unknown: dict[str, object], known: str) -> None:
    if unknown:
        raise TypeError(f"there is no option {next(iter(unknown))!r}: there are {known}")


def _sequences(sequences: Iterable[Observations]) -> list[Observations]:
    # A sequence given alone would be fitted as many of one symbol each.
    shape = getattr(sequences, "shape", ())
    is_matrix = len(shape) > 1 and not hasattr(sequences, "columns")
    items = list(sequences) if is_matrix else as_sequence("sequences", sequences)
    if (
        isinstance(sequences, str)
        or tuple(shape[1:]) == (1,)
        or (len(shape) == 1 and any(isinstance(one, str) for one in items))
        or not all(hasattr(one, "__iter__") or hasattr(one, "__array__") for one in items)
    ):
        raise TypeError("give a list of sequences, such as [observations]")
    return items
