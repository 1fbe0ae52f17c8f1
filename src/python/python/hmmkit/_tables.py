"""A model's labels, tables and observations, as the native module takes them."""

from __future__ import annotations

from hmmkit._arguments import (
    as_list,
    as_sequence,
    check_ordered,
    is_frame,
    is_mapping,
    is_series,
    plain_array,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from hmmkit import _native


def labels_in_order(name: str, labels: Any) -> list[Any]:
    """A list of labels, from a list or from a mapping of labels to ids or of ids to labels."""
    if not (is_mapping(labels) or (is_series(labels) and not _are_ids(labels.index))):
        return as_sequence(name, labels)
    pairs = list(labels.items())
    readings = []
    if _are_ids(value for _, value in pairs):
        readings.append([label for label, _ in sorted(pairs, key=lambda pair: pair[1])])
    if _are_ids(key for key, _ in pairs):
        readings.append([label for _, label in sorted(pairs)])
    if not readings or readings[0] != readings[-1]:
        raise ValueError(f"{name} must be a list, or map between labels and the ids 0, 1, 2 and on")
    return readings[0]


def _are_ids(values: Iterable[Any]) -> bool:
    ids = list(values)
    return all(hasattr(one, "__index__") for one in ids) and sorted(ids) == list(range(len(ids)))


def is_numbered(axis: Any) -> bool:
    """Whether an axis of a frame has only the numbers that pandas gives by default."""
    return list(axis) == list(range(len(axis)))


def entries(name: str, table: Any, labels: Sequence[Any] | None) -> list[tuple[Any, Any]]:
    """The items of a dict, a series or a frame's rows, or else those of a list under `labels`."""
    table = plain_array(name, table)
    if is_mapping(table):
        return list(table.items())
    if hasattr(table, "iloc"):
        items = list(table.iterrows() if is_frame(table) else table.items())
        if labels is None or _are_ids(labels) or not is_numbered(table.index):
            return items
        table = [value for _, value in items]
    values = as_list(name, table)
    if labels is not None and len(labels) != len(values):
        raise ValueError(f"{name} has {len(values)} entries, where {len(labels)} are needed")
    return list(zip(range(len(values)) if labels is None else labels, values))


def has_scores_by_label(frame: Any, states: Sequence[Any]) -> bool:
    """Whether it is a frame whose columns name states, and not a matrix or a column of symbols."""
    if not is_frame(frame):
        return False
    # The default numbers are labels only if the states are those numbers in another order.
    if is_numbered(frame.columns) and (is_numbered(states) or not _are_ids(states)):
        return False
    return len(frame.columns) > 1 or frame.__array__().dtype.kind == "f"


def in_state_order(scores: Any, states: list[Any]) -> Any:
    """A frame of scores with its columns in the order of `states`. Anything else is unchanged."""
    if isinstance(scores, list) and any(is_series(row) for row in scores):
        raise TypeError(
            "give the scores as one frame, since a list of series would lose its labels"
        )
    if not has_scores_by_label(scores, states):
        return scores
    columns = list(scores.columns)
    if len(columns) != len(states) or set(columns) != set(states):
        raise ValueError(f"a frame of scores needs one column for each state, not {columns!r:.60}")
    return scores[states]


def native_observations(observations: Any, states: Sequence[Any] = ()) -> _native._Observations:
    """Symbols or scores as the native module takes them. Only a frame needs the model's `states`."""
    if type(observations) is list:
        return [item if type(item) in (str, int) else _position(item) for item in observations]
    if isinstance(observations, str):
        return list(observations)
    observations = plain_array("the input", observations)
    if not hasattr(observations, "__array__"):
        check_ordered("the input", observations)
        return native_observations(list(observations))
    array = observations.__array__()
    if has_scores_by_label(observations, states):
        columns = list(observations.columns)
        if len(set(columns)) < len(columns):
            raise ValueError("a frame of scores has two columns for one state")
        return [dict(zip(columns, row)) for row in array.tolist()]
    if array.dtype.kind == "f" and array.ndim == 2:
        return array.astype("float64", copy=False).tobytes(), array.shape[1]
    # hmmlearn keeps a sequence as a column.
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError("an array must be 1-D for symbols, or 2-D and of floats for scores")
    if array.dtype.kind in "iub":
        return bytes(array.astype("int64", copy=False).tobytes())
    return native_observations(array.tolist())


def _position(item: Any) -> Any:
    """A symbol, or the scores of one position as a dict or a list."""
    if is_mapping(item) or (is_series(item) and not is_numbered(item.index)):
        return dict(item.items())
    return plain_array("the input", item).tolist() if hasattr(item, "tolist") else item
